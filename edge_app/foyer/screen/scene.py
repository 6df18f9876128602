"""What the screens should be showing now. A page gets all of it when it connects, and then each change."""

import time
from collections.abc import Callable
from datetime import date, datetime
from importlib.metadata import version
from typing import Protocol

from foyer.answering.answerer import Answerer
from foyer.core import events
from foyer.core.bundle import Bundle
from foyer.core.reply import READING_S, URGENT_READING_S, Reply
from foyer.core.taps import Offer
from foyer.core.venue import Settings
from foyer.language.language import Language
from foyer.screen.caption import Caption
from foyer.screen.codes import Code, large_codes, route_text, takeaway
from foyer.screen.days import day_sheet
from foyer.screen.files import address
from foyer.screen.lips import mouth_shapes
from foyer.screen.next_buttons import next_buttons
from foyer.screen.offers import Offers
from foyer.screen.panels import panels
from foyer.screen.theme import palette

Change = dict[str, object]

NO_TURN: Change = {"provisional": "", "reply": None, "stepFree": False}


class ShownPipeline(Protocol):
    """What the screen needs of the pipeline."""

    @property
    def bundle(self) -> Bundle: ...

    @property
    def answerer(self) -> Answerer: ...

    @property
    def clock(self) -> Callable[[], datetime | None]: ...


class Scene:
    def __init__(self, pipeline: ShownPipeline | None, language: Language, *, browser_sound: bool) -> None:
        self.whole: Change = {
            "release": version("foyer-kiosk"),
            "browserSound": browser_sound,
            "state": "idle",
            "visitor": False,
            "faults": (),
            "notice": None,
            "volume": None,
            "keepsWords": True,
            "knowsAsOf": None,
            "bell": "absent",
            "readingS": READING_S,
            "urgentReadingS": URGENT_READING_S,
        }
        self._finished = False  # the visitor has tapped Done, and the turn machine has yet to notice
        self._urgent = False
        self._route_text = ""
        self.bundle: Bundle | None = None
        self.set_language(language)
        self._caption = Caption("", "", self.language.text)
        self.use(pipeline)

    @property
    def settings(self) -> Settings:
        return self.bundle.venue.settings if self.bundle else Settings()

    def set_language(self, language: Language) -> Change:
        """A page that was loaded in another language loads itself again."""
        self.language = language
        return self._change({"language": language.tag})

    def use(self, pipeline: ShownPipeline | None) -> Change:
        """With no pipeline, as during an update, the last venue's name and colours stay."""
        self._pipeline = pipeline
        self._offers = Offers(pipeline.answerer) if pipeline else None
        self.bundle = pipeline.bundle if pipeline else self.bundle
        settings = self.settings
        venue = {
            "name": settings.name,
            "agentName": settings.agent_name,
            "palette": palette(settings.colour, settings.accent_colour),
            "logo": settings.logo and self.bundle and f"{address('media/' + settings.logo)}?{self.bundle.version}",
            "facts": settings.facts,
            "recordsSound": settings.record_sound,
        }
        shown = {"ready": pipeline is not None, "venue": venue, "bundle": self.bundle and self.bundle.version}
        return self._change({**shown, "has": self._has()}) | self._forget() | self.refresh()

    def refresh(self) -> Change:
        """Brings up to date what depends on the time."""
        if self._pipeline is None:
            return self._change({"open": None, "topics": [], "board": None})
        now, answerer = self._pipeline.clock(), self._pipeline.answerer
        topics = list(answerer.suggestions(now).items())
        local = answerer.local(now)
        return self._change(
            {
                "open": answerer.is_open(now),
                "topics": topics,
                "today": local and local.reached.date(),
                "firstDay": (local.reached if local else self._pipeline.bundle.manifest.built).date(),
                "time": local and answerer.wording.say(local.shown.time()),
                "board": answerer.board(now),
            }
        )

    def places(self) -> list[tuple[str, str, list[str]]]:
        """For the A to Z: each name, with its kind and its other names."""
        offers = self._offers
        return [(entry.name, entry.kind, offers.other_names(entry)) for entry in offers.listed()] if offers else []

    def day(self, day: date) -> Change | None:
        return day_sheet(day, self._pipeline.answerer, self._offers) if self._pipeline and self._offers else None

    def route_codes(self) -> list[Code]:
        """Made only when they are asked for, since dense codes would delay the voice."""
        return large_codes(self._route_text)

    def offer(self, kind: str, name: str, answer_id: str) -> Offer | None:
        pipeline, offers = self._pipeline, self._offers
        return offers.tapped(kind, name, answer_id, pipeline.clock()) if pipeline and offers else None

    def tell(self, keeps_words: bool, knows_as_of: date | None) -> Change:
        return self._change({"keepsWords": keeps_words, "knowsAsOf": knows_as_of})

    def show_bell(self, state: events.BellState) -> Change:
        return self._change({"bell": state})

    def finish(self) -> Change:
        self._finished = bool(self.whole["visitor"])
        return self._forget()

    def follow(self, event: events.Event) -> Change:
        match event:
            case events.HeardSoFar() | events.Replied() if self._finished:
                pass
            case events.VisitorArrived():
                self._finished = False
                return self._change({"visitor": True})
            case events.VisitorLeft():
                return self._change({"visitor": False}) | self._forget()
            case events.StateChanged(state):
                return self._change({"state": state} | ({} if state == "thinking" else {"provisional": ""}))
            case events.HeardSoFar(text) if not self._urgent:
                return self._change({"provisional": text})
            case events.Replied(reply):
                self._urgent, self._route_text = reply.urgent, route_text(reply)
                self._caption = Caption(reply.text, reply.spoken, self.language.text)
                self.whole["reply"] = None  # the same answer twice is news both times
                return self._change({"provisional": "", "reply": self._shown(reply), "stepFree": reply.step_free})
            case events.Speaking():
                return {"speech": self._speech(event)}
            case events.FaultsChanged(faults):
                return self._change({"faults": faults}) | self.refresh()  # the clock may be among them
            case events.Notice(text):
                return self._change({"notice": event if text else None})
            case events.VolumeChanged(percent):
                return self._change({"volume": percent})
        return {}

    def _has(self) -> dict[str, bool]:
        """What there is to browse."""
        if not (self._pipeline and self._offers):
            return {}
        venue = self._pipeline.answerer.venue
        return {
            "places": any(self._offers.listed()),
            "hours": bool(venue.hours),
            "events": bool(venue.events),
            "routes": bool(venue.paths),
        }

    def _forget(self) -> Change:
        self._caption, self._urgent, self._route_text = Caption("", "", self.language.text), False, ""
        return self._change(NO_TURN)

    def _change(self, values: Change) -> Change:
        change = {name: value for name, value in values.items() if name not in self.whole or self.whole[name] != value}
        self.whole |= change
        return change

    def _shown(self, reply: Reply) -> Change:
        """Whoever a visitor fears may be looking on, so an urgent reply comes without their words."""
        pipeline = self._pipeline
        return {
            "urgent": reply.urgent,
            "heard": "" if reply.urgent else reply.heard,
            "text": reply.text,
            "outcome": reply.outcome,
            "mood": reply.mood,
            "suggestions": () if reply.urgent and reply.outcome != "clarify" else reply.suggestions,
            "panels": panels(reply, pipeline.bundle, pipeline.answerer.kiosk_facts) if pipeline else [],
            "takeaway": takeaway(reply),
            "next": next_buttons(reply, pipeline.answerer, self._offers, pipeline.clock())
            if pipeline and self._offers
            else [],
        }

    def _speech(self, speaking: events.Speaking) -> Change:
        return {
            "startsAt": wall_clock_ms(speaking.starts_at),
            "duration": 1000 * speaking.duration_s,
            "shapes": mouth_shapes(speaking.phonemes),
            "cues": self._caption.cues(speaking),
        }


def wall_clock_ms(monotonic_s: float) -> float:
    """The wall clock is the only one that a page shares with Python. Both ends leave it at once, so it may be wrong."""
    return 1000 * (time.time() + monotonic_s - time.monotonic())
