"""Real libasound with no sound card: a private PulseAudio server whose null sinks are the air."""

import subprocess
import tempfile
import threading
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np

from support.waiting import wait_for

FORMAT = ["--raw", "--format=s16le", "--rate=16000", "--channels=1", "--latency-msec=100"]


class Loopback:
    """The kiosk's microphone hears the sink `hall`. Its speaker plays into `speaker`, or with `echo` into the hall."""

    def __init__(self, folder, echo):
        self._server = f"unix:{folder}/socket"
        self._output = "hall" if echo else "speaker"
        self._recorded = bytearray()
        (folder / "asoundrc").write_text(
            "pcm.!default {\n  type asym\n"
            f'  capture.pcm {{ type pulse server "{self._server}" device "hall.monitor" }}\n'
            f'  playback.pcm {{ type pulse server "{self._server}" device "{self._output}" }}\n}}\n'
        )
        self.environment = {"ALSA_CONFIG_PATH": str(folder / "asoundrc"), "PULSE_COOKIE": str(folder / "cookie")}

    def say(self, samples):
        """Plays 16 kHz floats into the microphone, and returns when they have sounded."""
        content = (np.pad(samples, (0, 1600)) * 32767).astype("<i2").tobytes()
        subprocess.run(self._client("pacat", "hall"), input=content, check=True, timeout=60)

    def recorded(self):
        """All that the speaker has played, as 16 kHz floats."""
        content = bytes(self._recorded)
        return np.frombuffer(content, "<i2", len(content) // 2) / np.float32(32768)

    def _client(self, program, device):
        cookie = f"PULSE_COOKIE={self.environment['PULSE_COOKIE']}"
        return ["env", cookie, program, f"--server={self._server}", f"--device={device}", *FORMAT]

    def _record(self, stream):
        while content := stream.read1():
            self._recorded += content


@contextmanager
def loopback(echo=False, record=True):
    # Not pytest's folder: a socket's path has a short limit.
    with tempfile.TemporaryDirectory(prefix="foyer-") as name, ExitStack() as stack:
        folder = Path(name)
        air = Loopback(folder, echo)
        sink = "--load=module-null-sink rate=16000 channels=1 norewinds=1 sink_name="
        listen = f"--load=module-native-protocol-unix auth-anonymous=1 socket={folder}/socket"
        private = [
            "env",
            f"HOME={folder}",
            f"XDG_RUNTIME_DIR={folder}",
            f"DBUS_SESSION_BUS_ADDRESS=unix:path={folder}/no",
        ]
        options = ["-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm"]
        command = [*private, "pulseaudio", *options, sink + "hall", sink + "speaker", listen]
        server = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
        stack.callback(server.kill)
        wait_for((folder / "socket").exists)
        if not record:
            yield air
            return
        recorder = subprocess.Popen(air._client("parec", f"{air._output}.monitor"), stdout=subprocess.PIPE)
        recording = threading.Thread(target=air._record, args=(recorder.stdout,))
        recording.start()
        stack.enter_context(recorder)
        stack.callback(recording.join)
        stack.callback(recorder.kill)
        wait_for(lambda: len(air.recorded()))
        yield air
