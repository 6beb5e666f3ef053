"""The colour that shows each class."""

from colorsys import hsv_to_rgb

import numpy as np

from ..render.frame import UNLABELLED

_GOLDEN_TURN = 0.381966  # keeps neighbouring indices far apart in hue
_TONES = ((0.6, 1.0), (0.9, 0.7), (0.95, 0.95))

PALETTE = np.array(
    [hsv_to_rgb((0.57 + index * _GOLDEN_TURN) % 1, *_TONES[index % 3]) for index in range(UNLABELLED)] + [(0, 0, 0)]
)
PALETTE = (PALETTE * 255).round().astype(np.uint8)  # (256, 3), by mask value
