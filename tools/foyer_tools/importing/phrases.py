"""The English by which an FAQ's parts are known."""

import re
import unicodedata

LONGEST_QUESTION_WORDS = 45
LONGEST_UNMARKED_QUESTION_WORDS = 20  # of one with no question mark

_NUMBER = r"(?:\d{1,3}(?:\.\d{1,3})*[.):]|\d{1,3}(?:\.\d{1,3})+|\(\d{1,3}\))"
_AFTER_LABEL = r" ?\d{0,3} ?(?:[:)]|\.(?=\s|$)|[-–—] ) ?"
QUESTION_LABEL = re.compile(rf"(?:{_NUMBER} ?)?(?:(?i:question|q){_AFTER_LABEL}|Q ?\d{{1,3}} |Q (?=[A-Z]))")
ANSWER_LABEL = re.compile(rf"(?:(?i:answer|ans)|A){_AFTER_LABEL}|A\d{{1,3}} (?=[A-Z][a-z])")
BEFORE_QUESTION_LABEL = re.compile(r"(?<=\s)(?=(?:Q|Question) ?\d{0,3} ?: |Q\d{1,3}\. )|(?<=[.!] )(?=Q\. )")
BEFORE_ANSWER_LABEL = re.compile(r"(?<=[\s?])(?=(?:A|Ans|Answer) ?\d{0,3} ?: )|(?<=\? )(?=A\d{0,3}[.)] )")
NUMBERING = re.compile(rf"{_NUMBER} ?(?=[A-Za-z\"“‘'])(?![ap]\.?m\b)")
ORNAMENT = " +▸▹►▶▼▾▲▴›»→⌄⌃−–•*#¶=\ufe0f"

_VERBS = "am|is|are|was|were|do|does|did|can|could|may|must|shall|should|will|would|have|has"
_SUBJECTS = "i|we|you|my|our|your|there|it|the|a|an|this|these|they|any|anyone|someone|children|dogs|visitors"
OPENS_QUESTION = re.compile(
    r"(?!(?:have|do) (?:a|an|the|this|it|your)\b[^?]*$)"  # "Have a good trip" is an order
    rf"(?:(?:how|what|where|when|who|why|which)(?:['’]s| (?:{_VERBS}|if|happens|time|about|to)\b)"
    rf"|how (?:much|many|long|far|old|often|early|late)\b|(?:what|which) \w+ (?:{_VERBS})\b"
    rf"|(?:{_VERBS}) (?:{_SUBJECTS})\b|are \w+ (?:allowed|welcome|available))",
    re.IGNORECASE,
)
OPENS_PROBLEM = re.compile(r"(?:I|I['’](?:m|ve|d)|My) (?=[a-z])")  # the visitor's voice: a venue says "we"
IN_FIRST_PERSON = re.compile(r"\bI\b|\b[Mm][ye]\b")
RHETORICAL = re.compile(
    r"(?:why not|did you know|would you like|(?:do you )?(?:need|want|fancy)|looking for|still|got a|have (?:a|more)"
    r"|any (?:other|more)|can['’]?t find|not sure|feeling|interested|\w+\?)",
    re.IGNORECASE,
)
NAMES_THE_FAQ = re.compile(
    r"\bfaqs?\b|frequently asked|common questions|questions (?:and|&) answers|^q ?& ?a$|^(?:table of )?contents$"
    r"|^on this page|^in this section|^sheet ?\d*$|^questions$",
    re.IGNORECASE,
)
PAGE_CONTROL = re.compile(
    r"\W*(?:(?:back|return|go) to (?:the )?top(?: of (?:the )?page)?|top|(?:expand|collapse|show|hide|open|close) all"
    r"|skip to .{0,20}content|(?:was this|did this|did you find this) .{0,30}(?:helpful|useful)\?.{0,20}|read more"
    r"|questions? answers?|print this page|share this.{0,10}|page \d+(?: of \d+)?)\W*",
    re.IGNORECASE,
)
SIGN_OFF = re.compile(
    r"©|copyright (?:©|\d)|(?:page )?last (?:updated|reviewed|modified|revised)\b|still (?:have|need|got)\b.{0,25}\?"
    r"|(?:can['’]?t|didn['’]t) find (?:what|the answer|an answer|your)",
    re.IGNORECASE,
)
ASIDE_LABEL = re.compile(r"\b(?:note|nb|important|tip)\b", re.IGNORECASE)
WITHDRAWN = re.compile(
    r"draft|retired|obsolete|old|out of date|deleted?|removed?|do not (?:use|publish)|internal(?: only)?|staff only"
    r"|hidden|archived|unpublished|not approved",
    re.IGNORECASE,
)
OPENS_A_PANEL = re.compile(
    r"\W*(?:show|hide|open|close|expand|collapse)(?: (?:this section|answer))?\W*", re.IGNORECASE
)
NEEDS_A_SCREEN = re.compile(
    r"\bclick(?!\s*(?:and|&|\+)\s*collect)|\b(?:tap|found|available|online|more|out|book|form|it|them|see) here\b"
    r"|\b(?:this|the|following) (?:link|button)\b|\bthis (?:page|form)\b|\bdownload\b|https?://|\bwww\."
    r"|\b(?:see|shown|listed|table|map|form|as|question) (?:above|below)\b|\bsee (?:question|page) \d",
    re.IGNORECASE,
)
BARE_REPLY = re.compile(r"(?:yes|no|of course|certainly|sorry, no)(?:,? (?:we|you|it|there|they) [\w'’]+)?\W*", re.I)
UNFINISHED = re.compile(r"\b(?:TB[ACD]|TODO|[Ll]orem ipsum|[Xx]{3,})\b|\?\?|\[(?i:insert|check|add)\b")


def is_question(text: str) -> bool:
    """Whether the whole of it reads as one, whatever its style."""
    words = len(text.split())
    if text.rstrip("\"”’')").endswith("?"):
        return words <= LONGEST_QUESTION_WORDS
    is_one_clause = not re.search(r"[?.!] |[!:;,]$", text) and words <= LONGEST_UNMARKED_QUESTION_WORDS
    if OPENS_PROBLEM.match(text):
        return is_one_clause
    return is_one_clause and not text.endswith(".") and bool(OPENS_QUESTION.match(text))


def bare_question(text: str) -> str:
    """Without its label, its number, or the arrow that opens its answer."""
    text = text.strip(ORNAMENT)
    for prefix in (QUESTION_LABEL, NUMBERING):
        text = text[found.end() :] if (found := prefix.match(text)) else text
    return " ".join(text.split()).rstrip(":")


def bare_answer(text: str) -> str:
    return text[found.end() :] if (found := ANSWER_LABEL.match(text)) else text


def letters(text: str) -> str:
    """The form in which two wordings are compared."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())
