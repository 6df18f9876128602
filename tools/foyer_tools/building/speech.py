"""Puts the voice into a bundle."""

import onnx
from piper.patch_voice_with_alignment import add_alignment_output

from foyer.venue import Venue
from foyer_models.pretrained import fetch
from foyer_tools.building.writer import BundleWriter


def add_speech(venue: Venue, writer: BundleWriter) -> None:
    voice = venue.settings.voice
    files = fetch(voice)
    model = onnx.load(files[f"{voice}.onnx"])
    add_alignment_output(model)
    onnx.save(model, writer.path("voice/model.onnx"))
    writer.copy(files[f"{voice}.onnx.json"], "voice/config.json")
