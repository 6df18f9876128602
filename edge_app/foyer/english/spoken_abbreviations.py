"""Abbreviations, initials and Roman numerals."""

import re

from foyer.english.spoken_rules import DOT, Match, Rule, after, any_of, before, cardinal, letters, ordinal


def _table(entries: str) -> dict[str, str]:
    return dict(entry.strip().split("=") for entry in entries.split(","))


# These come before a name, so their full stop never ends a sentence.
_TITLES = _table(
    "Mr=Mister, Mrs=Missus, Ms=Miz, Mx=Mix, Prof=Professor, Rev=Reverend, Revd=Reverend, Fr=Father, Cllr=Councillor,"
    "Capt=Captain, Sgt=Sergeant, Lt=Lieutenant, Col=Colonel, Gen=General, Mt=Mount, Ft=Fort, Hon=Honourable,"
    "Rt=Right, Sen=Senator, Gov=Governor, Messrs=Messers"
)
_LEAD_INS = _table(
    "e.g.=for example, e.g=for example, eg.=for example, eg=for example, i.e.=that is, i.e=that is, ie=that is,"
    "vs.=versus, vs=versus, cf.=compare, N.B.=note, NB=note, w/o=without, w/=with, c/o=care of, w/c=week commencing,"
    "a.k.a.=also known as, aka=also known as, incl.=including, excl.=excluding, P.S.=P S"
)
_BEFORE_NUMBERS = _table(
    "rm=room, fl=floor, flr=floor, lvl=level, apt=apartment, ste=suite, vol=volume, fig=figure, ch=chapter,"
    "est=established, max=maximum, min=minimum"
)
_ANYWHERE = _table(
    "etc=et cetera, approx=approximately, dept=department, tel=telephone, bldg=building, govt=government,"
    "misc=miscellaneous, appt=appointment, appts=appointments, mins=minutes, hrs=hours, yrs=years, pls=please,"
    "asap=as soon as possible, tbc=to be confirmed, tba=to be announced, n/a=not applicable, concs=concessions,"
    "xmas=Christmas, ltd=Limited, plc=P L C, p.a=a year, pcm=a month, incl=including, excl=excluding,"
    "rd=Road, ave=Avenue, blvd=Boulevard, hwy=Highway, stn=Station, jr=Junior, jnr=Junior, snr=Senior,"
    "café=cafe, cafés=cafes, crèche=creche, b&w=black and white, ph.d=P H D, phd=P H D, faqs=F A Qs,"
    "wwi=World War One, wwii=World War Two, ww1=World War One, ww2=World War Two"
)
_AFTER_NAMES = _table(
    "Ln=Lane, Sq=Square, Pl=Place, Ct=Court, Cres=Crescent, Gdns=Gardens, Terr=Terrace, Pk=Park, Ctr=Centre,"
    "Inc=Incorporated, Co=Company, Corp=Corporation, Bros=Brothers, Sr=Senior"
)
# espeak would try these as words.
_SPELT = "YMCA YWCA AED ATM OAP OAPs FAQ RSVP DIY EV AV ESOL LGBT LGBTQ RSPCA ICU ENT UN AGM PA ADA AD BC BCE CE OBE"
_SAINTS = (
    "Agnes Aidan Alban Andrew Ann Anthony Augustine Barnabas Bartholomew Bernard Catherine Clement Cuthbert David "
    "Edmund Francis George Giles Helen Ives James John Joseph Jude Kilda Lawrence Leonard Louis Luke Margaret Mark "
    "Martin Mary Matthew Michael Nicholas Pancras Patrick Paul Peter Stephen Thomas Valentine Vincent"
)
_MONARCHS = (
    "Alexander Alfonso Benedict Boniface Catherine Charles Christian Clement Constantine Darius David Edward Elizabeth "
    "Ferdinand Francis Frederick George Gregory Gustav Harold Henri Henry Innocent Isabella Ivan James John Leo "
    "Leopold Louis Ludwig Mary Mehmed Napoleon Nicholas Otto Paul Peter Philip Pius Ptolemy Ramesses Ramses Richard "
    "Robert Thutmose Urban Wilhelm William"
)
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
