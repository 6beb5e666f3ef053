"""Chooses what Cycles renders on. Asked for a GPU that is not there, Cycles itself would use the CPU in silence."""

from typing import Any

_BACKENDS = ("OPTIX", "CUDA", "HIP", "METAL", "ONEAPI")


def enable_gpu(preferences: Any, slot: int) -> list[str]:
    """Name the cards of the first backend that has any, given Cycles' preferences. Slots take one each, in turn."""
    for backend in _BACKENDS:
        try:
            preferences.compute_device_type = backend
        except TypeError:  # this build lacks the backend
            continue
        devices = preferences.get_devices_for_type(backend)
        if cards := [device for device in devices if device.type == backend]:
            for device in devices:
                device.use = device.id == cards[slot % len(cards)].id
            return [f"{card.name} ({backend})" for card in cards]
    preferences.compute_device_type = "NONE"
    return []
