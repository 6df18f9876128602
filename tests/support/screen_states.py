"""Every state of the screen. Each function brings a page to one, and returns a selector that shows it has arrived."""

from foyer.core import events
from foyer.core.reply import Passage, Reply
from support.screen_rig import NIGHT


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
    reply = rig.reply("Where is the café?", "where", "Café")
    rig.show(reply, "speaking")
    rig.speak(reply.spoken, "a a a a a a a" + "ɛ" * 60_000, each_s=0.001)
    return ".said:nth-child(7)"


def street_map(rig, page):
    rig.show(rig.reply("Where is the station?", "where", "Railway Station"), "listening")
    return "[data-outcome]:not([data-outcome=''])"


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
    page.keyboard.type("can i")
    return "#completions button"


def faults(rig, page):
    microphone = events.Fault("microphone", "it is not plugged in", "Plug it in, or try another USB socket")
    clock = events.Fault("clock", "The time is not trusted.", "Set it with a service stick.")
    rig.publish(events.FaultsChanged((microphone, clock)))
    return "#faults p"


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
    "topics": topics,
    "topic": topic,
    "keyboard": keyboard,
    "faults": faults,
    "notice": notice,
    "volume": volume,
    "closed": closed,
    "starting": starting,
}


def enter(name, rig, page):
    page.evaluate("document.getElementById('staff').close()")
    rig.reset()
    for text, state in [("Everything before this has been drawn.", "attached"), ("", "detached")]:
        rig.publish(events.Notice(text))
        page.locator("#notice[open]:has-text('Everything')").first.wait_for(state=state)
    page.locator(STATES[name](rig, page)).first.wait_for(state="attached")
    page.locator(".frame[hidden], iframe:not([style])").first.wait_for(state="detached")
