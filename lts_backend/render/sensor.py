"""From rendered light to an 8-bit photo: fog, then the sensor."""

import numpy as np

from ..stage.models.model import Shape
from ..stage.models.scenery import LOOK_STOPS
from ..stage.shading import linear

_LUMINANCE = np.array([0.2126, 0.7152, 0.0722], dtype=np.float32)
_MID_GREY = 0.18
_SHOULDER = 0.75  # highlights roll off above this
_FURTHEST_FOG = 300.0  # metres; without a bound, the thinnest haze would hide the clouds


def develop(
    light: np.ndarray,
    depth: np.ndarray,
    sky: Shape,
    sensor: Shape,
    rng: np.random.Generator,
    look: np.ndarray | None = None,
) -> np.ndarray:
    """Turn (H, W, 3) linear light into uint8 sRGB. A set's `look` takes the place of the tone curve."""
    light = light.clip(min=0)
    if sky.fog:
        clear = np.exp(-sky.fog / 1000 * np.minimum(depth, _FURTHEST_FOG))[..., None]
        light = light * clear + (1 - clear) * linear(sky.horizon) * sky.brightness
    metered = (_MID_GREY / max(float(np.sqrt(light @ _LUMINANCE).mean()) ** 2, 1e-6)) ** sensor.metering
    balance = np.exp2([sensor.warmth / 2, -sensor.tint / 2, -sensor.warmth / 2], dtype=np.float32)
    light = light * (balance * 2**sensor.exposure * metered)
    grey = (light @ _LUMINANCE)[..., None]
    light = (grey + (light - grey) * sensor.saturation).clip(min=0)
    image = _tone(light) if look is None else _looked_up(light, look)
    if sensor.blur:
        from scipy.ndimage import gaussian_filter

        image = gaussian_filter(image, sensor.blur * image.shape[1] / 1000, axes=(0, 1))
    if sensor.noise:
        image += sensor.noise * rng.standard_normal(image.shape, dtype=np.float32)
    return (image.clip(0, 1) * 255 + 0.5).astype(np.uint8)


def _looked_up(light: np.ndarray, look: np.ndarray) -> np.ndarray:
    from scipy.ndimage import map_coordinates

    cells = np.interp(np.log2(light + 1e-9), LOOK_STOPS, np.arange(len(LOOK_STOPS))).transpose(2, 0, 1)
    return np.dstack([map_coordinates(look[..., channel], cells, order=1) for channel in range(3)])


def _tone(light: np.ndarray) -> np.ndarray:
    room = 1 - _SHOULDER
    light = np.minimum(light, _SHOULDER) + room * np.tanh((light - _SHOULDER).clip(min=0) / room)
    return np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
