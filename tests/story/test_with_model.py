"""The storyteller against a real tokenizer and a real small model."""

from transformers import AutoTokenizer

from stages.backend import Context
from stages.story.persona import Persona
from stages.story.teller import Storyteller
from stages.text.checked import Checked
from stages.text.local.backend import TransformersBackend
from stages.text.local.loading import find_files
from stages.text.local.prompt import Prompter
from stages.text.protocol import TextSpec
from stages.text.window import fit
from tests.story.scripted import PERSONA, prompt_of, turn

SPEC = TextSpec(backend="transformers", model="HuggingFaceTB/SmolLM2-135M-Instruct")
FACTS = {
    "north": ("The silver anchor lay under the third stair.", "She needed the silver anchor."),
    "south": ("The ferry belonged to old Quillon.", "Then she thought of Quillon."),
    "west": ("A green parrot knew the way in.", "Where had the green parrot gone?"),
}


def test_an_old_fact_returns_within_the_window_on_each_channel():
    tokenizer = AutoTokenizer.from_pretrained(find_files(SPEC, print))
    prompter = Prompter(tokenizer, False)
    tellers = {name: Storyteller(name, PERSONA) for name in FACTS}
    for name, (fact, _) in FACTS.items():
        turn(tellers[name], fact)
    since = dict.fromkeys(FACTS, 0)
    while min(since.values()) < 6000:
        for name, teller in tellers.items():
            since[name] += sum(len(tokenizer.encode(passage.text)) for passage in turn(teller)[1])
    for name, teller in tellers.items():
        teller.new_story()
        job, _ = turn(teller, FACTS[name][1])
        assert FACTS[name][0] not in prompt_of(job)
        job = Storyteller(name, PERSONA, teller.save()).next_job()
        sent = prompter.encode(fit(job, 2048 - job.max_tokens, lambda j: len(prompter.encode(j))))
        assert [other for other in FACTS if FACTS[other][0] in tokenizer.decode(sent)] == [name]


def test_a_small_model_starts_at_once_and_takes_up_a_suggestion():
    model = Checked(TransformersBackend(SPEC, Context()), SPEC, Context())
    teller = Storyteller("main", Persona(temperature=0))

    def write():
        job = teller.next_job()
        draft = teller.read(model.run(job))
        own = " ".join(draft.sentences).removeprefix(job.opening)
        return own, teller.commit(draft, len(draft.sentences))

    own, passages = write()
    assert len(own.split()) >= 5
    assert passages[0].opens_story
    teller.suggest("A purple dragon lands on the roof")
    own, passages = write()
    assert "a dragon landed." in teller.save()
    assert len(own.split()) >= 5
