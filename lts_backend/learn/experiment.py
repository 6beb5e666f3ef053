"""An experiment file: a grammar, real data, a task and a budget."""

from dataclasses import dataclass
from pathlib import Path

from .. import yamlfile
from ..datasets.dataset import Dataset, Example, absent_from
from ..datasets.formats import read_dataset
from ..datasets.groups import evenly_spread
from ..errors import DatasetError, LtsError
from ..grammar.reader import load_grammar
from ..grammar.schema import Grammar
from ..tasks import defaults
from ..yamlfile import Field
from .budget import Budget

FORMAT = 1
_KEYS = ("format", "grammar", "real", "task", "classes", "budget", "backbone", "working_pixels", "truth")
_FEWEST_PHOTOS, MOST_PHOTOS = 3, 250


@dataclass(frozen=True)
class Experiment:
    grammar: Grammar
    real: Dataset
    classes: tuple[str, ...]  # the real classes to score; none for unlabelled photos
    budget: Budget
    backbone: str = defaults.BACKBONE
    working_pixels: int = defaults.LEARNING_PIXELS
    truth: Grammar | None = None  # the grammar behind a simulated target; only the report reads it

    @property
    def examples(self) -> list[Example]:
        """The photos that a run reads."""
        return [self.real.examples[index] for index in evenly_spread(len(self.real.examples), MOST_PHOTOS)]

    @property
    def missing_classes(self) -> list[str]:
        """Real classes that the grammar never makes."""
        return absent_from(self.grammar.classes, self.classes)


def load_experiment(path: str | Path) -> Experiment:
    """Read an experiment, and the grammar and the real data that it names."""
    path = Path(path)
    root = yamlfile.parse(yamlfile.read_text(path), str(path))
    if "rules" in root.mapping():
        root.fail("this is a grammar. Name the experiment.yaml that 'lts init' wrote beside it.")
    fields = root.mapping(_KEYS, required=("format", "grammar", "real"))
    yamlfile.check_format(fields["format"], FORMAT)
    if "task" in fields:
        fields["task"].text(defaults.TASKS, "task")
    grammar, real = _grammar(fields["grammar"], path), _real(fields["real"], path)
    if not grammar.learnable:
        fields["grammar"].fail("nothing in this grammar can be learned: it has no distribution that is not locked")
    classes = real.mask_classes
    if "classes" in fields:
        classes = tuple(dict.fromkeys(each.text(real.mask_classes, "real class") for each in fields["classes"].items()))
        if not classes:
            fields["classes"].fail("list at least one class, or remove this line to use them all")
    if classes and not {name.casefold() for name in classes} & {name.casefold() for name in grammar.classes}:
        fields["real"].fail(
            f"the photos ({', '.join(classes)}) and the grammar ({', '.join(grammar.classes)}) have no class in "
            "common. Rename the grammar's labels to match."
        )
    truth = _grammar(fields["truth"], path) if "truth" in fields else None
    if truth and truth.parameters.keys() != grammar.parameters.keys():
        fields["truth"].fail("this grammar's distributions are not those of the one to be learned")
    return Experiment(
        grammar,
        real,
        classes,
        _budget(fields["budget"]) if "budget" in fields else Budget.parse("10m"),
        fields["backbone"].text() if "backbone" in fields else defaults.BACKBONE,
        fields["working_pixels"].integer(1024, 2**20) if "working_pixels" in fields else defaults.LEARNING_PIXELS,
        truth,
    )


def check_real(real: Dataset) -> None:
    """Refuse real data that nothing can be learned from."""
    if real.classes and not real.mask_classes:
        raise DatasetError(f"{real.folder} has boxes but no masks, which segmentation needs")
    if len(real.examples) < _FEWEST_PHOTOS:
        raise DatasetError(
            f"{real.folder} has {len(real.examples)} photos, and learning needs {_FEWEST_PHOTOS} or more"
        )


def _resolved(field: Field, experiment: Path) -> Path:
    return experiment.parent / Path(field.text()).expanduser()


def _grammar(field: Field, experiment: Path) -> Grammar:
    if not (path := _resolved(field, experiment)).is_file():
        field.fail(f"there is no file {path}")
    return load_grammar(path)


def _real(field: Field, experiment: Path) -> Dataset:
    try:
        real = read_dataset(_resolved(field, experiment))
        check_real(real)
    except DatasetError as error:
        field.fail(str(error))
    return real


def _budget(field: Field) -> Budget:
    try:
        return Budget.parse(field.value)
    except LtsError as error:
        field.fail(str(error))
