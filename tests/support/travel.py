"""Made-up buildings and GTFS feeds, and a visitor to a venue that was read from files and has no models."""

import csv
import io
import zipfile

from foyer_tools.venue_reader import read_venue
from support.conversation import Stages, Visitor, bundle_of
from support.venues import write_venue

ANSWERS = """id,answer,questions
way,{place.route},How do I get to the {place}?
"""
BUS_ANSWERS = """id,answer,questions
bus,{departures},When is the next bus?
"""
MONDAY = "2027-01-04T14:10"


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def write_maps(folder, **sizes):
    (folder / "media").mkdir(parents=True, exist_ok=True)
    for name, (width, height) in sizes.items():
        drawing = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}"/>'
        (folder / "media" / f"{name}.svg").write_text(drawing)


def write_feed(path, inside="", encoding="utf-8", **tables):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in tables.items():
            if text is not None:
                archive.writestr(f"{inside}{name}.txt", text.encode(encoding))


class Place:
    """Its visitors' words reach the conversation as if the classifier knew none of them."""

    def __init__(self, folder, kiosk=None, **files):
        self.venue = read_venue(write_venue(folder, **files))
        self._bundle = bundle_of(self.venue, folder.with_name(f"{folder.name}.bundle"))
        self.stages = Stages(self._bundle, kiosk)

    def visitor(self, at=MONDAY):
        return Visitor(self._bundle, at, stages=self.stages)

    def replies(self, *turns, at=MONDAY):
        visitor = self.visitor(at)
        return [visitor.asks(turn) for turn in turns]

    def reply(self, *turns, at=MONDAY):
        return self.replies(*turns, at=at)[-1]
