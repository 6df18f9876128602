"""Small venues, written as a test needs them."""

from pathlib import Path

from foyer.core.venue import is_builtin
from foyer_tools.venue_reader import review_venue

INPUTS = Path(__file__).parents[1] / "venue_reader" / "inputs"
USUAL = {"answers": "id,answer,questions\nwifi,It is free.,Is there wifi?\n", "venue": 'timezone = "Europe/London"\n'}


def write_venue(folder, **files):
    """`venue` is venue.toml and any other name a CSV table; None leaves a usual one out."""
    folder.mkdir(exist_ok=True)
    for name, content in (USUAL | files).items():
        if content is not None:
            path = folder / ("venue.toml" if name == "venue" else f"{name}.csv")
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def report(folder):
    """What `foyer check` lists, with paths relative to the venue."""
    problems = review_venue(folder)[1]
    lines = (f"{problem.severity}: {problem}" for problem in problems.errors + problems.warnings)
    return [line.replace("\\", "/").replace(f"{folder.as_posix()}/", "") for line in lines]


def own_answers(venue):
    return [answer for answer in venue.answers if not is_builtin(answer.id)]


def own_examples(venue):
    return [(example.text, example.id) for example in venue.examples if not is_builtin(example.id or "")]
