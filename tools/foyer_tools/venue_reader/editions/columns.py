"""Sets a table's translated columns, such as `answer:ja`, apart from its plain ones."""

import re
from collections.abc import Collection, Sequence

from foyer.core.venue import code_of
from foyer.language.loading import shipped
from foyer_tools.tables.layout import Layout, Row, split_tag
from foyer_tools.tables.problems import Place, Problems, quoted, suggestion
from foyer_tools.venue_reader.language_tags import TAG, code_meant, unlisted
from foyer_tools.venue_reader.layouts import KIOSKS, LEXICON

_WITHOUT_ITS_COLON = re.compile(r"(.+?)(?:_?\(|[_.-])([a-z]{2})\)?")


def with_translations(
    rows: list[Row], layout: Layout, languages: Sequence[str] | None, problems: Problems
) -> list[Row]:
    """`languages` is None if that setting could not be read."""
    keys = rows[0].cells.keys() if rows else ()
    if not (tagged := [key for key in keys if _is_tagged(key, keys, layout, languages or ())]):
        return rows
    place, plain = Place(rows[0].place.source), [key for key in keys if key not in tagged]
    columns: dict[tuple[str, str], str] = {}
    for key in tagged:
        name, tag = split_tag(key)
        if not languages or not _is_read(key, plain, layout, languages, place, problems):
            continue
        if (first := columns.setdefault((code_of(tag), name), key)) != key:
            problems.error(place, f"the columns {quoted(first)} and {quoted(key)} are in one language; keep one")
    return [_divided(row, plain, columns) for row in rows]


def _divided(row: Row, plain: list[str], columns: dict[tuple[str, str], str]) -> Row:
    translations: dict[str, dict[str, str]] = {}
    for (code, name), key in columns.items():
        if row[key]:
            translations.setdefault(code, {})[name] = row[key]
    return Row(row.place, {key: row[key] for key in plain}, translations)


def _is_tagged(key: str, keys: Collection[str], layout: Layout, languages: Sequence[str]) -> bool:
    """A fact may have a colon of its own, as `price: adult` has."""
    name, tag = split_tag(key)
    if not tag:
        near = _WITHOUT_ITS_COLON.fullmatch(key)
        return near is not None and near[1] in keys and near[2] in map(code_of, languages[1:])
    if name in layout.translated or (TAG.fullmatch(tag) and code_of(tag) in shipped()) or not layout.open_ended:
        return True
    return len(languages) > 1 and bool(TAG.fullmatch(tag) or code_meant(tag))


def _is_read(
    key: str, plain: list[str], layout: Layout, languages: Sequence[str], place: Place, problems: Problems
) -> bool:
    name, tag = split_tag(key)
    own = [column.name for column in layout.columns]
    if not tag:
        meant = _WITHOUT_ITS_COLON.sub(r"\1:\2", key)
        problems.error(place, f"the column {quoted(key)} needs a colon to be a translation; call it {quoted(meant)}")
    elif unlisted(name, tag, languages, place, problems):
        return False
    elif name in layout.translated:
        return True
    elif name in own or layout not in (LEXICON, KIOSKS):
        problems.warn(place, f"the column {quoted(key)} is not read, since {quoted(name)} serves every language")
    elif name in plain:
        return True
    else:
        advice = suggestion(name, {*plain, *layout.translated}, "add that column, in the default language")
        problems.error(place, f"the column {quoted(key)} translates no column called {quoted(name)}{advice}")
    return False
