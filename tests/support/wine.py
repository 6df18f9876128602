"""A new Windows laptop under Wine, with Foyer installed in its user's own folder."""

import asyncio
import os
import subprocess
import sys
from contextlib import contextmanager

import rattler

from support.laptops import PROJECT, WHEELS_ONLY, uv_pip

USER = "José"
PATIENCE_S = 1800
# Microsoft's own C libraries, which come with this Python, and none of Wine's offers to download .NET or a browser.
LIBRARIES = "ucrtbase,msvcp140,vcruntime140,vcruntime140_1=n,b;mscoree,mshtml,winemenubuilder.exe="
# Libraries written in Rust need this function, which Wine 8 has only under its older name.
RANDOM_BYTES = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"


class Laptop:
    def __init__(self, folder):
        self._drive = folder / "wine/drive_c"
        self.home = self._drive / "users" / USER
        self.documents = self.home / "Kiosks"  # Wine links Documents to somewhere outside it
        self.python_folder = self.home / "AppData/Local/Programs/Python"
        # Nothing else is passed on, so that no setting of this machine's, such as PYTHONUTF8, hides a fault.
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "USER": USER,
            "LANG": "C.UTF-8",
            "WINEPREFIX": str(self._drive.parent),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": LIBRARIES,
        }

    def foyer(self, *words, typed=""):
        """Returns its standard output, read as UTF-8."""
        return self._finish(self._foyer(words), typed)

    def python(self, *words):
        return self._finish([self.python_folder / "python.exe", *words])

    @contextmanager
    def running(self, *words):
        """For a command that serves until it is stopped."""
        with self._start(self._foyer(words), subprocess.STDOUT) as process:
            try:
                yield process
            finally:
                self.shut_down()
                self.start_up()

    def start_up(self):
        """It stays on, or Wine would boot for each command."""
        self._drive.parent.mkdir(exist_ok=True)
        for command in (["wineserver", "--persistent"], ["wineboot"]):
            subprocess.run(
                command, env=self.environment, stdout=subprocess.DEVNULL, stderr=subprocess.STDOUT, check=True
            )

    def shut_down(self):
        """Ends the programs of this laptop alone."""
        for option in ("--kill", "--wait"):
            subprocess.run(["wineserver", option], env=self.environment, check=False)

    def install(self, python):
        self.documents.mkdir()
        asyncio.run(_install_python(python, self.python_folder))
        self._suit_wine()
        packages = ["--target", self.python_folder / "Lib/site-packages", "-r", PROJECT, "--extra", "train"]
        uv_pip("install", "windows", python, *packages, *WHEELS_ONLY)
        pip = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", self.documents]
        subprocess.run([*pip, PROJECT.parent], check=True)
        (wheel,) = self.documents.glob("*.whl")
        self.python("-m", "pip", "install", "--no-index", "--no-compile", f"{wheel.name}[train]")

    def _suit_wine(self):
        (self.python_folder / "DLLs/_wmi.pyd").unlink(missing_ok=True)  # it crashes Wine 8, and Python does without
        (exports := self.python_folder / "random.def").write_text(RANDOM_BYTES)
        link = ["x86_64-w64-mingw32-ld", "--shared", "--entry=0", exports]
        subprocess.run([*link, "-o", self.python_folder / "bcryptprimitives.dll"], check=True)

    def _foyer(self, words):
        return [self.python_folder / "Scripts/foyer.exe", *words]

    def _start(self, command, errors):
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": errors}
        text = {"encoding": "utf-8", "errors": "replace"}
        return subprocess.Popen(["wine", *command], cwd=self.documents, env=self.environment, **streams, **text)

    def _finish(self, command, typed=""):
        process = self._start(command, subprocess.PIPE)
        printed, errors = process.communicate(typed, PATIENCE_S)
        assert process.returncode == 0, printed + errors
        return printed


async def _install_python(version, folder):
    packages = await rattler.solve(["conda-forge"], [f"python={version}"], platforms=["win-64", "noarch"])
    await rattler.install(packages, folder, platform=rattler.Subdir("win-64"), show_progress=False)


@contextmanager
def new_laptop(folder, python):
    laptop = Laptop(folder)
    try:
        laptop.start_up()
        laptop.install(python)
        yield laptop
    finally:
        laptop.shut_down()
