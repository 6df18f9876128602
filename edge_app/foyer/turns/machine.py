"""The turn state machine: one visit after another, from a press or a movement to the last answer."""

import gc
import logging
import math
from collections import deque
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial

from foyer import events
from foyer.answering.reply import Reply
from foyer.audio.ports import Microphone, Speaker
from foyer.english.spoken import SpokenForm
from foyer.errors import FoyerError
from foyer.events import Moved, Pressed, SetVolume, Typed, describe_safely
from foyer.hearing.heard import Heard
from foyer.pipeline import Pipeline, Visit
from foyer.turns.inbox import Clock, Closed, Cue, Inbox, Message, RealClock, Sound
from foyer.turns.mouth import Mouth

PRE_ROLL_S = 0.5  # people start speaking as they reach for the button
DOUBLE_PRESS_S = 1.5  # a second press this soon means no more than the first
DEAF_S = 3.0  # a microphone that delivers nothing for this long ends the turn
MAX_MISSES = 2  # in a row; then only the button or the screen gets another answer
MAX_TURNS_PER_CUE = 10  # a television is sometimes understood
MOTION_REST_S = 120.0  # after either limit, movement starts nothing for this long
LINGER_S = 20.0  # time to read the screen after a spoken visit
TYPING_LINGER_S = 60.0
MAX_ANNOUNCEMENTS = 4  # waiting to be said; older ones are stale

_CAUSES: dict[type, events.Cause] = {Pressed: "button", Moved: "motion", Typed: "touch"}

log = logging.getLogger(__name__)


class _Interrupted(Exception):
    def __init__(self, cue: Cue) -> None:
        self.cue = cue


class TurnMachine:
    """`run` takes over its thread. The other public methods may be called from any thread, and never block."""

    def __init__(
        self,
        pipeline: Pipeline,
        microphone: Microphone,
        speaker: Speaker,
        broker: events.Broker,
        clock: Clock | None = None,
    ) -> None:
        self.pipeline = pipeline
        self.inbox = Inbox(clock or RealClock())
        self.mouth = Mouth(speaker)
        self._microphone = microphone
        self._speaker = speaker
        self._publish = broker.publish
        self._now = self.inbox.clock.now
        self._state: events.State | None = None
        self._announcements: deque[str] = deque(maxlen=MAX_ANNOUNCEMENTS)
        self._jobs: deque[Callable[[], None]] = deque()
        self._visit_ends_at = -math.inf
        self._motion_rests_until = -math.inf

    def send(self, input: events.Input) -> None:
        if isinstance(input, SetVolume):
            self.mouth.volume_percent = min(max(input.percent, 0), 100)
            self._publish(events.VolumeChanged(self.mouth.volume_percent))
        elif isinstance(input, Pressed | Moved | Typed):
            self.inbox.post(Cue(input, self._now()))
            if self._state == "speaking" and not isinstance(input, Moved):
                self._speaker.stop()  # now: the machine's thread may be busy with the next sentence

    def say(self, text: str) -> None:
        """Says written text as soon as nobody is asking or being answered."""
        self._announcements.append(text)
        self.inbox.post(None)

    def between_visitors(self, job: Callable[[], None]) -> None:
        """Runs `job` on the machine's thread when nobody is there."""
        self._jobs.append(job)
        self.inbox.post(None)

    def replace_pipeline(self, load: Callable[[], Pipeline]) -> None:
        """Between visitors, lets go of the models and only then calls `load`: two sets would not fit in memory."""

        def replace() -> None:
            del self.pipeline
            gc.collect()
            self.pipeline = load()

        self.between_visitors(replace)

    def close(self) -> None:
        self.inbox.close()

    def run(self) -> None:
        self._microphone.start(self.inbox.hear)
        try:
            with suppress(Closed):
                while True:
                    while self._jobs:
                        self._jobs.popleft()()
                    self._serve_next_visitor()
        finally:
            self._microphone.stop()
            self._speaker.stop()

    def _serve_next_visitor(self) -> None:
        try:
            if cue := self._idle(lambda: bool(self._jobs), until=math.inf):
                self._visit(cue)
        except Exception as error:
            self.mouth.hush(self._now())
            log.error("a turn failed: %s", describe_safely(error))
            self._publish(events.TurnFailed(describe_safely(error)))

    def _visit(self, first: Cue) -> None:
        self._publish(events.VisitorArrived(_CAUSES[type(first.input)]))
        self._visit_ends_at = -math.inf
        try:
            visit = self.pipeline.visit()
            cue: Cue | None = first
            while cue:
                try:
                    self._converse(visit, cue)
                    cue = self._idle(lambda: False, until=self._visit_ends_at)
                except _Interrupted as interruption:
                    cue = interruption.cue
        finally:
            self._enter("idle")
            self._publish(events.VisitorLeft())

    def _idle(self, wanted_elsewhere: Callable[[], bool], until: float) -> Cue | None:
        """Waits for someone to do something, and meanwhile makes announcements."""
        try:
            while True:
                self._announce()
                self._enter("idle")
                if wanted_elsewhere() or self._now() >= until:
                    return None
                message = self.inbox.next(until)
                if isinstance(message, Cue) and (message.input != Moved() or message.at >= self._motion_rests_until):
                    return message
        except _Interrupted as interruption:
            return interruption.cue

    def _converse(self, visit: Visit, cue: Cue) -> None:
        """Everything that follows from one press, movement or typed question."""
        self.mouth.hush(cue.at)
        if isinstance(cue.input, Typed):
            with suppress(FoyerError):  # empty or far too long, which the screen does not let a visitor type
                self._answer(partial(visit.answer_text, cue.input.text), None, TYPING_LINGER_S)
            return
        pressed_at = cue.at if cue.input == Pressed() else None
        if pressed_at is None:
            self._announce()  # the venue's greeting, if it has one
        else:
            self.mouth.chime()
        since, misses = cue.at - PRE_ROLL_S, 0
        for _ in range(MAX_TURNS_PER_CUE):
            heard = self._listen(visit, since, pressed_at)
            if heard is None or (heard.kind != "speech" and pressed_at is None):
                return  # nobody asked for attention and nobody spoke, so there is nobody to tell
            reply = self._answer(partial(visit.answer_heard, heard), heard, LINGER_S)
            if reply.ends_visit or heard.kind == "silence":
                return
            misses = misses + 1 if reply.outcome in ("unknown", "noise") else 0
            if misses == MAX_MISSES:
                break
            since, pressed_at = self._now() - PRE_ROLL_S, None
        self._motion_rests_until = self._now() + MOTION_REST_S

    def _listen(self, visit: Visit, since: float, pressed_at: float | None) -> Heard | None:
        """One question, or None if the microphone has gone."""
        self._enter("listening")
        with closing(visit.listen()) as listening:
            heard, shown, echoes_over = None, "", False
            deaf_at = self._now() + DEAF_S
            while heard is None:
                message = self.inbox.next(deaf_at)
                if not _presses_again(message, pressed_at, listening.speaking):
                    self._yield_to(message)
                if self._announcements and pressed_at is None and not listening.speaking:
                    raise _Interrupted(Cue(Moved(), self._now()))
                if not isinstance(message, Sound):
                    if self._now() >= deaf_at:
                        return None
                    continue
                deaf_at = self._now() + DEAF_S
                if echoes_over:
                    heard = listening.feed(message.samples)
                elif message.at >= self.mouth.echoes_end_at:  # until then sound is held back, not lost
                    echoes_over = True
                    heard = listening.feed(self.mouth.others(*self.inbox.recent_sound(), since))
                if listening.partial != shown:
                    shown = listening.partial
                    self._publish(events.HeardSoFar(shown))
                self._enter("thinking" if heard or listening.thinking else "listening")
            return heard

    def _answer(self, think: Callable[[], Reply], heard: Heard | None, linger_s: float) -> Reply:
        self._enter("thinking")
        started_at = self._now()
        reply = think()
        replied_at = self._now()
        timings_ms = {**(heard.timings_ms if heard else {}), "reply": 1000 * (replied_at - started_at)}
        self._publish(events.Replied(reply))
        try:
            if (sounds_at := self._speak(reply.spoken)) is not None:
                timings_ms["voice"] = 1000 * (sounds_at - replied_at)
        finally:
            self._publish(events.TurnFinished(reply, heard, timings_ms))
        self._wait(self.mouth.voice_ends_at)
        self._visit_ends_at = self._now() + (0.0 if reply.ends_visit else linger_s)
        return reply

    def _announce(self) -> None:
        while self._announcements:
            self._speak(SpokenForm(self.pipeline.bundle.venue.lexicon)(self._announcements.popleft()))
            self._wait(self.mouth.voice_ends_at)

    def _speak(self, spoken: str) -> float | None:
        """Queues each sentence as it is ready, so the next is made while one plays. Returns when the first sounds."""
        first_at = None
        for speech in self.pipeline.voice.speak(spoken):
            if first_at is not None:
                self._wait(-math.inf)
            starts_at = self.mouth.speak(speech)
            first_at = starts_at if first_at is None else first_at
            self._enter("speaking")
            self._publish(events.Speaking(speech.text, speech.phonemes, starts_at, speech.duration_s))
            self._wait(-math.inf)
        return first_at

    def _wait(self, until: float) -> None:
        while self._now() < until or self.inbox.has_more():
            self._yield_to(self.inbox.next(until))

    def _yield_to(self, message: Message) -> None:
        if isinstance(message, Cue) and message.input != Moved():
            raise _Interrupted(message)

    def _enter(self, state: events.State) -> None:
        if state != self._state:
            self._state = state
            self._publish(events.StateChanged(state))


def _presses_again(message: Message, pressed_at: float | None, speaking: bool) -> bool:
    """Starting over for a nervous second press would lose the start of the question."""
    if pressed_at is None or not isinstance(message, Cue) or message.input != Pressed():
        return False
    return speaking or message.at < pressed_at + DOUBLE_PRESS_S
