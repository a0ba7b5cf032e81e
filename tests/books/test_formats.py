import zipfile

import pytest

from daemon.cli import main
from stages.books import formats
from stages.books.book import load_book
from stages.runtime.textfile import TextFileError
from tests.books.files import archive, docx, epub, pdf
from tests.books.hearing import INPUTS, stories

LIT = "The mole lit the lamp."


def test_html_and_rtf_are_told_by_their_content(tmp_path):
    assert stories(INPUTS / "page.html") == [("The Lamp", LIT)]
    (tmp_path / "story.doc").write_bytes((INPUTS / "story.rtf").read_bytes())
    assert stories(tmp_path / "story.doc") == [("", LIT)]


def test_html_leaves_out_all_but_the_book(tmp_path):
    (path := tmp_path / "a.htm").write_text(
        """<nav>Home</nav><script>go()</script>
        <table><tr><td>I.<td><a href="#1">Lamp</a><tr><td>II.<td><a href="#2">Key</a>
        <tr><td>III.<td><a href="#3">Door</a></table>
        <h2><a href="#top">Chapter I<br>The Lamp</a></h2>
        <p><img alt="T">he mole<span class="pagenum">[7]</span> lit the
        lamp.<a href="#n1"><sup>1</sup></a> The <a href="#door">door</a> said:
        <h4>KEEP OUT</h4>
        <figure><img alt="A mole"><figcaption>The mole.</figcaption></figure>
        <p>Caf&eacute;s shut.<sup>2</sup><aside role="doc-footnote">A note.</aside>"""
        + "<font>" * 2000
        + "<p>It rained."
    )
    text = f"{LIT} The door said: KEEP OUT Cafés shut. It rained."
    assert stories(path) == [("Chapter I: The Lamp", text)]


def test_a_sentence_that_is_only_set_large_is_read(tmp_path):
    (tmp_path / "a.html").write_text(
        f"<h2>The Lamp</h2><h3>{LIT}</h3><p>He slept."
        "<h2>2</h2><p>Who goes there, Mister Toad?<p>I do."
    )
    expected = [("The Lamp", f"{LIT} He slept."), ("2", "Who goes there, Mister Toad? I do.")]
    assert stories(tmp_path / "a.html") == expected


def test_epub(tmp_path):
    bodies = [
        '<section epub:type="titlepage"><p>It is a book about a mole.</p></section>',
        "<hgroup><h2>I</h2><p>The Lamp</p></hgroup>"
        '<p>The mole <span epub:type="pagebreak"/>slept.</p>',
        '<p class="big">The Key</p><p>He woke.</p>',
        "<p>He slept on.</p>",
    ]
    path = epub(tmp_path / "a.epub", bodies, ["Cover", "1", "The Key"])
    assert stories(path) == [
        ("I: The Lamp", "The mole slept."),
        ("The Key", "He woke. He slept on."),
    ]


def test_docx(tmp_path):
    paragraphs = [
        ("toc 1", "The Lamp is on page 2."),
        ("heading 1", "The Lamp"),
        ("Normal", "The mole slept.^ He woke."),
        ("heading 1", "The Key"),
        ("Normal", "He left."),
    ]
    expected = [("The Lamp", "The mole slept. He woke."), ("The Key", "He left.")]
    assert stories(docx(tmp_path / "a.docx", paragraphs)) == expected


def test_pdf(tmp_path):
    def page(number, *rows):
        return [(760, 10, f"THE MOLE, 1901: {number + 10}/99"), *rows, (40, 10, f"- {number} -")]

    pages = [
        page(
            1,
            (700, 20, "The Lamp"),
            (660, 12, "The tide turned.^1 Nobody saw the mole, who lit"),
            (646, 12, "the lamp and took his old and bat-"),
            (632, 12, "tered hat, and then went out with the lan-"),
            (80, 9, "1 See the almanac."),
        ),
        page(2, (700, 12, "tern into the rain that fell on the hill and"), (686, 12, "the town.")),
        page(3, (700, 20, "The Key"), (660, 12, "He came home.")),
    ]
    first = (
        "The tide turned. Nobody saw the mole, who lit the lamp and took his old and battered hat, "
        "and then went out with the lantern into the rain that fell on the hill and the town."
    )
    assert stories(pdf(tmp_path / "a.pdf", pages)) == [
        ("The Lamp", first),
        ("The Key", "He came home."),
    ]


def swollen(path):
    with zipfile.ZipFile(path, "w") as file:
        file.writestr("word/document.xml", "")
        file.filelist[0].file_size = 2**30


@pytest.mark.parametrize(
    ("name", "make", "named"),
    [
        ("a.epub", lambda path: epub(path, ["x"], encrypted="text/part%200.xhtml"), "DRM"),
        ("a.pdf", lambda path: pdf(path, [[], []]), "a scan"),
        ("a.doc", lambda path: path.write_bytes(b"\xd0\xcf\x11\xe0\xa1\xb1"), "old Word"),
        ("a.prc", lambda path: path.write_bytes(bytes(60) + b"BOOKMOBI"), "Mobipocket"),
        ("a.odt", lambda path: archive(path, {"content.xml": ""}), "OpenDocument"),
        ("a.zip", lambda path: archive(path, {"a.txt": LIT}), "ZIP archive"),
        ("a.epub", lambda path: path.write_bytes(epub(path, [LIT]).read_bytes()[:300]), "damaged"),
        ("a.pdf", lambda path: path.write_text("Not found"), "no PDF"),
        ("a.docx", swollen, "unpacks to more than the limit"),
    ],
)
def test_check_names_what_cannot_be_read(tmp_path, capsys, name, make, named):
    make(tmp_path / name)
    (tmp_path / "c.yaml").write_text(f"channels: {{a: {{read: {name}}}}}")
    assert main(["check", "-c", str(tmp_path / "c.yaml")]) == 2
    assert f"channels.a.read: {tmp_path / name}: " in (error := capsys.readouterr().err)
    assert named in error


def test_a_parser_has_a_deadline(monkeypatch):
    monkeypatch.setattr(formats, "CONVERSION_S", 0)
    with pytest.raises(TextFileError, match="not read within"):
        load_book(INPUTS / "page.html")
