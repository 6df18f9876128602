"""Numbers that are no time, date, price or measurement: rooms, houses, ordinals, fractions and plain counts."""

import re

from foyer.languages.en.speech.patterns import (
    END,
    NUMBER,
    START,
    Match,
    Rule,
    after,
    amount,
    before,
    cardinal,
    digits,
    label,
    letters,
    ordinal,
    year,
)

_NAMED_BY_NUMBER = (
    r"(?i:room|flat|apartment|suite|unit|office|gate|bus|buse|route|service|platform|locker|stand|gallery|galleries"
    r"|studio|ward|cabin|number|box|flight|highway)s?"
)
_STREET = r"(?:Street|Road|Avenue|Lane|Drive|Way|Close|Place|Square|Boulevard|Crescent|Terrace|Court|Gardens|Row)"
_COMPARISONS = {"<": "under", ">": "over", "<=": "up to", ">=": "at least"}
_LIST = r"\d{1,4}[A-Za-z]?(?:(?:, | ?- ?|/| and | or | to )\d{1,4}[A-Za-z]?){0,12}"


def _labels(written: str) -> str:
    written = re.sub(r" ?- ?", " to ", written).replace("/", " or ")
    return re.sub(r"(\d+)([A-Za-z]?)", lambda part: f"{label(part[1])} {part[2].upper()}".rstrip(), written)


def _fraction(match: Match) -> str:
    whole, top, bottom = match[1], int(match[2]), int(match[3])
    if (top, bottom) == (24, 7) or top == bottom == 50:
        return f"{whole or ''} {cardinal(top)} {cardinal(bottom)}"
    if not 0 < top < bottom or bottom not in {2, 3, 4, 8}:
        link = "out of" if bottom in {5, 10, 100} and top <= bottom else "or"
        return f"{whole or ''} {cardinal(top)} {link} {cardinal(bottom)}"
    name = {2: "half", 4: "quarter"}.get(bottom) or ordinal(bottom)
    said = f"{cardinal(top)} {name}s" if top > 1 else f"{'an' if bottom == 8 else 'a'} {name}"
    if whole:
        return f"{cardinal(int(whole))} and {said}"
    has_article = bool(re.search(r"(?i)\b(?:an?|the|every) $", before(match)))
    if top == 1 and (has_article or bottom == 2):
        said = name
    if not has_article and (unit := re.match(r" (hour|mile|inch|pint|day|cup)\b", after(match))):
        said += f"{'' if bottom == 2 else ' of'} {'an' if unit[1] in {'hour', 'inch'} else 'a'}"
    return said


def _plural(match: Match) -> str:
    number = int(match[1])
    said = year(number) if len(match[1]) == 4 else cardinal(number)
    return said[:-1] + "ies" if said.endswith("y") else said + ("es" if said.endswith("x") else "s")


def _code(match: Match) -> str:
    """Letters and digits together: "B12", "3D", "Hall2024"."""
    said = []
    for part in re.findall(r"\d+|\.|[^\W\d]+", match[0]):
        if part.isdigit():
            said.append(label(part))
        elif part == ".":
            said.append("point")
        elif part == "s" and said:
            said[-1] += "s"
        else:
            said.append(letters(part) if len(part) == 1 or (len(part) <= 3 and part.isupper()) else part)
    return " ".join(said)


def _range(match: Match) -> str:
    return " and " if re.search(r"(?i)between \S+$", before(match)) else " to "


LABEL_RULES: list[Rule] = [
    (
        rf"\b({_NAMED_BY_NUMBER}:? )({_LIST}){END}(?! ?(?:%|[ap]m\b|times|min|people|seats))(?<!\d[mp])",
        lambda match: match[1] + _labels(match[2]),
    ),
    (rf"{START}\d{{3}}[A-Z]?(?= bus\b)", lambda match: _labels(match[0])),
    (rf"{START}{_LIST}(?=,? (?:[A-Z][\w']{{1,20}} ){{1,3}}{_STREET}\b)", lambda match: _labels(match[0])),
]

SIGN_RULES: list[Rule] = [
    (r"(?:\b[Nn]os?\. ?|\bNo (?=\d+\b(?! [a-z]))|(?<!\w)# ?)(?=\d)", "number "),
    (r"(?:(?<=[ (])|^)-(?=[£$€]?\d)(?<!\d -)(?<![ap]m -)", "minus "),
    (r"(?<!\w)(?<![.?!])\.(?=\d)", "0."),
    (r"(?<![-=])([<>~])(=?) ?(?=[£$€]?\d)", lambda m: f" {_COMPARISONS.get(m[1] + m[2], 'about')} "),
]

RANGE_RULES: list[Rule] = [
    (rf"{START}\d{{1,8}}(?:-\d{{1,8}}){{2,9}}{END}", lambda match: ", ".join(map(digits, match[0].split("-")))),
    (r"(?:(?<=\d)|(?<=\d(?:st|nd|rd|th))|(?<=\ds))(?:-| - )(?=\d)", _range),
]

RULES: list[Rule] = [
    (rf"{START}(?:(\d{{1,3}}) {{1,2}})?(\d{{1,3}})/(\d{{1,3}}){END}", _fraction),
    (rf"{START}(\d{{1,3}}(?:,\d{{3}})|\d{{1,9}})(?i:st|nd|rd|th)\b", lambda m: ordinal(int(m[1].replace(",", "")))),
    (rf"(?:(?<!\w)')?{START}(\d{{1,4}})'?s\b", _plural),
    (rf"{START}(\d{{1,4}})x\b", r"\1 times"),
    (rf"{START}\d{{5,6}}(?<!00){END}(?! (?:[a-z]+s|people|children)\b)", lambda match: digits(match[0])),  # a code
    (r"(?<=\d):(?=\d)", " to "),
    (r"\b(?=[^\W_]{0,40}\d)(?=[\d.]{0,40}[^\W\d_])[^\W_]+(?:\.\d+)*", _code),
    (r"(?<![\d.])\d+(?:\.\d+){2,}", lambda match: " point ".join(map(amount, match[0].split(".")))),
    (rf"{NUMBER}(?!\d)|\d+", lambda match: f" {amount(match[0])} ".strip() + " " * after(match, 1).isalnum()),
]
