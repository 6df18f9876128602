"""Builds small venues for real."""

from foyer.app.pipeline import Pipeline
from foyer.core.bundle import Bundle
from foyer_tools.building.build import build_bundle
from support.venues import write_venue


def built(folder, **files):
    build_bundle(write_venue(folder / "venue", **files), folder / "bundle")
    return Pipeline(Bundle(folder / "bundle"))


def hear(pipeline, sound):
    visit = pipeline.visit()
    return visit.answer_heard(visit.hear_recording(sound))
