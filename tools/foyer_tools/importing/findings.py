"""What an import finds in the venue's own files."""

from dataclasses import dataclass, field

from foyer_tools.tables.problems import Place


@dataclass(frozen=True)
class Pair:
    """A question and its answer, both in the venue's words."""

    place: Place
    question: str
    answer: str
    topic: str = ""


@dataclass(frozen=True)
class Listing:
    """One department or room of a list."""

    place: Place
    name: str
    cells: dict[str, str]  # by column of the lexicon


@dataclass(frozen=True)
class Remark:
    place: Place
    cause: str
    text: str


@dataclass
class Findings:
    pairs: list[Pair] = field(default_factory=list)
    listings: list[Listing] = field(default_factory=list)
    headings: dict[str, str] = field(default_factory=dict)  # by column of the lexicon, as the list wrote them
    unplaced: list[Remark] = field(default_factory=list)
    furniture: list[Remark] = field(default_factory=list)  # menus, banners and footers
    doubts: list[Remark] = field(default_factory=list)  # placed, and worth a second look

    def leave_out(self, place: Place, cause: str, text: str) -> None:
        if text.strip():
            self.unplaced.append(Remark(place, cause, text))
