"""A venue's tables and their columns, with the notes that a new workbook shows on them."""

from foyer_tools.tables.layout import Column, Layout

MAX_ANSWERS = 6_000
MAX_EXAMPLES = 120_000
MAX_ENTRIES = 12_000
MAX_HOURS = 50_000
MAX_EVENTS = 50_000
MAX_KIOSKS = 500
MAX_WAYPOINTS = 20_000
MAX_PATHS = 60_000
MAX_DEPARTURE_ROWS = 50_000
MAX_DEPARTURES = 300_000  # from the venue's stops, in one timetable
MAX_ANSWER_LETTERS = 4_000
MAX_QUESTION_LETTERS = 1_000
MAX_NAME_LETTERS = 200

FROM = ("start", "starts", "begins", "since", "date")
UNTIL = ("to", "till", "end", "ends", "expires", "expiry")
PLACE = ("where", "location", "room", "venue", "name")

FACT_NOTE = "A fact of your own. Add any columns you like, and use them in answers as {kind.column}."

ANSWERS = Layout(
    "answers",
    (
        Column(
            "id", "A short name of your choosing, such as wifi. Visitors never see it.", hints=("key", "code", "name")
        ),
        Column(
            "answer",
            "What the kiosk says: a sentence or two. It may hold {place}, {place.floor}, {time}, {date}, {hours} "
            "or {events}.",
            required=True,
        ),
        Column(
            "questions",
            "How people ask for it. One is enough; put any more on lines of their own (Alt+Enter), plainest first.",
            also=("question", "examples", "example_questions"),
        ),
        Column(
            "child_answer", "Optional. Said instead when the voice is a child's.", hints=("child", "children", "kids")
        ),
        Column("topic", "Optional. Groups the answers on the screen and in reports."),
        Column(
            "show",
            "Optional. A picture in the media folder, or a page in the documents folder, for the screen.",
            hints=("picture", "image", "photo"),
        ),
        Column("mood", "Optional. The character's face: neutral, pleased, puzzled, sorry or urgent."),
        Column(
            "from", "Optional. A notice's first day, such as 1 March 2027. It may share another row's id.", hints=FROM
        ),
        Column("until", "Optional. A notice's last day. After that it is never read out.", hints=UNTIL),
        Column("kiosk", "Optional. A name from kiosks. There, this row replaces the general one with the same id."),
    ),
    max_rows=MAX_ANSWERS,
    translated=("answer", "child_answer", "questions", "topic", "show"),
)
QUESTIONS = Layout(
    "questions",
    (
        Column("question", "One more way of asking.", required=True, also=("questions",)),
        Column("id", "The id of its answer. Leave it empty for something that must not be answered.", required=True),
    ),
    max_rows=MAX_EXAMPLES,
    translated=("question",),
)
LEXICON = Layout(
    "lexicon",
    (
        Column("kind", "What sort of thing it is, such as place. Answers refer to it as {place}.", required=True),
        Column("name", "Its name, as the screen shows it.", required=True),
        Column("also_called", "Optional. Other names that visitors use, separated by ;", also=("aliases", "synonyms")),
        Column("say_as", "Optional. The name spelt as it sounds, if the voice gets it wrong."),
    ),
    open_ended=True,
    max_rows=MAX_ENTRIES,
    translated=("name", "also_called", "say_as"),
)
HOURS = Layout(
    "hours",
    (
        Column("place", "A name from lexicon. Leave it empty for the whole venue.", hints=PLACE),
        Column(
            "days",
            "Such as Mon-Fri, Sat or every day. A day that no row names is closed.",
            also=("day",),
            hints=("day", "weekday", "weekdays", "when"),
        ),
        Column("opens", "Such as 09:00 or 9am, or closed. For a lunch break, use two rows.", True, ("open",)),
        Column("closes", "Such as 17:00 or 5pm. It may be after midnight.", also=("close",)),
        Column("from", "Optional. The first day of special hours, such as 25 December 2027.", hints=FROM),
        Column("until", "Optional. Their last day. In between, they replace the place's usual hours.", hints=UNTIL),
    ),
    max_rows=MAX_HOURS,
)
EVENTS = Layout(
    "events",
    (
        Column("title", "The event's name.", required=True),
        Column("starts", "Such as 6 March 2027 10:00. A date alone means all day.", True, ("start",)),
        Column(
            "ends",
            "Optional. A time, or a date and a time.",
            also=("end",),
            hints=("end", "finish", "finishes", "time"),
        ),
        Column("place", "Optional. Where it is. A name from lexicon can be marked on a map.", hints=PLACE),
        Column("description", "Optional. One short sentence."),
        Column("repeats", "Optional. Such as weekly, weekdays or first Monday of the month.", also=("repeat",)),
        Column("until", "Optional. The last day on which it repeats. Empty means for ever.", hints=UNTIL),
    ),
    max_rows=MAX_EVENTS,
    translated=("title", "description", "place"),
)
KIOSKS = Layout(
    "kiosks",
    (Column("name", "A name for one kiosk. Needed only if you have several, or to mark it on a map.", required=True),),
    open_ended=True,
    max_rows=MAX_KIOSKS,
    translated=("name",),
)
WAYPOINTS = Layout(
    "waypoints",
    (
        Column("name", "Optional table. A name for a corner, a stair head or a lift door.", required=True),
        Column("map", "The picture of its floor, in the media folder.", hints=("plan", "picture", "image")),
        Column("x", "How far across the picture it is, from 0 at the left to 100."),
        Column("y", "How far down the picture it is, from 0 at the top to 100."),
        Column("floor", "Optional. Such as ground or 2. Needed only if no place on that map has a floor."),
    ),
    max_rows=MAX_WAYPOINTS,
    translated=("name", "floor"),
)
PATHS = Layout(
    "paths",
    (
        Column("start", "Optional table. A waypoint, a name from lexicon, or a kiosk.", True, ("from",)),
        Column("end", "The other end of one straight stretch.", True, ("to",)),
        Column("by", "Optional. walk, stairs, lift, ramp or escalator.", hints=("type", "kind", "via", "means")),
        Column("metres", "Optional. Its length. If empty, it is measured on the map.", also=("meters", "length")),
        Column("one_way", "Optional. yes, if it may be used only from start to end."),
        Column("closed_from", "Optional. The first day on which it is closed.", hints=("closed",)),
        Column("closed_until", "Optional. The last day on which it is closed.", hints=UNTIL),
    ),
    max_rows=MAX_PATHS,
)
DEPARTURES = Layout(
    "departures",
    (
        Column(
            "route",
            "Optional table. The number or name of the service, such as 42.",
            also=("line", "service", "number", "bus"),
        ),
        Column("to", "Where it goes.", also=("destination", "towards")),
        Column(
            "departs",
            "Such as 06:05, several times, or every 20 minutes from 07:00 to 19:00. Or add a column for each trip.",
            also=("time", "times", "departure", "departures", "departure_time", "leaves", "first"),
        ),
        Column("days", "Such as Mon-Fri except holidays, Sat or daily. Empty means every day.", also=("day", "runs")),
        Column(
            "via",
            "Optional. Where it calls on the way, separated by ;",
            also=("calls", "calls_at", "calling_at", "stops_at"),
        ),
        Column(
            "stop",
            "Optional. Where it leaves from, if you have several stops.",
            also=("stand", "bay", "platform", "station"),
        ),
        Column("by", "Optional. bus, train, tram, metro or ferry.", also=("mode", "vehicle", "type")),
        Column("every", "Optional. Minutes between departures, from departs to last.", also=("frequency", "interval")),
        Column("last", "With every: the time of the last departure."),
        Column("from", "Optional. The first day on which this row holds.", also=("valid_from",)),
        Column("until", "Optional. Its last day.", also=("valid_until", "valid_to")),
        Column("except", "Optional. Dates on which it does not run, separated by ;", also=("not_on",)),
    ),
    open_ended=True,
    max_rows=MAX_DEPARTURE_ROWS,
)
PRONUNCIATIONS = Layout(
    "pronunciations",
    (
        Column("word", "Optional table. A word or a phrase that the voice gets wrong.", True, ("words", "phrase")),
        Column("say_as", "The same, spelt as it sounds.", required=True, hints=("pronunciation", "sound", "say")),
    ),
    max_rows=MAX_ENTRIES,
    translated=("word", "say_as"),
)
NEEDS = Layout(
    "needs",
    (
        Column("need", "Optional table. One of the needs that `foyer check --needs` lists.", required=True),
        Column("id", "The id of the answer that settles it. Leave it empty if none does.", required=True),
    ),
    max_rows=MAX_ENTRIES,
)

LAYOUTS = {
    layout.name: layout
    for layout in (
        ANSWERS,
        QUESTIONS,
        LEXICON,
        HOURS,
        EVENTS,
        KIOSKS,
        WAYPOINTS,
        PATHS,
        DEPARTURES,
        NEEDS,
        PRONUNCIATIONS,
    )
}
