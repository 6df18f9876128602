"""Every state of the screen. Each function brings a page to one, and returns a selector that shows it has arrived."""

from dataclasses import replace

from foyer.core import events
from foyer.core.reply import Board, Departure, Passage, Reply, Table
from foyer.core.venue import Entry
from support.screen_rig import NIGHT

DISCLOSURE = "my husband hits me and I need the café"
CHOICES = (
    "Where can I park my car?",
    "How much does it cost to park for a whole day?",
    "Is there anywhere to lock a bike?",
)


def _with_no_route(reply):
    """As a venue with no paths would give it."""
    text, spoken = (said[: said.index(".") + 1] for said in (reply.text, reply.spoken))
    return replace(reply, text=text, spoken=spoken, route=None, next_questions=())


def idle(rig, page):
    return "[data-view=home]"


def listening(rig, page):
    rig.publish(events.VisitorArrived("motion"), events.StateChanged("listening"))
    return "[data-state=listening]"


def hearing(rig, page):
    listening(rig, page)
    rig.publish(events.HeardSoFar("where can i get a cup of"))
    return "#first-words:not(:empty)"


def thinking(rig, page):
    hearing(rig, page)
    rig.publish(events.StateChanged("thinking"))
    return "[data-state=thinking]"


def floor_plan(rig, page):
    reply = _with_no_route(rig.reply("Where is the café?", "where", "Café"))
    rig.show(reply, "speaking")
    rig.speak(reply.spoken, "a a a a a a a" + "ɛ" * 60_000, each_s=0.001)
    return ".said:nth-child(7)"


def street_map(rig, page):
    rig.show(_with_no_route(rig.reply("Where is the station?", "where", "Railway Station")), "listening")
    return "[data-outcome]:not([data-outcome=''])"


def three_maps(rig, page):
    floors = {"Café": "ground", "Gym": "first", "Library": "second"}
    places = [
        Entry("place", name, facts={"map": f"{floor}-floor.svg", "x": "30", "y": "50"})
        for name, floor in floors.items()
    ]
    rig.show(Reply("answered", "There is one on each floor.", "", "", "Where are the toilets?", places=tuple(places)))
    return ".pictures"


def _answer(question, answer_id, **how):
    def state(rig, page):
        rig.show(rig.reply(question, answer_id, **how))
        return "[data-view=answer]"

    return state


def pleased(rig, page):
    rig.show(rig.reply("Tell me a joke", "joke"), "speaking")
    return "[data-mood=pleased]"


def passage(rig, page):
    text = "The oak beams of the main hall were taken from a sailing barge in 1894."
    before = "The warehouse was built for the Alderwick Milling Company, beside the wharf."
    found = Passage("documents/history.md", "Our history", text, before, "You can still see the bolt holes.")
    rig.show(Reply("found", f"I found this. {text}", "", "searched", "Search for oak beams", passage=found))
    return "[data-outcome=found]"


def emergency(rig, page, directions=False):
    way = _with_no_route(rig.reply(DISCLOSURE, "where", "Café"))
    text = "I'm sorry this is happening. I've called a member of staff. If you are in danger now, ring 999."
    text, places = (f"{text} {way.text}", way.places) if directions else (text, ())
    rig.publish(events.VisitorArrived("button"), events.HeardSoFar(DISCLOSURE))
    rig.show(replace(way, text=text, places=places, mood="urgent", suggestions=CHOICES, urgent=True), "listening")
    rig.screen.show_bell("called")
    return ".urgent #call.called"


def choices(rig, page):
    text = "Did you mean one of these? " + " ".join(CHOICES)
    rig.show(Reply("clarify", text, "", "", "what about parking and so on", mood="puzzled", suggestions=CHOICES))
    return "[data-outcome=clarify]"


def long_table(rig, page):
    rows = tuple(("Tuesday 9 March, 10:00", f"Talk {number}", "Main Hall") for number in range(1, 41))
    table = Table("What's on", rows, ("When", "What", "Where"), "Only the first 40 are shown.")
    rig.show(Reply("answered", "Here's what's on.", "", "", "What's on next week?", table=table))
    return ".panel .cut"


def wordy(rig, page):
    reply = _with_no_route(rig.reply("Where is the café?", "where", "Café"))
    heard = "well I was wondering as we have come such a long way and the children are tired " * 3 + "where the café is"
    rig.show(replace(reply, text=" ".join([reply.text] * 4), heard=heard))
    return ".panel"


def topics(rig, page):
    rig.publish(events.VisitorArrived("touch"))
    page.dispatch_event("#show-topics", "click")
    return "[data-view=topics]"


def topic(rig, page):
    topics(rig, page)
    page.dispatch_event("#topic-list button:text('Facilities')", "click")
    return "#all-topics:not([hidden])"


def keyboard(rig, page):
    rig.publish(events.VisitorArrived("touch"))
    page.dispatch_event("#show-keyboard", "click")
    if rig.speaking != "en":
        return "[data-view=keyboard]"
    page.keyboard.type("can i")
    return "#completions button"


def _browse(page, view):
    page.dispatch_event(f"#show-{view}", "click")


def places(rig, page):
    rig.publish(events.VisitorArrived("touch"))
    _browse(page, "places")
    return "#place-list button"


def place_search(rig, page, typed="re"):
    page.locator(places(rig, page)).first.wait_for()
    page.keyboard.type(typed)
    return "#place-count:not(:empty)"


def days(rig, page):
    rig.publish(events.VisitorArrived("touch"))
    _browse(page, "days")
    return "#day-sheet section"


def days_with_no_clock(rig, page):
    rig.set_time(None)
    page.locator("#open[hidden]").wait_for(state="attached")
    return days(rig, page)


def departures(rig, page):
    rig.publish(events.VisitorArrived("touch"))
    _browse(page, "departures")
    return "[data-view=departures]"


def departures_with_no_clock(rig, page):
    rig.set_time(None)
    departures(rig, page)
    return "#board .board-note"


def next_bus_of_several_stops(rig, page):
    rows = (
        Departure("10:12", "42", "Railway Station", "Mill Lane"),
        Departure("10:20", "X7", "Alderwick General Hospital", "Mill Lane, opposite"),
        Departure("06:40", "42", "Railway Station", "Mill Lane", "Tomorrow"),
    )
    board = Board("Departures", rows, "Some of my timetables have run out.")
    rig.show(replace(rig.reply("When is the next bus?", "next_bus"), board=board))
    return ".panel.board"


def route_reply(rig, place="Art Room"):
    return rig.reply(f"How do I get to the {place}?", "where", place)


def route(rig, page, place="Art Room", but_last=0):
    """Having said all but so many words."""
    reply = route_reply(rig, place)
    rig.show(reply, "speaking" if but_last else "idle")
    if but_last:
        rig.speak(reply.spoken, " ".join("a" * (len(reply.spoken.split()) - but_last)) + "ɛ" * 60_000, each_s=0.001)
    return "#steps li:nth-last-child(2) [aria-current]" if but_last else "#steps"


def route_code(rig, page):
    page.locator(route(rig, page)).wait_for()
    page.dispatch_event("#take-route", "click")
    return "#enlarged[open]"


def emergency_route(rig, page):
    way = route_reply(rig)
    text = f"I've called a member of staff. If you are in danger now, ring 999. {way.text}"
    rig.show(replace(way, text=text, mood="urgent", urgent=True))
    return ".urgent #steps"


def access(rig, page):
    rig.publish(events.VisitorArrived("touch"))
    _browse(page, "access")
    return "#access[open]"


def languages(rig, page):
    rig.publish(events.VisitorArrived("touch"))
    _browse(page, "languages")
    return "#languages[open]"


def faults(rig, page):
    microphone = events.Fault("microphone", "it is not plugged in", "Plug it in, or try another USB socket")
    clock = events.Fault("clock", "The time is not trusted.", "Set it with a service stick.")
    rig.publish(events.FaultsChanged((microphone, clock)))
    return "#faults p"


def remedies(rig, page):
    page.locator(faults(rig, page)).first.wait_for(state="attached")
    page.dispatch_event("#show-remedies", "click")
    return "#remedies[open]"


def called_with_no_venue(rig, page):
    rig.screen.use(None)
    rig.publish(events.FaultsChanged((events.Fault("bundle", "there is none", "Install one"),)))
    rig.screen.show_bell("called")
    return ".starting #call.called"


def notice(rig, page):
    rig.publish(events.Notice("Is it Monday 1 March, 10:00?", ("Yes", "An hour earlier", "An hour later", "Skip")))
    return "#notice[open]"


def volume(rig, page):
    page.keyboard.press("F2")
    return "#staff[open]"


def closed(rig, page):
    rig.set_time(NIGHT)
    return ".asleep"


def starting(rig, page):
    rig.screen.use(None)
    return ".starting"


STATES = {
    "idle": idle,
    "listening": listening,
    "hearing": hearing,
    "thinking": thinking,
    "floor-plan": floor_plan,
    "street-map": street_map,
    "three-maps": three_maps,
    "hours": _answer("When are you open?", "hours"),
    "events": _answer("What's on?", "events"),
    "list": _answer("What classes do you run?", "activities"),
    "page": _answer("How much is a room?", "room_hire"),
    "text": _answer("What's the Wi-Fi password?", "wifi"),
    "pleased": pleased,
    "passage": passage,
    "asking-back": _answer("Can I bring my parrot?", "dogs", verdict="unsure"),
    "unknown": _answer("Who won the cup in 1966?", None, verdict="unknown"),
    "urgent": _answer("There's a fire!", "foyer.fire"),
    "emergency": emergency,
    "emergency-map": lambda rig, page: emergency(rig, page, directions=True),
    "choices": choices,
    "long-table": long_table,
    "wordy": wordy,
    "topics": topics,
    "topic": topic,
    "keyboard": keyboard,
    "places": places,
    "place-search": place_search,
    "no-such-place": lambda rig, page: place_search(rig, page, "zoo"),
    "days": days,
    "days-with-no-clock": days_with_no_clock,
    "departures": departures,
    "departures-with-no-clock": departures_with_no_clock,
    "next-bus": next_bus_of_several_stops,
    "route": route,
    "route-upstairs": lambda rig, page: route(rig, page, but_last=11),
    "route-outside": lambda rig, page: route(rig, page, "Railway Station", but_last=14),
    "route-code": route_code,
    "emergency-route": emergency_route,
    "access": access,
    "languages": languages,
    "faults": faults,
    "remedies": remedies,
    "called-with-no-venue": called_with_no_venue,
    "notice": notice,
    "volume": volume,
    "closed": closed,
    "starting": starting,
}


def enter(name, rig, page, switches=()):
    """`switches` are those of the Access dialog to turn on first."""
    page.evaluate("document.getElementById('staff').close()")
    rig.publish(events.VisitorArrived("touch"))
    rig.reset()
    rig.screen.show_bell("ready")
    if rig.speaking != rig.pipeline.tag:
        rig.publish(events.Replied(Reply("builtin", "", "", "language-chosen", language=rig.speaking)))
    for text, state in [("Everything before this has been drawn.", "attached"), ("", "detached")]:
        rig.publish(events.Notice(text))
        page.locator("#notice[open]:has-text('Everything')").first.wait_for(state=state)
    for switch in switches:
        page.dispatch_event(f"#{switch}", "click")
    page.locator(STATES[name](rig, page)).first.wait_for(state="attached")
    page.locator(".frame[hidden], iframe:not([style])").first.wait_for(state="detached")
