"""Puts edits on the air and on the disk, one at a time, and each whole or not at all."""

import asyncio
import hashlib
import json
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import asdict, replace
from datetime import datetime
from functools import partial
from pathlib import Path

from daemon.api.commands import Refused
from daemon.app.preview import Previews
from daemon.channel.channel import Shared
from daemon.config.edits import uploads
from daemon.config.edits.changes import changed, offered_voices, summary
from daemon.config.edits.export import as_yaml
from daemon.config.edits.forms import Change, Trial, uploads_in
from daemon.config.edits.history import (
    Edits,
    History,
    UnreadableEdits,
    history_file,
    read_history,
    write_draft,
)
from daemon.config.edits.layers import BY_COMMAND_LINE, RULE, Layered, layered
from daemon.config.edits.problems import KeyProblem, Misfit
from daemon.config.edits.protocol import EditedChannel, EditorState, Sample
from daemon.config.edits.uploads import Upload, UploadKind
from daemon.config.edits.view import edited_form, file_form, form_of
from daemon.config.load import Loaded
from daemon.config.schema import ChannelSettings, Config
from daemon.store.backup import sync
from daemon.system.errors import Failure, UsageError
from daemon.system.files import keep_old

log = logging.getLogger(__name__)

_TURN_S = 30.0


def _state(loaded: Loaded, result: Layered, history: History) -> EditorState:
    file, versions, at = loaded.config, history.versions, history.present
    channels = {
        name: EditedChannel(
            edited_form(file, result.applied, name),
            file_form(file, name) if name in file.channels else None,
        )
        for name in result.config.channels
    }
    reasons = {**result.clashes, **dict.fromkeys(result.outranked, BY_COMMAND_LINE)}
    state = EditorState(
        revision=str(history.revision),
        rule=RULE,
        timezone=result.config.timezone,
        machine_time="",
        channels=channels,
        defaults=form_of(ChannelSettings()),
        edited=[*result.applied],
        pinned=sorted(loaded.pinned),
        clashes=[KeyProblem(key, why) for key, why in reasons.items()],
        trouble=result.unreadable,
        voices=offered_voices(file, result.config),
        labels=history.labels,
        upload_bytes={str(kind): most for kind, most in uploads.MAX_BYTES.items()},
        undo=versions[at].what if at else None,
        redo=versions[at + 1].what if at + 1 < len(versions) else None,
    )
    # A reload changes what a form was based on, too.
    digest = hashlib.sha256(json.dumps(asdict(state), sort_keys=True).encode()).hexdigest()
    return replace(state, revision=f"{history.revision}-{digest[:12]}")


def _unsaved(error: OSError) -> Refused:
    reason = error.strerror or error
    return Refused(
        f"nothing was changed, because the state folder cannot be written: {reason}", 507
    )


class Editor:
    """`apply` puts a config on the air, or raises `UsageError` and leaves the air as it was."""

    def __init__(
        self,
        loaded: Loaded,
        state_dir: Path,
        shared: Shared,
        apply: Callable[[Config], Awaitable[None]],
    ) -> None:
        self.apply = apply
        self._folder = state_dir
        self._file = history_file(state_dir)
        self._find = partial(uploads.find_upload, state_dir)
        self._previews = Previews(shared)
        self._turn = asyncio.Lock()
        self._reading = asyncio.Lock()
        self._labels: dict[str, str] = {}
        self._unreadable: UnreadableEdits | None = None
        self._hold(loaded, Layered(loaded.config), History())

    def _hold(self, loaded: Loaded, result: Layered, history: History) -> None:
        self._loaded, self._result, self._history = loaded, result, history
        self._state = _state(loaded, result, history)
        self.warnings = [*result.warnings()]

    def state(self) -> EditorState:
        return replace(self._state, machine_time=f"{datetime.now().astimezone():%Z, UTC%z}")

    async def take_up(self, loaded: Loaded) -> None:
        """At the start and at each reload. Only the config file can make it raise `UsageError`."""
        async with self._turn:
            history, unreadable = History(), None
            try:
                history = await asyncio.to_thread(read_history, self._file)
            except UnreadableEdits as error:
                unreadable = error
                if self._history.revision:
                    history, unreadable = self._history, None  # The next change writes them again.
            result = await self._air(loaded, history.edits)
            self._unreadable = unreadable
            self._hold(loaded, replace(result, unreadable=str(unreadable or "")), history)
        if result.applied:
            log.info("edits in %s win over the config: %s", self._file, ", ".join(result.applied))
        for warning in self.warnings:
            log.warning("%s", warning)

    async def _air(self, loaded: Loaded, edits: Edits) -> Layered:
        """Uploads are slow to read, so they are looked into only once the station has refused."""
        result = await asyncio.to_thread(layered, loaded, edits, self._find)
        try:
            await self.apply(result.config)
        except UsageError:
            if not result.applied:
                raise
            find = partial(self._find, thorough=True)
            result = await asyncio.to_thread(layered, loaded, edits, find)
            await self.apply(result.config)
        return result

    def _changed(self, change: Change) -> tuple[Edits, Layered]:
        edits = changed(self._loaded, self._result, self._history.edits, change, self._find)
        return edits, layered(self._loaded, edits, self._find)

    async def change(self, change: Change) -> None:
        async with self._turn_from(change.revision):
            edits, result = await asyncio.to_thread(self._changed, change)
            if edits != self._history.edits:
                what = summary(self._result.config, result.config)
                await self._save(self._history.followed_by(edits, what, self._labels), result)

    async def move(self, revision: str, steps: int) -> None:
        async with self._turn_from(revision):
            if not 0 <= self._history.present + steps < len(self._history.versions):
                raise Refused(f"there is nothing to {'undo' if steps < 0 else 'redo'}", 409)
            await self._save(self._history.moved(steps))

    @asynccontextmanager
    async def _turn_from(self, revision: str) -> AsyncIterator[None]:
        try:
            await asyncio.wait_for(self._turn.acquire(), _TURN_S)
        except TimeoutError:
            raise Refused("another change is still being applied; try again", 503) from None
        try:
            if revision != self._state.revision:
                raise Refused("the channels were changed meanwhile; look at them again", 409)
            if self._unreadable and not self._unreadable.damaged:
                raise Refused(f"nothing can be edited, because {self._unreadable}", 503)
            yield
        finally:
            self._turn.release()

    async def _save(self, history: History, result: Layered | None = None) -> None:
        """With no `result`, as much goes on air as fits.

        The draft is written first, so that a full disk refuses before the air has changed.
        """
        try:
            draft = await asyncio.to_thread(write_draft, history, self._file)
        except OSError as error:
            raise _unsaved(error) from None
        try:
            if result:
                await self.apply(result.config)
            else:
                result = await self._air(self._loaded, history.edits)
            await asyncio.to_thread(self._publish, draft)
        except UsageError as error:
            raise Misfit([KeyProblem("", str(error))]) from None
        except OSError as error:
            await self.apply(self._result.config)
            raise _unsaved(error) from None
        self._unreadable = None
        self._hold(self._loaded, result, history)
        log.info("the edits are at revision %d: %s", history.revision, ", ".join(result.applied))
        async with self._reading:
            await asyncio.to_thread(self._clear_uploads)

    def _publish(self, draft: Path) -> None:
        if self._unreadable:
            with suppress(Failure):
                log.warning("the damaged edits are kept as %s", keep_old(self._file))
        draft.replace(self._file)
        with suppress(OSError):  # Not every file system allows it.
            sync(self._file.parent)

    def _clear_uploads(self) -> None:
        """An exported config names uploads too, and so may edits that could not be read."""
        if self._unreadable or any(self._file.parent.glob(f"{self._file.name}.old*")):
            return
        in_file = uploads_in(self._loaded.config.model_dump_json(include={"channels"}))
        with suppress(OSError):
            uploads.clear_unused(self._folder, self._history.uploads() | in_file)

    async def upload(self, kind: UploadKind, label: str, data: bytes) -> Upload:
        async with self._reading:
            try:
                await asyncio.to_thread(self._clear_uploads)
                kept = await asyncio.to_thread(uploads.keep_upload, self._folder, kind, label, data)
            except uploads.NoRoom as error:
                raise Refused(str(error), 507) from None
            except ValueError as error:
                raise Refused(str(error), 422) from None
            except OSError as error:
                raise _unsaved(error) from None
        self._labels = dict([*self._labels.items(), (kept.name, kept.label)][-uploads.MAX_FILES :])
        return kept

    async def uploaded_picture(self, name: str) -> bytes:
        try:
            return await self._thumbnail(self._find(name))
        except ValueError:
            raise Refused("no such picture has been uploaded", 404) from None

    async def config_picture(self, channel: str, character: str | None) -> bytes:
        if settings := self._loaded.config.channels.get(channel):
            pictures = {None: settings.logo} | {one.name: one.picture for one in settings.cast}
            if path := pictures.get(character):
                with suppress(ValueError):
                    return await self._thumbnail(path)
        raise Refused("the config file names no picture there that can be read", 404)

    async def _thumbnail(self, path: Path) -> bytes:
        async with self._reading:  # A large picture takes 100 MB to decode.
            return await asyncio.to_thread(uploads.thumbnail, path)

    async def preview(self, trial: Trial) -> Sample:
        change = Change(revision="", channels={trial.channel: trial.settings})
        config = (await asyncio.to_thread(self._changed, change))[1].config
        if trial.show and trial.show not in config.channels[trial.channel].shows:
            raise Misfit([KeyProblem("show", "the channel has no such show")])
        return await self._previews.sample(config, trial)

    async def export(self) -> str:
        result, written = self._result, self._loaded.with_variables
        return await asyncio.to_thread(as_yaml, result.config, written, result.applied)
