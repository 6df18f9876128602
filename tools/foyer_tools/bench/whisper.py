"""Whisper in int8, decoded greedily: the recogniser of the conventional pipeline."""

import json
from collections.abc import Collection, Iterable

import numpy as np
from tokenizers import Tokenizer

from foyer.core.inference import open_model, usable_cores
from foyer.core.samples import Samples
from foyer.core.venue import code_of
from foyer.hearing.recognisers.whisper.model import log_mel
from foyer_models.pretrained.catalogue import fetch

FRAMES = 3000  # it always takes 30 s
MOST_TOKENS = 64


def model_for(tags: Iterable[str]) -> str:
    """tiny.en for English alone, and otherwise the multilingual base."""
    return "whisper" if set(map(code_of, tags)) == {"en"} else "whisper-multilingual"


class Whisper:
    def __init__(self, tags: Collection[str] = ("en",)) -> None:
        files = fetch(model := model_for(tags))
        special = {
            one["content"]: one["id"] for one in json.loads(files["tokenizer.json"].read_bytes())["added_tokens"]
        }
        self._start, self._end, self._transcribe, self._no_times = (
            special[f"<|{name}|>"] for name in ("startoftranscript", "endoftext", "transcribe", "notimestamps")
        )
        self._languages = {tag: special[f"<|{code_of(tag)}|>"] for tag in tags if model != "whisper"}
        self._encoder = open_model(files["encoder_model_quantized.onnx"], threads=usable_cores())
        self._decoder = open_model(files["decoder_model_merged_quantized.onnx"], threads=usable_cores())
        self._tokenizer = Tokenizer.from_file(str(files["tokenizer.json"])).compile()

    def transcribe(self, sound: Samples) -> tuple[str, str]:
        """The words, and the tag of their language if it is multilingual."""
        (states,) = self._encoder.run(None, {"input_features": log_mel(sound, FRAMES)[None]})
        pasts = [one for one in self._decoder.get_inputs() if one.name.startswith("past")]
        inputs = {one.name: np.zeros((1, one.shape[1], 0, one.shape[3]), np.float32) for one in pasts}

        def step(given: list[int], cached: bool) -> list[np.ndarray]:
            more = {
                "input_ids": np.array([given]),
                "encoder_hidden_states": states,
                "use_cache_branch": np.array([cached]),
            }
            return list(self._decoder.run(None, inputs | more))

        tag, prompt = next(iter(self._languages), ""), [self._start, self._no_times]
        if len(self._languages) > 1:
            first = step([self._start], cached=False)[0][0, -1]
            tag = max(self._languages, key=lambda one: first[self._languages[one]])
        prompt[1:1] = [self._languages[tag], self._transcribe] if tag else []
        tokens: list[int] = []
        while len(tokens) < MOST_TOKENS and self._end not in tokens:
            scores, *present = step(tokens[-1:] or prompt, cached=bool(tokens))
            for past, value in zip(pasts, present, strict=True):
                if not tokens or ".decoder." in past.name:
                    inputs[past.name] = value
            tokens.append(int(scores[0, -1, : self._end + 1].argmax()))
        return str(self._tokenizer.decode([token for token in tokens if token != self._end])).strip(), tag
