"""Gives the stand-in sound cards mixers that real libasound and pyalsaaudio work on."""

import shutil
import subprocess
from pathlib import Path

OFF, ON = (0, 1, 0, 0), (1, 1, 0, 0)


class Mixers:
    def __init__(self, folder, alsa, monkeypatch):
        self._folder, self._alsa = folder / "mixers", alsa
        self.configuration, plugin = folder / "asoundrc", folder.parent / "mixer_plugin.so"
        source = Path(__file__).with_name("mixer_plugin.c")
        if not plugin.exists():
            subprocess.run(["cc", "-shared", "-fPIC", "-DPIC", "-w", source, "-o", plugin, "-lasound"], check=True)
        self.configuration.write_text(
            f'ctl_type.files.lib "{plugin}"\n'
            f'ctl.hw {{ @args [ CARD ] @args.CARD.type string type files folder "{self._folder}" }}\n'
        )
        monkeypatch.setenv("ALSA_CONFIG_PATH", str(self.configuration))

    def plug(self, number, card, controls):
        """Each control is (value, highest value, lowest dB, highest dB)."""
        shutil.rmtree(self._folder / str(number), ignore_errors=True)
        (self._folder / str(number)).mkdir(parents=True)
        for name, (value, highest, lowest_db, highest_db) in controls.items():
            text = f"{value:5} {highest} {100 * lowest_db} {100 * highest_db}"
            (self._folder / str(number) / name).write_text(text)
        self._alsa.plug(number, card)
        (self._alsa.sysfs / f"card{number}/controlC{number}").touch()
        return card

    def values(self, number):
        return {path.name: int(path.read_text().split()[0]) for path in (self._folder / str(number)).iterdir()}
