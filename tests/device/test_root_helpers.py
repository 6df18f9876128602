"""The root helpers' own command lines, run with stand-ins for the programs that would touch the clock."""

import re
import shlex
import shutil
import socket
import subprocess
import tempfile
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

from foyer.core.errors import FoyerError
from foyer.device.system import System

UNITS = Path(__file__).parents[2] / "systemd"


def command_of(unit):
    return shlex.split(re.search(r"^ExecStart=(.*)", (UNITS / unit).read_text(), re.MULTILINE)[1].replace("$$", "$"))


@contextmanager
def root_helper(name, **options):
    """Does what systemd does with one connection to a socket unit."""
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as listener:
        listener.bind(f"{folder}/{name}")
        listener.listen()
        listener.settimeout(60)

        def serve():
            with listener.accept()[0] as connection:
                subprocess.run(command_of(f"foyer-{name}@.service"), stdin=connection, stdout=connection, **options)

        thread = threading.Thread(target=serve)
        thread.start()
        try:
            yield System(Path(folder))
        finally:
            thread.join()


@pytest.fixture
def only_stand_ins(tmp_path):
    for program, status in (("date", 0), ("hwclock", 1)):
        (tmp_path / program).write_text(f'#!/bin/sh\necho {program} "$@" >> {tmp_path}/calls\nexit {status}\n')
        (tmp_path / program).chmod(0o755)
    assert not re.search(r"/(date|hwclock)", command_of("foyer-clock@.service")[-1])
    return {"PATH": str(tmp_path)}


def test_the_clock_helper_sets_both_clocks_and_copes_with_no_battery(tmp_path, only_stand_ins):
    with root_helper("clock", env=only_stand_ins) as system:
        system.set_time(1_800_000_000.2)
    assert (tmp_path / "calls").read_text() == "date -u -s @1800000000\nhwclock --systohc --utc --noadjfile\n"


@pytest.mark.parametrize("request_line", ["", "\n", "yesterday\n", "1 --file=x\n", "-1\n"])
def test_the_clock_helper_takes_only_a_number(tmp_path, only_stand_ins, request_line):
    assert subprocess.run(
        command_of("foyer-clock@.service"), input=request_line.encode(), env=only_stand_ins
    ).returncode
    assert not (tmp_path / "calls").exists()


def test_the_trust_backup_helper_writes_one_file(tmp_path):
    with root_helper("keepsake", cwd=tmp_path) as system:
        system.write_trust_backup(tmp_path / "unused", b"{}")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"venue.pub.kept": b"{}"}


def test_a_kiosk_that_dies_before_it_sends_anything_does_not_blank_the_trust_backup(tmp_path):
    (backup := tmp_path / "venue.pub.kept").write_bytes(b"{}")
    with root_helper("keepsake", cwd=tmp_path) as system, pytest.raises(FoyerError):
        system.write_trust_backup(backup, b"")
    assert backup.read_bytes() == b"{}"


def test_a_missing_helper_is_a_clear_error(tmp_path):
    with pytest.raises(FoyerError, match="the helper does not answer"):
        System(tmp_path).set_time(0)


def test_sticks_are_mounted_with_nothing_executable():
    options = re.search(r"/bin/mount --types vfat,exfat --options (\S+)", (UNITS / "foyer-stick@.service").read_text())
    assert {"noexec", "nosuid", "nodev"} <= set(options[1].split(","))
    assert "foyer-stick@%k.service" in (UNITS / "90-foyer-stick.rules").read_text()


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
def test_systemd_accepts_the_units():
    units = [*UNITS.glob("foyer-clock*"), *UNITS.glob("foyer-keepsake*"), UNITS / "foyer-stick@.service"]
    result = subprocess.run(["systemd-analyze", "verify", *units], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
