"""The card's script, with the real e2fsprogs on a file. Only mounting, and the faults that pass, are stand-ins."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "firmware/image/root/usr/libexec/foyer-data"
PATH = f"{os.environ['PATH']}:/usr/sbin"
pytestmark = pytest.mark.skipif(not shutil.which("debugfs", path=PATH), reason="needs e2fsprogs")


def run(*command):
    return subprocess.run(command, env={"PATH": PATH}, capture_output=True, text=True, check=False).stdout


class Partition:
    def __init__(self, folder):
        self.folder, self.file = folder, folder / "data.img"
        (content := folder / "content").mkdir()
        (content / "log").write_text("visits")
        run("mkfs.ext4", "-q", "-b", "1024", "-d", content, self.file, "24M")

    def spoil(self, content):
        with self.file.open("r+b") as file:
            file.write(content)

    def boot(self, **programs):
        """Whether it was mounted, and whether it still holds the log."""
        (folder := self.folder / "bin").mkdir()
        for name, script in ({"mount": 'dumpe2fs -h "$5"', "chown": ":", "sleep": ":"} | programs).items():
            (folder / name).write_text(f"#!/bin/sh\n{script}\n")
            (folder / name).chmod(0o755)
        environment = {"PATH": f"{folder}:{PATH}"}
        done = subprocess.run([SCRIPT, self.file, self.folder], env=environment, capture_output=True, check=False)
        assert (b"Formatting" in done.stdout) <= (done.returncode == 0)
        return done.returncode == 0, run("debugfs", "-R", "cat log", self.file) == "visits"


@pytest.fixture
def partition(tmp_path):
    return Partition(tmp_path)


@pytest.mark.parametrize(
    "fault",
    [
        {"mount": "exit 32"},
        {"e2fsck": "exit 8"},
        {"e2fsck": "exit 12"},
        {"e2fsck": "kill -9 $$"},
        {"e2fsck": "exit 8", "od": "exit 1"},
        {"e2fsck": "exit 4", "mount": "exit 32", "dd": "exit 1"},
    ],
    ids=str,
)
def test_a_fault_that_may_pass_formats_nothing(partition, fault):
    assert partition.boot(**fault) == (False, True)


def test_a_mount_that_fails_once_is_tried_again(partition):
    assert partition.boot(mount='! mkdir "$0.tried"') == (True, True)


def test_errors_that_are_left_do_not_cost_a_partition_that_still_mounts(partition):
    assert partition.boot(e2fsck="exit 4") == (True, True)


def test_a_lost_superblock_is_restored_from_its_backup(partition):
    partition.spoil(bytes(2048))
    assert partition.boot() == (True, True)


def test_a_newer_releases_partition_is_left_as_it_is(partition):
    run("debugfs", "-w", "-R", "feature FEATURE_I30", partition.file)
    before = partition.file.read_bytes()
    partition.boot()
    assert partition.file.read_bytes() == before


@pytest.mark.parametrize("content", [b"new card\n" + bytes(4096), b"rubbish " * 3 * 2**20], ids=["new", "rubbish"])
def test_a_new_card_and_one_that_is_past_repair_are_formatted(partition, content):
    partition.spoil(content)
    assert partition.boot() == (True, False)
