"""A real screen and the starter venue's real answers, with no models: the test plays the turn machine."""

import io
import queue
import time
from dataclasses import replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from PIL import Image

from foyer.answering.answerer import Answerer
from foyer.app.pipeline import Visit
from foyer.core import events
from foyer.core.bundle import VENUE, Bundle, edition_folder
from foyer.core.speech import Phoneme
from foyer.language.loading import language_of
from foyer.screen.server import Screen
from foyer.understanding.meaning import Meaning
from foyer_tools.building.pages import add_pages
from foyer_tools.building.writer import write_bundle
from foyer_tools.starter import write_starter
from foyer_tools.tables.problems import Problems
from foyer_tools.venue_reader import read_venue
from support.conversation import Stages
from support.english import ENGLISH

# The coming Monday, since a bundle is dated by the real clock.
_TODAY = datetime.now(ZoneInfo("Europe/London")).replace(hour=10, minute=0)
MORNING = _TODAY + timedelta(days=7 - _TODAY.weekday())
NIGHT = MORNING.replace(hour=3)


def write_silent_bundle(destination, files=None, lexicon=(), **settings):
    """`files` are more of the venue's own, by name; an answer shows each. `lexicon` is more entries."""
    starter = destination.with_suffix(".venue")
    write_starter(starter, today=MORNING.date() - timedelta(days=1))  # the same notices, whenever the tests run
    venue = read_venue(starter)
    extra = tuple(replace(venue.answers[0], id=name, text="Look.", show=name) for name in files or {})
    venue = replace(venue, settings=replace(venue.settings, **settings), answers=venue.answers + extra)
    venue = replace(venue, lexicon=(*venue.lexicon, *lexicon))
    with write_bundle(destination) as writer:
        writer.write_json(VENUE, venue)
        for name, content in (files or {}).items():
            (starter / name).write_bytes(content)
        add_pages(venue, starter, ENGLISH.tag, writer, Problems())
    return Bundle(destination)


def write_translated_bundle(folder, destination):
    venue = read_venue(folder)
    with write_bundle(destination) as writer:
        writer.write_json(VENUE, replace(venue, editions=()))
        for edition in venue.editions:
            writer.write_json(f"{edition_folder(edition.language)}/{VENUE}", edition)
        add_pages(venue, folder, ENGLISH.tag, writer, Problems())
    return Bundle(destination)


def blank_pdf(pages):
    strip = Image.new("RGB", (400, 20), "white")
    strip.save(content := io.BytesIO(), "PDF", save_all=True, append_images=[strip] * (pages - 1))
    return content.getvalue()


class SilentPipeline:
    """Enough of one to answer taps, in each of the venue's languages."""

    def __init__(self, bundle, clock, original=None):
        self.bundle, self.clock, self.tag = bundle, clock, bundle.venue.language
        self.stages = stages = Stages(bundle, "Entrance")
        if original:
            stages.answerer = Answerer(stages.reader, bundle.manifest.built.date(), "Entrance", original)
        self.reader, self.answerer = stages.reader, stages.answerer
        others = () if original else bundle.venue.settings.languages[1:]
        self._editions = {tag: SilentPipeline(bundle.edition(tag), clock, self.answerer) for tag in others}
        self.languages = {tag: self.edition(tag).reader.language for tag in (self.tag, *others)}

    def edition(self, tag):
        return self._editions.get(tag, self)

    def dialogue(self, _):
        return self.stages.dialogue()


class Rig:
    def __init__(self, bundle, port=0, language=None):
        self.now = MORNING
        self.inputs = queue.Queue()
        self._visit = None
        self.pipeline = SilentPipeline(bundle, lambda: self.now)
        self.speaking = self.pipeline.tag  # the language of `reply`
        self.screen = Screen(self.pipeline, language or language_of(bundle.venue.settings), self.inputs.put, port=port)
        self.url = self.screen.url

    def __enter__(self):
        self.screen.__enter__()
        return self

    def __exit__(self, *_):
        self.screen.__exit__()

    def publish(self, *published):
        for event in published:
            self.screen.on_event(event)

    def next_input(self):
        """The next thing that a page asked for, other than that its visit go on."""
        while (received := self.inputs.get(timeout=60)) == events.Touched():
            pass
        return received

    def set_time(self, now):
        self.now = now
        self.screen.use(self.pipeline)

    def reply(self, question, answer_id, place=None, verdict="sure"):
        stages = self.pipeline.edition(self.speaking).stages
        slots = {one.kind: one for one in stages.reader.venue.lexicon if (one.plain_name or one.name) == place}
        reason = "understood" if verdict == "sure" else "low-score"
        meaning = Meaning(stages.reader.read(question), verdict, reason, answer_id, slots=slots)
        return stages.dialogue().respond(meaning, self.now)

    def answer_tap(self):
        """Waits for a tap, and answers it as a kiosk would. All such taps are one visitor's."""
        self._visit = self._visit or Visit(self.pipeline, None)
        self.show(reply := self._visit.answer_tap(self.next_input().tap))
        return reply

    def show(self, reply, state="idle"):
        self.publish(events.VisitorArrived("button"), events.StateChanged("thinking"))
        self.publish(events.Replied(reply), events.StateChanged(state))

    def speak(self, text, sounds, each_s=0.08, in_s=0.0):
        """Says `text` as evenly timed phonemes."""
        phonemes = tuple(Phoneme(symbol, n * each_s, (n + 1) * each_s) for n, symbol in enumerate(sounds))
        self.publish(events.Speaking(text, phonemes, time.monotonic() + in_s, len(sounds) * each_s))

    def reset(self):
        self.publish(events.StateChanged("idle"), events.VisitorLeft(), events.FaultsChanged(()), events.Notice(""))
        self.set_time(MORNING)
