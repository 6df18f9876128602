"""After the kiosk has asked something, a lone "now" is far more likely to have been "no"."""

from dataclasses import replace

from foyer.core.heard import Heard
from foyer.understanding.reader import Reader

LONGEST_WORDS = 2
REACH_NATS = 2.5  # behind the best hypothesis
CLEAR_NATS = 1.0  # ahead of any other reply, since a yes taken for a no is worse than asking again


def as_reply(heard: Heard, reader: Reader) -> Heard:
    """With a yes, a no or a choice first, where the best hypothesis is a stray word and one of those is close."""
    if not heard.hypotheses:
        return heard
    best = reader.read(heard.hypotheses[0].text)
    if len(best.words) > LONGEST_WORDS or best.names or best.day or best.signals.voice:
        return heard
    replies = [
        (one, meant)
        for one in heard.hypotheses
        for signals in [reader.read(one.text).signals]
        if (meant := (signals.agrees, signals.picks)) != (None, None)
    ]
    if not replies:
        return heard
    chosen, chosen_meant = replies[0]
    contested = any(meant != chosen_meant and one.score > chosen.score - CLEAR_NATS for one, meant in replies)
    if contested or chosen.score < heard.hypotheses[0].score - REACH_NATS:
        return heard
    return replace(heard, hypotheses=(chosen, *(one for one in heard.hypotheses if one is not chosen)))
