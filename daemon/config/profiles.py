"""The configs that ship with the package."""

from pathlib import Path

from daemon.system.errors import UsageError

_FOLDER = Path(__file__).parents[2] / "configs"


def profiles() -> dict[str, Path]:
    return {each.stem: each for each in sorted(_FOLDER.glob("*.yaml"))}


def find_config(path: Path) -> Path:
    """A bare name that is no file names a profile."""
    if path.name != str(path) or (path.exists() and not path.is_dir()):
        return path
    known = profiles()
    # `default.yaml` means a file of the user's; a shipped one must not stand in for it unnoticed.
    if path.name not in known:
        raise UsageError(f"{path}: no such file or profile; the profiles are {', '.join(known)}")
    return known[path.name]
