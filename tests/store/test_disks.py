"""The real store on a real disk that is full or read-only, in simulated time."""

import ctypes
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from daemon.store.backup import back_up
from rigs.simulation import simulated
from tests.store.test_trouble import air, driven, later, stored

CLONE_NEWNS = 0x20000


def mount(*words):
    subprocess.run(["mount", *words], check=True, capture_output=True, timeout=60)


def on_a_small_disk(folder, test):
    """The mount is seen by one thread, and ends with it."""

    def run():
        try:
            if ctypes.CDLL(None, use_errno=True).unshare(CLONE_NEWNS):
                raise PermissionError(os.strerror(ctypes.get_errno()))
            mount("--make-rprivate", "/")
            mount("-t", "tmpfs", "-o", "size=4m", "none", folder)
        except (PermissionError, subprocess.CalledProcessError) as error:
            pytest.skip(
                f"this needs to mount in a namespace of its own ({error}): use Linux as root, or "
                "give the container SYS_ADMIN and a security profile that allows `mount`"
            )
        simulated(test)()

    with ThreadPoolExecutor(1) as pool:
        pool.submit(run).result()


def test_a_full_disk_is_named_and_loses_nothing(tmp_path):
    async def test():
        with driven(tmp_path) as (store, journal):
            await air(journal, [1])
            (tmp_path / "ballast").write_bytes(bytes(shutil.disk_usage(tmp_path).free))
            await air(journal, range(2, 42), jpeg=os.urandom(5000))
            assert "disk is full" in store.warnings[0]
            assert await journal.image(1) == b"jpeg\1"
            (tmp_path / "ballast").write_bytes(b"")
            mount("-o", "remount,size=32m", tmp_path)
            await later(store)
            assert store.warnings == []
        assert stored(tmp_path) == stored(tmp_path, "pictures") == list(range(1, 42))

    on_a_small_disk(tmp_path, test)


@pytest.mark.parametrize("trouble", ["read-only", "disk is full"])
def test_a_store_that_cannot_be_written_at_the_start_is_read_and_tried_again(tmp_path, trouble):
    async def test():
        with driven(tmp_path) as (store, journal):
            await air(journal, [1])
        if trouble == "read-only":
            mount("-o", "remount,ro", tmp_path)
        else:
            (tmp_path / "ballast").write_bytes(bytes(shutil.disk_usage(tmp_path).free))
        with driven(tmp_path) as (store, journal):
            assert (await journal.resume()).next_seq == 2
            await air(journal, [2])
            assert trouble in store.warnings[0]
            mount("-o", "remount,rw,size=8m", tmp_path)
            await later(store)
            assert (store.warnings, stored(tmp_path)) == ([], [1, 2])

    on_a_small_disk(tmp_path, test)


@pytest.mark.parametrize("trouble", ["read-only", "disk is full"])
def test_a_store_on_a_disk_that_takes_no_writes_can_be_backed_up(tmp_path, trouble):
    (disk := tmp_path / "disk").mkdir()

    async def test():
        with driven(disk) as (_, journal):
            await air(journal, [1])
        if trouble == "read-only":
            mount("-o", "remount,ro", disk)
        else:
            (disk / "ballast").write_bytes(bytes(shutil.disk_usage(disk).free))
        assert back_up(disk, tmp_path / "backup.zip").stories == 1

    on_a_small_disk(disk, test)
