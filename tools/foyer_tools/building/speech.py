"""Puts the voice into a bundle, with the venue's fixed sentences already rendered."""

import sys
import threading
from collections.abc import Iterable
from contextlib import closing
from importlib.metadata import version
from itertools import accumulate
from pathlib import Path

import msgspec

from foyer.core.errors import FoyerError
from foyer.core.inference import on_all_cores
from foyer.core.venue import Settings
from foyer.language.loading import language_of
from foyer.language.speech import SpeechRules
from foyer.speaking.voice_files import FOLDER, INDEX, PACK, STYLE, Engine, Index, VoiceStyle, open_voice, to_record
from foyer_models.cache import cached
from foyer_models.pretrained.catalogue import catalogue, fetch
from foyer_models.progress import progress
from foyer_tools.building.writer import BundleWriter

RECIPE = 4  # raise it when a change to the export or the synthesiser changes the sound
MAX_RENDERED_CHARACTERS = 150_000  # over two hours; the kiosk checks all of it at every start
RECORD = "record"
STAND_IN = "espeak"
RATE_HZ = 22050  # as Piper's voices have, since one reply may use two
ENGINES_OF_THEIR_OWN = {"mei": ("open-jtalk", 1.35), STAND_IN: ("espeak", 1.5)}  # with the gain that matches Piper's


def voice_of(settings: Settings, stand_ins: bool) -> str:
    """For the edition with these settings. It is fetched now, so that a missing one stops the build early."""
    if not (name := language_of(settings).voice):
        return settings.voice
    try:
        fetch(name)
    except FoyerError as error:
        if not stand_ins:
            raise FoyerError(f"{error}; to try the venue without the voice {name}, add --stand-ins") from error
        print(f"The voice {name} could not be had, so espeak stands in. It is for trials only.", file=sys.stderr)
        return STAND_IN
    return name


def add_voice(name: str, spoken_texts: Iterable[str], rules: SpeechRules, writer: BundleWriter) -> None:
    renderer = _Renderer(name, rules)
    writer.copy(renderer.voice / FOLDER, FOLDER)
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
        source = (name, rules.accent) if name in ENGINES_OF_THEIR_OWN else catalogue()[name].files
        self._recipe = (RECIPE, source, version("piper-tts"))
        self.voice = cached("voices", self._recipe, lambda folder: _export(name, rules, folder))
        self._loading = threading.Lock()
        self._synthesiser: Engine | None = None

    def render(self, sentence: str) -> Path:
        key = self._recipe, self._rules.respelt(sentence)
        return cached("speech", key, lambda folder: self._make(sentence, folder)) / RECORD

    def _make(self, sentence: str, folder: Path) -> None:
        with self._loading:
            if self._synthesiser is None:
                style = msgspec.json.decode((self.voice / STYLE).read_bytes(), type=VoiceStyle)
                self._synthesiser = open_voice(self.voice.joinpath, style, self._rules, threads=1)
        speech = self._synthesiser.whole(sentence)
        (folder / RECORD).write_bytes(to_record(speech) if len(speech.samples) else b"")


def _export(name: str, rules: SpeechRules, folder: Path) -> None:
    from foyer_models.voices.export import export_voice

    if name not in ENGINES_OF_THEIR_OWN:
        return export_voice(name, rules, folder)
    engine, gain = ENGINES_OF_THEIR_OWN[name]
    (folder / FOLDER).mkdir()
    (folder / STYLE).write_bytes(msgspec.json.encode(VoiceStyle(RATE_HZ, rules.accent, {}, (0, 1, 0), gain, engine)))
    return None
