"""Where a service's files go, and putting them there without losing anybody's edits."""

import os
from dataclasses import dataclass
from pathlib import Path

from daemon.config.starter import SCHEMA_NAME, schema_text, starter_text
from daemon.install.unit import SHIPPED, USER, is_as_written
from daemon.system.errors import Failure
from daemon.system.files import keep_old, write_whole

_ACCOUNT = Path("/etc/sysusers.d/storycast.conf")


@dataclass(frozen=True)
class Layout:
    """Its paths are those that systemd sees. On this disk they lie under `root`."""

    user: bool
    root: Path = Path("/")

    @property
    def _base(self) -> Path:
        if not self.user:
            return Path("/etc")
        base = Path(os.environ.get("XDG_CONFIG_HOME", ""))
        return base if base.is_absolute() else Path.home() / ".config"

    @property
    def unit(self) -> Path:
        return self._base / "systemd" / ("user" if self.user else "system") / "storycast.service"

    @property
    def config(self) -> Path:
        return self._base / "storycast/config.yaml"

    @property
    def variables(self) -> Path:
        return self._base / "storycast/storycast.env"

    def on_disk(self, path: Path) -> Path:
        return self.root / path.relative_to("/")

    def _write(self, path: Path, text: str, mode: int = 0o644) -> None:
        target = self.on_disk(path)
        umask = os.umask(0o022)  # The service's own user must get through these folders.
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise Failure(f"{target.parent} cannot be made: {error.strerror}") from None
        finally:
            os.umask(umask)
        write_whole(target, text, mode)
        print(f"wrote {target}")

    def _write_if_absent(self, path: Path, text: str, mode: int = 0o644) -> None:
        if os.path.lexists(self.on_disk(path)):
            print(f"kept {self.on_disk(path)}")
        else:
            self._write(path, text, mode)

    def put_unit(self, text: str, force: bool) -> bool:
        """Return whether it has changed."""
        target = self.on_disk(self.unit)
        if os.path.lexists(target):
            try:
                old = target.read_text(encoding="utf-8", errors="replace")
            except OSError:
                old = ""
            if old == text:
                print(f"kept {target}")
                return False
            if not is_as_written(old):
                if not force:
                    raise Failure(
                        f"{target} was written or edited by hand, and stays. Compare it with "
                        "--print; --force replaces it and keeps a copy"
                    )
                print(f"kept the old unit as {keep_old(target)}")
        self._write(self.unit, text)
        return True

    def put_config(self) -> None:
        self._write_if_absent(self.config, starter_text("default"))
        self._write(self.config.with_name(SCHEMA_NAME), schema_text())

    def put_variables(self) -> None:
        shipped = (SHIPPED / "storycast.env").read_text(encoding="utf-8")
        self._write_if_absent(self.variables, shipped, 0o600)

    def put_account(self) -> None:
        self._write_if_absent(_ACCOUNT, f'u {USER} - "storycast daemon" /var/lib/storycast\n')
