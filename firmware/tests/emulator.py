"""A card in an emulated board with 1 GB of memory and no network. This plays the Pi's firmware.

The image is unchanged. autoboot.txt chooses a boot partition, whose kernel, initramfs and command line are used. A few
more words there open a root shell on a virtual console. Debian's kernel cannot hand the firmware the argument of a
restart, but it prints it, so `tryboot` is read from its console.
"""

import itertools
import json
import socket
import subprocess
import tarfile
import time
from pathlib import Path

from card import boot_partition, copy, fat, run

PATIENCE_S = 1800
# The guest's clock counts instructions, 500 million to a second. So however slow or busy the host is, the image's own
# watchdogs and time-outs meet a board with one core, which is slower than any of a Pi 4's four.
BOARD = "-M virt -cpu cortex-a72 -m 1024 -icount shift=1 -nic none -display none"
# The first is what the Pi's trees set aside for the display. The last three only spare the emulator work.
MORE_OPTIONS = "cma=256M console=ttyAMA0 systemd.debug_shell=hvc0 mitigations=off init_on_alloc=0 cryptomgr.notests"
# The sound card comes after the kiosk has started, as one on USB may.
PLUG_IN_SOUND = "(until [ -d /run/foyer ]; do sleep 1; done; modprobe snd-aloop)"
BOOTLOADER_BUILT = 1_750_000_000
HERE = Path(__file__).parent


def wait_for(condition, every_s=1.0):
    deadline = time.monotonic() + PATIENCE_S
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(every_s)
    return value


class Emulator:
    """A context manager. Leaving it cuts the power, as that is the only way a kiosk is ever switched off."""

    def __init__(self, card, guest_files, *, monitors=0):
        self.card, self.folder = card, card.parent
        self._monitors = monitors
        self._numbers = itertools.count()
        self.events = []
        with tarfile.open(self.folder / "guest.tar", "w") as archive:
            for path in [*(HERE / "guest").glob("*.py"), *guest_files]:
                archive.add(path, path.name)
        self._boot(tryboot=False)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()

    def _boot(self, tryboot):
        folder, partition = self.folder, boot_partition(self.card, tryboot)
        self._shell, self._received = None, b""
        run("mcopy", "-no", "-i", fat(self.card, partition), "::vmlinuz", "::initrd.img", "::cmdline.txt", folder)
        run("qemu-system-aarch64", *BOARD.split(), "-M", "dumpdtb=virt.dtb", cwd=folder, stderr=subprocess.DEVNULL)
        run("dtc", "-q", "-o", "board.dtbo", HERE / "board.dtso", cwd=folder)
        run("fdtoverlay", "-i", "virt.dtb", "-o", "board.dtb", "board.dtbo", cwd=folder)
        for name, number in {"partition": partition, "tryboot": tryboot, "build-timestamp": BOOTLOADER_BUILT}.items():
            run("fdtput", "-p", "-t", "u", "board.dtb", "/chosen/bootloader", name, int(number), cwd=folder)
        command_line = f"{MORE_OPTIONS} {(folder / 'cmdline.txt').read_text().strip()}"
        options = f"""{BOARD} -kernel vmlinuz -initrd initrd.img -dtb board.dtb -qmp unix:qmp,server=on,wait=off
            -action reboot=shutdown,shutdown=pause -serial file:console.txt
            -drive if=virtio,format=raw,file={self.card.name} -drive if=virtio,format=raw,readonly=on,file=guest.tar
            -chardev socket,id=shell,path=shell,server=on,wait=off -device virtio-serial
            -device virtconsole,chardev=shell -device virtio-rng -device i6300esb -device qemu-xhci -device usb-kbd"""
        if self._monitors:  # with no window, QEMU would report the second as unplugged
            options += f" -device virtio-gpu-pci,id=screens,max_outputs={self._monitors},xres=800,yres=480,edid=off"
            command_line += " video=Virtual-2:1024x768e" * (self._monitors == 2)
        self._process = subprocess.Popen(["qemu-system-aarch64", *options.split(), "-append", command_line], cwd=folder)
        self._control = wait_for(lambda: self._connect("qmp"), 0.1).makefile("rw")
        self._control.readline()
        self.control("qmp_capabilities")
        return partition

    def follow_restart(self):
        """Waits until the board restarts, and returns the partition that it then boots. Any stick is taken out."""
        wait_for(lambda: self.control("query-status")["status"] == "shutdown")
        self.__exit__()
        return self._boot(tryboot=b"with command '0 tryboot'" in (self.folder / "console.txt").read_bytes())

    def card_if_cut(self, path):
        """A copy of all that has reached the card by now, which is what a power cut would leave."""
        self.control("stop")
        copy(self.card, path)
        self.control("cont")
        return path

    def slow_card_to(self, bytes_a_second):
        others = dict.fromkeys(("bps", "bps_rd", "iops", "iops_rd", "iops_wr"), 0)
        self.control("block_set_io_throttle", device="virtio0", bps_wr=bytes_a_second, **others)

    def control(self, command, **arguments):
        print(json.dumps({"execute": command, "arguments": arguments}), file=self._control, flush=True)
        while "event" in (reply := json.loads(self._control.readline())):
            self.events.append(reply["event"])
        assert "error" not in reply, reply
        return reply["return"]

    def shell(self, command):
        """What the command prints. The first waits for the boot."""
        self.start(command)
        return self.read_until("<end>\n").strip()

    def start(self, command):
        self._shell = self._shell or self._open_shell()
        self._shell.sendall(f"{{ {command}\n}} </dev/null 2>&1; echo '<''end>'\n".encode())

    def read_until(self, mark):
        while mark.encode() not in self._received:
            chunk = self._shell.recv(65536)
            assert chunk, "the emulator has gone"
            self._received += chunk
        before, _, self._received = self._received.partition(mark.encode())
        return before.decode(errors="replace")

    def freeze(self):
        """Stops the kernel dead, and returns when the board has been reset."""
        self.shell("echo 0 >/proc/sys/kernel/panic")
        self._shell.sendall(b"echo c >/proc/sysrq-trigger\n")
        self.follow_restart()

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
        prepare = f"stty -echo -onlcr; tar -xf /dev/vdb -C /tmp; ({PLUG_IN_SOUND} >/dev/null 2>&1 &); echo '<''up>'"
        self._shell.sendall(f"{prepare}; PS1= PS2= SYSTEMD_PAGER= exec sh\n".encode())
        self.read_until("<up>\n")
        return self._shell
