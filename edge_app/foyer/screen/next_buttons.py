"""Chooses the buttons under an answer. pages/next.js draws them."""

from datetime import datetime

from foyer.answering.answerer import Answerer
from foyer.core.reply import Reply
from foyer.screen.offers import Button, Offers

DAILY_FORMS = ("hours", "entry_hours", "events")
WANTS_A_PLACE = ("way-wish", "unknown-name")  # reasons for a reply


def next_buttons(reply: Reply, answerer: Answerer, offers: Offers, now: datetime | None) -> list[Button]:
    """Each has a `tap` to send, a question to `ask`, or a `view` or a `topic` to open."""
    if reply.urgent or reply.suggestions or reply.ends_visit:
        return []
    words, forms = answerer.reader.language.screen["next"], answerer.reader.requirements.of(reply.id or "").forms
    buttons = offers.after(reply, now)
    buttons += [{"label": text, "ask": text} for text in reply.next_questions]
    if reply.board:
        buttons.append({"label": words["departures"], "view": "departures"})
    elif not forms.isdisjoint(DAILY_FORMS) and (answerer.venue.hours or answerer.venue.events):
        buttons.append({"label": words["days"], "view": "days"})
    elif reply.reason in WANTS_A_PLACE and any(offers.listed()):
        buttons.append({"label": words["places"], "view": "places"})
    elif reply.id and reply.topic and not buttons:
        buttons.append({"label": words["topic"].format(topic=reply.topic), "topic": reply.topic})
    return buttons
