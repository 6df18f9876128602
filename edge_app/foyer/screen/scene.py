"""What the screens should be showing now. A page gets all of it when it connects, and then each change."""

import time
from collections.abc import Callable, Mapping
from dataclasses import replace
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
from foyer.screen.caption import Caption, Words
from foyer.screen.codes import Code, large_codes, route_text, takeaway
from foyer.screen.days import day_sheet
from foyer.screen.files import address, for_pages
from foyer.screen.lips import mouth_shapes
from foyer.screen.next_buttons import next_buttons
from foyer.screen.offers import Button, Offers
from foyer.screen.panels import panels
from foyer.screen.readings import reading
from foyer.screen.theme import palette

Change = dict[str, object]

NO_TURN: Change = {"provisional": "", "reply": None, "stepFree": False}


class ShownEdition(Protocol):
    @property
    def answerer(self) -> Answerer: ...


class ShownPipeline(ShownEdition, Protocol):
    """What the screen needs of the pipeline."""

    @property
    def bundle(self) -> Bundle: ...

    @property
    def clock(self) -> Callable[[], datetime | None]: ...

    @property
    def languages(self) -> Mapping[str, Language]: ...

    def edition(self, tag: str) -> ShownEdition: ...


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
        self._reply: Reply | None = None  # on show
        self._route_text = ""
        self._caption: Caption | None = None
        self._offers: Offers | None = None  # in the language on show
        self._openings: dict[str, Offer] = {}
        self.bundle: Bundle | None = None
        self.set_language(language)
        self.use(pipeline)

    @property
    def settings(self) -> Settings:
        return self.bundle.venue.settings if self.bundle else Settings()

    def set_language(self, language: Language) -> Change:
        """The default one. A page that was loaded in another loads itself again."""
        self.language = language
        return self._change({"language": language.tag})

    def use(self, pipeline: ShownPipeline | None) -> Change:
        """With no pipeline, as during an update, the last venue's name and colours stay."""
        self._pipeline = pipeline
        self._offers_by_tag: dict[str, Offers] = {}
        self._tag: str | None = None
        self.bundle = pipeline.bundle if pipeline else self.bundle
        languages = pipeline.languages if pipeline and len(self.settings.languages) > 1 else {}
        buttons = [
            {"tag": tag, "lang": one.tag, "name": one.name, "invitation": one.screen["invitation"]["short"]}
            for tag, one in languages.items()
        ]
        shown: Change = {"ready": pipeline is not None, "bundle": self.bundle and self.bundle.version}
        return self._change({**shown, "languages": buttons}) | self._forget()

    def refresh(self) -> Change:
        """Brings up to date what depends on the time."""
        if self._pipeline is None or self._offers is None:
            self._openings = {}
            return self._change({"open": None, "topics": [], "openings": [], "readings": {}, "board": None})
        now, answerer = self._pipeline.clock(), self._offers.answerer
        topics, self._openings = answerer.suggestions(now), {}
        for topic, offer in self._offers.openings(now):
            if self._openings.setdefault(offer.text, offer) is offer:
                topics[topic] = (*topics.get(topic, ()), offer.text)
        local, rules = answerer.local(now), answerer.reader.language.text
        unspaced = () if rules.has_spaces else (text for texts in topics.values() for text in texts)
        return self._change(
            {
                "open": answerer.is_open(now),
                "topics": list(topics.items()),
                "openings": list(self._openings),
                "readings": {text: reading(text, rules) for text in unspaced},
                "today": local and local.reached.date(),
                "firstDay": (local.reached if local else self._pipeline.bundle.manifest.built).date(),
                "time": local and answerer.wording.say(local.shown.time()),
                "board": answerer.board(now),
            }
        )

    def places(self) -> list[tuple[str, str, list[str], str, list[str]]]:
        """For the A to Z: each name, with its kind, its other names, its plain name and its readings."""
        if not (offers := self._offers):
            return []
        return [
            (one.name, one.kind, offers.other_names(one), one.plain_name or one.name, offers.readings(one))
            for one in offers.listed()
        ]

    def day(self, day: date) -> Change | None:
        return day_sheet(day, self._offers.answerer, self._offers) if self._offers else None

    def route_codes(self) -> list[Code]:
        """Made only when they are asked for, since dense codes would delay the voice."""
        return large_codes(self._route_text)

    def offer(self, kind: str, name: str, answer_id: str) -> Offer | None:
        pipeline, offers = self._pipeline, self._offers
        return offers.tapped(kind, name, answer_id, pipeline.clock()) if pipeline and offers else None

    def opened_by(self, text: str) -> Offer | None:
        """The answer whose first words these are, where they stand in for a question."""
        return self._openings.get(text)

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
            case events.HeardSoFar(text) if not (self._reply and self._reply.urgent):
                return self._change({"provisional": text})
            case events.Replied(reply):
                return self._show_in(reply.language) | self._show(reply)
            case events.Speaking():
                return {"speech": self._speech(event)}
            case events.FaultsChanged(faults):
                return self._change({"faults": faults}) | self.refresh()  # the clock may be among them
            case events.Notice(text):
                return self._change({"notice": event if text else None})
            case events.VolumeChanged(percent):
                return self._change({"volume": percent})
        return {}

    def _show_in(self, tag: str) -> Change:
        """Turns all but the answer to one of the venue's languages."""
        pipeline, default = self._pipeline, self.settings.languages[0]
        tag = tag if pipeline and tag in self.settings.languages else default
        if tag == self._tag:
            return {}
        if pipeline and tag not in self._offers_by_tag:
            self._offers_by_tag[tag] = Offers((pipeline if tag == default else pipeline.edition(tag)).answerer)
        self._tag, self._offers = tag, self._offers_by_tag.get(tag)
        offers = self._offers
        settings = offers.answerer.venue.settings if offers else self.settings
        venue = {
            "name": settings.name,
            "agentName": settings.agent_name,
            "palette": palette(settings.colour, settings.accent_colour),
            "logo": settings.logo and self.bundle and f"{address('media/' + settings.logo)}?{self.bundle.version}",
            "facts": settings.facts,
            "recordsSound": settings.record_sound,
        }
        language = for_pages(offers.answerer.reader.language) if offers and tag != default else None
        return self._change({"visitorLanguage": language, "venue": venue, "has": self._has()}) | self.refresh()

    def _has(self) -> dict[str, bool]:
        """What there is to browse."""
        if not self._offers:
            return {}
        venue = self._offers.answerer.venue
        return {
            "places": any(self._offers.listed()),
            "hours": bool(venue.hours),
            "events": bool(venue.events),
            "routes": bool(venue.paths),
        }

    def _show(self, reply: Reply) -> Change:
        if reply.reason == "language-chosen":
            return self._keep_answer()
        language = self._offers.answerer.reader.language if self._offers else self.language
        words = Words(language.text, self.language.text)
        self._reply, self._route_text = reply, route_text(reply)
        self._caption = Caption(reply.text, reply.spoken, words)
        self.whole["reply"] = None  # the same answer twice is news both times
        shown = self._shown(reply, words) | {"language": language.tag}
        return self._change({"provisional": "", "reply": shown, "stepFree": reply.step_free})

    def _keep_answer(self) -> Change:
        """A visitor who chooses a language keeps their map, or what to do in danger. A question back to them lapses."""
        self._caption, reply, shown = None, self._reply, self.whole["reply"]
        if not (reply and isinstance(shown, dict) and (reply.urgent or reply.outcome in ("answered", "found"))):
            self._reply = None
            return self._change({"provisional": "", "reply": None})
        buttons = self._next(replace(reply, next_questions=(), topic=""))  # those are in the earlier language
        return self._change({"provisional": "", "reply": shown | {"kept": True, "suggestions": (), "next": buttons}})

    def _forget(self) -> Change:
        self._caption, self._reply, self._route_text = None, None, ""
        return self._change(NO_TURN) | self._show_in(self.settings.languages[0])

    def _change(self, values: Change) -> Change:
        change = {name: value for name, value in values.items() if name not in self.whole or self.whole[name] != value}
        self.whole |= change
        return change

    def _shown(self, reply: Reply, words: Words) -> Change:
        """Whoever a visitor fears may be looking on, so an urgent reply comes without their words."""
        pipeline, offers = self._pipeline, self._offers
        return {
            "urgent": reply.urgent,
            "heard": "" if reply.urgent else reply.heard,
            "text": reply.text,
            "words": words.shown(reply.text, reply.untranslated),
            "outcome": reply.outcome,
            "mood": reply.mood,
            "suggestions": () if reply.urgent and reply.outcome != "clarify" else reply.suggestions,
            "panels": panels(reply, pipeline.bundle, offers.answerer.kiosk_facts, words) if pipeline and offers else [],
            "takeaway": takeaway(reply),
            "next": self._next(reply),
        }

    def _next(self, reply: Reply) -> list[Button]:
        pipeline, offers = self._pipeline, self._offers
        return next_buttons(reply, offers.answerer, offers, pipeline.clock()) if pipeline and offers else []

    def _speech(self, speaking: events.Speaking) -> Change:
        return {
            "startsAt": wall_clock_ms(speaking.starts_at),
            "duration": 1000 * speaking.duration_s,
            "shapes": mouth_shapes(speaking.phonemes),
            "cues": self._caption.cues(speaking) if self._caption else [],
        }


def wall_clock_ms(monotonic_s: float) -> float:
    """The wall clock is the only one that a page shares with Python. Both ends leave it at once, so it may be wrong."""
    return 1000 * (time.time() + monotonic_s - time.monotonic())
