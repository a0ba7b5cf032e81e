import random
import string
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stages.backend import Context
from stages.faults import Cause, Fault
from stages.text.checked import Checked
from stages.text.checks import check_partial, check_reply
from stages.text.ending import Ending
from stages.text.protocol import Exchange, TextJob, TextSpec
from stages.text.window import fit

PROSE = [
    '"Noooooooooo!" cried Mira. Ha ha ha ha ha! Tick, tock, tick, tock, tick, tock, tick, tock.',
    "Row, row, row the boat. The tide rose. Row, row, row the boat. The moon set. "
    "Row, row, row the boat. The gulls woke. Row, row, row the boat. And they were home.",
    "The lamp must not go out tonight. The lamp must not go out tonight. "
    "The lamp must not go out tonight. She said it three times, for luck.",
    "## Part Two\n\n" + "-" * 80 + "\n\n* * * * * *\n\nThe dragon slept 🐉🐉🐉.",
    "R2-D9 read the log: 04:17, 12.5 km, bearing 270; 04:32, 11.9 km, bearing 268. McAllister "
    "swore, and MacLeod sent it on to deck B7 of the DeLuca before the lights went out.",
    "and she ran and ran past the mill and the weir and the church where the bells hung still and "
    "on through the wood in the dark with the fox at her heels and the letter in her fist until "
    "the sea was there all at once and the light swung over it like an arm",
    "雨停了。猫出门了！它去哪儿？灯塔的守护人米拉站在窗前，等待狐狸送来的信。",
    "ミラはキツネのRoboから手紙を受け取った。「ありがとう」と彼女は言った。",
    "미라는 등대 계단을 올라가 여우에게서 편지를 받았다. 바다는 조용했다.",
    "มีราเดินขึ้นบันไดประภาคารและรับจดหมายจากสุนัขจิ้งจอก ทะเลเงียบสงบและดวงจันทร์ก็ส่องแสงเหนือคลื่นที่ซัดเข้าหาฝั่ง",
    "मीरा ने दीपस्तंभ की सीढ़ियाँ चढ़ीं और लोमड़ी से चिट्ठी ली। समुद्र शांत था और चाँद लहरों के ऊपर चमक रहा था।",
    "மீரா கலங்கரை விளக்கத்தின் படிகளில் ஏறி நரியிடமிருந்து கடிதத்தைப் பெற்றாள். கடல் அமைதியாக இருந்தது.",
    "صعدت ميرا درج المنارة وأخذت الرسالة من الثعلب. كان البحر هادئًا والقمر يلمع فوق الأمواج.",
    "מירה עלתה במדרגות המגדלור ולקחה את המכתב מהשועל. הים היה שקט.",
    "Мира поднялась на маяк и взяла у лисы письмо. Η θάλασσα ήταν ήσυχη, said the Greek sailor.",
    "W Szczebrzeszynie chrząszcz brzmi w trzcinie, a pstrąg płynie wzdłuż brzegu. Strażnik "
    "przyszedł wczoraj z listem i powiedział, że wszystko będzie dobrze, jeśli noc minie.",
    "Strč prst skrz krk, řekl vlk. Zmrzl, zhltl hrst zrn a prchl skrz drn v čtvrť srn.",
    "Der Leuchtturmwächter sprach nichts. Angstschweiß stand ihm im Gesicht, als der Herbststurm "
    "durchs Fenster schlug und das Streichholz zwischen seinen Fingern zum dritten Mal erlosch.",
    "Majakanvartija kiipesi hitaasti kierreportaita ylös, sytytti vanhan lampun ja katseli "
    "pimenevälle merelle. Kettu odotti kärsivällisesti oven takana kirje suussaan, vaikka "
    "syysmyrsky repi rannan koivuja. Kukaan kyläläisistä ei tiennyt, mistä viestit tulivat tai "
    "kuka niitä kirjoitti. Aamun valjetessa nainen avasi kuoren vapisevin käsin, luki rivit "
    "kahdesti läpi sekä päätti lähteä soutamaan kohti kaukaista saarta.",
    "Dringodd Mira risiau'r goleudy a chymryd y llythyr gan y llwynog.",
    "Bhí Mira ina cónaí i nGaillimh, i bhfad ón bhFrainc, leis an tUasal Sionnach.",
    "Mira leo lên ngọn hải đăng và nhận lá thư từ con cáo. Biển lặng và trăng sáng trên sóng.",
    "ሚራ ወደ መብራት ቤቱ ወጣች። ደብዳቤውን ከቀበሮው ተቀበለች።",
]


@pytest.mark.parametrize("text", PROSE)
def test_prose_passes_at_every_length(text):
    for end in range(len(text)):
        check_partial(text[:end])
    check_reply(text)


def noise(alphabet, length=400):
    return "".join(random.Random(0).choices(alphabet, k=length))


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("", "empty_reply"),
        (" \n... ", "empty_reply"),
        ("It was late. " + "G" * 40, "character_run"),
        ("!" * 200, "character_run"),
        ("森" * 40, "character_run"),
        ("She saw " + "the " * 20, "repetition"),
        ("雨停了。" * 20, "repetition"),
        ("She opened the door. " * 6, "repetition"),
        ("The fox came to the gate. Mira read the letter. The lamp burned on. " * 4, "repetition"),
        (noise(string.ascii_lowercase + "    "), "gibberish"),
        (noise(string.printable), "gibberish"),
        (noise(string.digits + ",. "), "gibberish"),
        (noise("abc 森林雨 жук αβγ שלום"), "gibberish"),
        (random.Random(0).randbytes(200).decode(errors="replace"), "gibberish"),
    ],
    ids=lambda value: value[:12].encode().hex(),
)
def test_garbage_is_named(text, name):
    with pytest.raises(Fault) as caught:
        check_reply(text)
    assert (caught.value.name, caught.value.cause) == (name, Cause.OUTPUT)


def test_tokens_drawn_at_random_from_a_real_vocabulary_are_gibberish():
    from transformers import AutoTokenizer

    from rigs.tiny_text import SMALL_MODEL

    tokenizer, caught = AutoTokenizer.from_pretrained(SMALL_MODEL), 0
    for seed in range(100):
        try:
            check_reply(tokenizer.decode(random.Random(seed).sample(range(len(tokenizer)), 100)))
        except Fault:
            caught += 1
    assert caught >= 95


class Scripted:
    def __init__(self, pieces):
        self.pieces, self.given, self.closed = pieces, 0, False

    def generate(self, job):
        try:
            for piece in self.pieces:
                if isinstance(piece, Exception):
                    raise piece
                self.given += 1
                yield piece
        finally:
            self.closed = True


def run(backend, opening="", progress=lambda _: None, **settings):
    checked = Checked(backend, TextSpec(backend="x", **settings), Context(progress=progress))
    return checked.run(TextJob("a", "", "Go.", opening=opening))


def test_reasoning_is_removed_and_each_piece_is_progress():
    reports = []
    backend = Scripted(["<th", "ink>" + "hm " * 50 + "</thi", "nk>Dawn came."])
    assert run(backend, progress=reports.append) == "Dawn came."
    assert reports == ["", "", ""]
    assert run(Scripted(["a storm?</think>Rain fell."]), starts_in_reasoning=True) == "Rain fell."


@pytest.mark.parametrize("pieces", [["<think>never closed"], ["Mira said"], ["Mira said", "..."]])
def test_a_reply_with_nothing_of_its_own_is_empty(pieces):
    with pytest.raises(Fault, match="empty_reply"):
        run(Scripted(pieces), opening="Mira said")


@pytest.mark.parametrize(
    ("pieces", "name", "most"),
    [("a" * 10_000, "character_run", 50), (["<think>", *["hm"] * 10_000], "runaway", 3000)],
    ids=["letter", "thought"],
)
def test_garbage_closes_the_generator_early(pieces, name, most):
    backend = Scripted(pieces)
    with pytest.raises(Fault, match=name):
        run(backend)
    assert backend.closed
    assert backend.given < most


def test_a_backend_error_is_forwarded():
    with pytest.raises(KeyError):
        run(Scripted(["One", " two", " three", KeyError()]))


@pytest.mark.parametrize(
    ("kept", "dropped"),
    [
        ("It was late.", " She ran."),
        ("Mr. Fox met Capt. Orrel and J. Vane.", " They ran."),
        ("So did I.", " Then it rained."),
        ("The toll was 4.75 crowns at 6 p.m. by the weir.", " She paid."),
        ('"Bar the gate."', " He ran."),
        ('"Stop!" she said.', ' "Now."'),
        ("“Go. Go now!”", " He went."),
        ("„Geh.“", " Er ging."),
        ("« Va. »", " Il partit."),
        ("She waited... and waited.", "\n\nthen"),
        ("「雨停了。」", "猫出门了！"),
        ("समुद्र शांत था।", " चाँद"),
        ("<think>One. Two.</think>Rain fell.", " It stopped."),
    ],
)
@given(data=st.data())
def test_a_reply_ends_at_the_first_sentence_end_however_it_is_split(kept, dropped, data):
    text = kept + dropped
    cuts = sorted({0, len(text), *data.draw(st.sets(st.integers(0, len(text))))})
    ending = Ending(TextJob("a", "", "", target_tokens=0))
    assert "".join(ending.feed(text[a:b]) for a, b in pairwise(cuts)) == kept
    assert ending.reached


def test_sentences_before_the_target_and_endless_speeches():
    ending = Ending(TextJob("a", "", "", target_tokens=8))
    assert "".join(map(ending.feed, "One. Two. Three. Four.")) == "One. Two."
    ending = Ending(TextJob("a", "", "", target_tokens=2, max_tokens=24))
    assert "".join(map(ending.feed, '"One. Two. Three. Four.')) == '"One. Two. Three.'


@pytest.mark.parametrize("remembered", [30, 1000])
def test_a_trimmed_history_keeps_its_start_for_several_turns(remembered):
    story = [Exchange("Go on.", f"Part {number}.") for number in range(400)]
    starts = []
    for turn in range(20, 400):
        job = TextJob("a", "Premise.", "Go on.", history=tuple(story[:turn][-remembered:]))
        kept = fit(job, 1500, lambda trial: 100 * len(trial.history)).history
        assert 5 < len(kept) <= 15
        assert kept == job.history[-len(kept) :]
        starts.append(kept[0])
    assert len(set(starts)) < len(starts) / 4


def test_a_refused_reply_is_kept_for_the_operator_up_to_where_it_went_wrong():
    class Decaying:
        def generate(self, job):
            yield "".join(f"On day {day} the fox came back. " for day in range(100))
            yield "\ud83d" + "é" * 40

    checked = Checked(Decaying(), TextSpec(backend="own"), Context())
    with pytest.raises(Fault, match="character_run") as caught:
        checked.run(TextJob("", "", "Go.", max_tokens=1000))
    text = caught.value.rejected.content.decode()
    assert (caught.value.rejected.media_type, len(text)) == ("text/plain", 2000)
    assert text.endswith("On day 99 the fox came back. ?" + "é" * 40)
