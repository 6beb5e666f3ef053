"""Chooses what Cycles renders on. Asked for a GPU that is not there, Cycles itself would use the CPU in silence."""

from typing import Any

_BACKENDS = ("OPTIX", "CUDA", "HIP", "METAL", "ONEAPI")


def enable_gpus(preferences: Any) -> str | None:
    """Switch on the first backend that has a card, given Cycles' preferences, and name it and its cards."""
    for backend in _BACKENDS:
        try:
            preferences.compute_device_type = backend
        except TypeError:  # this build lacks the backend
            continue
        devices = preferences.get_devices_for_type(backend)
        if cards := [device.name for device in devices if device.type == backend]:
            for device in devices:
                device.use = device.type == backend
            return f"{backend}: {', '.join(cards)}"
    preferences.compute_device_type = "NONE"
    return None
