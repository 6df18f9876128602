"""Puts the voice into a bundle, with the venue's fixed sentences already rendered."""

import sys
import threading
from collections.abc import Iterable
from contextlib import closing
from importlib.metadata import version
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from foyer.core.inference import on_all_cores
from foyer.language.speech import SpeechRules
from foyer.speaking.voice_files import INDEX, PACK, PLANNER, STYLE, VOCODER, Index, VoiceStyle, to_record
from foyer_models.cache import cached
from foyer_models.pretrained.catalogue import catalogue
from foyer_models.progress import progress
from foyer_tools.building.writer import BundleWriter

if TYPE_CHECKING:
    from foyer.speaking.synthesis import Synthesiser

RECIPE = 4  # raise it when a change to the export or the synthesiser changes the sound
MAX_RENDERED_CHARACTERS = 150_000  # over two hours; the kiosk checks all of it at every start
RECORD = "record"


def add_voice(name: str, spoken_texts: Iterable[str], rules: SpeechRules, writer: BundleWriter) -> None:
    renderer = _Renderer(name, rules)
    for file in (PLANNER, VOCODER, STYLE):
        writer.copy(renderer.voice / file, file)
    wanted = _within_limit(list(dict.fromkeys(sentence for text in spoken_texts for sentence in rules.sentences(text))))
    index: Index = {}
    with writer.path(PACK).open("wb") as pack, closing(on_all_cores(renderer.render, wanted)) as records:
        for sentence, path in zip(wanted, progress(records, "Rendering speech", len(wanted)), strict=True):
            if record := path.read_bytes():
                index[sentence] = (pack.tell(), len(record))
                pack.write(record)
    writer.write_json(INDEX, index)


def _within_limit(wanted: list[str]) -> list[str]:
    fitting = sum(total <= MAX_RENDERED_CHARACTERS for total in accumulate(map(len, wanted)))
    if fitting < len(wanted):
        print(f"Rendering {fitting:,} of {len(wanted):,} sentences; the kiosk synthesises the rest", file=sys.stderr)
    return wanted[:fitting]


class _Renderer:
    """Loads Piper only if some sentence is not in the cache."""

    def __init__(self, name: str, rules: SpeechRules) -> None:
        self._rules = rules
        self._recipe = (RECIPE, catalogue()[name].files, version("piper-tts"))
        self.voice = cached("voices", self._recipe, lambda folder: _export(name, rules, folder))
        self._loading = threading.Lock()
        self._synthesiser: Synthesiser | None = None

    def render(self, sentence: str) -> Path:
        key = self._recipe, self._rules.respelt(sentence)
        return cached("speech", key, lambda folder: self._make(sentence, folder)) / RECORD

    def _make(self, sentence: str, folder: Path) -> None:
        from foyer.speaking.synthesis import Synthesiser

        with self._loading:
            if self._synthesiser is None:
                style = msgspec.json.decode((self.voice / STYLE).read_bytes(), type=VoiceStyle)
                self._synthesiser = Synthesiser(self.voice.joinpath, style, self._rules, threads=1)
        speech = self._synthesiser.whole(sentence)
        (folder / RECORD).write_bytes(to_record(speech) if len(speech.samples) else b"")


def _export(name: str, rules: SpeechRules, folder: Path) -> None:
    from foyer_models.voices.export import export_voice

    export_voice(name, rules, folder)
