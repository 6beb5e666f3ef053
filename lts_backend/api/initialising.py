"""`lts init`."""

import json
import re
from importlib.resources import files
from pathlib import Path
from typing import Any

from .. import yamlfile
from ..datasets.dataset import Dataset
from ..datasets.mnist import read_mnist
from ..datasets.names import absent_from
from ..datasets.reading import read_dataset
from ..errors import LtsError, OutputError, unknown
from ..files import atomic, reference
from ..grammar.reader import load_grammar
from ..learn.experiment import for_learning
from .arguments import fitted_size
from .digits import digit_stacks, mnist_folder

TEMPLATES = ("street", "aerial", "digits")
_LONGEST_SIDE = 1920  # larger photos would make every render slow, and trainers shrink them anyway


def init(
    folder: str | Path, template: str = "street", *, real: str | Path | None = None, models: str | Path | None = None
) -> dict[str, Any]:
    """Write `grammar.yaml` and `experiment.yaml`, with the task, the classes and the image size of the real data."""
    folder = Path(folder)
    if template not in TEMPLATES:
        raise LtsError(unknown("template", template, TEMPLATES))
    if models is not None and template != "digits":
        raise LtsError("Only the digits template takes --models, which names MNIST's folder.")
    grammar, experiment = (template_text(template, name) for name in ("grammar.yaml", "experiment.yaml"))
    task, classes, photos = str(yamlfile.parse(experiment, template).value["task"]), list[str](), 0
    if real is not None:
        dataset = for_learning(read_dataset(real))
        task = dataset.natural_task if dataset.classes and not dataset.classes_for(task) else task
        classes, photos = list(dataset.classes_for(task)), len(dataset.examples)
        grammar = with_setting(grammar, "size", _usual_size(dataset))
        experiment = with_setting(with_setting(experiment, "real", reference(Path(real), folder)), "task", task)
        if classes:
            experiment = with_setting(experiment.replace("# classes:", "classes:"), "classes", classes)
    contents = digit_stacks(*read_mnist(mnist_folder(models), "train")) if template == "digits" else {}
    write_new(folder, contents | {"grammar.yaml": grammar.encode(), "experiment.yaml": experiment.encode()})
    written = load_grammar(folder / "grammar.yaml")
    return {
        "grammar": str(folder / "grammar.yaml"),
        "experiment": str(folder / "experiment.yaml"),
        "task": task,
        "photos": photos,
        "classes": classes,
        "missing_classes": absent_from(written.classes, classes),
        "size": list(written.size),
    }


def write_new(folder: Path, contents: dict[str, bytes]) -> None:
    """Writes nothing if one of the files is there with other contents."""
    for name, content in contents.items():
        if (folder / name).exists() and (folder / name).read_bytes() != content:
            raise OutputError(f"{folder / name} already exists. Name another folder.")
    for name, content in contents.items():
        with atomic(folder / name) as partial:
            partial.write_bytes(content)


def template_text(template: str, name: str) -> str:
    return (files("lts_backend.assets") / template / name).read_text(encoding="utf-8")


def with_setting(text: str, key: str, value: Any) -> str:
    """A template's text with one top-level line replaced. JSON is YAML, and quotes a user's text safely."""
    line = f"{key}: {json.dumps(value, ensure_ascii=False)}"
    return re.sub(rf"^{key}:.*$", lambda _: line, text, count=1, flags=re.MULTILINE)


def _usual_size(dataset: Dataset) -> list[int]:
    size = dataset.usual_size()
    return list(fitted_size(size, min(max(size), _LONGEST_SIDE)))
