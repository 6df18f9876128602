"""Routes in seeded buildings, against SciPy's search and against plain geometry."""

import math
import random
import re
from datetime import date
from itertools import pairwise

import numpy as np
import pytest
from scipy.sparse.csgraph import floyd_warshall

from foyer.answering.lookups.routes import try_route
from foyer.core.venue import Point, Settings, Venue, WalkingPath
from support.english import ENGLISH

TODAY = date(2027, 3, 3)
CLOSURES = [(None, None)] * 12 + [(TODAY, TODAY), (date(2027, 3, 4), None), (None, date(2027, 3, 2)), (None, TODAY)]


def random_building(chance):
    floors, side = range(chance.randint(1, 3)), range(4)
    points = {
        (floor, x, y): Point(f"{floor} {x} {y}", f"{floor}.svg", (10 + 25 * x, 10 + 25 * y), str(floor))
        for floor in floors
        for x in side
        for y in side
    }
    paths = []
    for (floor, x, y), point in points.items():
        for key in ((floor, x + 1, y), (floor, x, y + 1), (floor + 1, x, y)):
            if key in points and chance.random() < (0.8 if key[0] == floor else 0.25):
                by = "walk" if key[0] == floor else chance.choice(["stairs", "lift", "ramp", "escalator"])
                ends = chance.sample([point.name, points[key].name], 2)
                paths.append(
                    WalkingPath(*ends, by, chance.uniform(1, 40), chance.random() < 0.2, *chance.choice(CLOSURES))
                )
    shapes = {f"{floor}.svg": chance.choice([0.2, 1, 4]) for floor in floors}
    return Venue(Settings(), (), (), points=tuple(points.values()), paths=tuple(paths), map_shapes=shapes)


def lengths(venue, step_free):
    found = {}
    for path in venue.paths:
        dated = path.closed_from or path.closed_until
        if dated and (path.closed_from or date.min) <= TODAY <= (path.closed_until or date.max):
            continue
        if not (step_free and path.by in ("stairs", "escalator")):
            found[path.start, path.end] = path.metres
            found |= {} if path.one_way else {(path.end, path.start): path.metres}
    return found


def turns_walked(points):
    for a, b, c in zip(points, points[1:], points[2:], strict=False):
        if a.map == b.map == c.map:
            (ax, ay), (bx, by), (cx, cy) = a.spot, b.spot, c.spot
            if cross := (bx - ax) * (cy - by) - (by - ay) * (cx - bx):
                yield "right" if cross > 0 else "left"


@pytest.mark.parametrize("seed", range(12))
def test_each_route_is_the_shortest_open_one_and_turns_as_it_says(seed):
    chance = random.Random(seed)
    venue = random_building(chance)
    points, names = {point.name: point for point in venue.points}, [point.name for point in venue.points]
    for step_free in (False, True):
        usable = lengths(venue, step_free)
        shortest = floyd_warshall(np.array([[usable.get((one, other), 0) for other in names] for one in names]))
        for start, end in (chance.sample(range(len(names)), 2) for _ in range(12)):
            route = try_route(venue, ENGLISH, names[start], names[end], step_free=step_free, today=TODAY)
            if shortest[start, end] == math.inf:
                assert isinstance(route, str)
                continue
            assert (route.points[0], route.points[-1]) == (names[start], names[end])
            assert sum(map(usable.__getitem__, pairwise(route.points))) == pytest.approx(shortest[start, end])
            said = re.findall(r"\b(left|right)\b", " ".join(step.text for step in route.steps))
            assert said == list(turns_walked([points[name] for name in route.points]))
