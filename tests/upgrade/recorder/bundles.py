"""Builds a real bundle with each classifier and each recogniser, and the model-written questions to put to it."""

import json

import soundfile
from foyer.audio.samples import RATE_HZ
from foyer_models.actor import Actor
from readings import BUNDLES, NOW, foyer, laptop_at

from museum import write_museum
from support.documents import pdf, write_zim

# Each is a question, whether it is also spoken, and facts that its answer holds.
STARTER_QUESTIONS = (
    ("Can I bring my dog?", True, ()),
    ("Where are the toilets?", True, ("ground floor",)),
    ("How do I get to the coffee shop?", True, ("Café", "left of the main doors")),
    ("When does the library close on Monday?", True, ("Library", "18:00")),
    ("When is yoga?", False, ("Yoga", "18:30")),
    ("Thank you", False, ()),
    ("Who won the football last night?", False, ()),
    ("Search for beehives", False, ("beehives",)),
)
MUSEUM_QUESTIONS = (
    ("What is the wifi password?", True, ("free",)),
    ("How much is a ticket?", True, ("£5",)),
    ("Where is the gift shop?", True, ("Shop", "floor 2")),
    ("What are your opening hours?", False, ("17:00",)),
    ("What is on today?", False, ("Knot Tying", "10:00")),
    ("Thank you", False, ()),
    ("Search for the family season ticket", False, ("£32",)),
    ("Search for the lighthouse lens", False, ("1871",)),
    ("Search for otters", False, ("crabs",)),
)


def build_bundles(stored):
    with laptop_at(stored / "laptop", NOW):
        foyer("new", stored / "venues/starter")
        foyer("new", stored / "venues/starter-xlsx", "--xlsx")
    visitor = Actor("en_US-john-medium")
    for name in BUNDLES:
        folder = stored / "built" / name
        folder.mkdir(parents=True)
        classifier, recogniser = name.split("-", 1)
        if classifier == "encoder":
            venue, questions = stored / "venues/starter", STARTER_QUESTIONS
        else:
            venue, questions = _museum(folder / "venue", classifier, recogniser), MUSEUM_QUESTIONS
        foyer("build", venue, "-o", folder / "bundle")
        listed = []
        for number, (text, is_spoken, facts) in enumerate(questions):
            listed.append({"typed": text, "facts": facts})
            if is_spoken:
                listed[-1]["spoken"] = f"{number}.flac"
                soundfile.write(folder / f"{number}.flac", visitor.say(text), RATE_HZ)
        (folder / "questions.json").write_text(json.dumps(listed))


def _museum(folder, classifier, recogniser):
    write_museum(folder, classifier=classifier, recogniser=recogniser)
    lens = "The lighthouse lens was ground in Birmingham in 1871, and weighs two tonnes."
    (folder / "documents/lens.pdf").write_bytes(pdf([lens]))
    otter = "<p>Otters are mammals that live in rivers and on coasts, where they eat fish, frogs and crabs.</p>"
    write_zim(folder / "documents/wiki.zim", {"Otter": otter})
    return folder
