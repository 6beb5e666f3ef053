"""The datasets and the arms of the benchmark on real photos."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Suite:
    title: str
    folds: tuple[tuple[str, tuple[str, ...]], ...]  # the folder to learn from, and those to score on
    images: int  # rendered for each arm
    generating: dict[str, Any]
    scoring: dict[str, Any] = field(default_factory=dict)
    highlight: str | None = None  # a class with a column of its own
    models: bool = False  # the example screws
    second_model: bool = True


SUITES = {
    "camvid": Suite("CamVid", (("fit", ("test",)),), 240, {"format": "masks", "size": (336, 252)}, highlight="car"),
    "kitti": Suite(
        "KITTI",
        (("fold_a", ("fold_b",)), ("fold_b", ("fold_a",))),
        160,
        {"format": "kitti", "size": (644, 196), "classes": ["Car"]},
        {"classes": ["Car"], "difficulty": "moderate", "pixels": 644 * 196, "steps": 1000},
        second_model=False,
    ),
    "screws": Suite(
        "Screws",
        (("train", ("valid", "test")),),
        300,
        {"format": "yolo", "size": (294, 294), "loose_boxes": True},
        models=True,
    ),
}


@dataclass(frozen=True)
class Arm:
    title: str
    method: str | None = None
    textured: bool = False
    photos: str = "all"  # or ten, or unlabelled
    rendered: bool = True  # trains on renders
    real: bool = False  # and on its photos
    suites: tuple[str, ...] = ("camvid",)
    seeds: int = 1
    second_model: bool = False
    without: tuple[str, ...] = ()  # attributes that an ablation takes out of the template


PRIOR, AUTO, REAL, TEXTURED, TEN, TEN_AND_AUTO = "prior", "auto", "real", "textured-prior", "ten", "ten-and-auto"
_HEADLINE: dict[str, Any] = {"suites": tuple(SUITES), "seeds": 3, "second_model": True}
ARMS = {
    PRIOR: Arm("The prior", **_HEADLINE),
    TEXTURED: Arm("The prior, with photo textures", textured=True),
    "random": Arm("Best of 16 random, with photo textures", "random", textured=True),
    "lts": Arm("`lts`, with photo textures", "lts", textured=True),
    "metasim": Arm("`metasim`, with photo textures", "metasim", textured=True),
    AUTO: Arm("`auto`, with photo textures", "auto", textured=True, **_HEADLINE),
    "auto-procedural": Arm("`auto`, copying no pixel", "auto"),
    "auto-unlabelled": Arm("`auto`, from unlabelled photos", "auto", photos="unlabelled"),
    REAL: Arm("All real photos alone", rendered=False, real=True, **_HEADLINE),
    TEN: Arm("Ten real photos alone", photos="ten", rendered=False, real=True),
    TEN_AND_AUTO: Arm("Those ten, and `auto` learned from them", "auto", textured=True, photos="ten", real=True),
    "open-gaps": Arm("The prior, without `fill_gaps`", without=("fill_gaps",)),
    "plain-sensor": Arm(
        "The prior, without tone curve, glare, vignette, sharpening or compression",
        without=("contrast", "glare", "vignette", "sharpen", "compression"),
    ),
}
SECOND_MODEL = "resnet18"
# Each of the first arms is compared with the second, on the same test photos.
COMPARED = [
    *((AUTO, other) for other in (PRIOR, TEXTURED, "random", "lts", "metasim")),
    *((arm, PRIOR) for arm in (TEXTURED, "auto-procedural", "auto-unlabelled", "open-gaps", "plain-sensor", REAL)),
    (TEN_AND_AUTO, TEN),
]
