"""Puts the voice detector and the recognisers, made ready for the venue's words, into its bundle."""

from foyer.core.venue import Venue
from foyer.hearing.engine import DETECTOR, FOLDER
from foyer.hearing.recognisers.moonshine import age
from foyer.hearing.recognisers.moonshine.final_pass import PHRASES, STRENGTH
from foyer.understanding.words import words
from foyer_models.ages import age_model
from foyer_models.cache import cached
from foyer_models.examples.example_set import ExampleSet
from foyer_models.pretrained.catalogue import fetch
from foyer_models.pretrained.exported import exported_moonshine
from foyer_models.recognisers.language_model import sphinx_sentences, venue_phrases
from foyer_models.recognisers.moonshine.calibrate import STRENGTHS, rehearse
from foyer_models.recognisers.sphinx.export import write_sphinx_model
from foyer_tools.building.writer import BundleWriter

REHEARSAL = f"{FOLDER}/rehearsal.json"


def add_hearing(venue: Venue, course: ExampleSet, writer: BundleWriter) -> None:
    (detector,) = fetch("silero").values()
    writer.copy(detector, DETECTOR)
    sentences = sphinx_sentences(course)
    said_as = {name[0]: entry.say_as for entry in venue.lexicon if entry.say_as and len(name := words(entry.name)) == 1}
    sphinx = cached("sphinx", (sentences, said_as), lambda folder: write_sphinx_model(sentences, said_as, folder))
    writer.copy(sphinx, FOLDER)
    if venue.settings.recogniser == "sphinx":
        return
    writer.copy(exported_moonshine(venue.settings.recogniser), FOLDER)
    writer.copy(age_model(venue.settings.recogniser), f"{FOLDER}/{age.MODEL}")
    rehearsal = rehearse(course, venue.settings)
    writer.write_json(f"{FOLDER}/{PHRASES}", venue_phrases(course, small_talk=rehearsal.strength != STRENGTHS[-1]))
    writer.write_json(f"{FOLDER}/{STRENGTH}", rehearsal.strength)
    writer.write_json(REHEARSAL, rehearsal)
