"""A question, taken apart once. Every position is an index into its words."""

from dataclasses import dataclass, field

from foyer.core.venue import Entry
from foyer.language.clauses import Clause
from foyer.language.cues import HoursAspect, Signals
from foyer.language.days import DayExpression, DayMention
from foyer.language.text import Token
from foyer.understanding.directory import Column, Group
from foyer.understanding.lexicon import Mention

Positions = frozenset[int]


@dataclass(frozen=True)
class Thing:
    """Words that name something, whether or not the venue has it."""

    span: range
    is_place: bool  # one of the language's common places; otherwise only "the" or its like marks it


@dataclass(frozen=True)
class UnknownName:
    """One that the lexicon lacks, though it has others like it."""

    span: range
    written: str  # "Ward 25", or "police station"
    near: Mention | None = None  # the name inside it; without one it is a number that no entry has

    @property
    def qualifiers(self) -> list[int]:
        """Where its words are, but for those of the name inside it."""
        return [at for at in self.span if not (self.near and at in self.near.span)]


@dataclass(frozen=True)
class ValueMention:
    """The "second floor" by which a list is chosen."""

    column: Column
    group: Group
    positions: Positions


@dataclass(frozen=True)
class EventMention:
    """What the words would mean to an answer that gives events."""

    titles: frozenset[str] = frozenset()
    positions: Positions = frozenset()  # the words of those titles, and general ones such as "class"
    unlisted: bool = False  # they name an event that the programme lacks
    place: Entry | None = None
    day: DayExpression | None = None  # the "Christmas" of "Christmas Fair" names none
    unwanted: frozenset[str] = frozenset()  # titles
    span: range = range(0)  # the first run of a title's own words


@dataclass(frozen=True)
class Reading:
    text: str = ""  # as typed or heard
    tokens: tuple[Token, ...] = ()
    words: tuple[str, ...] = ()  # in normal form
    stems: tuple[str, ...] = ()
    clauses: tuple[Clause, ...] = ()
    names: tuple[Mention, ...] = ()  # the lexicon's, less those that are ruled out
    landmarks: frozenset[Mention] = frozenset()  # those among them that only say where from, or what beside
    subjects: frozenset[Entry] = frozenset()  # the named entries that could have hours: not days, nor the venue itself
    unknown_names: tuple[UnknownName, ...] = ()
    partly_named: Mention | None = None  # both meeting rooms, for "the meeting room"
    unwanted: frozenset[Entry] = frozenset()
    things: tuple[Thing, ...] = ()
    day: DayMention | None = None
    values: tuple[ValueMention, ...] = ()
    events: EventMention = field(default_factory=EventMention)
    hours_aspects: frozenset[HoursAspect] = frozenset()
    signals: Signals = field(default_factory=Signals)
    beyond_names: Positions = frozenset()  # all but the names, what is ruled out, and padding such as "what about"
    content: Positions = frozenset()  # the words that tell anything of which answer is wanted
    kept: "Reading | None" = None  # the question without what it rules out or corrects
    parts: "tuple[Reading, ...]" = ()  # each question, where it holds several

    @property
    def rest(self) -> Positions:
        """What it says beyond names, padding and the day."""
        return self.beyond_names.difference(self.day.span if self.day else ())

    @property
    def unclaimed(self) -> Positions:
        """The content words that are no name and no day. The answer itself has to account for them."""
        return self.rest & self.content

    @property
    def asked(self) -> Positions:
        """Those of them that are in the question itself, and not in a preamble."""
        return (
            frozenset(at for clause in self.clauses if clause.asks for at in clause.span) & self.unclaimed
            or self.unclaimed
        )

    @property
    def masked_spans(self) -> list[range]:
        """Where it names one of the venue's things, or something like one. They are in order, and do not overlap."""
        spans = [name.span for name in self.unknown_names]
        spans += [name.span for name in (*self.names, self.partly_named) if name]
        spans += [self.events.span] if self.events.span else []
        apart = [span for at, span in enumerate(spans) if all(set(span).isdisjoint(other) for other in spans[:at])]
        return sorted(apart, key=lambda span: span.start)

    def stems_at(self, positions: Positions) -> set[str]:
        return {self.stems[position] for position in positions}
