"""whisper-tiny.en in int8, decoded greedily: the recogniser of the conventional pipeline."""

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from foyer.core.inference import open_model, usable_cores
from foyer.core.samples import RATE_HZ, Samples
from foyer_models.pretrained.catalogue import fetch

WINDOW, HOP, BANDS, FRAMES = 400, 160, 80, 3000  # it always takes 30 s
END, START, NO_TIMESTAMPS = 50256, 50257, 50362
MOST_TOKENS = 64


class Whisper:
    def __init__(self) -> None:
        files = fetch("whisper")
        self._encoder = open_model(files["encoder_model_quantized.onnx"], threads=usable_cores())
        self._decoder = open_model(files["decoder_model_merged_quantized.onnx"], threads=usable_cores())
        self._tokenizer = Tokenizer.from_file(str(files["tokenizer.json"])).compile()
        self._filters = _mel_filters()

    def transcribe(self, sound: Samples) -> str:
        (states,) = self._encoder.run(None, {"input_features": self._log_mel(sound)[None]})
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

    def _log_mel(self, sound: Samples) -> NDArray[np.float32]:
        padded = np.pad(sound[: FRAMES * HOP], WINDOW // 2)
        windows = np.lib.stride_tricks.sliding_window_view(padded, WINDOW)[::HOP][:FRAMES]
        power = np.abs(np.fft.rfft(windows * np.hanning(WINDOW + 1)[:-1])) ** 2
        bands = np.log10(np.maximum(np.pad(self._filters @ power.T, ((0, 0), (0, FRAMES - len(power)))), 1e-10))
        return np.asarray((np.maximum(bands, bands.max() - 8) + 4) / 4, np.float32)


def _mel_filters() -> NDArray[np.float64]:
    """Slaney's scale: linear to 1 kHz, which is 15 mels, and logarithmic above."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE_HZ / 2000) / step, BANDS + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp((mels - 15) * step))
    bins = np.fft.rfftfreq(WINDOW, 1 / RATE_HZ)
    corners = np.lib.stride_tricks.sliding_window_view(edges, 3)
    return np.array([np.interp(bins, corner, [0, 2 / (corner[2] - corner[0]), 0]) for corner in corners])
