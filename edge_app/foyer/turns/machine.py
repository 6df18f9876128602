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
from foyer.core.speech import Speech
from foyer.hearing.listening import Listening
from foyer.turns.barge_in import BargeIn
from foyer.turns.inbox import Clock, Closed, Cue, Inbox, Message, RealClock, Sound
from foyer.turns.output import SpeechOutput
from foyer.turns.ports import TurnPipeline, Visit
from foyer.turns.recital import Recital
from foyer.turns.turn import Turn

PRE_ROLL_S = 0.5  # people start speaking as they reach for the button
DOUBLE_PRESS_S = 1.5  # a second press this soon means no more than the first
DEAF_S = 3.0  # a microphone that delivers nothing for this long ends the turn
LONGEST_LISTEN_S = 90.0  # far past hearing's own limit, so a recogniser has hung
LONGEST_SYNTHESIS_S = 90.0  # for one piece, so the voice has hung
MAX_JOINS = 8  # in one question
STIR_S = 0.2  # time enough to tell whether a sound is a voice
INTERRUPTER_PATIENCE_S = 1.0  # if no words come of an interruption by then, the answer goes on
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


class _SpokenOver(Exception):
    def __init__(self, began_at: float) -> None:
        self.began_at = began_at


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
        self.barge_in = BargeIn(self.inbox, self.output)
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
        self._interruptible = False  # by voice; the last turn allowed is not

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
            self._answer(visit, self._think(visit, visit.call_staff))
        elif isinstance(cue.input, Tapped):
            self._answer(visit, self._think(visit, partial(visit.answer_tap, cue.input.tap)))
        elif isinstance(cue.input, Typed):
            with suppress(FoyerError):  # empty, or far longer than the screen lets anyone type
                self._answer(visit, self._think(visit, partial(visit.answer_text, cue.input.text)))
        elif isinstance(cue.input, Pressed):
            self.output.chime()
            self._take_turns(visit, pressed_at=cue.at)
        elif isinstance(cue.input, Moved):
            self._announce()  # the venue's greeting, if it has one
            self._take_turns(visit, pressed_at=None)

    def _take_turns(self, visit: Visit, pressed_at: float | None) -> None:
        """A question, its answer, and follow-ups for as long as they come and make sense."""
        misses, following = 0, None
        for turns_left in reversed(range(MAX_TURNS_PER_CUE)):
            self._interruptible = turns_left > 0
            if not (turn := following or self._hear_question(visit, pressed_at)):
                return
            while (following := self._answer(visit, turn, overheard=pressed_at is None)) and turn.withdrawn:
                turn = following
            if not following and (turn.reply.ends_visit or (turn.heard and turn.heard.kind == "silence")):
                return
            if turn.reply.urgent or turn.reply.outcome != "clarify":
                misses = misses + 1 if turn.is_miss else 0
            if misses >= MAX_MISSES and (not following or following.is_miss):
                break
            pressed_at = None
        self._motion_rests_until = self._now() + MOTION_REST_S

    def _hear_question(self, visit: Visit, pressed_at: float | None) -> Turn | None:
        since = max((self._now() if pressed_at is None else pressed_at) - PRE_ROLL_S, self._done_at)
        listening = visit.listen()
        heard = self._listen(
            listening, lambda: listening.feed(self.output.others(*self.inbox.recent_sound(), since)), pressed_at
        )
        if heard is None or (heard.kind != "speech" and pressed_at is None):
            return None  # nobody pressed and nobody spoke, so there is nobody to tell
        return self._think(visit, partial(visit.answer_heard, heard), heard, listening)

    def _listen(
        self, listening: Listening, catch_up: Callable[[], Heard | None], pressed_at: float | None = None
    ) -> Heard | None:
        """One question, or None if the microphone has gone. `catch_up` gives it the sound that was held back."""
        self._enter("listening")
        hung_at, deaf_at = self._now() + LONGEST_LISTEN_S, self._now() + DEAF_S
        heard, shown, echoes_over = None, "", False
        invited = pressed_at is None and not self.barge_in.watching
        with closing(listening):
            while heard is None:
                message = self.inbox.next(deaf_at)
                if not _presses_again(message, pressed_at, listening.speaking):
                    self._yield_to(message)
                if self._announcements and invited and not listening.speaking:
                    raise _Interrupted(Cue(Moved(), self._now()))  # say them, then listen again
                if not isinstance(message, Sound):
                    if self._now() >= deaf_at:
                        return None
                    continue
                if message.at > hung_at:
                    raise TimeoutError
                deaf_at = self._now() + DEAF_S
                if echoes_over:
                    listening.can_be_interrupted = self._interruptible and self.barge_in.would_hear_whoever_spoke()
                    heard = listening.feed(message.samples)
                elif message.at >= self.output.echoes_end_at:  # until then sound is held back, not lost
                    echoes_over = True
                    heard = catch_up()
                if listening.partial != shown:
                    shown = listening.partial
                    self._publish(events.HeardSoFar(shown))
                self._enter("thinking" if listening.thinking else "listening")
        return heard

    def _think(
        self, visit: Visit, think: Callable[[], Reply], heard: Heard | None = None, listening: Listening | None = None
    ) -> Turn:
        self._enter("thinking")
        started_at, take_back = self._now(), visit.checkpoint()
        reply = think()
        timings_ms = {**(heard.timings_ms if heard else {}), "reply": 1000 * (self._now() - started_at)}
        return Turn(reply, heard, listening, timings_ms, self._now(), take_back)

    def _answer(self, visit: Visit, turn: Turn, *, overheard: bool = False) -> Turn | None:
        """Says the reply. If the visitor talks over it, returns the turn that they began so."""
        assert self.pipeline is not None
        reply, question = turn.reply, turn.heard.sound if turn.heard else None
        if self._showing_urgent and turn.is_miss and (overheard or reply.outcome == "noise"):
            # The commotion around an emergency must not put an apology in place of what to do.
            self._finish(turn)
            self._wait(self._now() + PRE_ROLL_S)  # or the end of it would be heard again
            return None
        # No voice stops what to do in an emergency, and a call to staff cannot be taken back.
        final = reply.urgent or reply.called_staff or turn.joins >= MAX_JOINS
        if self._interruptible and question is not None and not final:
            self.barge_in.watch(question, self.pipeline.hearing.detector)
        try:
            recital = Recital(self.pipeline.voice.say(reply), self.inbox.clock)
            try:
                self._deliver(turn, recital)
            except _SpokenOver as spoken_over:
                self.output.hush(cut_at := self._now())
                if following := self._hear_out(visit, turn, spoken_over.began_at):
                    return following
                self.barge_in.rest()
                recital.go_back(cut_at)
                self._deliver(turn, recital)
            return None
        finally:
            self.barge_in.rest()
            self._finish(turn)

    def _deliver(self, turn: Turn, recital: Recital) -> None:
        if not turn.shown:
            self._make_sure_of_quiet()
            turn.shown, self._showing_urgent = True, turn.reply.urgent
            self._publish(events.Replied(turn.reply))
        self._leave_time_for(turn.reply, turn.heard)  # now too, in case it is interrupted
        for starts_at in self._speak(recital, turn.reply.delivery.gain_db):
            turn.note_sounding(starts_at)
        if self.barge_in.trusted:  # it may yet prove to answer half a question
            self._wait(min(turn.joins_until + STIR_S, self.output.voice_ends_at))
            self._make_sure_of_quiet()
        self._finish(turn)
        self._wait(self.output.voice_ends_at)
        self._make_sure_of_quiet()
        self.barge_in.learn(self._now())
        self._leave_time_for(turn.reply, turn.heard)

    def _hear_out(self, visit: Visit, turn: Turn, began_at: float) -> Turn | None:
        """What a voice over an answer comes to: the rest of the question, a new one, or with None, neither."""
        joins = began_at < turn.joins_until and not turn.finished
        if not joins:
            self._finish(turn)
        listening = turn.listening if joins and turn.listening else visit.listen(INTERRUPTER_PATIENCE_S)
        take = listening.resume if joins else listening.feed
        heard = self._listen(listening, lambda: take(self.barge_in.sound_since(began_at)))
        as_it_was, following = visit.checkpoint(), None
        brief = began_at > turn.sounded_at and not self.barge_in.voice_outlasted_echo()
        if heard and heard.kind == "speech":
            if joins:
                turn.take_back()
            following = self._think(visit, partial(visit.answer_heard, heard), heard, listening)
            if joins:
                following.follow_on(turn, brief)
        if brief and (not following or following.may_be_own_voice):
            self.barge_in.trust.note_false_alarm()
        if following and following.is_worth_an_answer(brief):
            turn.withdrawn = joins
            return following
        as_it_was()
        return None

    def _finish(self, turn: Turn) -> None:
        if not (turn.finished or turn.withdrawn):
            turn.finished = True
            self._publish(events.TurnFinished(turn.reply, turn.heard, turn.timings_ms))

    def _leave_time_for(self, reply: Reply, heard: Heard | None) -> None:
        shown = reply.show or reply.places or reply.table or reply.passage
        usual_s = READING_S if shown or heard is None or self._screen_in_use else LINGER_S
        self._visit_ends_at = self._now() + (URGENT_READING_S if reply.urgent else 0.0 if reply.ends_visit else usual_s)

    def _note_touch(self, at: float) -> None:
        self._screen_in_use = True
        self._visit_ends_at = at + (URGENT_READING_S if self._showing_urgent else READING_S)

    def _speak(self, recital: Recital, gain_db: float = 0.0) -> Iterator[float]:
        """Queues each piece as it is ready, so the next is made while one plays. Yields when each will sound."""
        continues = False
        while speech := self._next_piece(recital):
            if continues:
                self._wait(-math.inf)  # a press while it was being made must not be talked over
            else:
                self._make_sure_of_quiet()
            starts_at = self.output.speak(speech, continues=continues, gain_db=gain_db)
            if not continues:
                self.barge_in.begin_answer(starts_at)
            recital.note_played(starts_at + speech.duration_s)
            self._enter("speaking")
            self._publish(events.Speaking(speech.text, speech.phonemes, starts_at, speech.duration_s))
            yield starts_at
            continues = True
            self._wait(-math.inf)

    def _next_piece(self, recital: Recital) -> Speech | None:
        """Goes on listening while it is made, which on a slow board is for most of the answer."""
        coming, hung_at = recital.next_piece(), self._now() + LONGEST_SYNTHESIS_S
        if not coming.done():
            coming.add_done_callback(lambda _: self.inbox.post(None))
        while not coming.done():
            if self._now() >= hung_at:
                raise TimeoutError
            self._attend_to(self.inbox.next(hung_at))
        return coming.result()

    def _announce(self) -> None:
        while self._announcements:
            text, said = self._announcements.popleft()
            try:
                if self.pipeline is not None:
                    pieces = self.pipeline.voice.speak(self.pipeline.answerer.spoken_form(text))
                    list(self._speak(Recital(pieces, self.inbox.clock)))
                    self._wait(self.output.voice_ends_at)
                    self.barge_in.learn(self._now())
            finally:
                self.barge_in.rest()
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
            self._attend_to(self.inbox.next(until))

    def _make_sure_of_quiet(self) -> None:
        """Where the last sound may be the start of a voice, waits a moment to see."""
        until = self._now() + STIR_S
        while self.barge_in.watching and (self.inbox.has_more() or (self.barge_in.stirring and self._now() < until)):
            self._attend_to(self.inbox.next(until))

    def _attend_to(self, message: Message) -> None:
        self._yield_to(message)
        if isinstance(message, Sound) and (began_at := self.barge_in.follow()) is not None:
            raise _SpokenOver(began_at)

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


def _presses_again(message: Message, pressed_at: float | None, speaking: bool) -> bool:
    """Starting over for a nervous second press would lose the start of the question."""
    if pressed_at is None or not isinstance(message, Cue) or message.input != Pressed():
        return False
    return speaking or message.at < pressed_at + DOUBLE_PRESS_S
