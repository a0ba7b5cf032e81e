"""A story as one HTML file that needs nothing else, for the screen and for paper."""

import base64
import hashlib
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from html import escape

from stages.graphics.brand import Logo
from stages.runtime.wording import wording

_EMBLEM_PIXELS = (640, 220)
_STYLE = """
:root { color: #2b2520; background: #e9e2d4; }
body {
  max-width: 44rem; margin: 2rem auto; padding: 4rem clamp(1.2rem, 6vw, 4.5rem);
  background: #fdfaf3; box-shadow: 0 2px 24px #4a3a2033; overflow-wrap: anywhere;
  font: 1.25rem/1.65 "Iowan Old Style", "Palatino Linotype", Palatino, Georgia, serif;
}
header, footer { text-align: center; }
header { margin-bottom: 3rem; }
h1 { margin: .6rem 0 1.2rem; font-size: 2.3em; font-weight: normal; line-height: 1.15;
  text-wrap: balance; }
header p, footer { color: #8a5433; font-size: .7em; letter-spacing: .18em;
  text-transform: uppercase; }
header::after, footer::before { content: ""; display: block; width: 4rem; margin: 2rem auto;
  border-top: 1px solid #b98d66; }
section { margin-bottom: 2.6rem; }
img { display: block; min-width: 40%; max-width: 100%; max-height: 34rem; margin: 0 auto 1.4rem;
  border-radius: 4px; }
header img { min-width: 0; max-width: min(100%, 16rem); max-height: 5.5rem; border-radius: 0; }
section p { margin: 0 0 .8em; orphans: 2; widows: 2; white-space: pre-line; }
section:first-child p:first-of-type::first-letter { initial-letter: 2; margin-inline-end: .4rem;
  color: #8a5433; }
@media (max-width: 40rem) { body { margin: 0; padding-top: 2.5rem; font-size: 1.1rem; } }
@page { margin: 18mm 22mm; @bottom-center { content: counter(page); font: 9pt serif; } }
@page :first { @bottom-center { content: none; } }
@media print {
  :root, body { background: none; }
  body { max-width: none; margin: 0; padding: 0; box-shadow: none; font-size: 12pt; }
  header { padding-top: 70mm; break-after: page; }
  h1 { font-size: 34pt; }
  section { margin-bottom: 7mm; break-inside: avoid; }
  img { max-height: 80mm; margin-bottom: 4mm; }
  footer { break-before: avoid; }
}
"""
STYLE_SOURCE = f"'sha256-{base64.b64encode(hashlib.sha256(_STYLE.encode()).digest()).decode()}'"
"""Admits the book's style, and no other, in a content security policy."""
_POLICY = f"default-src 'none'; img-src data:; style-src {STYLE_SOURCE}"


@dataclass(frozen=True)
class Leaf:
    """A segment's text, and its own picture if one is kept."""

    text: str
    jpeg: bytes | None = field(default=None, repr=False)


def _sections(leaves: Sequence[Leaf]) -> Iterator[str]:
    shown = None
    for index, leaf in enumerate(leaves):
        if leaf.jpeg and leaf.jpeg != shown:
            shown = leaf.jpeg
            if index:
                yield "</section>\n<section>"
            yield f'<img alt="" src="data:image/jpeg;base64,{base64.b64encode(shown).decode()}">'
        yield f'<p dir="auto">{escape(leaf.text)}</p>'


@lru_cache(maxsize=8)
def _emblem(logo: Logo) -> str:
    file = io.BytesIO()
    logo.fitted(*_EMBLEM_PIXELS, on_dark=False).save(file, "PNG", compress_level=3)
    return f'<img alt="" src="data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}">'


def book(
    title: str,
    byline: str,
    leaves: Sequence[Leaf],
    finished: bool,
    language: str = "",
    logo: Logo | None = None,
) -> str:
    words = wording(language)
    attribute = f' lang="{escape(language)}"' if language else ""
    emblem = _emblem(logo) if logo else ""
    sections = "\n".join(_sections(leaves))
    return f"""<!doctype html>
<html{attribute}>
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<style>{_STYLE}</style>
</head>
<body>
<header>{emblem}<h1 dir="auto">{escape(title)}</h1><p>{escape(byline)}</p></header>
<main><section>
{sections}
</section></main>
<footer>{words.the_end if finished else words.unfinished}</footer>
</body>
</html>
"""
