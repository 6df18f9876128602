"""The plan editor's steps, and what they do to the author's files."""

import io
import random
import shutil
import zipfile
from base64 import b64encode
from contextlib import suppress
from datetime import date

import openpyxl
import pytest
from odfdo import Document, Table
from PIL import Image

from foyer.core.errors import FoyerError
from foyer_tools.studio.authors_tables import open_tables
from foyer_tools.studio.plans.drawing import DRAWN
from foyer_tools.studio.plans.editor import PlanEditor
from foyer_tools.studio.plans.edits import PathDetails, PathName, Spot
from foyer_tools.studio.workspace import Workspace
from foyer_tools.tables.editing.tables import Change, apply
from foyer_tools.venue_reader import read_venue
from support.documents import pdf
from support.plans import floor_plan
from support.studio import LEXICON
from support.venues import INPUTS, write_venue

GROUND, FIRST = "ground-floor.png", "first-floor.png"


def editor_of(folder):
    editor = PlanEditor(Workspace(folder), folder.parent / "cache")
    for title in ("Ground floor", "First floor") if not (folder / "media" / GROUND).exists() else ():
        editor.add_plan(title, "plan.png", floor_plan())
    return editor


@pytest.fixture
def folder(tmp_path):
    return write_venue(tmp_path / "venue", lexicon=LEXICON)


def draw_a_corridor(editor):
    editor.place("Lobby", "kiosk", Spot(GROUND, 10, 50))
    editor.place("café", "place", Spot(GROUND, 90, 50))
    editor.join("Lobby", "Café")
    return PathName("Lobby", "Café", "walk")


def undo(editor):
    return editor.undo(editor.view()["as_of"])


def contents(folder):
    filled = {
        name: [{k: v for k, v in row.cells.items() if v} for row in table.rows]
        for name, table in open_tables(folder, DRAWN).items()
    }
    return {name: sorted(rows, key=lambda row: sorted(row.items())) for name, rows in filled.items()}


def test_what_cannot_be_reached_is_shown_until_it_can(folder):
    def reach():
        return {mark["name"]: mark["reach"] for mark in editor.view()["marks"]}["Shop"]

    draw_a_corridor(editor := editor_of(folder))
    editor.place("Shop", "place", Spot(FIRST, 50, 50))
    assert reach() == "none"
    editor.join("Café", "Shop", "stairs")
    assert reach() == "steps" and isinstance(editor.route("Lobby", "Shop", step_free=True), str)
    editor.join("Lobby", "Shop", "lift")
    assert reach() == "" and editor.route("Lobby", "Shop", step_free=True).points == ("Lobby", "Shop")
    editor.describe(PathName("Lobby", "Shop", "lift"), PathDetails(closed_from=date(2027, 5, 1)))
    assert isinstance(editor.route("Lobby", "Shop", step_free=True, day=date(2027, 5, 1)), str)


def test_a_parted_path_keeps_its_direction_its_closure_and_its_length(folder):
    corridor = draw_a_corridor(editor := editor_of(folder))
    editor.describe(corridor, PathDetails(metres=40, direction="backwards", closed_until=date(2027, 5, 1)))
    editor.join(Spot(GROUND, 30, 50, PathName("Café", "Lobby", "walk")), Spot(GROUND, 30, 20))
    paths = [(one.start, one.end, one.metres, one.one_way, bool(one.closed_until)) for one in read_venue(folder).paths]
    assert paths[:2] == [("Café", "Corner 1", 30, True, True), ("Corner 1", "Lobby", 10, True, True)]
    assert editor.view()["paths"][2]["length"] == pytest.approx(
        10
    )  # by the scale, on a plan two thirds as high as wide


def test_undo_outlasts_a_restart_and_keeps_what_was_typed_since(folder):
    editor = editor_of(folder)
    editor.place("=Gym", "place", Spot(GROUND, 5, 5))
    editor.place("Shop", "place", Spot(GROUND, 12.5, 50))
    lexicon = folder / "lexicon.csv"
    head, *rows = lexicon.read_text().replace("Shop,2", "Shop,3").replace("Gym,,", "Gym,4,").splitlines()
    assert rows[-1].startswith("place,'=Gym")
    lexicon.write_text("\n".join([head, "place,Bar,1", *reversed(rows)]))
    undo(editor := editor_of(folder))
    entries = {entry.name: entry.facts for entry in read_venue(folder).lexicon}
    assert entries["Shop"] == {"floor": "3"} and "Bar" in entries
    with pytest.raises(FoyerError, match="has since been edited"):
        undo(editor)
    with pytest.raises(FoyerError, match="another page"):
        editor.redo(0)


@pytest.mark.parametrize(
    ("typed", "encoding", "saved"),
    [
        (
            'Rooms\n\nKind;Name;Notes\nplace;Café;"a;b"\n',
            "cp1252",
            'Rooms\n\nKind;Name;Notes;x\nplace;Café;"a;b";2,5\n',
        ),
        ("kind\tname\tX\r\nplace\tCafé\t\r\n", "utf-16", "kind\tname\tX\r\nplace\tCafé\t2.5\r\n"),
        ("sep=|\r\nkind|name\r\nplace|Café", "utf-8", "sep=|\r\nkind|name|x\r\nplace|Café|2.5\r\n"),
    ],
)
def test_a_csv_file_stays_as_it_was_typed(folder, typed, encoding, saved):
    (folder / "lexicon.csv").write_bytes(typed.encode(encoding))
    apply(open_tables(folder, DRAWN), [Change("lexicon", {"name": "Café", "x": ""}, {"name": "Café", "x": "2.5"})])
    assert (folder / "lexicon.csv").read_bytes().decode(encoding if encoding == "utf-16" else "utf-8-sig") == saved


@pytest.mark.parametrize("sample", ["workbook", "libreoffice-xlsx", "libreoffice-ods"])
def test_a_workbook_changes_only_in_the_cells_concerned(tmp_path, sample):
    def parts():
        with zipfile.ZipFile(book) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    folder = shutil.copytree(INPUTS / sample, tmp_path / "venue")
    (book,), before = folder.glob("venue.[xo]*"), read_venue(folder)
    old, editor, name = parts(), editor_of(folder), before.lexicon[0].name
    editor.place(name, "place", Spot(GROUND, 12.5, 50))
    editor.place("Lost & <Found>", "place", Spot(FIRST, 1, 2))
    after = read_venue(folder)
    assert after.lexicon[0].facts == before.lexicon[0].facts | {"map": GROUND, "x": "12.5", "y": "50"}
    assert (after.lexicon[1:-1], after.lexicon[-1].name) == (before.lexicon[1:], "Lost & <Found>")
    assert list(parts()) == list(old) and sum(old[name] != part for name, part in parts().items()) == 1
    undo(editor)
    undo(editor)
    assert read_venue(folder) == before


@pytest.mark.parametrize(("obstacle", "cause"), [("formula", "formula"), ("merged", "merged"), ("lock", "is open in")])
def test_a_step_that_could_lose_something_changes_no_file(tmp_path, obstacle, cause):
    folder, book = write_venue(tmp_path / "venue", kiosks="name\nLobby\n"), openpyxl.Workbook()
    book.active.title = "Lexicon"
    for row in (["kind", "name", "x"], ["place", "Café"], ["place", "Shop", "=1" if obstacle == "formula" else None]):
        book.active.append(row)
    if obstacle == "merged":
        book.active.merge_cells("C2:C3")
    book.save(folder / "venue.xlsx")
    if obstacle == "lock":
        (folder / "~$venue.xlsx").touch()
    before = {path: path.read_bytes() for path in folder.iterdir()}
    changes = [
        Change("kiosks", None, {"name": "Door"}),
        Change("lexicon", {"name": "Shop"}, {"name": "Shop", "x": "5"}),
    ]
    with pytest.raises(FoyerError, match=cause):
        apply(open_tables(folder, DRAWN), changes)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_file_that_was_saved_meanwhile_is_not_written_over(folder):
    tables = open_tables(folder, DRAWN)
    (folder / "lexicon.csv").write_text("kind,name\nplace,Bar\n")
    with pytest.raises(FoyerError, match="another program"):
        apply(tables, [Change("lexicon", None, {"kind": "place", "name": "Gym"})])


def test_tables_with_errors_are_listed_and_left_alone(folder):
    draw_a_corridor(editor := editor_of(folder))
    write_venue(folder, paths="start,end\nLobby,Nowhere\n")
    assert "paths.csv, row 2" in editor.view()["errors"][0]
    with pytest.raises(FoyerError, match="Nowhere"):
        editor.remove("Lobby")


@pytest.mark.parametrize("kind", ["csv", "xlsx", "ods"])
def test_random_steps_leave_a_sound_venue_and_can_all_be_undone(folder, kind):
    if kind != "csv":
        (folder / "lexicon.csv").unlink()
        (folder / f"venue.{kind}").write_bytes(empty_workbook(kind))
    chance, before, editor = random.Random(kind), contents(folder), editor_of(folder)
    corridor = draw_a_corridor(editor)
    for number in range(16):
        view = editor.view()
        mark = chance.choice([one for one in view["marks"] if one["map"]] or [{"name": "Lobby", "map": GROUND}])
        path = chance.choice([PathName(one["start"], one["end"], one["by"]) for one in view["paths"]] or [corridor])
        spot = Spot(mark["map"], chance.uniform(0, 100), chance.uniform(0, 100), chance.choice([None, path]))
        action, *values = chance.choice(
            [
                *[(editor.join, mark["name"], spot, chance.choice(["walk", "lift", "escalator"]))] * 3,
                (editor.place, f"Room {number}", "place", spot),
                (editor.move, mark["name"], spot),
                (editor.rename, mark["name"], f"Bend {number}"),
                (editor.describe, path, PathDetails(metres=number + 0.5, direction="backwards")),
                (editor.name_floor, mark["map"], str(number)),
                chance.choice([(editor.remove, mark["name"]), (editor.cut, path)]),
            ]
        )
        with suppress(FoyerError):
            action(*values)
        assert editor.view()["errors"] == []
    assert editor.view()["as_of"] > 10
    while editor.view()["undo"]:
        undo(editor)
    assert contents(folder) == before


def empty_workbook(kind):
    headings = {"lexicon": ["kind", "name"], "waypoints": ["name"], "paths": ["start", "end"], "kiosks": []}
    saved = io.BytesIO()
    if kind == "xlsx":
        book = openpyxl.Workbook()
        for name, row in headings.items():
            book.create_sheet(name).append(row)
    else:
        book = Document("spreadsheet")
        for name, row in headings.items():
            book.body.append(table := Table(name))
            table.set_row_values(0, row or [None])
    book.save(saved)
    return saved.getvalue()


def test_a_page_of_a_large_pdf_becomes_a_plan_and_replaces_nothing(start, venue):
    studio, content = start(), pdf("0 g 0 0 595 842 re f", "1 0 0 rg 0 0 595 842 re f", trailer=" " * 2**22)
    file = {"file": "plans.pdf", "content": b64encode(content).decode()}
    assert studio("add-plan", title="../Level 2", page=2, **file) == "level-2.png"
    with Image.open(venue / "media" / "level-2.png") as picture:
        assert (picture.height, picture.getpixel((9, 9))[:3]) == (1920, (255, 0, 0))
    for cause, values in {
        "already has": file | {"title": "level 2"},
        "has no page 3": file | {"title": "Roof", "page": 3},
        "not a picture": {"title": "Roof", "file": "roof.docx", "content": "UEsDBA=="},
    }.items():
        with pytest.raises(FoyerError, match=cause):
            studio("add-plan", **values)
    with pytest.raises(FoyerError, match="there is no"):
        studio("plan-picture", plan="../venue.toml")
