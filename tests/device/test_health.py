import logging
import shutil
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from configparser import ConfigParser
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest

from foyer.core.events import Broker, Fault, FaultsChanged, TurnFailed, TurnFinished
from foyer.device import board, browser
from foyer.device.board import Board
from foyer.device.findings import verdict
from foyer.device.health import Health
from foyer.device.journal import MESSAGES_AN_HOUR, RateLimit
from foyer.device.systemd import notify
from support.waiting import wait_for

UNITS = Path(__file__).parents[2] / "systemd"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def parts(faults):
    return [fault.part for fault in faults]


@pytest.fixture
def sysfs(tmp_path, monkeypatch):
    monkeypatch.setattr(board, "SYSFS", tmp_path)
    write(tmp_path / "hwmon/hwmon1/name", "rpi_volt\n")
    write(tmp_path / "thermal/thermal_zone0/type", "cpu-thermal\n")
    return tmp_path


def test_a_dip_in_voltage_is_latched_until_the_next_boot(sysfs):
    pi = Board(sysfs, "boot 1")
    pi.note_start()
    for alarm, expected in (("0", []), ("1", ["power"]), ("0", ["power"])):
        write(sysfs / "hwmon/hwmon1/in0_lcrit_alarm", alarm)
        assert parts(pi.check()) == expected
    assert parts(Board(sysfs, "boot 1").check()) == ["power"]
    assert Board(sysfs, "boot 2").check() == []


def test_heat_is_a_fault_that_does_not_flicker(sysfs):
    pi = Board(sysfs, "boot")
    for degrees, expected in ((78, []), (81, ["temperature"]), (78, ["temperature"]), (70, [])):
        write(sysfs / "thermal/thermal_zone0/temp", f"{degrees}000\n")
        assert parts(pi.check()) == expected


def judged(pi):
    return {finding.part: (finding.status, finding.detail.partition(":")[0]) for finding in pi.findings()}


def test_what_the_kernel_cannot_read_is_not_measured_until_its_driver_comes(tmp_path, monkeypatch):
    monkeypatch.setattr(board, "SYSFS", tmp_path)
    write(tmp_path / "hwmon/hwmon1/name", "rpi_volt\n")  # a name is not a reading
    pi = Board(tmp_path, "boot")
    assert [judged(pi)[part] for part in ("power", "temperature", "fan")] == [("skipped", "not measured")] * 3
    assert [pi.readings()[name] for name in ("under_voltage", "temperature_c", "fan_rpm")] == [None] * 3
    assert "Not measured: power, temperature, fan" in verdict(list(pi.findings()))
    for name, text in {
        "hwmon/hwmon1/in0_lcrit_alarm": "0",
        "hwmon/hwmon2/name": "pwmfan",
        "hwmon/hwmon2/pwm1": "75",
        "hwmon/hwmon2/fan1_input": "2900",
        "thermal/thermal_zone0/type": "cpu-thermal",
        "thermal/thermal_zone0/temp": "0",
    }.items():
        write(tmp_path / name, text)
    assert [judged(pi)[part][0] for part in ("power", "temperature", "fan")] == ["ok"] * 3
    assert [pi.readings()[name] for name in ("under_voltage", "temperature_c", "fan_rpm")] == [False, 0, 2900]
    write(tmp_path / "hwmon/hwmon2/fan1_input", "0")
    assert judged(pi)["fan"][0] == "failed"


@pytest.mark.parametrize(
    ("listed", "status"), [("cpu io memory pids", "ok"), ("cpu io pids", "failed"), (None, "skipped")]
)
def test_a_memory_limit_that_the_kernel_ignores_is_told(tmp_path, monkeypatch, listed, status):
    monkeypatch.setattr(board, "CONTROLLERS", tmp_path / "controllers")
    if listed:
        write(tmp_path / "controllers", listed)
    assert judged(Board(tmp_path, "boot"))["memory limit"][0] == status


def test_why_it_last_stopped_is_known_after_the_next_start_and_the_next_boot(tmp_path):
    def started(boot):
        pi = Board(tmp_path, boot)
        pi.note_start()
        pi.note_ready()
        return pi

    assert started("1").last_stop == ""
    assert "crashed" in started("1").last_stop
    pi = started("2")
    assert "power was cut" in pi.last_stop
    pi.note_failure("ValueError at kiosk.py:1")
    assert Board(tmp_path, "2").readings()["crashes_since_boot"] == 1
    pi = started("3")
    assert pi.last_stop == "ValueError at kiosk.py:1"
    pi.note_clean_exit()
    assert Board(tmp_path, "4").last_stop == "it was told to stop"


def test_a_nearly_full_disk_is_a_fault(sysfs, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=2**20))
    assert parts(Board(sysfs, "boot").check()) == ["disk"]


def test_a_repeating_error_cannot_fill_the_journal():
    now = [0.0]
    limit = RateLimit(lambda: now[0])

    def passed(messages):
        return sum(limit.filter(logging.makeLogRecord({"msg": message})) for message in messages)

    assert passed(["the same"] * 1000) == 1
    assert passed(map(str, range(1000))) == MESSAGES_AN_HOUR - 1
    now[0] += 3601
    assert passed(["the same"]) == 1


def test_failed_starts_back_off_to_a_limit_and_systemd_never_gives_up(sysfs):
    assert [Board(sysfs, "boot").note_start() for _ in range(10)] == [0, 1, 3, 7, 15, 31, 60, 60, 60, 60]
    working = Board(sysfs, "boot")
    working.note_start()
    working.note_ready()
    assert Board(sysfs, "boot").note_start() == 0
    for name in ("foyer.service", "foyer-browser.service"):
        unit = ConfigParser(strict=False, interpolation=None)
        unit.read(UNITS / name)
        assert (unit["Unit"]["StartLimitIntervalSec"], unit["Service"]["Restart"]) == ("0", "always")


def test_crashes_are_counted_and_clean_stops_are_not(sysfs):
    for crashes in (False, False, False, True, True, True):
        pi = Board(sysfs, "boot")
        pi.note_start()
        pi.note_ready()
        assert pi.check() == []
        if not crashes:
            pi.note_clean_exit()
    pi = Board(sysfs, "boot")
    pi.note_start()
    assert parts(pi.check()) == ["restarts"]


@pytest.fixture
def watched():
    kiosk = SimpleNamespace(broker=Broker(), seen=[], fall_backs=[], read_at=0.0, time=0.0)
    kiosk.clock = SimpleNamespace(now=lambda: kiosk.time)
    kiosk.health = Health(kiosk.broker, kiosk, lambda: kiosk.fall_backs.append(True))
    kiosk.broker.subscribe(kiosk.seen.append)
    return kiosk


def test_faults_are_published_only_when_they_change(watched):
    fault = Fault("microphone", "gone", "Plug it in")
    for found in ([], [fault], [fault], []):
        watched.health.check(found)
    assert watched.seen == [FaultsChanged((fault,)), FaultsChanged(())]


def test_a_stuck_state_machine_is_not_progress(watched):
    assert watched.health.turns_progress
    watched.time = 60
    assert not watched.health.turns_progress


def test_failing_turns_bring_a_fault_then_the_last_bundle_then_a_restart(watched):
    def fail(times):
        for _ in range(times):
            watched.broker.publish(TurnFinished(None, None, {}))
            watched.broker.publish(TurnFailed("ValueError at voice.py:1"))
        watched.health.check([])
        return parts(watched.health.faults), len(watched.fall_backs), watched.health.turns_progress

    assert fail(2) == ([], 0, True)
    assert fail(1) == (["answering"], 1, True)
    assert fail(3) == (["answering"], 1, False)
    watched.broker.publish(TurnFinished(None, None, {"voice": 1.0}))
    assert fail(0) == ([], 1, True)


def test_systemd_is_told_over_its_socket(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind("notify")
        monkeypatch.setenv("NOTIFY_SOCKET", "notify")
        notify("READY=1")
        assert systemd.recv(100) == b"READY=1"


def test_the_units_verify_and_the_kiosks_is_well_sandboxed():
    units = [UNITS / "foyer.service", UNITS / "foyer-browser.service"]
    verified = subprocess.run(["systemd-analyze", "verify", *units], capture_output=True, text=True)
    assert (verified.returncode, verified.stdout + verified.stderr) == (0, "")
    subprocess.run(["systemd-analyze", "security", "--offline=true", "--threshold=25", units[0]], check=True)


def test_the_browser_waits_for_a_monitor_and_is_vouched_for_only_while_it_draws(tmp_path, monkeypatch):
    page = SimpleNamespace(status=200, asked=0)

    class Kiosk(BaseHTTPRequestHandler):
        def do_GET(self):
            page.asked += 1
            self.send_response_only(page.status)
            self.end_headers()

    told, started = [], tmp_path / "started"
    monkeypatch.setattr(browser, "notify", told.append)
    monkeypatch.setattr(browser, "DISPLAYS", tmp_path)
    monkeypatch.setattr(browser, "CHECK_EVERY_S", 0.02)
    monkeypatch.setenv("RUNTIME_DIRECTORY", str(tmp_path))
    script = f"import sys, time, pathlib; pathlib.Path({str(started)!r}).write_text(sys.argv[1]); time.sleep(60)"
    with HTTPServer(("127.0.0.1", 0), Kiosk) as server, ThreadPoolExecutor() as pool:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/"
        browser.point_browser(address, screens=2, touch=False)
        write(tmp_path / "card1-HDMI-A-1/status", "disconnected\n")
        ended = pool.submit(browser.supervise, tmp_path / browser.ADDRESS_FILE, [sys.executable, "-c", script])
        wait_for(lambda: told.count("WATCHDOG=1") > 3)
        assert not started.exists()

        write(tmp_path / "card1-HDMI-A-1/status", "connected\n")
        assert wait_for(lambda: started.exists() and started.read_text()) == f"{address}both?touch=no"

        def feeds_over_five_checks():
            asked, fed = page.asked, len(told)
            wait_for(lambda: page.asked > asked + 5)
            return len(told) - fed

        assert feeds_over_five_checks() >= 4
        page.status = 503
        feeds_over_five_checks()
        assert feeds_over_five_checks() == 0

        browser.point_browser(address, screens=1, touch=True)
        assert ended.result(60) == 0
        server.shutdown()


def test_a_browser_that_crashes_ends_its_unit_so_that_it_restarts(tmp_path, monkeypatch):
    monkeypatch.setattr(browser, "_has_monitor", lambda: True)
    monkeypatch.setattr(browser, "_drawing", lambda address: False)
    write(tmp_path / "address", "http://127.0.0.1:1/")
    assert browser.supervise(tmp_path / "address", [sys.executable, "-c", "raise SystemExit(7)"]) == 7


@pytest.mark.parametrize(("allowed_s", "is_fed"), [(60, True), (0, False)])
def test_a_browser_that_has_yet_to_draw_is_given_time(tmp_path, monkeypatch, allowed_s, is_fed):
    told = []
    monkeypatch.setattr(browser, "notify", told.append)
    monkeypatch.setattr(browser, "_has_monitor", lambda: True)
    monkeypatch.setattr(browser, "_drawing", lambda address: False)
    monkeypatch.setattr(browser, "CHECK_EVERY_S", 0.02)
    monkeypatch.setattr(browser, "FIRST_DRAWING_S", allowed_s)
    write(tmp_path / "address", "http://127.0.0.1:8080/")
    browser.supervise(tmp_path / "address", [sys.executable, "-c", "import time; time.sleep(0.3)"])
    assert ("WATCHDOG=1" in told) == is_fed
