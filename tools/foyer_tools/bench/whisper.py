"""whisper-tiny.en in int8, decoded greedily: the recogniser of the conventional pipeline."""

import numpy as np
from tokenizers import Tokenizer

from foyer.core.inference import open_model, usable_cores
from foyer.core.samples import Samples
from foyer.hearing.recognisers.whisper.model import log_mel
from foyer_models.pretrained.catalogue import fetch

FRAMES = 3000  # it always takes 30 s
END, START, NO_TIMESTAMPS = 50256, 50257, 50362
MOST_TOKENS = 64


class Whisper:
    def __init__(self) -> None:
        files = fetch("whisper")
        self._encoder = open_model(files["encoder_model_quantized.onnx"], threads=usable_cores())
        self._decoder = open_model(files["decoder_model_merged_quantized.onnx"], threads=usable_cores())
        self._tokenizer = Tokenizer.from_file(str(files["tokenizer.json"])).compile()

    def transcribe(self, sound: Samples) -> str:
        (states,) = self._encoder.run(None, {"input_features": log_mel(sound, FRAMES)[None]})
        pasts = [one for one in self._decoder.get_inputs() if one.name.startswith("past")]
        inputs = {one.name: np.zeros((1, one.shape[1], 0, one.shape[3]), np.float32) for one in pasts}
        tokens: list[int] = []
        while len(tokens) < MOST_TOKENS and END not in tokens:
            step = {"input_ids": np.array([tokens[-1:] or [START, NO_TIMESTAMPS]]), "encoder_hidden_states": states}
            scores, *present = self._decoder.run(None, inputs | step | {"use_cache_branch": np.array([bool(tokens)])})
            for past, value in zip(pasts, present, strict=True):
                if not tokens or ".decoder." in past.name:
                    inputs[past.name] = value
            tokens.append(int(scores[0, -1, : END + 1].argmax()))
        return str(self._tokenizer.decode([token for token in tokens if token != END])).strip()
