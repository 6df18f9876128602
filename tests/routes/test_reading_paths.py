import pytest
from PIL import Image

from foyer_tools.starter import write_starter
from foyer_tools.venue_reader import read_venue
from foyer_tools.venue_reader.map_shapes import map_shape
from support.travel import write_maps
from support.venues import report, write_venue


@pytest.fixture
def changed(tmp_path, building_files):
    def write(table="paths", old="", new=""):
        write_maps(tmp_path, g=(1000, 500), f=(1000, 500))
        return write_venue(tmp_path, **building_files | {table: building_files[table].replace(old, new)})

    return write


def test_check_names_what_cannot_be_reached(changed):
    assert report(changed("paths", "g20,Café,,5,,", "Café,g20,,5,yes,")) == [
        "warning: paths.csv: `Café` cannot be reached from the kiosk `Main entrance`",
        "warning: paths.csv: `Loft` cannot be reached without steps from the kiosk `Main entrance`",
        "warning: paths.csv: no path leads to `Annexe`, which cannot be reached",
    ]


@pytest.mark.parametrize(
    ("table", "old", "new", "said"),
    [
        (
            "paths",
            "g35,Shop",
            "g35,Shopp",
            "`Shopp` is not in waypoints, lexicon or kiosks; did you mean `Shop`?",
        ),
        ("paths", "fs,stairs", "fs,ladder", "by `ladder` should be one of walk, stairs, lift, ramp, escalator"),
        ("paths", "g50,,20", "g50,,-20", "metres `-20` should be a length"),
        ("paths", "g50,,20,", "g50,,20,maybe", "one_way `maybe` should be yes, no or empty"),
        ("paths", "2027-01-08", "2027-01-02", "closed_until `2027-01-02` is before closed_from"),
        ("paths", "g50,g35", "g50,g50", "starts and ends at `g50`"),
        ("waypoints", "g20,g.svg,20,50", "g20,g.svg,200,50", "x `200` should be from 0 to 100"),
        ("waypoints", "g20,g.svg,20,50", "g20,,20,50", "needs all of map, x and y"),
        ("waypoints", "f80,f.svg,80,50", "f80,f.svg,80,50\nShop,f.svg,1,1", "two things on different maps are called"),
    ],
)
def test_a_slip_is_named_by_row_and_cause(changed, table, old, new, said):
    assert [line for line in report(changed(table, old, new)) if line.startswith("error") and said in line]


def test_a_route_with_no_paths_is_an_error(changed):
    (folder := changed()).joinpath("paths.csv").unlink()
    assert "the venue has no rows in the table paths" in report(folder)[0]


def test_a_waypoint_is_on_the_floor_of_the_places_round_it(changed):
    floors = {point.name: point.floor for point in read_venue(changed()).points}
    assert (floors["gl"], floors["fl"]) == ("ground", "first")


@pytest.mark.parametrize(
    ("size", "shape"),
    [('width="20cm" height="100mm" viewBox="0 0 1 1"', 0.5), ('width="100%" viewBox="5,5,10,30"', 3), ("", None)],
)
def test_a_drawing_has_the_shape_that_a_browser_gives_it(tmp_path, size, shape):
    (tmp_path / "m.svg").write_text(f'<svg xmlns="http://www.w3.org/2000/svg" {size}/>')
    assert map_shape(tmp_path / "m.svg") == pytest.approx(shape)


def test_a_photograph_is_measured_the_right_way_up(tmp_path):
    (exif := Image.Exif())[0x0112] = 6
    Image.new("RGB", (40, 10)).save(tmp_path / "m.jpg", exif=exif)
    assert map_shape(tmp_path / "m.jpg") == 4


def test_the_starters_paths_do_not_stop_an_author_who_renames_a_place(tmp_path):
    write_starter(tmp_path)
    lexicon = tmp_path / "lexicon.csv"
    lexicon.write_bytes(lexicon.read_bytes().replace(b"place,Castle Ruins", b"place,Abbey"))
    (warning,) = report(tmp_path)
    assert warning.startswith("warning: paths.csv: is still the starter's")
