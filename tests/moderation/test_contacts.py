import pytest

from stages.moderation.contacts import contact_in

FOUND = {
    "link": [
        "see https://a.example/x", "WWW.example", "go to example.com/now", "whale.Com", "a.museum",
        "example dot com", "example(.)org", "example . net", "ｅｘａｍｐｌｅ．ｃｏｍ",
        "exam\u200bple.d\u200be", "пример.рф", "192.0.2.1",
    ],
    "e-mail": ["write to tim@example.org", "tim (at) example", "follow @tim_99", "add tim#1234"],
    "an address": [
        "Tim lives at 12 Elm Street", "221B baker st", "40 north old mill road", "9 Oak Drive",
        "he is at 9 oak drive", "Lindenstraße 5", "Berliner Str. 12a", "Kerkweg 4",
        "12, rue des Lilas", "calle del Sol 3", "PO Box 7", "ZZ1 1ZZ", "Springfield IL 62704",
        "at 51.5007, -0.1246",
    ],
    "phone": [
        "call 555-0123", "+44 7700 900123", "(202) 555 0199", "2 0 2 5 5 5 0 1 9 9", "٥٥٥٠١٢٣",
        "five five five oh one two three", "+1 800 000 000", "4111 1111 1111 1111",
    ],
}  # fmt: skip


@pytest.mark.parametrize("kind", FOUND)
def test_what_could_reach_a_person_is_found(kind):
    assert [text for text in FOUND[kind] if kind not in contact_in(text)] == []


def test_ideas_with_numbers_and_dots_pass():
    ideas = [
        "3 ducks cross the road", "2 pigs drive a bus", "Mr.Fox meets Dr. No.Then he runs",
        "1,000,000 stars and 2000000 bees", "the war of 1914-1918", "a polka dot dress",
        "a ghost on Elm Street", "wait... it is 3.14 at 10:30", "101 dogs find 40 thieves",
        "one, two, three, jump", "they escape via tunnel 3", "It rains. Come in. Co-pilots sing",
    ]  # fmt: skip
    assert [idea for idea in ideas if contact_in(idea)] == []
