"""What makes one channel's stories its own."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, StringConstraints, field_validator, model_validator

from stages.rating.rules import Rating
from stages.runtime.languages import language_tag
from stages.settings import Settings
from stages.speech.troupe import is_role
from stages.story.character_cards import read_card
from stages.story.lore import Lore
from stages.story.plots import Beat, Plot

_Phrase = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80)]


def _name_or_card(schema: dict[str, Any]) -> None:
    schema |= {"if": {"not": {"required": ["card"]}}, "then": {"required": schema.pop("required")}}


class Character(Settings):
    """One of the cast."""

    model_config = ConfigDict(json_schema_extra=_name_or_card)

    name: _Phrase
    """As the story says it in mid-sentence: `Mira`, `the fox`."""
    who: str = Field(default="", max_length=160)
    """For the text model: `a lighthouse keeper who fears nothing`."""
    look: str = Field(default="", max_length=120)
    """For every picture of them: `a young woman in a yellow raincoat`."""
    voice: str | None = None
    """Speaks their dialogue: a voice, or a role such as `male-2`. By default one is chosen."""
    card: Path | None = None
    """A character card, JSON or PNG. It gives `name`, `who` and `lore` where they are not set."""
    lore: tuple[Lore, ...] = Field(default=(), max_length=1024)
    """What the model is told when the story touches on it, the most important first."""
    picture: Path | None = None
    """Your own drawing of them: whole, facing right, on transparency. It is also their portrait."""

    @model_validator(mode="before")
    @classmethod
    def _from_card(cls, given: Any) -> Any:
        if not isinstance(given, dict) or not isinstance(given.get("card"), str | Path):
            return given
        card = read_card(Path(given["card"]), str(given.get("name") or ""))
        return {"name": card.name, "who": card.who, "lore": card.lore} | given


class PlacePicture(Settings):
    """Your own drawing of a place."""

    place: _Phrase
    """As the story names it: `the harbour`."""
    picture: Path
    """A PNG, JPEG or WebP file. It is cropped to the picture's shape."""


class Persona(Settings):
    premise: str = Field(
        default="Mira keeps a lighthouse, and a fox brings her letters.",
        min_length=1,
        max_length=2000,
    )
    """The world that every story on the channel is set in."""
    system: str = Field(
        default="You are a novelist. You write scenes with action and dialogue, "
        "in plain words and the past tense.",
        max_length=2000,
    )
    """The system prompt: who tells, and in what tone. The premise and cast are added to it."""
    cast: tuple[Character, ...] = Field(default=(), max_length=12)
    """The first is the hero. By default the cast is read from the premise."""
    places: tuple[_Phrase, ...] = Field(default=(), max_length=64)
    """Such as `the harbour`. The first is home. By default they come from the premise and model."""
    things: tuple[_Phrase, ...] = Field(default=(), max_length=256)
    """What stories turn on, such as `a brass key`. The model invents more."""
    visitors: tuple[_Phrase, ...] = Field(default=(), max_length=256)
    """Who turns up for one story, such as `a tired sailor`. The model invents more."""
    plots: tuple[Plot, ...] = Field(default=(), max_length=256)
    """The channel's own plots, which take turns with the built-in ones."""
    events: tuple[Beat, ...] = Field(default=(), max_length=256)
    """The channel's own detours: scenes that fit into the middle of any plot."""
    times: tuple[_Phrase, ...] = Field(default=(), max_length=16)
    """The times of day that stories start at, such as `evening`."""
    weather: tuple[_Phrase, ...] = Field(default=(), max_length=16)
    """The weather that stories start in, as adjectives such as `rainy`."""
    rating: Rating = "general"
    """Whom the channel must suit: `children`, `general` or `mature`."""
    gentle: bool = False
    """Leave out the plots with danger in them, and end every story in sleep."""
    detours: int = Field(default=2, ge=0, le=40)
    """Scenes added to a plot's own. Each makes a story about 20 seconds longer."""
    teller: Literal["auto", "planner", "templates"] = "auto"
    """`auto` lets a server or a model of about 1.4B parameters or more plan its own stories."""
    drafts: int = Field(default=2, ge=1, le=3)
    """The most times that the planner writes a weak scene, when there is time, to keep the best."""
    openings: bool = True
    """Write the first words of each scene for the model. Small models need this."""
    temperature: float = Field(default=0.8, ge=0, le=2)
    """Higher is more surprising; zero always takes the likeliest word."""
    top_p: float = Field(default=0.95, gt=0, le=1)
    """Choose among the likeliest words that together have this probability."""
    top_k: int = Field(default=50, ge=0)
    """Choose among this many words. Zero is off."""
    min_p: float = Field(default=0.08, ge=0, le=1)
    """Leave out words less than this fraction as likely as the best."""
    repetition_penalty: float = Field(default=1.05, ge=1, le=2)
    """Discourages words already used. One is off."""
    no_repeat_ngram: int = Field(default=6, ge=0, le=64)
    """Forbids a run of this many tokens that the story already holds. Zero is off."""
    language: str = "en"
    """The language of the story, as a code such as `de` or `pt-BR`, or by its name."""
    abbreviations: tuple[str, ...] = Field(default=(), max_length=256)
    """Further words whose full stop ends no sentence, such as `Cmdr.`"""
    voice: str | None = None
    """The narrator. By default the speech backend's own voice, or one for the `language`."""
    character_voices: bool = True
    """Choose a voice for each character who has none. With false, the narrator speaks for them."""
    pronounce: dict[_Phrase, _Phrase] = Field(default_factory=dict, max_length=1024)
    """What to say for a name or a phrase, in ordinary spelling: `{Niamh: Neev}`."""
    speed: float = Field(default=1.0, ge=0.5, le=2)
    """The pace of speech."""
    style: str = Field(default="storybook illustration, soft light", max_length=300)
    """Added to every picture prompt."""
    scenery: str = Field(default="", max_length=80)
    """What lies behind every scene, such as `outer space`."""
    backdrops: tuple[PlacePicture, ...] = Field(default=(), max_length=64)
    """Drawings that the sketch painter sets the cast in front of."""
    negative: str = Field(default="", max_length=300)
    """What pictures should not show, for models that use guidance."""
    banned_phrases: tuple[_Phrase, ...] = Field(default=(), max_length=256)
    """Words and phrases that the model is steered away from, such as `all of a sudden`."""
    ban_stock_phrases: bool = True
    """Also steer it away from a built-in list of English clichés, such as `eyes widened`."""

    @field_validator("cast")
    @classmethod
    def _distinct(cls, cast: tuple[Character, ...]) -> tuple[Character, ...]:
        names = [character.name.casefold() for character in cast]
        for name in names:
            if names.count(name) > 1:
                raise ValueError(f"two characters are called {name!r}; rename one")
        return cast

    @field_validator("language")
    @classmethod
    def _known(cls, language: str) -> str:
        """It stays as it was written, since a saved story is recognised by it."""
        language_tag(language)
        return language

    @property
    def language_tag(self) -> str:
        """`language` in its standard form: `German` is `de`."""
        return language_tag(self.language)

    def voices(self) -> set[str]:
        """Every voice that is named. A role, such as `male-2`, is not one."""
        named = (self.voice, *(one.voice for one in self.cast))
        return {voice for voice in named if voice and not is_role(voice)}
