import pytest

from stages.speech.troupe import Choice, Troupe, choose

TROUPE = Troupe("nell", ("ada", "bea", "nell"), ("carl", "dan", "ed"))
ALL = {"nell", "ada", "bea", "carl", "dan", "ed"}
ROLES = [f"{sex}-{number}" for sex in ("female", "male") for number in range(1, 5)]


def cast(troupe=TROUPE, there=ALL, **named):
    return [choose(troupe, there.__contains__, None, role, **named) for role in ("", *ROLES)]


@pytest.mark.parametrize(
    "troupe", [TROUPE, Troupe(), Troupe("nell", (), ("carl",)), Troupe("nell", ("nell",))]
)
def test_every_role_and_the_narrator_sound_different(troupe):
    assert len(set(cast(troupe))) == len(ROLES) + 1


def test_real_voices_come_before_changed_ones():
    assert cast()[:4] == [Choice("nell"), Choice("ada"), Choice("bea"), Choice("ada", 1.12)]


def test_no_role_sounds_like_a_voice_that_the_config_names():
    narrator, *roles = cast(narrator="carl", taken={"ada"})
    assert narrator == Choice("carl")
    assert not {Choice("carl"), Choice("ada")} & set(roles)


def test_a_named_voice_wins_unless_it_is_another_backends():
    assert choose(TROUPE, ALL.__contains__, "ed", "female-1") == Choice("ed")
    assert choose(TROUPE, ALL.__contains__, "af_sky", "female-1") == Choice("ada")
    assert choose(TROUPE, ALL.__contains__, "af_sky", narrator="af_sky") == Choice("nell")
    assert choose(TROUPE, ALL.__contains__, "male-2", "female-1") == Choice("dan")


def test_a_missing_voice_moves_no_other_role():
    moved = [a for a, b in zip(cast(), cast(there=ALL - {"dan"}), strict=True) if a != b]
    assert moved == [Choice("dan")]


def test_roles_stay_apart_while_a_voice_is_not_at_hand():
    troupe = Troupe("nell", ("ada", "nell"), ("carl", "dan"))
    voices = cast(troupe, at_hand={"nell", "carl"}.__contains__)
    assert len(set(voices)) == len(ROLES) + 1
    assert {each.voice for each in voices} == {"nell", "carl"}
