"""The shapes that an outline can take, and what an episode can be about.

A shape is a chain of small questions, each with the first words of its answer. There are no
examples: a small model borrows their people and things, and loses the thread of its own plot.
"""

from stages.story.planning.state import Role

Step = tuple[Role, str, str]
"""A beat's role, its question and its lead."""

TASK = "What does {hero} have to do in every episode?"
WANT = "What exactly was the problem, and who else was in it, by name?"
NEXT = "What happened next?"
_TROUBLE: Step = ("trouble", "Why was that so hard to solve?", "The trouble was that")
_TRY: Step = ("obstacle", "What did {hero} try first?", "First, {hero}")
_FAIL: Step = ("obstacle", "What went wrong?", "But")
_NOTICE: Step = ("setup", "What odd detail did {hero} notice?", "Then {hero} noticed")
_END: Step = ("ending", "What happened in the end?", "In the end,")

# Leads only join one sentence to the last. One that dictates an event, such as `Suddenly,`,
# gets an event that has nothing to do with the story.
SHAPES: dict[str, tuple[Step, ...]] = {
    "second try": (
        ("want", WANT, "One evening,"),
        _TROUBLE,
        _TRY,
        _FAIL,
        _NOTICE,
        ("turn", "What did that reveal?", "It turned out that"),
        ("payoff", "How exactly did {hero} use {thing} to win?", "So {hero}"),
        _END,
    ),
    "mystery": (
        ("want", WANT, "One day,"),
        _TROUBLE,
        _NOTICE,
        ("obstacle", "Whom did {hero} suspect, and why?", "At first, {hero}"),
        ("obstacle", "Why was that wrong?", "But"),
        ("turn", "Who had really done it, and how did {thing} show that?", "It turned out that"),
        ("payoff", "What exactly did {hero} do about it?", "So {hero}"),
        _END,
    ),
    "errand": (
        ("want", WANT, "One morning,"),
        ("trouble", "What would be lost if that took too long?", "The worst of it was that"),
        ("setup", "What did {hero} have that might help?", "Luckily, {hero} had"),
        _TRY,
        _FAIL,
        ("turn", "What risk did {hero} have to take?", "Now {hero} had to"),
        ("payoff", "How exactly did {thing} save the day?", "At the last moment, {hero}"),
        _END,
    ),
    "quarrel": (
        ("want", WANT, "One afternoon,"),
        ("trouble", "Who stood in the way?", "The trouble was that"),
        _TRY,
        _FAIL,
        ("setup", "What did {hero} notice about them?", "Then {hero} noticed"),
        ("turn", "What did they secretly want?", "It turned out that"),
        ("payoff", "What exactly did {hero} offer them?", "So {hero}"),
        _END,
    ),
}
SOLVING: tuple[Step, ...] = (
    ("want", "That happened again. What exactly happened this time?", "This time,"),
    _NOTICE,
    ("obstacle", "How did {hero} try to catch whoever it was?", "That night, {hero}"),
    _FAIL,
    ("turn", "Who had done it all?", "It turned out that"),
    ("turn", "Why had they done it?", "The reason was that"),
    ("payoff", "What exactly did {hero} do about it?", "So {hero}"),
    _END,
)
"""For the episode that pays a thread off."""

COMPLICATIONS = ("To make things worse,", "Meanwhile,", "Soon afterwards,", "Next, {hero}")
HOOK = "That night,"
SIGNS = ("left", "painted", "took", "wrote", "mended", "hid", "moved", "tied", "drew", "filled")
FIRST_SIGN = "What odd thing did a stranger do that night, while {hero} slept?"
SECOND_SIGN = "Some time ago, {earlier} Nobody knows who. What did they do now?"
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
