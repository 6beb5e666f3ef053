"""`lts init`."""

import json
import os
import re
from collections import Counter
from importlib.resources import files
from pathlib import Path
from typing import Any

from ..datasets.dataset import absent_from
from ..datasets.formats import read_dataset
from ..datasets.groups import evenly_spread
from ..datasets.images import image_size
from ..errors import LtsError, OutputError, unknown
from ..files import write_text
from ..grammar.reader import parse_grammar
from ..learn.experiment import MOST_PHOTOS, check_real
from .arguments import fitted_size

TEMPLATES = ("street",)
_LONGEST_SIDE = 1920  # larger photos would make every render slow, and trainers shrink them anyway


def init(folder: str | Path, template: str = "street", *, real: str | Path | None = None) -> dict[str, Any]:
    """Write `grammar.yaml` and `experiment.yaml`, with the classes and the image size of the real data."""
    folder = Path(folder)
    if template not in TEMPLATES:
        raise LtsError(unknown("template", template, TEMPLATES))
    grammar, experiment = (template_text(template, name) for name in ("grammar.yaml", "experiment.yaml"))
    classes: tuple[str, ...] = ()
    photos = 0
    if real is not None:
        dataset = read_dataset(real)
        check_real(dataset)
        classes, photos = dataset.mask_classes, len(dataset.examples)
        sizes = Counter(image_size(dataset.examples[index].image) for index in evenly_spread(photos, MOST_PHOTOS))
        size = sizes.most_common(1)[0][0]
        grammar = with_setting(grammar, "size", list(fitted_size(size, min(max(size), _LONGEST_SIDE))))
        experiment = with_setting(experiment, "real", _reference(Path(real), folder))
        if classes:
            experiment = with_setting(experiment.replace("# classes:", "classes:"), "classes", list(classes))
    texts = {folder / "grammar.yaml": grammar, folder / "experiment.yaml": experiment}
    for path, text in texts.items():
        if path.exists() and path.read_bytes() != text.encode():
            raise OutputError(f"{path} already exists. Name another folder.")
    for path, text in texts.items():
        write_text(path, text)
    parsed = parse_grammar(grammar)
    return {
        "grammar": str(folder / "grammar.yaml"),
        "experiment": str(folder / "experiment.yaml"),
        "task": "segment",
        "photos": photos,
        "classes": list(classes),
        "missing_classes": absent_from(parsed.classes, classes),
        "size": list(parsed.size),
    }


def template_text(template: str, name: str) -> str:
    return (files("lts_backend.assets") / template / name).read_text(encoding="utf-8")


def with_setting(text: str, key: str, value: Any) -> str:
    """A template's text with one top-level line replaced. JSON is YAML, and quotes a user's text safely."""
    line = f"{key}: {json.dumps(value, ensure_ascii=False)}"
    return re.sub(rf"^{key}:.*$", lambda _: line, text, count=1, flags=re.MULTILINE)


def _reference(real: Path, folder: Path) -> str:
    """Relative where the two are near enough to be moved together."""
    real, folder = real.resolve(), folder.resolve()
    return Path(os.path.relpath(real, folder)).as_posix() if real.is_relative_to(folder.parent) else str(real)
