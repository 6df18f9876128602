"""Mail and web addresses, phone numbers and postcodes, said so that a listener could write them down."""

import re

from foyer.languages.en.speech.patterns import END, START, Match, Rule, after, amount, before, digits, letters

_ENDINGS = "com|org|net|gov|edu|info|io|co|uk|ie|eu|us|ca|au|nz|za|de|fr|museum|church|scot|wales|cymru|london|app|ly"
_MARKS = {".": "dot", "@": "at", "/": "slash", "-": "dash", "_": "underscore", "+": "plus", ":": "colon"}
_SPELT = frozenset({"uk", "us", "eu", "ie", "ca", "au", "nz", "za", "de", "fr", "io", "ac", "edu"})
_HOST = r"(?:[\w-]{1,63}\.){1,6}"
_PATH = r"(?:[/?#][^\s<>()\"]{0,500}(?<![.,;:!?']))?"
_CUE = (
    r"(?i:call|ring|dial|(?:tele)?phone|tel|fax|text|mobile|extension|ext|code|pin|NHS|[a-z]{0,5}line|phone number)"
    r"\.?:? (?:(?:us|them|is|on|at|number|free) ){0,3}"
)


def _address(match: Match) -> str:
    written = re.sub(r"(?i)^(?:https?://|mailto:)|[?#].*", "", match[0]).rstrip("/")
    said = []
    for part in re.findall(r"\d+|[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![a-z])|.", written):
        if part.isdigit():
            said.append(digits(part) if len(part) > 2 else amount(part))
        elif part.isalpha():
            spelt = len(part) == 1 or part.lower() in _SPELT or not re.search("(?i)[aeiouy]", part)
            said.append(letters(part) if spelt else part.lower())
        elif part in _MARKS:
            said.append(_MARKS[part])
    return " ".join(said)


def _phone(written: str) -> str:
    """Pauses where the author left gaps, and within long runs."""
    groups = []
    for run in re.findall(r"\d+", written.replace("(0)", " ")):
        if len(run) > 4:
            head = {5: 5, 7: 3, 8: 4, 11: 5}.get(len(run), 3)
            groups += [run[:head], *re.findall(r"\d{4}$|\d{1,3}", run[head:])]
        else:
            groups.append(run)
    return ("plus " if "+" in written else "") + ", ".join(map(digits, groups))


def _perhaps_phone(match: Match) -> str:
    written = match[0]
    runs = re.findall(r"\d+", written)
    count = sum(map(len, runs))
    if re.fullmatch(r"0\d[0-5][05] ?- ?[012]\d[0-5][05]|\d\d?-\d\d?-\d{4}|\d{4}-\d\d-\d\d(?: \d+)?", written):
        return written  # opening hours or a date
    if re.fullmatch(r"[1-9]\d{0,2}(?: \d{3})* 000", written):
        return written.replace(" ", ",")
    is_phone = (
        (count >= 8 and written[0] in "+0(" and max(map(len, runs)) > 2)
        or (count >= 10 and written[0] in "+0")
        or re.fullmatch(r"(?:1[ -])?\(?\d{3}\)?[ -]?\d{3}[ -]\d{4}|\d{3}-0\d{3}", written)
        or (count >= 7 and len(runs) == 1 and not written.endswith("000"))
    )
    return _phone(written) + "," * bool(re.match(r" \d", after(match))) if is_phone else written


def _after_cue(match: Match) -> str:
    if sum(map(str.isdigit, match[2])) < 3 and not match[1].lower().startswith("ext"):
        return match[0]
    cue = re.sub(r"(?i)^ext\b\.?", "extension", match[1])
    return cue + " or ".join(map(_phone, match[2].split(" or ")))


def _postcode(match: Match) -> str:
    halves = (re.findall(r"\d+|[A-Z]", half) for half in match.groups())
    return ", ".join(" ".join(amount(part) if part.isdigit() else part for part in half) for half in halves)


ADDRESS_RULES: list[Rule] = [
    (rf"(?<![\w.+-])(?:mailto:)?[\w.+-]{{1,64}}@{_HOST}[a-zA-Z]{{2,12}}\b", _address),
    (rf"(?<![\w.-])(?i:https?://|www\.){_HOST}[\w-]{{1,63}}(?::\d{{1,5}})?{_PATH}", _address),
    (rf"(?<![\w.-]){_HOST}(?:{_ENDINGS}|COM|ORG|UK)\b{_PATH}", _address),
]

NUMBER_RULES: list[Rule] = [
    (rf"{START}\d{{25,}}", lambda match: digits(match[0])),
    (rf"{START}\d{{3}}\.\d{{3}}\.\d{{4}}{END}", lambda match: _phone(match[0])),
    (
        rf"{START}(?:\+|\((?=\d{{2,5}}\)))?\d{{1,24}}(?:(?:\) ?| ?\(|[ -])\d{{1,10}}){{0,5}}(?<! \d){END}",
        _perhaps_phone,
    ),
    (
        rf"\b({_CUE})(\d{{1,6}}(?:(?:[ -]| or )\d{{3,6}}){{0,3}}){END}(?! (?:hours|days|times|people)|%)",
        _after_cue,
    ),
    (r"(?<=[a-z] )(?:x|ext\.?) ?(\d{2,5})\b", lambda m: f"extension {digits(m[1])}" if _ends_in_digit(m) else m[0]),
    (rf"{START}(?:999|911){END}(?! [a-z]+s\b|%)", lambda match: digits(match[0])),
    (r"\b([A-Z]{1,2}\d[A-Z\d]?) ?(\d[ABD-HJLNP-UW-Z]{2})\b", _postcode),
    (rf"\b([A-Z]{{2}}) (\d{{5}}(?:-\d{{4}})?){END}", lambda match: f"{letters(match[1])}, {_phone(match[2])}"),
]


def _ends_in_digit(match: Match) -> bool:
    """Whether a phone number, by now in words, comes just before."""
    return bool(re.search(r"\b(?:zero|one|two|three|four|five|six|seven|eight|nine) $", before(match)))
