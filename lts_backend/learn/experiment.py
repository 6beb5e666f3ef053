"""An experiment file: a grammar, real data, a task and a budget."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .. import yamlfile
from ..datasets.dataset import TEST, Dataset, Example
from ..datasets.groups import evenly_spread
from ..datasets.names import ClassMap, absent_from, share_a_class
from ..datasets.reading import read_dataset
from ..errors import DatasetError, LtsError
from ..grammar.reader import load_grammar
from ..grammar.schema import Grammar
from ..tasks import defaults
from ..yamlfile import Field
from .budget import Budget
from .judge import JudgeSettings
from .settings import Settings, read_settings

FORMAT = 1
_KEYS = (
    "format", "grammar", "real", "task", "classes", "budget", "network", "steps", "backbone", "working_pixels", "guard",
    "class_map", "labelled", "judge", "truth", "lts", "metasim",
)  # fmt: skip
_FEWEST_PHOTOS, MOST_PHOTOS = 3, 250


@dataclass(frozen=True)
class Experiment:
    grammar: Grammar
    real: Dataset  # without its test split
    class_map: ClassMap
    task: str
    classes: tuple[str, ...]  # the real classes to score; none for unlabelled photos
    budget: Budget
    network: str
    steps: int | None  # of training; by default, the network's own
    backbone: str
    working_pixels: int | None  # by default, as the objects' size asks
    guard: bool  # keep the method's result only if it beats the prior
    settings: Settings
    judge: JudgeSettings | None
    truth: Grammar | None  # the grammar behind a simulated target; only the report reads it

    @property
    def examples(self) -> Sequence[Example]:
        """The photos that a run reads."""
        return read_by_a_run(self.real).examples

    @property
    def missing_classes(self) -> list[str]:
        """Real classes that the grammar never makes."""
        return absent_from(self.class_map.classes(self.grammar.labels), self.classes)


def load_experiment(path: str | Path) -> Experiment:
    """Read an experiment, and the grammar and the real data that it names."""
    path = Path(path)
    root = yamlfile.parse(yamlfile.read_text(path), str(path))
    if "rules" in root.mapping():
        root.fail("this is a grammar. Name the experiment.yaml that 'lts init' wrote beside it.")
    fields = root.mapping(_KEYS, required=("format", "grammar", "real"))
    yamlfile.check_format(fields["format"], FORMAT)
    class_map = ClassMap.load(fields["class_map"].path() if "class_map" in fields else None)
    grammar, real = _grammar(fields["grammar"]), _real(fields["real"], class_map)
    if "labelled" in fields and not fields["labelled"].flag():
        real = real.unlabelled()
    task, network = _pairing(fields, real)
    if not grammar.learnable:
        fields["grammar"].fail("nothing in this grammar can be learned: it has no distribution that is not locked")
    classes = real.classes_for(task)
    if "classes" in fields:
        classes = tuple(dict.fromkeys(each.text(classes, "real class") for each in fields["classes"].items()))
        if not classes:
            fields["classes"].fail("list at least one class, or remove this line to use them all")
    if not real.photographed and not classes:
        fields["real"].fail(f"{real.folder} holds no photos, and its labels show no object")
    if classes and not share_a_class(classes, class_map.classes(grammar.labels)):
        fields["real"].fail(
            f"the photos ({', '.join(classes)}) and the grammar ({', '.join(grammar.labels)}) have no class in "
            "common. Match them with a 'class_map', or set 'labelled: false' to learn from the photos alone."
        )
    truth = _grammar(fields["truth"]) if "truth" in fields else None
    if truth and truth.parameters.keys() != grammar.parameters.keys():
        fields["truth"].fail("this grammar's distributions are not those of the one to be learned")
    return Experiment(
        grammar,
        real,
        class_map,
        task,
        classes,
        _budget(fields["budget"]) if "budget" in fields else Budget.parse("10m"),
        network,
        fields["steps"].integer(1, defaults.MOST_STEPS) if "steps" in fields else None,
        fields["backbone"].text() if "backbone" in fields else defaults.BACKBONE,
        fields["working_pixels"].integer(1024, 2**20) if "working_pixels" in fields else None,
        fields["guard"].flag() if "guard" in fields else True,
        read_settings(fields, grammar),
        JudgeSettings.read(fields["judge"]) if "judge" in fields else None,
        truth,
    )


def for_learning(real: Dataset) -> Dataset:
    """Without its test split. Real data that nothing can be learned from is refused."""
    usable = real.holding([example for example in real.examples if example.split != TEST])
    if (count := len(usable.examples)) < _FEWEST_PHOTOS:
        apart = " outside its test split" if count < len(real.examples) else ""
        raise DatasetError(f"{real.folder} has {count} photos{apart}, and learning needs {_FEWEST_PHOTOS} or more")
    return usable


def read_by_a_run(real: Dataset) -> Dataset:
    return real.holding([real.examples[index] for index in evenly_spread(len(real.examples), MOST_PHOTOS)])


def _pairing(fields: dict[str, Field], real: Dataset) -> tuple[str, str]:
    task = fields["task"].text(defaults.TASKS, "task") if "task" in fields else real.natural_task
    if real.classes and not real.classes_for(task):
        fields.get("task", fields["real"]).fail(real.lacking(task))
    if "network" not in fields:
        return task, defaults.network_for(task)
    network = fields["network"].text()
    try:
        defaults.check_pairing(task, network)
    except LtsError as error:
        fields["network"].fail(str(error))
    return task, network


def _grammar(field: Field) -> Grammar:
    if not (path := field.path()).is_file():
        field.fail(f"there is no file {path}")
    return load_grammar(path)


def _real(field: Field, class_map: ClassMap) -> Dataset:
    try:
        return for_learning(read_dataset(field.path(), class_map))
    except DatasetError as error:
        field.fail(str(error))


def _budget(field: Field) -> Budget:
    try:
        return Budget.parse(field.value)
    except LtsError as error:
        field.fail(str(error))
