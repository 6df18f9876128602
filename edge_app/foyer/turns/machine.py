"""The turn state machine: one visit after another, from a press, a touch or a movement to the last answer."""

import logging
import math
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial

from foyer.audio.ports import Microphone, Speaker
from foyer.core import events
from foyer.core.errors import FoyerError
from foyer.core.events import Finished, Moved, Pressed, SetVolume, Tapped, Touched, Typed, WantsStaff, describe_safely
from foyer.core.heard import Heard
from foyer.core.reply import READING_S, URGENT_READING_S, Reply
from foyer.turns.inbox import Clock, Closed, Cue, Inbox, Message, RealClock, Sound
from foyer.turns.output import SpeechOutput
from foyer.turns.ports import TurnPipeline, Visit

PRE_ROLL_S = 0.5  # people start speaking as they reach for the button
DOUBLE_PRESS_S = 1.5  # a second press this soon means no more than the first
DEAF_S = 3.0  # a microphone that delivers nothing for this long ends the turn
LONGEST_LISTEN_S = 90.0  # far past hearing's own limit, so a recogniser has hung
MAX_MISSES = 2  # in a row; then only the button or the screen gets another answer
MAX_TURNS_PER_CUE = 10  # a television is sometimes understood
MOTION_REST_S = 120.0  # after either limit, movement starts nothing for this long
LINGER_S = 12.0  # after an answer, a press within this time continues the visit, unless the screen is in use

_INTERRUPTING = (Pressed, Typed, Tapped, WantsStaff, Finished)
_CAUSES: dict[type, events.Cause] = {
    Pressed: "button",
    Moved: "motion",
    Typed: "touch",
    Tapped: "touch",
    Touched: "touch",
    WantsStaff: "touch",
}

log = logging.getLogger(__name__)


class _Interrupted(Exception):
    def __init__(self, cue: Cue) -> None:
        self.cue = cue


class TurnMachine:
    """`run` takes over its thread. The other public methods may be called from any thread."""

    def __init__(
        self,
        pipeline: TurnPipeline | None,
        microphone: Microphone,
        speaker: Speaker,
        broker: events.Broker,
        clock: Clock | None = None,
    ) -> None:
        self.pipeline = pipeline  # change it only inside `attend`; with None, no visit begins
        self.inbox = Inbox(clock or RealClock())
        self.output = SpeechOutput(speaker)
        self._microphone = microphone
        self._speaker = speaker
        self._publish = broker.publish
        self._now = self.inbox.clock.now
        self._state: events.State | None = None
        self._announcements: deque[tuple[str, threading.Event]] = deque()
        self._jobs: deque[Callable[[], None]] = deque()
        self._visit_ends_at = -math.inf
        self._motion_rests_until = -math.inf
        self._done_at = -math.inf  # what was said before it is the last visitor's
        self._screen_in_use = False  # in this visit
        self._showing_urgent = False

    def send(self, input: events.Input) -> None:
        if isinstance(input, SetVolume):
            self.output.volume_percent = min(max(input.percent, 0), 100)
            self._publish(events.VolumeChanged(self.output.volume_percent))
        else:
            if self._showing_urgent and isinstance(input, WantsStaff):
                input = Touched()  # the kiosk has rung, and "please wait here" must not replace "leave the building"
            if isinstance(input, Finished):
                self._done_at = self._now()
            if self._state == "speaking" and isinstance(input, _INTERRUPTING):
                self._speaker.stop()  # now: the machine's thread may be waiting for the next sentence
            self.inbox.post(Cue(input, self._now()))

    def say(self, text: str) -> threading.Event:
        """Says written text as soon as nobody is asking or being answered. The result is set afterwards."""
        said = threading.Event()
        self._announcements.append((text, said))
        self.inbox.post(None)
        return said

    def between_visitors(self, job: Callable[[], None]) -> None:
        """Runs `job` on the machine's thread, which lets it use `inbox` and `output`, once nobody is there."""
        self._jobs.append(job)
        self.inbox.post(None)

    @contextmanager
    def attend(self) -> Iterator[None]:
        """Waits until nobody is there, and begins no visit until the block ends."""
        standing_by, released = threading.Event(), threading.Event()

        def stand_by() -> None:
            standing_by.set()
            while not released.is_set():
                with self._surviving_errors():
                    self._idle(math.inf, unless=released.is_set)

        self.between_visitors(stand_by)
        try:
            while not standing_by.wait(1):
                if self.inbox.closed:
                    raise FoyerError("the kiosk is shutting down")
            yield
        finally:
            released.set()
            self.inbox.post(None)

    def close(self) -> None:
        self.inbox.close()

    def run(self) -> None:
        self._microphone.start(self.inbox.hear)
        try:
            with suppress(Closed):
                while True:
                    with self._surviving_errors():
                        if self._jobs:
                            self._jobs.popleft()()
                        elif cue := self._idle(math.inf, unless=lambda: bool(self._jobs)):
                            self._visit(cue)
        finally:
            self._microphone.stop()
            self._speaker.stop()

    def _visit(self, first: Cue) -> None:
        if self.pipeline is None or type(first.input) not in _CAUSES:
            return
        self._visit_ends_at, self._screen_in_use = -math.inf, False
        self._publish(events.VisitorArrived(_CAUSES[type(first.input)]))
        try:
            visit = self.pipeline.visit()
            cue: Cue | None = first
            while cue and not isinstance(cue.input, Finished):
                try:
                    self._converse(visit, cue)
                    cue = self._idle(self._visit_ends_at)
                except _Interrupted as interruption:
                    cue = interruption.cue
        finally:
            self._showing_urgent = False
            self.output.hush(self._now())
            self._enter("idle")
            self._publish(events.VisitorLeft())

    def _converse(self, visit: Visit, cue: Cue) -> None:
        """Everything that follows from one thing that a visitor did."""
        if isinstance(cue.input, Touched):
            self._note_touch(cue.at)
        elif isinstance(cue.input, WantsStaff):
            self._answer(visit.call_staff, None)
        elif isinstance(cue.input, Tapped):
            self._answer(partial(visit.answer_tap, cue.input.tap), None)
        elif isinstance(cue.input, Typed):
            with suppress(FoyerError):  # empty, or far longer than the screen lets anyone type
                self._answer(partial(visit.answer_text, cue.input.text), None)
        elif isinstance(cue.input, Pressed):
            self.output.chime()
            self._take_turns(visit, pressed_at=cue.at)
        elif isinstance(cue.input, Moved):
            self._announce()  # the venue's greeting, if it has one
            self._take_turns(visit, pressed_at=None)

    def _take_turns(self, visit: Visit, pressed_at: float | None) -> None:
        """A question, its answer, and follow-ups for as long as they come and make sense."""
        misses = 0
        for _ in range(MAX_TURNS_PER_CUE):
            heard = self._listen(visit, pressed_at)
            if heard is None or (heard.kind != "speech" and pressed_at is None):
                return  # nobody pressed and nobody spoke, so there is nobody to tell
            reply = self._answer(partial(visit.answer_heard, heard), heard, overheard=pressed_at is None)
            if reply.ends_visit or heard.kind == "silence":
                return
            if reply.urgent or reply.outcome != "clarify":
                misses = misses + 1 if _is_miss(reply) else 0
            if misses == MAX_MISSES:
                break
            pressed_at = None
        self._motion_rests_until = self._now() + MOTION_REST_S

    def _listen(self, visit: Visit, pressed_at: float | None) -> Heard | None:
        """One question, or None if the microphone has gone."""
        self._enter("listening")
        since = max((self._now() if pressed_at is None else pressed_at) - PRE_ROLL_S, self._done_at)
        deaf_at = self._now() + DEAF_S
        heard, shown, echoes_over = None, "", False
        with closing(visit.listen()) as listening:
            while heard is None:
                message = self.inbox.next(deaf_at)
                if not _presses_again(message, pressed_at, listening.speaking):
                    self._yield_to(message)
                if self._announcements and pressed_at is None and not listening.speaking:
                    raise _Interrupted(Cue(Moved(), self._now()))  # say them, then listen again
                if not isinstance(message, Sound):
                    if self._now() >= deaf_at:
                        return None
                    continue
                if message.at > since + LONGEST_LISTEN_S:
                    raise TimeoutError
                deaf_at = self._now() + DEAF_S
                if echoes_over:
                    heard = listening.feed(message.samples)
                elif message.at >= self.output.echoes_end_at:  # until then sound is held back, not lost
                    echoes_over = True
                    heard = listening.feed(self.output.others(*self.inbox.recent_sound(), since))
                if listening.partial != shown:
                    shown = listening.partial
                    self._publish(events.HeardSoFar(shown))
                self._enter("thinking" if listening.thinking else "listening")
        return heard

    def _answer(self, think: Callable[[], Reply], heard: Heard | None, *, overheard: bool = False) -> Reply:
        self._enter("thinking")
        started_at = self._now()
        reply = think()
        replied_at = self._now()
        timings_ms = {**(heard.timings_ms if heard else {}), "reply": 1000 * (replied_at - started_at)}
        if self._showing_urgent and _is_miss(reply) and (overheard or reply.outcome == "noise"):
            # The commotion around an emergency must not put an apology in place of what to do.
            self._publish(events.TurnFinished(reply, heard, timings_ms))
            self._wait(self._now() + PRE_ROLL_S)  # or the end of it would be heard again
            return reply
        self._showing_urgent = reply.urgent
        self._publish(events.Replied(reply))
        self._leave_time_for(reply, heard)  # now too, in case it is interrupted
        try:
            for starts_at in self._speak(reply.spoken):
                timings_ms.setdefault("voice", 1000 * (starts_at - replied_at))
        finally:
            self._publish(events.TurnFinished(reply, heard, timings_ms))
        self._wait(self.output.voice_ends_at)
        self._leave_time_for(reply, heard)
        return reply

    def _leave_time_for(self, reply: Reply, heard: Heard | None) -> None:
        shown = reply.show or reply.places or reply.table or reply.passage
        usual_s = READING_S if shown or heard is None or self._screen_in_use else LINGER_S
        self._visit_ends_at = self._now() + (URGENT_READING_S if reply.urgent else 0.0 if reply.ends_visit else usual_s)

    def _note_touch(self, at: float) -> None:
        self._screen_in_use = True
        self._visit_ends_at = at + (URGENT_READING_S if self._showing_urgent else READING_S)

    def _speak(self, spoken: str) -> Iterator[float]:
        """Queues each piece as it is ready, so the next is made while one plays. Yields when each will sound."""
        assert self.pipeline is not None
        for number, speech in enumerate(self.pipeline.voice.speak(spoken)):
            if number:
                self._wait(-math.inf)  # a press while it was being made must not be talked over
            starts_at = self.output.speak(speech, continues=number > 0)
            self._enter("speaking")
            self._publish(events.Speaking(speech.text, speech.phonemes, starts_at, speech.duration_s))
            yield starts_at
            self._wait(-math.inf)

    def _announce(self) -> None:
        while self._announcements:
            text, said = self._announcements.popleft()
            try:
                if self.pipeline is not None:
                    list(self._speak(self.pipeline.answerer.spoken_form(text)))
                    self._wait(self.output.voice_ends_at)
            finally:
                said.set()

    def _idle(self, until: float, unless: Callable[[], bool] = lambda: False) -> Cue | None:
        """Waits for someone to do something, and meanwhile makes announcements."""
        try:
            while True:
                self._announce()
                self._enter("idle")
                if unless() or self._now() >= until:
                    return None
                message = self.inbox.next(until)
                if isinstance(message, Cue) and (message.input != Moved() or message.at >= self._motion_rests_until):
                    return message
        except _Interrupted as interruption:
            return interruption.cue

    def _wait(self, until: float) -> None:
        while self._now() < until or self.inbox.has_more():
            self._yield_to(self.inbox.next(until))

    def _yield_to(self, message: Message) -> None:
        if isinstance(message, Cue) and isinstance(message.input, _INTERRUPTING):
            self.output.hush(message.at)
            raise _Interrupted(message)
        if isinstance(message, Cue) and isinstance(message.input, Touched):
            self._note_touch(message.at)

    def _enter(self, state: events.State) -> None:
        if state != self._state:
            self._state = state
            self._publish(events.StateChanged(state))

    @contextmanager
    def _surviving_errors(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            log.error("a turn failed: %s", describe_safely(error))
            self._publish(events.TurnFailed(describe_safely(error)))


def _is_miss(reply: Reply) -> bool:
    return reply.outcome in ("unknown", "noise") and not reply.urgent


def _presses_again(message: Message, pressed_at: float | None, speaking: bool) -> bool:
    """Starting over for a nervous second press would lose the start of the question."""
    if pressed_at is None or not isinstance(message, Cue) or message.input != Pressed():
        return False
    return speaking or message.at < pressed_at + DOUBLE_PRESS_S
