"""Writes the playlist, the guide and the podcast feed. `link` makes a URL of a path."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from email.utils import format_datetime
from html import escape
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from daemon.api.directory import Episode, GuideEntry, Listing

Link = Callable[[str], str]

_NOT_IN_XML = re.compile("[^\t\n -~\xa0-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_XMLTV_TIME = "%Y%m%d%H%M%S %z"
_NAMESPACES = {
    "xmlns:itunes": "http://www.itunes.com/dtds/podcast-1.0.dtd",
    "xmlns:atom": "http://www.w3.org/2005/Atom",
}
# M3U has no escapes. Jellyfin takes what follows the last comma for the name.
_IN_M3U = str.maketrans({'"': "”", ",": "‚"})


def _guide_id(channel: str) -> str:
    """XMLTV wants the form of a domain name, with no `_`. No channel's own name has a dot."""
    return f"{channel.replace('_', '-.-')}.storycast"


def _icon(listing: Listing, link: Link) -> str:
    return link(listing.logo_path or listing.cover_path)


def playlist(listings: Iterable[Listing], link: Link) -> bytes:
    guide = link("/guide.xml")
    lines = [f'#EXTM3U x-tvg-url="{guide}" url-tvg="{guide}"']
    for number, each in enumerate(listings, 1):
        name = each.title.translate(_IN_M3U)
        lines += [
            f'#EXTINF:-1 tvg-id="{_guide_id(each.name)}" tvg-chno="{number}" '
            f'tvg-logo="{_icon(each, link)}" tvg-name="{name}",{name}',
            link(f"/{each.name}/live.ts"),
        ]
    return "\n".join([*lines, ""]).encode(errors="replace")


def _add(parent: Element, tag: str, content: str | None = None, **attributes: str) -> Element:
    child = SubElement(parent, tag, attributes)
    child.text = content
    return child


def _written(root: Element) -> bytes:
    indent(root)
    text = _NOT_IN_XML.sub("", tostring(root, "unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'.encode()


def guide(
    listings: Sequence[Listing], entries: Mapping[str, Sequence[GuideEntry]], link: Link
) -> bytes:
    root = Element("tv", {"generator-info-name": "storycast"})
    for each in listings:
        channel = _add(root, "channel", id=_guide_id(each.name))
        _add(channel, "display-name", each.title)
        _add(channel, "icon", src=_icon(each, link))
    for each in listings:
        for entry in entries.get(each.name, ()):
            times = {"start": f"{entry.start:{_XMLTV_TIME}}", "stop": f"{entry.end:{_XMLTV_TIME}}"}
            programme = _add(root, "programme", **times, channel=_guide_id(each.name))
            _add(programme, "title", entry.title, lang=entry.language)
            if entry.description:
                _add(programme, "desc", entry.description, lang=entry.language)
            if entry.rating == "children":
                _add(programme, "category", "Children", lang="en")
            if entry.rating:
                _add(programme, "icon", src=link(each.cover_path))
    return _written(root)


def feed(
    listing: Listing, episodes: Iterable[Episode], link: Link, page: str, private: bool
) -> bytes:
    root = Element("rss", {"version": "2.0", **_NAMESPACES})
    channel, cover = _add(root, "channel"), link(listing.cover_path)
    _add(channel, "title", listing.title)
    _add(channel, "link", page)
    _add(channel, "description", escape(listing.description, quote=False))
    _add(channel, "language", listing.language)
    own = link(f"/{listing.name}/feed.xml")
    _add(channel, "atom:link", href=own, rel="self", type="application/rss+xml")
    image = _add(channel, "image")
    for tag, content in {"url": cover, "title": listing.title, "link": page}.items():
        _add(image, tag, content)
    _add(channel, "itunes:image", href=cover)
    _add(channel, "itunes:author", listing.title)
    category = "Kids & Family" if listing.rating == "children" else "Fiction"
    _add(channel, "itunes:category", text=category)
    _add(channel, "itunes:explicit", "true" if listing.rating == "mature" else "false")
    if private:
        _add(channel, "itunes:block", "Yes")  # Keeps the feed, and its key, out of directories.
    for each in episodes:
        item, path = _add(channel, "item"), f"/{listing.name}/episodes/{each.number}"
        _add(item, "title", each.title)
        # Apps read a description as HTML.
        _add(item, "description", f"<p>{escape(each.summary, quote=False)}</p>")
        _add(item, "guid", each.guid, isPermaLink="false")
        _add(item, "pubDate", format_datetime(each.aired_at))
        _add(item, "enclosure", url=link(f"{path}.mp3"), length=str(each.size), type="audio/mpeg")
        _add(item, "itunes:duration", str(round(each.duration_s)))
        if each.has_picture:
            _add(item, "itunes:image", href=link(f"{path}.jpg"))
    return _written(root)
