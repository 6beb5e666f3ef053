"""From rendered light to an 8-bit photo: fog, the lens, the tone curve, and then the camera's processing."""

from io import BytesIO

import numpy as np
from PIL import Image

from ..stage.models.model import Shape
from ..stage.models.scenery import LOOK_STOPS
from ..stage.shading import linear

_LUMINANCE = np.array([0.2126, 0.7152, 0.0722], dtype=np.float32)
_MID_GREY = 0.18
_SHOULDER = 0.75  # highlights roll off above this
_FURTHEST_FOG = 300.0  # metres; without a bound, the thinnest haze would hide the clouds
_GLARE_REACH, _SHARPENING_REACH = 0.03, 0.0025  # in image widths
_MOST_ENLARGED = 4  # beyond this, compression's blocks are too small to show


def develop(
    light: np.ndarray,
    depth: np.ndarray,
    sky: Shape,
    sensor: Shape,
    rng: np.random.Generator,
    look: np.ndarray | None = None,
    shrunk: float = 1,
) -> np.ndarray:
    """Turn (H, W, 3) linear light into uint8 sRGB. A set's `look` takes the place of the usual tone curve.

    Noise and compression are those of a photo `shrunk` times as wide, once it is reduced to this size.
    """
    light = light.clip(min=0)
    if sky.fog:
        clear = np.exp(-sky.fog / 1000 * np.minimum(depth, _FURTHEST_FOG))[..., None]
        light = light * clear + (1 - clear) * linear(sky.horizon) * sky.brightness
    light = _exposed(_through_lens(light, sensor), sensor)
    image = _tone(light) if look is None else _looked_up(light, look)
    if sensor.blur:
        image = _blurred(image, sensor.blur / 1000)
    if sensor.sharpen:
        image += sensor.sharpen * (image - _blurred(image, _SHARPENING_REACH))
    if sensor.noise:
        image += sensor.noise / shrunk * rng.standard_normal(image.shape, dtype=np.float32)
    pixels = (image.clip(0, 1) * 255 + 0.5).astype(np.uint8)
    return (
        _compressed(pixels, sensor.compression, shrunk) if sensor.compression and shrunk <= _MOST_ENLARGED else pixels
    )


def _through_lens(light: np.ndarray, sensor: Shape) -> np.ndarray:
    height, width, _ = light.shape
    if sensor.glare:
        from scipy.ndimage import uniform_filter

        box = (2 * round(_GLARE_REACH * width) + 1,) * 2 + (1,)
        light = light + sensor.glare * (uniform_filter(uniform_filter(light, box), box).clip(min=0) - light)
    if sensor.vignette:
        down, across = (np.square(np.arange(side, dtype=np.float32) + 0.5 - side / 2) for side in (height, width))
        light = light * np.exp2(-sensor.vignette * 4 * (down[:, None] + across) / (width**2 + height**2))[..., None]
    return light


def _exposed(light: np.ndarray, sensor: Shape) -> np.ndarray:
    metered = (_MID_GREY / max(float(np.sqrt(light @ _LUMINANCE).mean()) ** 2, 1e-6)) ** sensor.metering
    balance = np.exp2([sensor.warmth / 2, -sensor.tint / 2, -sensor.warmth / 2], dtype=np.float32)
    light = light * (balance * 2**sensor.exposure * metered)
    grey = (light @ _LUMINANCE)[..., None]
    light = (grey + (light - grey) * sensor.saturation).clip(min=0)
    if sensor.contrast != 1:
        light *= (grey.clip(min=1e-9) / _MID_GREY) ** (sensor.contrast - 1)
    return light


def _blurred(image: np.ndarray, widths: float) -> np.ndarray:
    from scipy.ndimage import gaussian_filter

    return gaussian_filter(image, widths * image.shape[1], axes=(0, 1))


def _compressed(pixels: np.ndarray, amount: float, shrunk: float) -> np.ndarray:
    """Only what JPEG changes is shrunk again, so that resizing adds no blur of its own."""
    height, width, _ = pixels.shape
    full = Image.fromarray(pixels).resize((round(width * shrunk), round(height * shrunk)), Image.Resampling.BICUBIC)
    full.save(encoded := BytesIO(), "JPEG", quality=round(100 - 95 * amount))
    before, after = (
        np.asarray(each.resize((width, height), Image.Resampling.BOX), np.int16) for each in (full, Image.open(encoded))
    )
    return (pixels + after - before).clip(0, 255).astype(np.uint8)


def _looked_up(light: np.ndarray, look: np.ndarray) -> np.ndarray:
    from scipy.ndimage import map_coordinates

    cells = np.interp(np.log2(light + 1e-9), LOOK_STOPS, np.arange(len(LOOK_STOPS))).transpose(2, 0, 1)
    return np.dstack([map_coordinates(look[..., channel], cells, order=1) for channel in range(3)])


def _tone(light: np.ndarray) -> np.ndarray:
    room = 1 - _SHOULDER
    light = np.minimum(light, _SHOULDER) + room * np.tanh((light - _SHOULDER).clip(min=0) / room)
    return np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
