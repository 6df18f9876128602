"""Times of day, as people say them: 14:40 is "twenty to three in the afternoon"."""

import re
from dataclasses import dataclass, replace

from foyer.languages.en.speech.amounts import UNIT
from foyer.languages.en.speech.patterns import DOT, END, START, Match, Rule, after, before, cardinal, two_digits

_MINUTES = {15: "quarter", 30: "half"}
_CLOCK = r"(?:2[0-4]|[01]?\d)"
_HALF = rf" ?(?i:[ap](?:m|\.m)\b){DOT}"
_TIME = rf"(?:(?:12(?:[:.]00)? ?)?(?i:noon|midday|midnight)|{_CLOCK}(?:[:.][0-5]\d(?::00)?)?(?:{_HALF})?)"
_PART_FOLLOWS = (
    r" (?:o'clock |(?:in the|at|this|every|each|tomorrow|on \w+|\w+day) )?(?:morning|afternoon|evening|(?:to)?night)"
)


@dataclass(frozen=True)
class _Time:
    hour: int
    minute: int
    certain: bool  # of which half of the day it is in
    marked: bool  # as a time, by a colon or a word

    @property
    def counts_down(self) -> bool:
        return self.minute > 30 and self.minute % 5 == 0

    @property
    def part_of_day(self) -> str:
        if not self.certain or (self.hour in {0, 12} and self.minute == 0):
            return ""
        if self.minute % 5 == 0 and (self.hour + self.counts_down) % 24 == 0:  # it is counted from midnight
            return ""
        if self.hour < 18:
            return "in the morning" if self.hour < 12 else "in the afternoon"
        return "in the evening" if self.hour < 22 else "at night"

    def say(self, with_part: bool = True) -> str:
        part = self.part_of_day if with_part else ""
        hour = (self.hour + self.counts_down) % 24
        name = "midnight" if hour == 0 and self.minute % 5 == 0 and self.certain else cardinal(hour % 12 or 12)
        if self.minute == 0:
            said = "noon" if hour == 12 else name if part or hour == 0 else f"{name} o'clock"
        elif self.minute % 5:
            said = f"{name} {two_digits(self.minute)}"
        else:
            minutes = 60 - self.minute if self.counts_down else self.minute
            said = f"{_MINUTES.get(minutes) or cardinal(minutes)} {'to' if self.counts_down else 'past'} {name}"
        return f"{said} {part}".rstrip()


def _read(written: str) -> _Time:
    written = written.lower()
    if "n" in written or "d" in written:
        return _Time(0 if "night" in written else 12, 0, certain=True, marked=True)
    hour, minute, *_ = map(int, [*re.findall(r"\d+", written), "0"])
    if "m" in written and hour <= 12:
        return _Time(hour % 12 + 12 * ("p" in written), minute, certain=True, marked=True)
    return _Time(hour % 24, minute, written[0] == "0" or hour > 12, marked=":" in written or "m" in written)


def _is_plainly_a_time(written: str, match: Match) -> bool:
    """Whether "9.30" is a time and not a decimal."""
    return bool(re.fullmatch(r"\d\d?\.[0-5][05]", written)) and not re.match(
        rf" ?(?:{UNIT}\b|%|(?:pound|euro|dollar|met|mile|kilo|second|million|per)\w*)", after(match)
    )


def _range(match: Match) -> str:
    first, link, second = _read(match[1]), match[2].strip(), _read(match[3])
    if not (first.marked or second.marked or all(_is_plainly_a_time(match[side], match) for side in (1, 3))):
        return match[0]
    bare = match[1].isdigit() or match[3].isdigit()
    if bare and (match[2] == " - " or link == "and") and _is_numbering(match):
        return match[0]
    if not first.certain and second.certain and second.hour > 12 and not re.search("(?i)m", match[3]):
        first = replace(first, certain=True)  # the author is using the 24-hour clock
    if not second.certain and first.certain and match[1][0] == "0" and second.hour > first.hour:
        second = replace(second, certain=True)
    if link == "-":
        link = "and" if before(match).lower().endswith("between ") else "to"
    if link == "to" and (first.counts_down or second.counts_down):
        link = "until"  # not "twenty to three to ten to four"
    said_first = first.say(first.part_of_day != second.part_of_day)
    return f"{said_first} {link} {second.say(not re.match(_PART_FOLLOWS, after(match, 40)))}"


def _is_numbering(match: Match) -> bool:
    """Whether the number before "- 10am" belongs to a room or a date."""
    return bool(re.search(r"(?i)\b(?:room|floor|hall|studio|level|court|gate|bus|week|day)s? $", before(match)))


def _single(match: Match) -> str:
    time = _read(match[0])
    cued = re.search(r"(?i)\b(?:at|from|until|till?|by|before|after|around|day) $", before(match))
    if not (time.marked or (cued and _is_plainly_a_time(match[0], match))):
        return match[0]
    return time.say(not re.match(_PART_FOLLOWS, after(match, 40)))


_FOUR_DIGITS = r"([01]\d|2[0-4])([0-5][05])"

RULES: list[Rule] = [
    (rf"{START}(?=0){_FOUR_DIGITS}( ?- ?| to ){_FOUR_DIGITS}{END}", r"\1:\2\3\4:\5"),
    (rf"(?:(?<=\bat )|(?<=\buntil )){_FOUR_DIGITS}(?: ?h(?:ou)?rs\b|(?<=0\d\d\d){END})", r"\1:\2"),
    (rf"{START}({_CLOCK}:[0-5]\d)(?: ?h(?:ou)?rs\b| o'clock)", r"\1"),
    (rf"{START}(1[0-2]|[1-9])([0-5][05])(?= ?[ap]m\b)", r"\1:\2"),
    (rf"{START}({_TIME})( ?- ?| (?:to|until|till?|and) )({_TIME}){END}", _range),
    (rf"{START}(?=\d){_TIME}{END}", _single),
]
