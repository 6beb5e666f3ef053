"""Assets with no mesh: the camera, the daylight and the sensor."""

from .model import Colour, File, Model, Number, share

_BLENDERS_HDRIS = ("city", "courtyard", "forest", "interior", "night", "studio", "sunrise", "sunset")

MODELS = {
    "camera": Model(
        {
            "fov": Number(60, 1, 170),
            "shift_x": Number(0, -1, 1),
            "shift_y": Number(0, -1, 1),
            "aperture": Number(0, 0, 1),
            "focus": Number(10, 0.01),
            "clearance": Number(0.05, 0.001),
        }
    ),
    "sun": Model(
        {
            "elevation": Number(45, -90, 90),
            "azimuth": Number(135),
            "strength": Number(3, 0),
            "softness": Number(1, 0, 180),
            "warmth": Number(0.2, -1, 1),
        }
    ),
    "sky": Model(
        {
            "brightness": Number(1, 0),
            "zenith": Colour((0.45, 0.63, 0.95)),
            "horizon": Colour((0.88, 0.92, 0.97)),
            "clouds": share(0.3),
            "gloom": share(0.3),
            "fog": Number(0, 0, 1000),
            "wetness": share(0),
            "hdri": File("image", "", tuple(f"builtin:{name}" for name in _BLENDERS_HDRIS)),
        },
        surrounds=True,
    ),
    "sensor": Model(
        {
            "exposure": Number(0, -20, 20),
            "metering": share(0),
            "warmth": Number(0, -1, 1),
            "tint": Number(0, -1, 1),
            "saturation": Number(1, 0, 4),
            "contrast": Number(1, 0.2, 4),
            "glare": share(0),
            "vignette": Number(0, 0, 8),
            "blur": Number(0, 0, 50),
            "sharpen": Number(0, 0, 5),
            "noise": share(0),
            "compression": share(0),
        }
    ),
}
