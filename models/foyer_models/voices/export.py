"""Reshapes a Piper voice for a kiosk: two halves, phoneme timings, half the memory, and the same sound every time."""

import json
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, helper, numpy_helper
from onnx.utils import Extractor
from piper import PiperConfig
from piper.patch_voice_with_alignment import add_alignment_output

from foyer.language.speech import SpeechRules
from foyer.speaking.synthesis import Synthesiser
from foyer.speaking.voice_files import PLANNER, STYLE, VOCODER, VoiceStyle
from foyer_models.pretrained.catalogue import fetch

NOISE_VALUES = 65_521  # a prime, so that the noise does not repeat in step with the plan's rows
LARGE_WEIGHT_VALUES = 30_000
LOUDNESS = 0.14  # root mean square, of full scale
LOUDNESS_SAMPLE = "Welcome to the centre. The large hall is on the first floor, just past the lift and the stairs."


def export_voice(name: str, rules: SpeechRules, folder: Path) -> None:
    files = fetch(name)
    (folder / STYLE).parent.mkdir()
    planner, vocoder = _split(onnx.load(files[f"{name}.onnx"]))
    onnx.save(vocoder, folder / VOCODER)
    _fix_noise(planner.graph)
    planner = _fold_constants(planner, folder / PLANNER)
    _halve_weights(planner.graph)
    onnx.save(planner, folder / PLANNER)

    config = PiperConfig.from_dict(json.loads(files[f"{name}.onnx.json"].read_bytes()))
    symbol_ids = {symbol: ids[0] for symbol, ids in config.phoneme_id_map.items()}
    scales = (config.noise_scale, config.length_scale, config.noise_w_scale)
    style = VoiceStyle(config.sample_rate, config.espeak_voice, symbol_ids, scales, gain=1.0)
    sample = Synthesiser(folder.joinpath, style, rules, threads=1).whole(LOUDNESS_SAMPLE).samples / 32767
    (folder / STYLE).write_bytes(msgspec.json.encode(replace(style, gain=round(LOUDNESS / float(sample.std()), 2))))


def _split(model: onnx.ModelProto) -> tuple[onnx.ModelProto, onnx.ModelProto]:
    graph = model.graph
    durations = add_alignment_output(model)
    graph.output[-1].CopyFrom(helper.make_tensor_value_info(durations, TensorProto.FLOAT, [1, 1, "ids"]))
    seam = next(node for node in graph.node if node.name == "/dec/conv_pre/Conv")
    next(node for node in graph.node if seam.input[0] in node.output).output[0] = "plan"
    seam.input[0] = "plan"
    graph.value_info.append(helper.make_tensor_value_info("plan", TensorProto.FLOAT, [1, "channels", "frames"]))
    extractor = Extractor(model)
    planner = extractor.extract_model([value.name for value in graph.input], ["plan", durations])
    return planner, extractor.extract_model(["plan"], [graph.output[0].name])


def _fix_noise(graph: onnx.GraphProto) -> None:
    """Draws Piper's noise from a table, so that the kiosk says a sentence as the author heard it."""
    table = np.random.default_rng(0).standard_normal(NOISE_VALUES, np.float32)
    constants = {"noise": table, "noise.count": np.array(NOISE_VALUES), "zero": np.array(0), "one": np.array(1)}
    graph.initializer.extend(numpy_helper.from_array(value, name) for name, value in constants.items())
    for position, node in reversed(list(enumerate(graph.node))):
        if node.op_type == "RandomNormalLike":
            like, noise = node.input[0], node.output[0]
            graph.node[position].CopyFrom(helper.make_node("Reshape", [f"{noise}.flat", f"{noise}.shape"], [noise]))
            steps = [
                ("Shape", [like], "shape"),
                ("Size", [like], "size"),
                ("Range", ["zero", f"{noise}.size", "one"], "range"),
                ("Mod", [f"{noise}.range", "noise.count"], "places"),
                ("Gather", ["noise", f"{noise}.places"], "flat"),
            ]
            _insert(graph, position, [helper.make_node(op, inputs, [f"{noise}.{to}"]) for op, inputs, to in steps])


def _fold_constants(model: onnx.ModelProto, scratch: Path) -> onnx.ModelProto:
    """Does now the part of loading that suits every processor."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(scratch)
    options.log_severity_level = 3
    onnxruntime.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])
    folded = onnx.load(scratch)
    del folded.opset_import[:]  # onnxruntime lists all its own, which an older one on the kiosk would refuse
    folded.opset_import.extend(model.opset_import)
    return folded


def _halve_weights(graph: onnx.GraphProto) -> None:
    """Stores large weights as 16-bit floats, each widened just before it is used."""
    large = {weight.name: weight for weight in graph.initializer if np.prod(weight.dims) > LARGE_WEIGHT_VALUES}
    for position, node in reversed(list(enumerate(graph.node))):
        if node.op_type != "Conv" or (name := node.input[1]) not in large:
            continue
        values = numpy_helper.to_array(large[name])
        large[name].CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
        graph.initializer.append(numpy_helper.from_array(np.array(values.shape), f"{name}.dims"))
        # Each waits on an empty slice of its layer's input shape, or onnxruntime would widen them all in advance.
        steps = [
            helper.make_node("Shape", [node.input[0]], [f"{name}.ready"], end=0),
            helper.make_node("Concat", [f"{name}.ready", f"{name}.dims"], [f"{name}.shape"], axis=0),
            helper.make_node("Expand", [f"{name}.half", f"{name}.shape"], [f"{name}.due"]),
            helper.make_node("Cast", [f"{name}.due"], [name], to=TensorProto.FLOAT),
        ]
        _insert(graph, position, steps)


def _insert(graph: onnx.GraphProto, position: int, nodes: list[onnx.NodeProto]) -> None:
    for node in reversed(nodes):
        graph.node.insert(position, node)
