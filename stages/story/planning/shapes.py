"""The shapes that an outline can take, and what an episode can be about.

A small model follows an example far better than an instruction, so each shape is one: a short
plot, whose sentences begin with the words that the model will be given for its own.
"""

from dataclasses import dataclass

from stages.story.planning.state import Role


@dataclass(frozen=True)
class Shape:
    premise: str
    hero: str
    thing: str
    about: str
    steps: tuple[tuple[Role, str, str], ...]
    """Each beat's role, its lead, and how the example goes on from there."""

    @property
    def example(self) -> str:
        lines = (f"{lead} {rest}" for _, lead, rest in self.steps)
        return "\n".join(lines).format(hero=self.hero, thing=self.thing)


# Leads only join one sentence to the last. One that dictates an event, such as `Suddenly,`,
# gets an event that has nothing to do with the story.
SHAPES = {
    "errand": Shape(
        "Greta delivers the post by balloon to farms that have no roads.",
        "Greta",
        "the sausage",
        "a farewell",
        (
            ("want", "One morning,",
             "a shepherd named Ruiz begged Greta to fly a letter to his daughter."),
            ("trouble", "The trouble was that",
             "her ship sailed at noon, and fog hid the way to the port."),
            ("setup", "{hero} took along",
             "a sausage for her lunch."),
            ("obstacle", "First, {hero}",
             "threw out her sandbags to rise above the fog."),
            ("obstacle", "But",
             "the wind up there blew her back to the farm."),
            ("turn", "Then {hero}",
             "heard Ruiz's dog, who ran to the port every week."),
            ("payoff", "So {hero} used {thing} to",
             "lure the dog, and it towed her all the way."),
            ("ending", "In the end,",
             "the daughter read the letter and walked back off the ship."),
        ),
    ),
    "mystery": Shape(
        "Mr. Abara judges cooking contests on a space station, and he hates cheats.",
        "Mr. Abara",
        "the blue button",
        "a prize",
        (
            ("want", "One day,",
             "a young cook named Lin told Mr. Abara that someone had salted her soup."),
            ("trouble", "The strange thing was that",
             "the kitchen had been locked all night."),
            ("setup", "Nearby, {hero} found",
             "a blue button beside her stove."),
            ("obstacle", "First, {hero}",
             "searched the pockets of her rival, a proud old chef."),
            ("obstacle", "But",
             "the chef had been asleep, and he threatened to stop the contest."),
            ("payoff", "Then {hero} saw that {thing}",
             "matched the coat of Lin's own father."),
            ("turn", "It turned out that",
             "her father had done it, because the winner had to move away."),
            ("turn", "So {hero}",
             "made the father eat a whole bowl and tell her the truth."),
            ("ending", "That evening,",
             "Lin cooked the soup again, and her father packed her bag."),
        ),
    ),
    "second try": Shape(
        "Pocket the mouse guards a museum at night.",
        "Pocket",
        "the toffee",
        "a visit",
        (
            ("want", "One evening,",
             "a cleaner named Holt asked Pocket to mend a cracked dinosaur egg."),
            ("trouble", "The trouble was that",
             "the director came at dawn, and Holt would lose his job."),
            ("setup", "{hero} tried",
             "a toffee as glue."),
            ("obstacle", "But",
             "the halves fell apart, because something inside kept pushing."),
            ("turn", "Then {hero}",
             "put his ear to the shell and heard a sneeze."),
            ("turn", "It turned out that",
             "a hungry beetle had been stuck in the egg for days."),
            ("payoff", "This time, {hero} used {thing} to",
             "coax the beetle out, and the halves held."),
            ("ending", "By the next day,",
             "Holt still had his mop, and the beetle slept in his cap."),
        ),
    ),
    "quarrel": Shape(
        "Zofia rows the only ferry across a wide lake.",
        "Zofia",
        "the cowbell",
        "a new rule",
        (
            ("want", "One afternoon,",
             "a farmer named Krol chained up Zofia's ferry and forbade her to land."),
            ("trouble", "The problem was that",
             "the doctor had to cross before dark."),
            ("setup", "{hero} noticed",
             "a cowbell in Krol's fist."),
            ("obstacle", "First, {hero}",
             "asked Krol politely, and offered to pay."),
            ("obstacle", "But",
             "Krol threw the coins into the lake."),
            ("turn", "The real reason was that",
             "her oars had scared his calf into the reeds."),
            ("payoff", "So {hero} took {thing} and",
             "rang it along the shore until the calf swam out."),
            ("ending", "In the end,",
             "Krol rowed the doctor across himself, with the calf in the bow."),
        ),
    ),
}  # fmt: skip

COMPLICATIONS = ("To make things worse,", "Meanwhile,", "Soon afterwards,", "Next, {hero}")
HOOK = "That night,"
HOOK_EXAMPLES = (
    "That night, someone in a grey veil chalked a number on the door and hurried away.",
    "That night, someone left a parcel with no name on it, and it was ticking.",
)
SLEEP = "At bedtime,"

ABOUT = (
    "a deadline", "a false accusation", "something borrowed", "a broken promise", "an old friend",
    "an inspection", "a wedding", "a birthday", "a child who needs help", "a debt", "a disguise",
    "a shortage", "a newcomer", "a contest", "a family quarrel", "a gift", "a rumour",
    "a difficult customer", "a breakdown", "an apprentice", "a festival", "a mix-up", "a boast",
    "a new rule", "someone who is afraid", "twins", "an inheritance", "a runaway", "a bargain",
    "an important guest", "a last chance", "jealousy", "an apology", "an old person's wish",
)  # fmt: skip
DARKER = ("a theft", "a threat", "a betrayal", "a trap", "a spy", "an accident", "a bribe")

PURPOSES: dict[Role, str] = {
    "want": "A problem comes up that could only happen in this series.",
    "trouble": "They learn why the problem is so hard.",
    "obstacle": "They try to solve the problem, and it gets worse.",
    "setup": "They take a closer look at the problem.",
    "turn": "They discover something that changes their plan.",
    "payoff": "They solve the problem.",
    "ending": "Show what everyone does now that the problem is solved.",
}
"""What a scene is asked to do if the model never gave a sentence for it."""
