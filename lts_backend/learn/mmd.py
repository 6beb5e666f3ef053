"""Meta-Sim's distribution loss: a Gaussian-kernel MMD between InceptionV3's first two pooled maps."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import interpolate

from ..errors import LtsError
from ..tasks.backbone import DEVICE, pretrained

_WIDTHS = (0.25, 1.0, 4.0)  # of the kernels, as multiples of the photos' usual squared distance
_SMALLEST_SIDE, _NATIVE_SIDE = 27, 299


class DistributionLoss:
    def __init__(self, photos: np.ndarray, resize: bool) -> None:
        """`photos` are (N, H, W, 3) uint8."""
        if min(photos.shape[1:3]) < _SMALLEST_SIDE and not resize:
            raise LtsError(
                f"Inception needs images of {_SMALLEST_SIDE} pixels a side. Set 'resize: true' under metasim."
            )
        net = pretrained("inception_v3.tv_in1k").eval().requires_grad_(False).to(DEVICE)
        first = torch.nn.Sequential(net.Conv2d_1a_3x3, net.Conv2d_2a_3x3, net.Conv2d_2b_3x3, net.Pool1)
        self._stages = first, torch.nn.Sequential(net.Conv2d_3b_1x1, net.Conv2d_4a_3x3, net.Pool2)
        self._resize = resize
        with torch.no_grad():
            parts = [self._maps(part.to(DEVICE).float()) for part in torch.tensor(photos).split(8)]
        self._photos = [torch.cat(maps) for maps in zip(*parts, strict=True)]
        self._scales = list(map(_usual_square, self._photos))

    def __call__(self, images: np.ndarray) -> tuple[float, np.ndarray]:
        """The loss for a batch of renders, and its gradient with respect to their pixels."""
        pixels = torch.tensor(images, device=DEVICE).float().requires_grad_()
        layers = zip(self._maps(pixels), self._photos, self._scales, strict=True)
        loss = torch.stack([squared_mmd(*layer) for layer in layers]).sum()
        return loss.item(), torch.autograd.grad(loss, pixels)[0].cpu().numpy()

    def _maps(self, pixels: Tensor) -> list[Tensor]:
        """Flattened, and not pooled, so that they say where things are."""
        maps, flattened = pixels.permute(0, 3, 1, 2) / 127.5 - 1, []
        if self._resize:
            maps = interpolate(maps, _NATIVE_SIDE, mode="bilinear")
        for stage in self._stages:
            maps = stage(maps)
            flattened.append(maps.flatten(1))
        return flattened


def _usual_square(maps: Tensor) -> Tensor:
    """Of the distance between two rows; where they are all one, of their length."""
    return torch.pdist(maps).square().median().nan_to_num() or maps[0].square().sum() + 1e-9


def squared_mmd(first: Tensor, second: Tensor, scale: Tensor) -> Tensor:
    """The unbiased estimate, for two sets of rows."""

    def likeness(one: Tensor, other: Tensor) -> Tensor:
        squares = one.square().sum(dim=1)[:, None] + other.square().sum(dim=1) - 2 * one @ other.T
        kernel = torch.stack([torch.exp(-squares / (width * scale)) for width in _WIDTHS]).mean(dim=0)
        if one is not other:
            return kernel.mean()
        return (kernel.sum() - kernel.trace()) / max(len(one) * (len(one) - 1), 1)

    return likeness(first, first) - 2 * likeness(first, second) + likeness(second, second)
