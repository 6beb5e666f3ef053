"""The levels of difficulty that the KITTI format defines."""

from typing import NamedTuple

from .dataset import Thing

KIN = {"van": "car", "person sitting": "pedestrian"}  # to take the first for the second is no error


class Level(NamedTuple):
    lowest: float  # pixels
    truncation: float
    occlusion: int

    def counts(self, thing: Thing) -> bool:
        truncation, occlusion = thing.hidden
        return (
            thing.box[3] - thing.box[1] >= self.lowest and truncation <= self.truncation and occlusion <= self.occlusion
        )


LEVELS = {"easy": Level(40, 0.15, 0), "moderate": Level(25, 0.3, 1), "hard": Level(25, 0.5, 2)}
