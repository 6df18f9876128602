"""A name or a number matches whole or not at all: Ward 25 is not Ward 20, nor the police station the station."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from foyer.core.venue import Entry, Venue
from foyer.language.clauses import Clause
from foyer.language.text import TextRules, Token, in_lower_case
from foyer.understanding.lexicon import Lexicon, Mention
from foyer.understanding.reading import Thing, UnknownName

LONGEST_ENDING = 2  # letters, as of a plural
Numbered = tuple[str, str]  # "ward" and "14b"


class WholeNames:
    def __init__(self, venue: Venue, lexicon: Lexicon, text: TextRules) -> None:
        self._venue = venue
        self._lexicon = lexicon
        self._text = text

    def find(self, text: str, tokens: Sequence[Token]) -> tuple[list[Mention], list[UnknownName]]:
        """The lexicon's names, and the numbers that none of them has."""
        words = [token.word for token in tokens]
        names, unknown = self._lexicon.find(words), []
        for span, (label, number) in self._numbered(words, text, tokens):
            overlapping = [name for name in names if name.start < span.stop and span.start < name.end]
            if any(name.start <= span.start and span.stop <= name.end for name in overlapping):
                continue
            names = [name for name in names if name not in overlapping]
            start = min([span.start, *(name.start for name in overlapping)])
            if entries := self._entries_numbered(label, number, words[start : span.start]):
                names = sorted([*names, Mention(start, span.stop, entries)], key=lambda name: name.start)
            elif (label, number) not in self._written_elsewhere:
                written = self._text.joined([*words[start : span.start], label]).title()
                unknown.append(UnknownName(range(start, span.stop), self._text.joined([written, number.upper()])))
        for span, at in self._numbered_first(words):
            is_known = any(name.start <= at < name.end for name in names) or any(at in one.span for one in unknown)
            if not is_known and tuple(words[span.start : span.stop]) not in self._numbered_first_elsewhere:
                names = [name for name in names if name.start not in span]
                unknown.append(UnknownName(span, text[tokens[span.start].start : tokens[span.stop - 1].end]))
        return names, unknown

    def qualified(
        self, words: Sequence[str], names: Sequence[Mention], free: frozenset[int], clauses: Sequence[Clause]
    ) -> Iterator[UnknownName]:
        """Names with a word beside them that may make them another thing. `free` is where such a word may be."""
        text = self._text
        for name in names:
            start = name.start
            while start - 1 in free and words[start - 1] not in text.function_words and name.start - start < 2:
                start -= 1
            own = {text.stem(word) for entry in name.entries for word in self._words_about(entry)}
            telling = [word for word in words[start : name.start] if word not in text.neutral_qualifiers]
            if text.qualifies(words, start, name.span) and not own.issuperset(map(text.stem, telling)):
                yield UnknownName(range(start, name.end), text.joined(words[start : name.end]), name)
                continue
            stop = next((clause.span.stop for clause in clauses if name.end - 1 in clause.span), len(words))
            after = text.qualifier_after(words[name.end : stop])
            if after is not None and (at := name.end + after) in free and text.stem(words[at]) not in own:
                written = text.joined(words[name.start : at + 1]).replace("' ", "'")
                yield UnknownName(range(name.start, at + 1), written, name)

    def partly_named(self, words: Sequence[str], things: Sequence[Thing]) -> Mention | None:
        """The entries whose names hold all the words of a thing."""
        for thing in sorted(things, key=lambda thing: thing.is_place)[:1]:
            holders = [self._holders(words[at]) for at in thing.span]
            entries = [entry for entry in holders[0] if all(entry in others for others in holders[1:])]
            if entries:
                return Mention(thing.span.start, thing.span.stop, tuple(entries))
        return None

    def _holders(self, said: str) -> list[Entry]:
        """The entries with this word in a name. "Parking" has the stem of "park", and is another word."""
        found = self._by_stem.get(self._text.stem(said), {})
        return list(dict.fromkeys(entry for word, entry in found if abs(len(word) - len(said)) <= LONGEST_ENDING))

    def _numbered(self, words: Sequence[str], text: str, tokens: Sequence[Token]) -> Iterator[tuple[range, Numbered]]:
        for at, word in enumerate(words[:-1]):
            if word in self._labels and (found := self._number_after(words, at, text, tokens)):
                yield range(at, found[1]), (word, found[0])

    def _numbered_first(self, words: Sequence[str]) -> Iterator[tuple[range, int]]:
        """Where the words differ from a name such as 3番窓口 in its number at most, and where that number is."""
        for before, after in self._round_a_number:
            for at in range(len(before), len(words) - len(after)):
                span = range(at - len(before), at + 1 + len(after))
                if (*before, words[at], *after) == tuple(words[span.start : span.stop]) and self._is_number(words[at]):
                    yield span, at

    def _is_number(self, word: str) -> bool:
        return self._text.stem(word).isdigit()

    def _number_after(
        self, words: Sequence[str], at: int, text: str, tokens: Sequence[Token]
    ) -> tuple[str, int] | None:
        start = at + 1 + (words[at + 1] in self._text.before_a_number)
        if start == len(words) or text[tokens[at].end : tokens[start].start].strip()[-1:] in tuple(",?!、？！。"):
            return None
        first = tokens[start]
        if (figures := in_lower_case(text[first.start : first.end]))[:1].isdigit() and figures.isalnum():  # "14B"
            is_ordinal = words[start] != self._text.words(figures.rstrip("abcdefghijklmnopqrstuvwxyz"))[0]
            end = start + sum(token.start == first.start for token in tokens)
            found = None if is_ordinal or len(figures.lstrip("0123456789")) > 1 else (figures, end)
        else:
            stop = next(
                (n for n in range(start + 1, len(words)) if text[tokens[n - 1].end : tokens[n].start].strip(" -")), None
            )
            found = self._text.number_at(words[:stop], start)
        letter = "".join(words[found[1] : found[1] + 1]) if found else ""
        is_a_letter = self._text.is_a_letter(letter)
        if found and is_a_letter and (letter not in self._text.function_words or found[1] + 1 == len(words)):
            return found[0] + letter, found[1] + 1
        return found

    def _entries_numbered(self, label: str, number: str, before: Sequence[str]) -> tuple[Entry, ...]:
        """However the number was said, "one oh one" or "number sixteen"."""
        said = [*before, label, *self._text.words(number)]
        return next((name.entries for name in self._lexicon.find(said) if name.end == len(said)), ()) or tuple(
            dict.fromkeys(
                entry for name, entry in self._lexicon.names if not before and list(name[-len(said) :]) == said
            )
        )

    def _words_about(self, entry: Entry) -> list[str]:
        return self._text.words(" ".join([entry.kind, entry.name, *entry.also_called, self._venue.settings.name]))

    @cached_property
    def _labels(self) -> frozenset[str]:
        """The words that stand before a number in some name."""
        return (
            frozenset(
                word
                for name, _ in self._lexicon.names
                for word, following in pairwise(name)
                if self._text.stem(following).isdigit() and not self._text.is_number(self._text.stem(word))
            )
            - self._text.function_words
        )

    @cached_property
    def _round_a_number(self) -> list[tuple[tuple[str, ...], tuple[str, ...]]]:
        """The words of some name before and after its number, in a language whose numbers may lead."""
        text = self._text
        return sorted(
            {
                (name[:at], name[at + 1 :])
                for name, _ in (self._lexicon.names if text.after_a_number else ())
                for at, word in enumerate(name[:-1])
                if self._is_number(word)
                and (name[at + 1] in text.after_a_number or (at and name[at - 1] in text.before_a_number))
            }
        )

    @cached_property
    def _other_texts(self) -> set[str]:
        """A Room 4 that only an answer, a fact or an event speaks of exists all the same."""
        venue = self._venue
        texts = {row.text for row in venue.answers} | {event.place for event in venue.events}
        return texts | {f"{fact} {value}" for entry in venue.lexicon for fact, value in entry.facts.items()}

    @cached_property
    def _numbered_first_elsewhere(self) -> set[tuple[str, ...]]:
        texts = map(self._text.words, self._other_texts)
        return {tuple(words[span.start : span.stop]) for words in texts for span, _ in self._numbered_first(words)}

    @cached_property
    def _written_elsewhere(self) -> set[Numbered]:
        texts = {text for text in self._other_texts if any(label in text.casefold() for label in self._labels)}
        tokenised = ((text, self._text.tokens(text)) for text in texts)
        return {found for text, said in tokenised for _, found in self._numbered([t.word for t in said], text, said)}

    @cached_property
    def _by_stem(self) -> dict[str, dict[tuple[str, Entry], None]]:
        entries: dict[str, dict[tuple[str, Entry], None]] = {}
        for name, entry in self._lexicon.names:
            for word in name:
                entries.setdefault(self._text.stem(word), {})[word, entry] = None
        return entries
