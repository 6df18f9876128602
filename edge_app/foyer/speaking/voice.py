"""The kiosk's voice: sentences that the build rendered, and Piper for the rest."""

import io
import threading
from collections import OrderedDict, deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from foyer.audio.limiter import amplified
from foyer.core.bundle import Bundle
from foyer.core.errors import FoyerError
from foyer.core.memory import return_memory
from foyer.core.reply import Reply
from foyer.core.samples import RATE_HZ, Samples
from foyer.core.speech import Phoneme, Speech
from foyer.language.language import Language
from foyer.language.statements import Statement
from foyer.speaking.voice_files import STYLE, Engine, RenderedSpeech, VoiceStyle, open_voice

THREADS = 4
SENTENCE_GAP_S = 0.3
PIECES_AHEAD = 6
REMEMBERED_S = 120  # of synthesised speech, which is about 5 MB


class Voice:
    def __init__(self, bundle: Bundle, language: Language, voice_of: Callable[[str], "Voice"] | None = None) -> None:
        """`voice_of` gives the voice for a tag, where the venue has several languages."""
        self._voice_of = voice_of
        self._bundle = bundle
        self._language = language
        self._style = bundle.read(STYLE, VoiceStyle)
        self._rendered = RenderedSpeech(bundle)
        self._recent = _RecentSpeech()
        self._loading = threading.Lock()
        self._loaded: Engine | None = None

    def warm(self) -> None:
        """Loads Piper now, so that no visitor waits for it."""
        self._synthesiser().whole(self._language.wording.say(Statement("dialogue.yes")))
        return_memory()

    def unload(self) -> None:
        self._loaded = None

    def speak(self, spoken: str, pace: float = 1.0) -> Generator[Speech, None, None]:
        """Pieces of one continuous sound, to be played back to back. Later ones are made while earlier ones play."""
        return self._made_ahead(self._pieces(spoken, pace))

    def say(self, reply: Reply) -> Generator[Speech, None, None]:
        """The same for a reply, each part of it in the voice of its language."""

        def pieces() -> Iterator[Speech]:
            for number, (tag, spoken) in enumerate(reply.speeches):
                voice = self._voice_of(tag) if self._voice_of else self
                yield from voice._pieces(spoken, reply.delivery.pace, follows=bool(number))

        return self._made_ahead(pieces())

    def _made_ahead(self, pieces: Iterator[Speech]) -> Generator[Speech, None, None]:
        worker = ThreadPoolExecutor(1, "voice")
        try:
            coming = deque(worker.submit(next, pieces, None) for _ in range(PIECES_AHEAD))
            while piece := coming.popleft().result():
                coming.append(worker.submit(next, pieces, None))
                yield piece
        finally:
            worker.shutdown(wait=False, cancel_futures=True)

    def as_recording(self, spoken: str) -> Samples:
        """In the form that the recognisers take."""
        sound: Samples = soxr.resample(_joined(self.speak(spoken)) / np.float32(32768), self._style.rate_hz, RATE_HZ)
        return sound

    def as_wav(self, *said: str | Reply) -> bytes:
        """Spoken texts, or replies as the visitor asked to hear them, one after another."""
        rate_hz = self._style.rate_hz
        parts: list[NDArray[np.int16]] = []
        for one in said:
            pieces, gain_db = (self.speak(one), 0.0) if isinstance(one, str) else (self.say(one), one.delivery.gain_db)
            parts.append(np.zeros(round(SENTENCE_GAP_S * rate_hz) * bool(parts), np.int16))
            parts.append(amplified(_joined(pieces), rate_hz, 10 ** (gain_db / 20)))
        wav = io.BytesIO()
        soundfile.write(wav, np.concatenate(parts), rate_hz, format="WAV")
        return wav.getvalue()

    def write_wav(self, said: Sequence[str | Reply], path: Path) -> None:
        try:
            path.write_bytes(self.as_wav(*said))
        except OSError as error:
            raise FoyerError(f"{path}: cannot be written ({error.strerror})") from error

    def _pieces(self, spoken: str, pace: float, follows: bool = False) -> Iterator[Speech]:
        for number, sentence in enumerate(self._language.speech.sentences(spoken)):
            if number or follows:
                gap_s = SENTENCE_GAP_S / pace**2  # time to take a sentence in helps more than slow words
                silence = np.zeros(round(gap_s * self._style.rate_hz), np.int16)
                yield Speech("", silence, self._style.rate_hz, (Phoneme(" ", 0.0, gap_s),))
            if pace != 1:
                yield from self._synthesise(sentence, pace)
            elif rendered := self._rendered.get(sentence):
                yield rendered
            else:
                yield from self._recent.get(sentence) or self._synthesise(sentence, pace)

    def _synthesise(self, sentence: str, pace: float) -> Iterator[Speech]:
        pieces = []
        try:
            for piece in self._synthesiser().stream(sentence, pace):
                pieces.append(piece)
                yield piece
            self._recent.add(sentence, pieces if pace == 1 else [])
        finally:
            return_memory()

    def _synthesiser(self) -> Engine:
        with self._loading:
            self._loaded = loaded = self._loaded or open_voice(
                self._bundle.path, self._style, self._language.speech, THREADS
            )
            return loaded


def _joined(pieces: Iterator[Speech]) -> NDArray[np.int16]:
    return np.concatenate([np.zeros(0, np.int16), *(piece.samples for piece in pieces)])


class _RecentSpeech:
    """The sentences most recently used, up to a total length."""

    def __init__(self) -> None:
        self._pieces: OrderedDict[str, list[Speech]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, sentence: str) -> list[Speech] | None:
        with self._lock:
            if sentence in self._pieces:
                self._pieces.move_to_end(sentence)
            return self._pieces.get(sentence)

    def add(self, sentence: str, pieces: list[Speech]) -> None:
        if not pieces:
            return
        with self._lock:
            self._pieces[sentence] = pieces
            while sum(piece.duration_s for kept in self._pieces.values() for piece in kept) > REMEMBERED_S:
                self._pieces.popitem(last=False)
