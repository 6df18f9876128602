"""Builds a test venue so that it is quick to start under emulation, where floating point is very slow.

Sphinx hears, and the voice says only what was rendered in the build: its two models are replaced by silent ones. The
self-test has one question.
"""

import shutil

import numpy as np
from onnx import TensorProto, helper, numpy_helper, save

from foyer.app.selftest import QUESTIONS, Question
from foyer.core.bundle import Bundle
from foyer.speaking.voice_files import PLANNER, VOCODER
from foyer_tools.building.writer import BundleWriter
from foyer_tools.cli import main

FLOAT, INTEGER = TensorProto.FLOAT, TensorProto.INT64
LIGHT_SETTINGS = '\nrecogniser = "sphinx"\nclassifier = "svm"\n'


def save_model(path, inputs, outputs):
    """Whatever it is given, it returns one frame of zeros for each output."""
    zeros = numpy_helper.from_array(np.zeros((1, 1, 1), np.float32))
    graph = helper.make_graph(
        [helper.make_node("Constant", [], [name], value=zeros) for name in outputs],
        path.stem,
        [helper.make_tensor_value_info(name, kind, None) for name, kind in inputs.items()],
        [helper.make_tensor_value_info(name, FLOAT, None) for name in outputs],
    )
    save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8), path)


def build_light(venue, bundle):
    folder = shutil.copytree(venue, bundle.with_suffix(".venue"))
    with (folder / "venue.toml").open("a") as settings:
        settings.write(LIGHT_SETTINGS)
    assert main(["build", str(folder), "-o", str(bundle)]) == 0
    questions = Bundle(bundle).read(QUESTIONS, list[Question])
    writer = BundleWriter(bundle)

    save_model(bundle / PLANNER, {"input": INTEGER, "input_lengths": INTEGER, "scales": FLOAT}, ["plan", "frames"])
    save_model(bundle / VOCODER, {"plan": FLOAT}, ["wave"])
    writer.write_json(QUESTIONS, [min(questions, key=lambda question: (bundle / question.sound).stat().st_size)])
    writer.seal()
    return bundle
