"""Notices a question that has an answer's shape but is about something else: the pharmacy's hours, not the café's."""

from dataclasses import dataclass

from foyer.understanding.model_data import Profile
from foyer.understanding.reading import Reading


@dataclass(frozen=True)
class Stranger:
    name: str
    certain: bool  # otherwise it may be another word for what the answer is about


def rules_out(profile: Profile, reading: Reading) -> bool:
    """Whether the question names other entries than those that the answer is true of, or can be given for."""
    entries = [entry for name in reading.names for entry in name.entries]
    if profile.needs and reading.subjects and profile.takes.isdisjoint(entry.kind for entry in entries):
        return not reading.landmarks and not reading.values
    entries = [entry for entry in entries if entry.kind in profile.only]
    return bool(entries) and not any(entry.name in profile.only[entry.kind] for entry in entries)


def strangers(reading: Reading, profile: Profile) -> list[Stranger]:
    """The things that the question names and the answer knows nothing of."""
    kinds = {entry.kind for name in reading.names for entry in name.entries}
    by_name = bool(profile.needs or profile.only or profile.looks_up)  # the lexicon has every name that will do
    if by_name:
        lacks_subject = bool(profile.needs - kinds) or kinds.isdisjoint(profile.takes)
    else:
        lacks_subject = bool(profile.subject) and profile.subject.isdisjoint(reading.stems)
    if not lacks_subject and (by_name or profile.open_ended):
        return []
    places = [thing.span for thing in reading.things if thing.is_place]
    placed = {at for span in places for at in span}
    others = [thing.span[:1] for thing in reading.things if lacks_subject and placed.isdisjoint(thing.span)]
    # The conversation knows what to do with an entry, unless the answer is about one other thing.
    names = [*reading.names, *filter(None, [reading.partly_named] if profile.needs else [])]
    named = {at for name in names for at in name.span if by_name or not lacks_subject}
    return [
        Stranger(" ".join(reading.words[span.start : span.stop]), bool(profile.needs) or (by_name and span in places))
        for span in (*places, *others)
        if named.isdisjoint(span) and not profile.vocabulary.issuperset(reading.stems[span.start : span.stop])
    ]
