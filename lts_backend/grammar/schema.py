"""A grammar once it has been read."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..stage.models.model import Attribute, Number, Text, Word
from .distributions import Distribution
from .values import Value, outcomes

if TYPE_CHECKING:
    from .transformer import Transformer

FORMAT = 1
SIZE = 640, 480  # of a grammar that states none
MAX_NODES = 10_000
MAX_CLASSES = 254  # a mask is 8-bit, and 255 is unlabelled
MIN_SIDE, MAX_SIDE = 4, 8192  # Blender renders nothing smaller

_ANYWHERE: dict[str, Attribute] = {
    "place": Word(("area", "path", "surface")),
    "surface": Text(),
    "pose": Word(("upright", "resting")),
    "z": Number(0),
    "yaw": Number(0),
    "pitch": Number(0),
    "roll": Number(0),
    "scale": Number(1, 1e-6),
}
IN_AREA: dict[str, Attribute] = {"x": Number(0), "y": Number(0), "u": Number(0.5, 0, 1), "v": Number(0.5, 0, 1)}
ON_PATH: dict[str, Attribute] = {
    "path": Word(("main", "crossing")),
    "side": Word(("right", "left")),
    "distance": Number(0),
    "gap": Number(0, 0),
    "lane": Number(1, -100, 100, whole=True),
    "across": Number(0.5),
    "offset": Number(0),
}
PLACEMENT = {**_ANYWHERE, **IN_AREA, **ON_PATH}

# A distribution for each parameter, by name.
Policy = Mapping[str, Distribution]


@dataclass(frozen=True)
class Parameter:
    """One distribution in a grammar."""

    prior: Distribution
    learned: Distribution | None
    locked: bool
    options: tuple[str, ...]  # what a choice's indices stand for
    keys: tuple[Any, ...]  # where it is in the file
    movable: tuple[bool, bool] = (False, False)  # whether its attribute allows values beyond each of its limits

    @property
    def is_count(self) -> bool:
        """Whether it draws a number of children."""
        return "count" in self.keys[3:] and not self.options


@dataclass(frozen=True)
class Rule:
    """A named rule, or an entry in a `children` list, which overrides the rule that it names."""

    name: str
    based_on: Value | None = None  # another rule's name: an entry's `rule`, or a rule's `one_of`
    count: Value | None = None
    asset: Value | None = None
    label: str | None = None
    solid: bool | None = None
    attributes: Mapping[str, Value] = field(default_factory=dict)
    materials: Mapping[str, Value] = field(default_factory=dict)
    children: tuple["Rule", ...] = ()
    _merged: dict[str, "Rule"] = field(default_factory=dict, init=False, repr=False, compare=False)

    @cached_property
    def fewest(self) -> int:
        return min(outcomes(self.count)) if self.count else 1

    def over(self, beneath: "Rule") -> "Rule":
        """The rule that it names, with its own values in place of that one's."""
        if beneath.name not in self._merged:
            self._merged[beneath.name] = replace(
                beneath,
                asset=self.asset or beneath.asset,
                label=self.label or beneath.label,
                solid=beneath.solid if self.solid is None else self.solid,
                attributes={**beneath.attributes, **self.attributes},
                materials={**beneath.materials, **self.materials},
                children=self.children + beneath.children,
            )
        return self._merged[beneath.name]


@dataclass(frozen=True)
class Grammar:
    file: str
    text: str
    start: str
    rules: Mapping[str, Rule]
    parameters: Mapping[str, Parameter]
    classes: tuple[str, ...]
    size: tuple[int, int]  # width and height, in pixels
    max_depth: int
    prior_share: float
    files: Mapping[tuple[Any, ...], str]  # the absolute path of each file that a rule names, by where it does
    behind: Mapping[tuple[Any, ...], list[str]]  # likewise, the files that each stands for or reads
    transformer: "Transformer | None" = None
    box_padding: float | None = None  # how loosely the user's boxes are drawn, in image widths
    pieces: Mapping[str, Mapping[int, str]] = field(default_factory=dict)  # photos' digests, by sheet and number

    @property
    def photos(self) -> set[str]:
        """The digests of the photos that its scenes may show pieces of."""
        return {photo for sheet in self.pieces.values() for photo in sheet.values()}

    def without_photos(self, photos: Collection[str]) -> "Grammar":
        """A copy whose scenes show no piece of these."""
        kept = {
            path: {number: photo for number, photo in sheet.items() if photo not in photos}
            for path, sheet in self.pieces.items()
        }
        return replace(self, pieces=kept)

    @property
    def needs(self) -> tuple[str, ...]:
        """Every file that rendering reads."""
        return tuple(dict.fromkeys(path for paths in self.behind.values() for path in paths))

    @property
    def labels(self) -> tuple[str, ...]:
        """The classes that some rule makes."""
        made = {each.label for rule in self.rules.values() for each in (rule, *rule.children)}
        return tuple(name for name in self.classes if name in made)

    @property
    def learnable(self) -> list[str]:
        return [name for name, parameter in self.parameters.items() if not parameter.locked]

    @property
    def policy(self) -> Policy:
        """Learned values where there are any."""
        return {name: each.learned or each.prior for name, each in self.parameters.items()}

    @property
    def prior(self) -> Policy:
        """The author's distributions. A value that was learned and then locked stays as it was locked."""
        return {**self.policy, **self.learnable_prior}

    @property
    def learnable_prior(self) -> Policy:
        return {name: self.parameters[name].prior for name in self.learnable}

    def with_policy(
        self, policy: Policy, prior_share: float = 0.0, transformer: "Transformer | None" = None
    ) -> "Grammar":
        """A copy that samples from `policy`, locked values aside."""
        parameters = dict(self.parameters)
        for name in self.learnable:
            learned = None if policy[name] == parameters[name].prior else policy[name]
            parameters[name] = replace(parameters[name], learned=learned)
        return replace(self, parameters=parameters, prior_share=prior_share, transformer=transformer)
