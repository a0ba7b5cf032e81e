"""EPUB 2 and 3: the files of the spine, in order."""

import posixpath
from urllib.parse import unquote
from xml.etree import ElementTree
from zipfile import ZipFile

from selectolax.lexbor import LexborHTMLParser

from stages.books.blocks import letters
from stages.books.convert.markup import from_html
from stages.books.convert.paragraph import HEADING_CHARACTERS, Paragraph, Refused
from stages.runtime.textfile import decode_text


def _resolved(base: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(link.split("#")[0])))


def _xml(archive: ZipFile, name: str) -> ElementTree.Element:
    return ElementTree.fromstring(archive.read(name).lstrip())


def _text(archive: ZipFile, name: str) -> str:
    return decode_text(archive.read(name), name, prose=True)


def _encrypted(archive: ZipFile) -> set[str]:
    """Books without DRM list their fonts here too."""
    if "META-INF/encryption.xml" not in archive.namelist():
        return set()
    listed = _xml(archive, "META-INF/encryption.xml").iterfind(".//{*}CipherReference")
    return {_resolved("", each.get("URI", "")) for each in listed}


def _titles(archive: ZipFile, name: str) -> dict[str, str]:
    """What the contents call each file."""
    if name.endswith(".ncx"):
        links = [
            (content.get("src", ""), point.findtext("{*}navLabel/{*}text", ""))
            for point in _xml(archive, name).iterfind(".//{*}navPoint")
            for content in point.iterfind("{*}content")
        ]
    else:
        contents = LexborHTMLParser(_text(archive, name)).css_first("nav")
        anchors = contents.css("a") if contents else []
        links = [(each.attributes.get("href") or "", each.text()) for each in anchors]
    return {_resolved(name, link): " ".join(title.split()) for link, title in reversed(links)}


def _titled(found: list[Paragraph], title: str) -> list[Paragraph]:
    """Many books make a heading with a style or a picture, so only their contents tell of it."""
    if not (found and title) or any(each.heading for each in found):
        return found
    rest = letters(title)
    while len(found) > 1 and (own := letters(found[0].text)) in rest:
        found, rest = found[1:], rest.replace(own, "", 1)
    return [Paragraph(title[:HEADING_CHARACTERS], heading=True), *found]


def from_epub(archive: ZipFile) -> list[Paragraph]:
    roots = _xml(archive, "META-INF/container.xml").findall(".//{*}rootfile")
    package = _xml(archive, base := roots[0].attrib["full-path"])
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    names = {key: _resolved(base, item.get("href", "")) for key, item in items.items()}
    contents = [
        key
        for key, item in items.items()
        if "nav" in item.get("properties", "").split() or names[key].endswith(".ncx")
    ]
    linear = [
        each for each in package.iterfind("{*}spine/{*}itemref") if each.get("linear") != "no"
    ]
    keys = [each.get("idref") for each in linear]
    spine = [names[key] for key in keys if "html" in items[key].get("media-type", "html")]
    if _encrypted(archive).intersection(spine):
        raise Refused("this EPUB is locked with DRM, and cannot be read; use a copy without it")
    present = [names[key] for key in contents if names[key] in archive.namelist()]
    titles = _titles(archive, present[0]) if present else {}
    return [
        paragraph
        for name in dict.fromkeys(spine)
        for paragraph in _titled(from_html(_text(archive, name)), titles.get(name, ""))
    ]
