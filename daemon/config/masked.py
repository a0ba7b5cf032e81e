"""The config as JSON values that are safe to show."""

import re
from pathlib import Path

from pydantic import BaseModel, SecretStr

from daemon.config.sections.shows import ShowSettings

_MASK = "***"
_ADDRESS_KEYS = ("broker", "url", "outputs", "ice_servers")
_SECRET_NAME = re.compile(
    r"(?i)(token|key|secret|pass(word|wd|phrase)?|credentials?|auth(orization)?|bearer|cookie)$"
)
_SERVER = re.compile(r"(?i)([a-z][a-z0-9+.-]*:/{0,2})([^/?#]*@)?([\w.\[\]:-]*)([^@]*)")


def mask_address(url: str) -> str:
    """Keep the scheme, host and port. A stream key can be anywhere else."""
    if url in ("embedded", "off") or re.fullmatch(r"(?i)[a-z]+:/*|(ndi|record)://.*", url):
        return url
    if not (match := _SERVER.fullmatch(url)):
        return _MASK
    scheme, user, host, rest = match.groups()
    if rest not in ("", "/", "/v1"):
        rest = f"/{_MASK}"
    return f"{scheme}{f'{_MASK}@' if user else ''}{host}{rest}"


def masked(value: object, key: str = "", free_form: bool = False) -> object:
    if isinstance(value, ShowSettings):
        return masked(value.given)
    if isinstance(value, BaseModel):
        return {name: masked(each, name, name == "options") for name, each in value}
    if free_form and value is not None and _SECRET_NAME.search(key):
        return _MASK
    if isinstance(value, dict):
        return {name: masked(each, str(name), free_form) for name, each in value.items()}
    if isinstance(value, tuple | list | frozenset):
        return [masked(each, key, free_form) for each in value]
    if isinstance(value, SecretStr):
        return mask_address(value.get_secret_value()) if key in _ADDRESS_KEYS else _MASK
    if free_form and isinstance(value, str) and "://" in value:
        return mask_address(value)
    return str(value) if isinstance(value, Path) else value
