"""English readings of titles, abbreviations and initials. Their stops must end no sentence."""

from stages.speech.spoken_form.rules import (
    Match,
    full_stop,
    is_name,
    next_word,
    previous_word,
    rule,
    spelled,
)


def _table(text: str) -> dict[str, str]:
    pairs = (each.split(maxsplit=1) for each in text.split(","))
    return {short: long.strip() for short, long in pairs}


_ALWAYS = _table("""
    Mr Mister, Mrs Missus, Ms Miz, Messrs Messieurs, Mme Madame, Mlle Mademoiselle, Lt Lieutenant,
    Lieut Lieutenant, Sgt Sergeant, Cpl Corporal, Pvt Private, Capt Captain, Cpt Captain,
    Cmdr Commander, Cdr Commander, Supt Superintendent, Insp Inspector, Prof Professor
""")
# Without a stop and a name after it, each of these may be a word or a name.
_BEFORE_A_NAME = _table("""
    Col Colonel, Gen General, Maj Major, Adm Admiral, Brig Brigadier, Det Detective, Gov Governor,
    Sen Senator, Rep Representative, Pres President, Rev Reverend, Fr Father, Hon Honorable,
    Mt Mount, Ft Fort, Ste Saint
""")
_EITHER = {"St": ("Saint", "Street"), "Dr": ("Doctor", "Drive")}
_MAY_END = _table("""
    Jr Junior, Sr Senior, Esq Esquire, Ave Avenue, Rd Road, Blvd Boulevard, Co Company,
    Ltd Limited, Inc Incorporated, Bros Brothers, Dept Department, etc et cetera, &c et cetera,
    approx approximately
""")
_NEVER_END = _table("vs versus, viz namely, cf compare, e.g for example, i.e that is")
_BEFORE_A_NUMBER = _table("vol volume, ch chapter, chap chapter, fig figure, p page, pp pages")


def _title(match: Match) -> str:
    said = _ALWAYS[match[1].capitalize()]
    return said if next_word(match) else said + full_stop(match)


def _before_a_name(match: Match) -> str | None:
    return _BEFORE_A_NAME[match[1]] if is_name(next_word(match)) else None


def _either(match: Match) -> str:
    title, road = _EITHER[match[1].capitalize()]
    before, after = previous_word(match), next_word(match)
    initial = len(after) == 1 and match.string.startswith(".", match.end() + 2)
    if is_name(after) or initial:
        return title
    named = is_name(before) or before[:1].isdigit()
    return (road if named or road == "Street" else title) + full_stop(match)


def _initial(match: Match) -> str | None:
    """Not in `plan B. Then`, or `said I. Tom`."""
    before, after = previous_word(match), match.string[match.end() :].split(maxsplit=1)[0]
    more = len(after) == 2 and after[1] == "."
    if not more and (
        not is_name(after.strip(".,;:!?")) or (match[1] == "I" and not is_name(before))
    ):
        return None
    return "A-" if match[1] == "A" else f"{match[1]} "


def _letters(match: Match) -> str:
    return spelled(match[0]) + ("" if is_name(next_word(match)) else full_stop(match))


def _any(table: dict[str, str]) -> str:
    return "|".join(table).replace(".", r"\.")


RULES = (
    rule(rf"\b({_any(_ALWAYS)}|MRS?(?=\.? \w))\b(?:\.(?!\.))?", _title),
    rule(rf"\b({_any(_BEFORE_A_NAME)})\.", _before_a_name),
    rule(r"\b(St|Dr|ST(?=\.)|DR(?=\.))\b(?![-'’])(?:\.(?!\.))?", _either),
    rule(
        rf"(?<!\w)({_any(_MAY_END)})\b(?![-'’])(?:\.(?!\.))?",
        lambda match: _MAY_END[match[1]] + full_stop(match),
    ),
    rule(rf"\b((?i:{_any(_NEVER_END)}))\b\.?", lambda match: _NEVER_END.get(match[1].lower())),
    rule(
        rf"(?<![\w.'’])((?i:{_any(_BEFORE_A_NUMBER)}))\.(?= (?:\d|[IVX]{{2}}))",
        lambda match: _BEFORE_A_NUMBER.get(match[1].lower()),
    ),
    rule(r"\b(?:[A-Z]\.){2,6}", _letters),
    rule(r"(?<![\w'’°.-])([A-Z])\. (?=\p{Lu})", _initial),
    rule(r"(?<=\s)&(?=\s)", "and"),
    rule(r"(?<=\w)&(?=\w)", " and "),
)
