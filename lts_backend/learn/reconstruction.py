"""Meta-Sim's first part: the whole network learns to give back the grammar's own scenes."""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn.functional import cross_entropy, mse_loss

from ..grammar.transformer import SIZES, Encoded, batched
from .settings import MetaSimSettings
from .trainable import Trainable, difference

_ATTRIBUTE_WEIGHT = 100  # beside the cross-entropy on classes: an error of a tenth of a range is large


def reconstruct(
    network: Trainable, scenes: Sequence[Encoded], settings: MetaSimSettings, rng: np.random.Generator
) -> None:
    blank, steps = network.blank, settings.reconstruction_steps
    optimiser = torch.optim.Adam(network.weights.values(), settings.reconstruction_rate)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, steps)
    for _ in range(steps):
        encoded = batched([scenes[index] for index in rng.integers(len(scenes), size=settings.batch).tolist()])
        kinds, attributes, sizes = network.outputs(encoded).split([len(blank.kinds), len(blank.slots), SIZES], 1)
        errors = difference(attributes, torch.from_numpy(encoded.attributes), encoded.wraps).square()
        loss = cross_entropy(kinds, torch.tensor(encoded.kinds.argmax(axis=1))) + errors.mean()
        mutable = torch.from_numpy(encoded.sources >= 0)
        loss = loss + mse_loss(sizes, torch.from_numpy(encoded.sizes))
        loss = loss + _ATTRIBUTE_WEIGHT * errors[mutable].sum() / mutable.sum().clamp(min=1)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
