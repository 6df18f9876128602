"""Everything that the studio's pages can ask for, by name."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from foyer.core.bundle import Bundle
from foyer.screen.theme import palette
from foyer_tools.studio.publishing import Publisher
from foyer_tools.studio.report import MOST_DAYS, as_fragment, as_page
from foyer_tools.studio.review import Json, Review
from foyer_tools.studio.server import Server
from foyer_tools.studio.sticks import Sticks
from foyer_tools.studio.summary import summarise
from foyer_tools.studio.trying import Trial
from foyer_tools.studio.workspace import Workspace

Days = Annotated[int, Meta(ge=1, le=MOST_DAYS)] | None


@contextmanager
def open_studio(venue: Path, port: int = 0, bundle: Bundle | None = None) -> Iterator[Server]:
    with Workspace(venue) as workspace:
        publisher = Publisher(workspace, bundle)
        try:
            with Server(_actions(workspace, publisher), port) as server:
                yield server
        finally:
            publisher.stop()


def _actions(workspace: Workspace, publisher: Publisher) -> dict[str, Callable[..., object]]:
    """A request's JSON holds a function's arguments, and is checked against their annotations."""
    review, sticks = Review(workspace), Sticks(workspace, publisher)
    trial = Trial(publisher, review)

    def state(look: bool = False) -> Json:
        if look:
            workspace.look()
        settings = workspace.draft.venue.settings
        return {
            "name": settings.name or workspace.folder.resolve().name,
            "palette": palette(settings.colour, settings.accent_colour),
            "revision": workspace.revision,
            "busy": workspace.busy,
            "trouble": workspace.trouble,
            "key_trouble": workspace.key_trouble,
            "errors": len(workspace.draft.problems.errors),
            "turns": len(workspace.history.moments),
            "unlabelled": workspace.unlabelled_count(),
        }

    def report(days: Days = None, to_keep: bool = False) -> str:
        summary = summarise(workspace.history, workspace.draft, workspace.labels, days, to_keep=to_keep)
        return as_page(summary) if to_keep else as_fragment(summary)

    return {
        "state": state,
        "ask": trial.ask,
        "listen": trial.listen,
        "hear": trial.hear,
        "speech": trial.speech,
        "review": review.view,
        "choices": review.choices,
        "advise": review.advise,
        "label": review.label,
        "name": review.name,
        "skip": review.skip,
        "earlier": review.show_earlier_steps,
        "undo": review.undo,
        "recording": review.recording,
        "report": report,
        "standing": publisher.standing,
        "build": publisher.build,
        "progress": publisher.progress,
        "stop": publisher.stop,
        "drives": sticks.drives,
        "read-stick": sticks.read,
        "write-stick": sticks.write,
    }
