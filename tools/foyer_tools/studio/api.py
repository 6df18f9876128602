"""Everything that the studio's pages can ask for, by name."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from foyer.core.bundle import Bundle
from foyer.screen.theme import palette
from foyer_tools.studio.answers import Answers
from foyer_tools.studio.builds import Builds
from foyer_tools.studio.needs import Needs
from foyer_tools.studio.plans.editor import PlanEditor
from foyer_tools.studio.plans.pictures import MAX_PLAN_BYTES
from foyer_tools.studio.publishing import Publisher
from foyer_tools.studio.quoting import Quotes
from foyer_tools.studio.report import MOST_DAYS, as_fragment, as_page
from foyer_tools.studio.review import Review
from foyer_tools.studio.server import MAX_REQUEST_BYTES, Server
from foyer_tools.studio.sticks import Sticks
from foyer_tools.studio.summary import summarise
from foyer_tools.studio.teaching import Json, Teaching
from foyer_tools.studio.translations import Translations
from foyer_tools.studio.trying import Trial
from foyer_tools.studio.workspace import Workspace

Days = Annotated[int, Meta(ge=1, le=MOST_DAYS)] | None
UPLOADS = dict.fromkeys(("preview-plan", "add-plan"), MAX_PLAN_BYTES * 4 // 3 + MAX_REQUEST_BYTES)  # in base64


@contextmanager
def open_studio(venue: Path, port: int = 0, bundle: Bundle | None = None) -> Iterator[Server]:
    with Workspace(venue) as workspace, Builds(workspace, bundle) as builds:
        publisher = Publisher(workspace, builds)
        try:
            with Server(_actions(workspace, builds, publisher), port, UPLOADS) as server:
                yield server
        finally:
            publisher.stop()


def _actions(workspace: Workspace, builds: Builds, publisher: Publisher) -> dict[str, Callable[..., object]]:
    """A request's JSON holds a function's arguments, and is checked against their annotations."""
    teaching = Teaching(workspace)
    review, answers, needs = Review(workspace, teaching), Answers(workspace, teaching), Needs(workspace, teaching)
    trial, sticks = Trial(builds, review), Sticks(workspace, builds)
    plans = PlanEditor(workspace, builds.home)
    translations = Translations(workspace)

    def state(look: bool = False) -> Json:
        if look:
            workspace.look()
        settings, bundle = workspace.draft.venue.settings, builds.bundle()
        return {
            "name": settings.name or workspace.folder.resolve().name,
            "palette": palette(settings.colour, settings.accent_colour),
            "revision": workspace.revision,
            "edits": workspace.edits,
            "build": bundle and bundle.version,
            "catching_up": builds.catching_up,
            "busy": workspace.busy,
            "trouble": workspace.trouble,
            "clock_doubt": workspace.clock_doubt,
            "key_trouble": workspace.key_trouble,
            "is_translated": len(settings.languages) > 1,
            "errors": len(workspace.draft.problems.errors),
            "turns": len(workspace.history.moments),
            "unlabelled": workspace.unlabelled_count(),
        }

    def report(days: Days = None, to_keep: bool = False) -> str:
        with workspace.up_to_date():
            history, draft, labels, failing = workspace.history, workspace.draft, workspace.labels, workspace.failing()
            quotes = Quotes(history, draft, labels, workspace.label_store)
        summary = summarise(history, draft, labels, quotes, days, to_keep=to_keep, failing=failing)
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
        "correct": review.correct,
        "label": review.label,
        "name": review.name,
        "skip": review.skip,
        "earlier": review.show_earlier_steps,
        "undo": review.undo,
        "recording": review.recording,
        "answers": answers.view,
        "write-answer": answers.write,
        "edit-answer": answers.edit,
        "undo-answer": answers.undo,
        "needs": needs.view,
        "answer-need": needs.answer,
        "rule-need": needs.rule,
        "undo-need": needs.undo,
        "translations": translations.view,
        "translate": translations.write,
        "still-right": translations.confirm,
        "plans": plans.view,
        "plan-picture": plans.picture,
        "preview-plan": plans.preview,
        "add-plan": plans.add_plan,
        "name-floor": plans.name_floor,
        "place-mark": plans.place,
        "move-mark": plans.move,
        "rename-mark": plans.rename,
        "turn-mark": plans.face,
        "remove-mark": plans.remove,
        "add-path": plans.join,
        "edit-path": plans.describe,
        "remove-path": plans.cut,
        "undo-plan": plans.undo,
        "redo-plan": plans.redo,
        "try-route": plans.route,
        "report": report,
        "standing": publisher.standing,
        "build": publisher.build,
        "progress": publisher.progress,
        "stop": publisher.stop,
        "drives": sticks.drives,
        "read-stick": sticks.read,
        "write-stick": sticks.write,
    }
