"""`foyer run` in a process of its own, on gpiozero's mock pins, under a stand-in for systemd."""

import os
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from support.waiting import wait_for

# Mock pins exist only inside the process, so a thread there drives and reads them on request.
LAUNCHER = """
import os, sys, threading
from gpiozero import Device
from foyer_tools.cli import main

def obey(channel):
    for line in open(channel, "rb", buffering=0):
        number, action = line.decode().split()
        pin = Device.pin_factory.pin(int(number))
        if action != "read":
            getattr(pin, action)()
        os.write(channel, b"1" if pin.state else b"0")

threading.Thread(target=obey, args=(int(sys.argv[1]),), daemon=True).start()
sys.exit(main(sys.argv[2:]))
"""


class RunningKiosk:
    def __init__(self, process, pins, systemd, output):
        self.process = process
        self._pins, self._systemd, self._output = pins, systemd, output

    def pin(self, number, action="read"):
        self._pins.sendall(f"{number} {action}\n".encode())
        return self._pins.recv(1) == b"1"

    def press(self):
        self.pin(17, "drive_low")
        self.pin(17, "drive_high")

    def lamp(self):
        return self.pin(22)

    def told_systemd(self):
        return self._systemd.recv(100).decode()

    def output(self):
        return self._output.read_text()

    def wait_until_ready(self):
        wait_for(lambda: "Ready" in self.output() or self.process.poll() is not None, 120)
        assert self.process.poll() is None, self.output()


@contextmanager
def running_kiosk(bundle, *options, environment=(), wrapper=(), stdin=subprocess.DEVNULL):
    pins, their_pins = socket.socketpair()
    systemd = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
    with tempfile.TemporaryDirectory(prefix="foyer-") as name, pins, systemd:
        folder = Path(name)
        systemd.bind(f"{folder}/notify")
        for channel in (pins, systemd):
            channel.settimeout(60)
        (folder / "device.toml").touch()
        (folder / "asoundrc").touch()  # with no loopback it has no sound card, even on a computer that has one
        paths = ["--data", folder / "data", "--settings", folder / "device.toml"]
        command = [*wrapper, sys.executable, "-c", LAUNCHER, their_pins.fileno(), "run", bundle, *paths]
        own = {"GPIOZERO_PIN_FACTORY": "mock", "NOTIFY_SOCKET": f"{folder}/notify"}
        with their_pins, (folder / "output").open("w") as output:
            process = subprocess.Popen(
                [str(word) for word in (*command, *options)],
                env=os.environ | own | {"ALSA_CONFIG_PATH": f"{folder}/asoundrc"} | dict(environment),
                stdin=stdin,
                stdout=output,
                stderr=output,
                pass_fds=[their_pins.fileno()],
            )
        with process:
            try:
                kiosk = RunningKiosk(process, pins, systemd, folder / "output")
                kiosk.wait_until_ready()
                yield kiosk
            finally:
                process.kill()
