"""Reads a WHIP output's URL. It is apart from the output so that a config check stays light."""

import base64
from urllib.parse import unquote, urlsplit

from yarl import URL


def parse_whip_url(url: str) -> tuple[URL, dict[str, str]]:
    """The endpoint without its userinfo, and the header that carries that instead.

    The `ValueError` for a bad URL quotes no part of it.
    """
    try:
        parts = urlsplit(url[len("whip+") :])
        endpoint = URL(parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl())
        user, password = unquote(parts.username or ""), unquote(parts.password or "")
        usable = endpoint.host and parts.port != 0 and (user + password).isprintable()
    except ValueError:
        usable = False
    if not usable or "#" in url:
        raise ValueError(
            "write a WHIP output as whip+https://TOKEN@HOST/PATH or "
            "whip+https://USER:PASSWORD@HOST/PATH, with any / ? # or @ in them percent-encoded"
        )
    if user and password:
        basic = base64.b64encode(f"{user}:{password}".encode()).decode()
        return endpoint, {"Authorization": f"Basic {basic}"}
    return endpoint, {"Authorization": f"Bearer {user or password}"} if user or password else {}
