"""The text on which a converted model is judged: what a story asks of it, and a little more."""

from stages.text.protocol import Exchange, TextJob

PARAGRAPHS = (
    "The ferry had stopped running at dusk, so Odile carried the parcel the long way round, over "
    "the salt marsh. Fog lay on the dykes. Twice she thought she heard someone behind her, and "
    "twice it was only a heron lifting out of the reeds. By the time she saw the mill, her boots "
    "were full of water and the string had cut a red line across her fingers. A lamp was burning "
    "in the top window, although the miller had been dead since March.",
    '"You are late," said the old man on the stairs. "I wrote to you eleven days ago."\n\n'
    '"I never had a letter," Odile said. "Who are you? And what are you doing in my uncle\'s '
    'house?"\n\nHe did not answer. He took the parcel, weighed it in one hand, and smiled as if '
    'it had told him a joke. "Put the kettle on," he said at last. "We have until the tide turns, '
    'and there is a great deal that nobody has told you."',
    "Inside the paper was a brass instrument with three dials. The first showed the hour, 9:40, "
    "and the second the depth of water at the harbour bar. The third had no numbers at all. Its "
    "needle trembled whenever Odile came near, and lay still when she stepped away. According to "
    "the old man, only four had ever been made, in 1872, by a clockmaker who wanted to find her "
    "missing brother. The other three were at the bottom of the sea.",
    "Words were engraved around the rim: « Ce que la mer a pris, la mer le rendra. » Odile read "
    "them aloud, slowly, and the wind dropped. Far out on the flats a bell began to ring. She "
    "was frightened, but she was more curious than frightened, as she had been all her life. She "
    "buttoned her wet coat, put the instrument in her pocket and opened the door. Then the two "
    "of them walked down towards the water, and neither looked back.",
)

JOB = TextJob(
    slot="",
    system="You are a storyteller. Odile delivers parcels in a town by the sea.",
    history=(Exchange("Give the story a title.", "The Third Dial"),),
    request="Tell the story.",
)
