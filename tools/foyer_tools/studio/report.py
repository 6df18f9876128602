"""The report as HTML, with its plots in SVG: a part of the studio's page, or one file that needs no other."""

import base64
import math
import re
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path

import jinja2

from foyer.screen import files
from foyer.screen.theme import palette
from foyer_tools.servicing.health import in_words
from foyer_tools.studio.summary import WAIT_STEP_S, WAIT_STEPS, Summary

MOST_DAYS = 3660
ROUND_TOPS = (1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10)


@dataclass(frozen=True)
class Plot:
    bars: dict[str, int]  # by caption
    labelled_every: int

    @property
    def top(self) -> int:
        """A round number with a whole half, at or above the tallest bar."""
        tallest = max([2, *self.bars.values()])
        unit = 10 ** int(math.log10(tallest))
        return int(next(top for step in ROUND_TOPS if (top := round(step * unit)) >= tallest and top % 2 == 0))


def as_fragment(summary: Summary) -> str:
    days = {_day(day, year=len(summary.by_day) * summary.days_a_bar > 300): n for day, n in summary.by_day.items()}
    waits = {f"{step * WAIT_STEP_S:g}{'+' * (step == WAIT_STEPS)} s": n for step, n in enumerate(summary.by_wait)}
    return _template("figures.html").render(
        s=summary,
        days=Plot(days, math.ceil(len(days) / 7) or 1),
        hours=Plot({f"{hour:02}:00": count for hour, count in enumerate(summary.by_hour)}, 4),
        waits=Plot(waits, 2),
    )


def as_page(summary: Summary) -> str:
    settings, pages = summary.settings, Path(__file__).with_name("pages")
    return _template("page.html").render(
        name=settings.name,
        colours=palette(settings.colour, settings.accent_colour),
        font=base64.b64encode((files.PAGES / "fonts/nunito-latin.woff2").read_bytes()).decode(),
        styles="".join((pages / name).read_text(encoding="utf-8") for name in ("look.css", "report.css")),
        figures=as_fragment(summary),
    )


@cache
def _template(name: str) -> jinja2.Template:
    loader = jinja2.FileSystemLoader(Path(__file__).with_name("templates"))
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    environment.filters |= {"day": _day, "number": "{:,}".format, "readings": in_words, "quotes": _with_quotation_marks}
    return environment.get_template(name)


def _with_quotation_marks(message: str) -> str:
    return re.sub("`([^`]*)`", r"“\1”", message)


def _day(day: date, year: bool = True) -> str:
    return f"{day.day} {day:%b %Y}" if year else f"{day.day} {day:%b}"
