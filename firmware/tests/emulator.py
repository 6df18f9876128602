"""A card in an emulated board with 1 GB of memory and no network.

The image is unchanged. Its kernel, initramfs and command line come from its own boot partition, and a few more words
there load snd-aloop and open a root shell on a virtual console.
"""

import itertools
import json
import socket
import subprocess
import tarfile
import time
from pathlib import Path

BOOT_OFFSET = 4 * 2**20
PATIENCE_S = 1200
# The guest's clock counts instructions, 500 million to a second. So however slow or busy the host is, the image's own
# watchdogs and time-outs meet a board with one core, which is slower than any of a Pi 4's four.
BOARD = "-M virt -cpu cortex-a72 -m 1024 -icount shift=1 -nic none -display none"
# The last two only spare the emulator work.
MORE_OPTIONS = " modules_load=snd-aloop systemd.debug_shell=hvc0 mitigations=off init_on_alloc=0"
HERE = Path(__file__).parent


def run(*words, **options):
    return subprocess.run(list(map(str, words)), check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def wait_for(condition, every_s=1.0):
    deadline = time.monotonic() + PATIENCE_S
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(every_s)
    return value


class Emulator:
    """A context manager. Leaving it cuts the power, as that is the only way a kiosk is ever switched off."""

    def __init__(self, card, guest_files, *, monitors=0):
        self.folder = folder = card.parent
        self._numbers = itertools.count()
        self._shell = None
        self.events = []
        run("mcopy", "-no", "-i", f"{card}@@{BOOT_OFFSET}", "::vmlinuz", "::initrd.img", "::cmdline.txt", folder)
        run("qemu-system-aarch64", *BOARD.split(), "-M", "dumpdtb=virt.dtb", cwd=folder, stderr=subprocess.DEVNULL)
        run("dtc", "-q", "-o", "board.dtbo", HERE / "board.dtso", cwd=folder)
        run("fdtoverlay", "-i", "virt.dtb", "-o", "board.dtb", "board.dtbo", cwd=folder)
        with tarfile.open(folder / "guest.tar", "w") as archive:
            for path in [*(HERE / "guest").glob("*.py"), *guest_files]:
                archive.add(path, path.name)
        command_line = (folder / "cmdline.txt").read_text().strip() + MORE_OPTIONS
        options = f"""{BOARD} -kernel vmlinuz -initrd initrd.img -dtb board.dtb -qmp unix:qmp,server=on,wait=off
            -drive if=virtio,format=raw,file={card.name} -drive if=virtio,format=raw,readonly=on,file=guest.tar
            -chardev socket,id=shell,path=shell,server=on,wait=off -device virtio-serial
            -device virtconsole,chardev=shell -device virtio-rng -device i6300esb -device qemu-xhci -device usb-kbd"""
        if monitors:  # with no window, QEMU would report the second as unplugged
            options += f" -device virtio-gpu-pci,id=screens,max_outputs={monitors},xres=800,yres=480,edid=off"
            command_line += " video=Virtual-2:1024x768e" * (monitors == 2)
        self._process = subprocess.Popen(["qemu-system-aarch64", *options.split(), "-append", command_line], cwd=folder)
        self._control = wait_for(lambda: self._connect("qmp"), 0.1).makefile("rw")
        self._control.readline()
        self.control("qmp_capabilities")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()

    def control(self, command, **arguments):
        print(json.dumps({"execute": command, "arguments": arguments}), file=self._control, flush=True)
        while "event" in (reply := json.loads(self._control.readline())):
            self.events.append(reply["event"])
        assert "error" not in reply, reply
        return reply["return"]

    def shell(self, command):
        """What the command prints. The first waits for the boot."""
        self._shell = self._shell or self._open_shell()
        self._shell.sendall(f"{{ {command}\n}} </dev/null 2>&1; echo '<''end>'\n".encode())
        return self._read_until(b"<end>\n").decode(errors="replace").strip()

    def freeze(self):
        """Stops the kernel dead, and returns when the board has been reset."""
        self.shell("echo 0 >/proc/sys/kernel/panic")
        self._shell.sendall(b"echo c >/proc/sysrq-trigger\n")
        wait_for(lambda: self.control("query-status") and "RESET" in self.events)
        self._shell.close()
        self._shell = None

    def plug_in(self, stick):
        self._stick = name = f"stick{next(self._numbers)}"
        self.control("blockdev-add", driver="file", filename=str(stick), **{"node-name": name})
        self.control("device_add", driver="usb-storage", id=name, drive=name, removable=True)

    def pull_out(self):
        self.control("device_del", id=self._stick)
        wait_for(lambda: not self.shell("ls /run/foyer-sticks"))
        self.control("blockdev-del", **{"node-name": self._stick})

    def press_keys(self, chord):
        self.control("send-key", keys=[{"type": "qcode", "data": key} for key in chord.split("-")])

    def screenshot(self, path, monitor=0):
        self.control("screendump", filename=str(path), format="png", device="screens", head=monitor)
        return path

    def _connect(self, name):
        connection = socket.socket(socket.AF_UNIX)
        connection.settimeout(PATIENCE_S)
        if connection.connect_ex(str(self.folder / name)) == 0:
            return connection
        return connection.close()

    def _open_shell(self):
        self._shell = self._connect("shell")

        def prompted():
            self._shell.sendall(b"\n")
            try:
                return b"# " in self._shell.recv(65536)
            except TimeoutError:
                return False

        self._shell.settimeout(1)
        wait_for(prompted, 0.5)
        self._shell.settimeout(PATIENCE_S)
        self._shell.sendall(
            b"stty -echo -onlcr; tar -xf /dev/vdb -C /tmp; echo '<''up>'; PS1= PS2= SYSTEMD_PAGER= exec sh\n"
        )
        self._read_until(b"<up>\n")
        return self._shell

    def _read_until(self, mark):
        received = bytearray()
        while mark not in received:
            chunk = self._shell.recv(65536)
            assert chunk, "the emulator has gone"
            received += chunk
        return received.partition(mark)[0]
