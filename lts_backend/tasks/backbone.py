"""A frozen pretrained network that turns images into grids of features."""

from itertools import pairwise
from math import ceil, sqrt
from typing import Any

import numpy as np
import timm
import torch
from huggingface_hub import constants as hub
from torch.nn.functional import interpolate

from ..errors import LtsError

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
_BATCH = 8
_LONGEST_WAIT = 86_400  # seconds. Settings for a mirror can ask for years, which overflows the hub's client
_TILE, _MARGIN = 40, 2  # cells a side, and those by which a tile overlaps its neighbour


def half_precision() -> torch.autocast:
    """Only where the hardware has bfloat16. Emulating it is far slower than full precision."""
    native = torch.cuda.is_bf16_supported(False) if DEVICE.type == "cuda" else torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(DEVICE.type, torch.bfloat16, enabled=native)


def pretrained(name: str, **options: Any) -> Any:
    """A timm model with its weights."""
    if ":" in name or not timm.is_model(name):
        raise LtsError(f"'{name}' is not a timm model. Try resnet18.a1_in1k.")
    hub.HF_HUB_ETAG_TIMEOUT = min(hub.HF_HUB_ETAG_TIMEOUT, _LONGEST_WAIT)
    hub.HF_HUB_DOWNLOAD_TIMEOUT = min(hub.HF_HUB_DOWNLOAD_TIMEOUT, _LONGEST_WAIT)
    try:
        return timm.create_model(name, pretrained=True, **options)
    except Exception as error:  # the hub's client raises many kinds
        raise LtsError(
            f"Could not load the pretrained weights of {name}. They are downloaded once from huggingface.co: "
            f"check the connection, or copy ~/.cache/huggingface from a machine that has them. ({error})"
        ) from None


def working_size(size: tuple[int, int], pixels: int, stride: int) -> tuple[int, int]:
    """A size of about this many pixels and nearly the same shape, in whole cells."""
    cells = sqrt(pixels / (size[0] * size[1])) / stride
    return max(round(size[0] * cells), 2) * stride, max(round(size[1] * cells), 2) * stride


class Backbone:
    def __init__(self, name: str) -> None:
        self._is_transformer = name.startswith("vit_")
        model = pretrained(name, **({"dynamic_img_size": True} if self._is_transformer else {}))
        self._model = model.eval().to(DEVICE, memory_format=torch.channels_last)
        self.stride: int = model.patch_embed.patch_size[0] if self._is_transformer else 16
        self._mean, self._deviation = (
            255 * torch.tensor(model.pretrained_cfg[key], device=DEVICE)[:, None, None] for key in ("mean", "std")
        )

    @torch.no_grad()
    def features(self, images: np.ndarray) -> np.ndarray:
        """(N, H, W, 3) uint8 at a working size, to (N, rows, columns, channels) float16."""
        if self._is_transformer and max(images.shape[1:3]) > _TILE * self.stride:
            return self._tiled(images)
        grid, results = [side // self.stride for side in images.shape[1:3]], []
        for start in range(0, len(images), _BATCH):
            batch = torch.tensor(images[start : start + _BATCH], device=DEVICE).permute(0, 3, 1, 2)
            with half_precision():
                maps = self._model.forward_intermediates(
                    (batch - self._mean) / self._deviation,
                    indices=1 if self._is_transformer else 3,
                    norm=True,
                    intermediates_only=True,
                )
            resampled = [interpolate(each.float(), grid, mode="bilinear", antialias=True) for each in maps]
            results.append(torch.cat(resampled, dim=1).permute(0, 2, 3, 1).half().cpu().numpy())
        return np.concatenate(results)

    def _tiled(self, images: np.ndarray) -> np.ndarray:
        """Attention's cost grows with the square of an image's area, so large ones are cut along their longer side."""
        axis = 1 if images.shape[1] > images.shape[2] else 2
        cells, parts = images.shape[axis] // self.stride, []
        edges = np.linspace(0, cells, ceil(cells / (_TILE - 2 * _MARGIN)) + 1).round().astype(int).tolist()
        for start, end in pairwise(edges):
            first, last = max(start - _MARGIN, 0), min(end + _MARGIN, cells)
            tile = self.features(images.take(range(first * self.stride, last * self.stride), axis))
            parts.append(tile.take(range(start - first, end - first), axis))
        return np.concatenate(parts, axis)
