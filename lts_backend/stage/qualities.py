"""What each quality asks of the engines."""

from typing import Any

EEVEE_SAMPLES = {"draft": 4, "final": 16}
# Samples and bounces. Where nothing takes light, only edges need samples.
_CYCLES = {"labels": (1, 0), "draft": (2, 2), "final": (6, 3), "unlit draft": (4, 0), "unlit final": (8, 0)}
_TINY_PIXELS = 48 * 48
_UNUSED = ("use_adaptive_sampling", "use_light_tree", "use_auto_tile", "caustics_reflective", "caustics_refractive")


def cycles_settings(quality: str, size: tuple[int, int], has_denoiser: bool = True) -> dict[str, Any]:
    samples, bounces = _CYCLES[quality]
    denoised = bounces > 0
    if denoised and size[0] * size[1] <= _TINY_PIXELS:  # the denoiser takes longer to start than these samples do
        samples, denoised = samples + 4, False
    elif denoised and not has_denoiser:
        samples, denoised = 4 * samples, False
    return dict.fromkeys(_UNUSED, False) | {
        "samples": samples,
        "max_bounces": bounces,
        "sample_clamp_indirect": 4,
        "use_denoising": denoised,
        "denoising_quality": "BALANCED",
        "denoising_prefilter": "FAST",
        # A box, which the backend widens to the usual filter, lets neighbouring pixels share their samples.
        # Every quality needs the same one, since it moves the sample that gives the labels by a hair.
        "pixel_filter_type": "BOX",
        # Blue noise helps the denoiser at a few samples. At more, it only costs.
        "sampling_pattern": "AUTOMATIC" if denoised and samples < 4 else "TABULATED_SOBOL",
    }
