"""The one form that sound has on its way to the recognisers: mono floats at 16 kHz."""

import numpy as np
from numpy.typing import NDArray

RATE_HZ = 16_000

Samples = NDArray[np.float32]
