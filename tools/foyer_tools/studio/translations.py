"""The Translations tab: each text beside its original. What staff type goes into the original's own table."""

from dataclasses import asdict, dataclass
from typing import Annotated

from msgspec import Meta

from foyer.core.errors import FoyerError
from foyer.core.venue import code_of
from foyer.language.text import unaccented
from foyer_tools.studio.authors_tables import open_tables
from foyer_tools.studio.draft import Draft
from foyer_tools.studio.teaching import Json
from foyer_tools.studio.workspace import Workspace
from foyer_tools.tables.editing.tables import Change, Table, apply
from foyer_tools.tables.layout import split_tag
from foyer_tools.tables.problems import Problems
from foyer_tools.tables.text import tidy
from foyer_tools.venue_reader.editions.answers import TEXTS, mismatch
from foyer_tools.venue_reader.editions.fingerprints import Fingerprints, fingerprint
from foyer_tools.venue_reader.editions.progress import SETTINGS, Text, review_translations
from foyer_tools.venue_reader.language_tags import english_name
from foyer_tools.venue_reader.layouts import LAYOUTS, MAX_ANSWER_LETTERS
from foyer_tools.venue_reader.taught import TAUGHT, table_path

MOST_SHOWN = 50
_WAITING = ("old", "missing")


@dataclass(frozen=True)
class Shown:
    language: str = ""  # the first further one
    search: str = ""
    everything: bool = False


class Translations:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._reviewed: tuple[Draft, dict[str, list[Text]]] | None = None

    def view(self, shown: Shown) -> Json:
        with self._workspace.up_to_date():
            texts, draft = self._texts(), self._workspace.draft
        language = shown.language if shown.language in texts else next(iter(texts), "")
        words = _bare(shown.search).split()
        found = [
            text
            for text in texts.get(language, ())
            if (shown.everything or words or text.state in _WAITING)
            and all(word in _bare(f"{text.subject} {text.original} {text.translation}") for word in words)
        ]
        return {
            "default": draft.venue.language,
            "language": language,
            "languages": [
                {"tag": tag, "name": english_name(tag), "waiting": sum(text.state in _WAITING for text in own)}
                for tag, own in texts.items()
            ],
            "texts": [asdict(text) | {"place": str(text.place), "key": _key(text)} for text in found[:MOST_SHOWN]],
            "more": len(found[MOST_SHOWN:]),
        }

    def write(self, language: str, key: str, translation: Annotated[str, Meta(max_length=MAX_ANSWER_LETTERS)]) -> None:
        """It is judged by the reader that the build uses, and taken back if that refuses it."""
        workspace, code, translation = self._workspace, code_of(language), tidy(translation)
        with workspace.up_to_date():
            text, known = self._find(language, key), set(workspace.draft.problems.errors)
            if text.table == SETTINGS:
                raise FoyerError(f"this is a setting; type it into venue.toml, as `{text.column}:{code}`")
            if translation and text.column in TEXTS and (cause := mismatch(text.original, translation)):
                raise FoyerError(f"the translation {cause}")
            if translation != text.translation:
                change = _change(table := self._table(text), text, code, translation)
                apply({text.table: table}, [change])
                with workspace.up_to_date():
                    if translation:  # first, or words that once stood beside another original would go unjudged
                        self._confirm(code, translation, text.original)
                    causes = [error.cause for error in workspace.draft.problems.errors if error not in known]
                if causes:
                    apply({text.table: self._table(text)}, [change.reversed()])
                    raise FoyerError("\n".join(causes))
            elif translation:
                self._confirm(code, translation, text.original)

    def confirm(self, language: str, key: str) -> None:
        with self._workspace.up_to_date():
            if not (text := self._find(language, key)).translation:
                raise FoyerError("it has no translation yet")
            if text.column in TEXTS and (cause := mismatch(text.original, text.translation)):
                raise FoyerError(f"the translation {cause}")
            self._confirm(code_of(language), text.translation, text.original)

    def _confirm(self, code: str, translation: str, original: str) -> None:
        fingerprints = Fingerprints(self._workspace.folder, problems := Problems())
        problems.raise_errors()
        was_left_out = fingerprints.is_old(code, translation, original)
        fingerprints.confirm(code, translation, original)
        fingerprints.save()
        self._reviewed = None
        if was_left_out:
            self._workspace.adopt(Draft(self._workspace.folder))
            self._workspace.note_edit()

    def _texts(self) -> dict[str, list[Text]]:
        draft = self._workspace.draft
        if not self._reviewed or self._reviewed[0] is not draft:
            self._reviewed = draft, review_translations(draft.reading)
        return self._reviewed[1]

    def _find(self, language: str, key: str) -> Text:
        if not (text := next((text for text in self._texts().get(language, ()) if _key(text) == key), None)):
            raise FoyerError("nothing was saved, since that row has changed meanwhile; look at it again")
        return text

    def _table(self, text: Text) -> Table:
        folder = self._workspace.folder
        if text.place.source == str(path := table_path(folder, "answers")):
            return Table.of_csv(TAUGHT["answers"], path)
        return open_tables(folder, {text.table: LAYOUTS[text.table]})[text.table]


def _change(table: Table, text: Text, code: str, translation: str) -> Change:
    """It goes into the column that the author has for that language, whatever its region, or else into a new one."""
    headings = {key: split_tag(key) for row in table.rows[:1] for key in row.cells}
    own = (key for key, (name, tag) in headings.items() if (name, code_of(tag)) == (text.column, code))
    column = next(own, f"{text.column}:{code}")
    if not text.place.row:  # a calendar's event is translated by a row of its own
        return Change(
            text.table, None, {"title": text.subject, "starts": "", text.column: text.original, column: translation}
        )
    row = next((row for row in table.rows if row.place == text.place and row[text.column] == text.original), None)
    if row is None:
        raise FoyerError(f"{table.source}: it was saved just now by another program; try again")
    return Change(text.table, row.cells | {column: row[column]}, row.cells | {column: translation})


def _key(text: Text) -> str:
    """A page may change only what it has shown."""
    return fingerprint(repr((text.place, text.column, text.original, text.translation)))


def _bare(text: str) -> str:
    return unaccented(text).casefold()
