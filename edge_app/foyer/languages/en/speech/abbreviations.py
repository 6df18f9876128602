"""Abbreviations, initials and Roman numerals."""

import re

from foyer.languages.en.speech.patterns import (
    DOT,
    TABLES,
    Match,
    Rule,
    after,
    any_of,
    before,
    cardinal,
    letters,
    ordinal,
)

_TITLES, _LEAD_INS, _AFTER_NAMES = TABLES["titles"], TABLES["lead_ins"], TABLES["after_names"]
_BEFORE_NUMBERS, _ANYWHERE = TABLES["before_numbers"], TABLES["anywhere"]
_SPELT, _SAINTS, _MONARCHS = TABLES["spelt"], TABLES["saints"], TABLES["monarchs"]
_IN_A_SERIES = r"(?:War|Part|Chapter|Grade|Phase|Act|Scene|Volume|Book|Type|Class|Level|Stage|Mark|Section)"
_NOT_A_STREET_NAME = r"(?:The|A|At|In|On|To|From|Near|For|Ask|See|Visit|Call|Try|And|Of|Our|Opposite|Behind)"
_ROMAN = r"(?=[IVX])X{0,3}(?:IX|IV|V?I{0,3})"


def _expanded(table: dict[str, str], written: str) -> str:
    said = table[written.lower()]
    return said[0].upper() + said[1:] if written.istitle() and written.isascii() else said


def _follows_a_name(match: Match) -> bool:
    return bool(re.search(rf"\b(?!{_NOT_A_STREET_NAME} )(?:[A-Z][\w']*|\d+(?:st|nd|rd|th)) $", before(match)))


def _saint_or_street(match: Match) -> str:
    name = re.match(r" [A-Z][\w']*", after(match))
    is_saint = name and (name[0].strip().startswith(tuple(_SAINTS.split())) or not _follows_a_name(match))
    return "Saint" if is_saint else _with_stop("Street", match)


def _doctor_or_drive(match: Match) -> str:
    is_address = re.search(r"\d\w? (?:[A-Z]\w+ ){1,2}$", before(match, 40))
    is_drive = is_address or (_follows_a_name(match) and not re.match(" [A-Z]", after(match)))
    return _with_stop("Drive", match) if is_drive else "Doctor"


def _with_stop(said: str, match: Match) -> str:
    return said + "." * bool(match[0].endswith(".") and re.match("$| [A-Z]", after(match)))


def _roman(match: Match) -> str:
    name, numeral = match[1] or "", match[2]
    values = [{"I": 1, "V": 5, "X": 10}[letter] for letter in numeral]
    number = sum(-value if value < then else value for value, then in zip(values, [*values[1:], 0], strict=True))
    pronoun = r"'(?!s)| (?:am|have|will|can|would|think|said|do|need|want|like|know)\b"
    if (numeral == "I" and re.match(pronoun, after(match))) or (len(numeral) == 1 and re.match(r"-\w", after(match))):
        return match[0]
    titled = re.search(r"\b(?:King|Queen|Pope|Emperor|Empress|Tsar|Pharaoh|Sultan) $", before(match))
    if name.strip().title() in _MONARCHS.split() or (name and titled):
        return f"{name}the {ordinal(number).capitalize()}"
    if re.fullmatch(_IN_A_SERIES, name.strip()) or (len(numeral) > 1 and (name or numeral not in {"IV", "XX", "XXX"})):
        return f"{name}{cardinal(number).capitalize()}"
    return match[0]


RULES: list[Rule] = [
    (rf"\b({any_of(_TITLES)})\b\.?(?= [A-Z]| and | & )", lambda match: _TITLES[match[1]]),
    (
        rf"(?<![\w./])(?:{any_of(_LEAD_INS)}|E\.g\.|I\.e\.)(?:(?<=[./])|(?![\w/]))",
        lambda match: f"{_LEAD_INS.get(match[0]) or _LEAD_INS[match[0].lower()]} ",
    ),
    (r"\bSt\b\.?", _saint_or_street),
    (r"\bDr\b\.?", _doctor_or_drive),
    (
        rf"(?<!\d )(?<![\w'])((?a:(?i:{any_of(_BEFORE_NUMBERS)})))(?:\. ?| )(?=[£$€]?\d)",
        lambda match: f"{_expanded(_BEFORE_NUMBERS, match[1])} ",
    ),
    (rf"\b({any_of(_AFTER_NAMES)})\b(?!-){DOT}", lambda m: _AFTER_NAMES[m[1]] if _follows_a_name(m) else m[0]),
    (r"\b(?:[A-Z]\. ?){2,6}(?=[A-Z][a-z])(?<=\. )(?<![A-Z]\.[A-Z]\. )", lambda match: f"{letters(match[0])} "),
    (rf"\b(?:[A-Z]\.){{1,6}}[A-Z]\b{DOT}", lambda match: letters(match[0])),
    (r"\b((?:Mister|Missus|Miz|Doctor|Professor) [A-Z])\.", r"\1"),
    (rf"\b{any_of(_SPELT.split())}\b", lambda m: letters(m[0].removesuffix("s")) + "s" * m[0].endswith("s")),
    (r"\b([A-Z])\.(?= [a-z])", r"\1"),
    (r"\b(?!B&W)([A-Z])&([A-Z])\b", r"\1 and \2"),
    (rf"\b([A-Z][^\W\d]{{1,20}} )?({_ROMAN})\b(?<=[IVX])", _roman),
]

# After measurements, so that "5 mins" is read as one.
LAST_RULES: list[Rule] = [
    (
        rf"(?<![\w'])((?i:{any_of(_ANYWHERE)}))(?!\w| Maria){DOT}",
        lambda match: _expanded(_ANYWHERE, match[1]) if match[1].lower() in _ANYWHERE else match[0],
    ),
]
