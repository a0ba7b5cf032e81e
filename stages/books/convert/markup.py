"""HTML, which is also what EPUB holds and what DOCX is turned into."""

import re
from itertools import groupby

from selectolax.lexbor import LexborHTMLParser, LexborNode

from stages.books import lines
from stages.books.convert.paragraph import HEADING_CHARACTERS, Paragraph


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6", "hgroup"})
_BLOCKS = _HEADINGS | _words("""
    address article aside blockquote body caption center dd div dl dt figure footer header hr li
    main ol p pre section table tr ul
""")
_UNREAD_TAGS = _words("""
    audio button figcaption head iframe nav noscript rp rt script select style svg template
    title video
""")
# The words of `epub:type` and of ARIA's `role`.
_UNREAD_TYPES = _words("""
    backlink colophon copyright-page cover endnote endnotes footnote footnotes halftitlepage
    imprint index landmarks loi navigation noteref page-list pagebreak rearnote rearnotes
    titlepage toc
""")
_UNREAD_CLASSES = _words("""
    caption fnanchor footnote footnotes linenum noteref pageno pagenum pg-boilerplate sidenote
    toc transnote
""")
_NOTE_ID = re.compile(r"(?:foot|end)note-\d+")
_NOTE_MARK = re.compile(r"\s*[\[(]?(?:\d{1,3}|[*†‡]+)[\])]?\s*")
_SELF_CLOSED = re.compile(r"<(?!br\b)([a-zA-Z][\w:]*)((?:\s[^<>]*)?)/>")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LIST_LINKS = 3


def _is_inner_link(node: LexborNode) -> bool:
    target = node.attributes.get("href") if node.tag == "a" else None
    return bool(target) and ":" not in str(target)


def _is_unread(node: LexborNode, in_text: bool) -> bool:
    values = {key: value or "" for key, value in node.attributes.items()}
    types = f"{values.get('epub:type', '')} {values.get('role', '')}".replace("doc-", "").split()
    classes = values.get("class", "").lower().split() if node.tag != "body" else []
    return bool(
        node.tag in _UNREAD_TAGS
        or "hidden" in values
        or _UNREAD_TYPES.intersection(types)
        or _UNREAD_CLASSES.intersection(classes)
        or _NOTE_ID.fullmatch(values.get("id", ""))
        or (in_text and _is_inner_link(node) and _NOTE_MARK.fullmatch(node.text()))
    )


class _Page:
    def __init__(self) -> None:
        self.found: list[tuple[Paragraph, bool]] = []
        """Each with whether it is little more than a link into the book."""
        self._text = self._unlinked = ""
        self._headings = self._links = self._pres = 0

    def enter(self, node: LexborNode) -> bool:
        """Whether to go into it."""
        if node.is_text_node:
            text = node.text_content or ""
            self._add(text if self._pres else re.sub(r"\s+", " ", text))
        elif not node.is_element_node or _is_unread(node, bool(self._text.strip())):
            pass
        elif node.tag == "br":
            self._add("\n")
        elif node.tag == "img":
            # An ornamented first letter is a picture.
            letter = node.attributes.get("alt") or ""
            self._add(letter if re.fullmatch(r"[\"“‘']?[A-Z]", letter) else "")
        elif node.tag == "sup" and node.text().isdecimal():
            self._add(node.text().translate(_RAISED))
        else:
            self._edge(node, 1)
            return True
        return False

    def leave(self, node: LexborNode) -> None:
        self._edge(node, -1)

    def _edge(self, node: LexborNode, step: int) -> None:
        if node.tag in _BLOCKS:
            if self._headings + min(step, 0) * (node.tag in _HEADINGS):
                self._add("\n")
            else:
                self._close()
        elif node.tag in ("td", "th"):
            self._add(" ")
        self._headings += step * (node.tag in _HEADINGS)
        self._links += step * _is_inner_link(node)
        self._pres += step * (node.tag == "pre")

    def _add(self, text: str) -> None:
        self._text += text
        self._unlinked += "" if self._links else text

    def _close(self) -> None:
        text, rest = self._text, self._unlinked.strip()
        self._text = self._unlinked = ""
        heading = self._headings > 0 and len(" ".join(text.split())) <= HEADING_CHARACTERS
        is_link = text.strip() != rest and not heading
        is_link = is_link and (lines.is_label(rest) or not any(map(str.isalpha, rest)))
        parts = ["", text] if heading else ["", *re.split(r"(\n\s*\n)", text)]
        for above, part in zip(parts[::2], parts[1::2], strict=True):
            rows = [" ".join(row.split()) for row in part.split("\n") if row.strip()]
            gap = max(above.count("\n") - 1, 1) if self._pres else 1
            if rows:
                self.found.append((Paragraph("\n".join(rows), heading, gap), is_link))


def from_html(text: str) -> list[Paragraph]:
    # In XHTML `<title/>` is whole. An HTML parser would put the rest of the file inside it.
    tree = LexborHTMLParser(_SELF_CLOSED.sub(r"<\1\2></\1>", text))
    page = _Page()
    # Unclosed tags nest far deeper than Python may recurse.
    stack = [(root, False)] if (root := tree.css_first("main") or tree.body) else []
    while stack:
        node, entered = stack.pop()
        if entered:
            page.leave(node)
        elif page.enter(node):
            stack.append((node, True))
            stack += [(child, False) for child in reversed([*node.iter(include_text=True)])]
    kept: list[Paragraph] = []
    for is_link, group in groupby(page.found, key=lambda pair: pair[1]):
        run = [paragraph for paragraph, _ in group]
        if not is_link or sum(each.text.count("\n") + 1 for each in run) < _LIST_LINKS:
            kept += run
    return kept
