"""`lts init`."""

import json
import re
from importlib.resources import files
from pathlib import Path
from typing import Any

from .. import yamlfile
from ..datasets.dataset import Dataset
from ..datasets.mnist import read_mnist
from ..datasets.names import ClassMap, absent_from, distinct, share_a_class
from ..datasets.padding import fitted_padding
from ..datasets.reading import read_dataset
from ..errors import LtsError, unknown
from ..files import reference, write_new
from ..grammar.model_files import measure_with
from ..grammar.reader import load_grammar, parse_grammar
from ..learn.experiment import for_learning, read_by_a_run
from ..progress import Progress, silent
from .arguments import checked_size, fitted_size
from .digits import digit_stacks, mnist_folder
from .starting import scenery, tabletop
from .starting.evidence import shown_by_class
from .starting.models import Found, find_models

TEMPLATES = ("street", "tabletop", "aerial", "digits")
_LONGEST_SIDE = 1920  # larger photos would make every render slow, and trainers shrink them anyway


def init(
    folder: str | Path,
    template: str | None = None,
    *,
    real: str | Path | None = None,
    models: str | Path | None = None,
    class_map: str | Path | None = None,
    size: tuple[int, int] | None = None,
    focal: float | None = None,
    photo_textures: bool = False,
    blender: str | None = None,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Write `grammar.yaml` and `experiment.yaml`, fitted to the real data and the models.

    The template is `tabletop` if there are models, and else `street`. `focal` is in pixels of the photos.
    With `photo_textures`, renders will hold pieces of the photos.
    """
    folder, template, renaming = (
        Path(folder),
        template or ("tabletop" if models else "street"),
        ClassMap.load(class_map),
    )
    if template not in TEMPLATES:
        raise LtsError(unknown("template", template, TEMPLATES))
    if focal is not None and not 1 <= focal <= 1e6:
        raise LtsError("A focal length is in pixels, from 1 to 1,000,000.")
    if photo_textures and real is None:
        raise LtsError("Photo textures are cut from your photos. Name those with --real.")
    measure_with(blender)
    dataset = None if real is None else for_learning(read_dataset(real, renaming))
    text, experiment = (template_text(template, name) for name in ("grammar.yaml", "experiment.yaml"))
    task = str(yamlfile.parse(experiment, template).value["task"])
    task = dataset.natural_task if dataset and dataset.classes and not dataset.classes_for(task) else task
    classes, own = list(dataset.classes_for(task)) if dataset else [], dataset.usual_size() if dataset else None
    if own == (1, 1) and size is None:
        raise LtsError(f"{real} holds labels that do not tell their images' size. Give it with --size.")
    if size := size or (own and photo_size(own)):
        text = with_setting(text, "size", list(checked_size(size)))
    contents, found = dict[str, bytes](), list[Found]()
    if template == "digits":
        contents = digit_stacks(*read_mnist(mnist_folder(models), "train"))
    else:
        text, found = _fitted(text, template, dataset, models, renaming, focal, folder, progress)
    if photo_textures and dataset:
        text, sheets = _dressed(text, folder, contents, read_by_a_run(dataset), renaming, progress)
        contents |= sheets
    made = renaming.classes(_labels(text))
    # Photos that were sorted into folders by something other than their class are still photos.
    unrelated = dataset is not None and dataset.format == "classes" and not share_a_class(classes, made)
    classes = [] if unrelated else classes
    if real is not None:
        experiment = with_setting(with_setting(experiment, "real", reference(Path(real), folder)), "task", task)
    if classes:
        experiment = with_setting(experiment.replace("# classes:", "classes:"), "classes", classes)
    if class_map is not None:
        experiment += f"\nclass_map: {json.dumps(reference(Path(class_map), folder), ensure_ascii=False)}\n"
    experiment += "\n# The photos' folders name none of the grammar's classes.\nlabelled: false\n" * unrelated
    write_new(folder, contents | {"grammar.yaml": text.encode(), "experiment.yaml": experiment.encode()})
    written = load_grammar(folder / "grammar.yaml")
    return {
        "grammar": str(folder / "grammar.yaml"),
        "experiment": str(folder / "experiment.yaml"),
        "task": task,
        "photos": len(dataset.examples) if dataset else 0,
        "labels_only": bool(dataset and not dataset.photographed),
        "classes": classes,
        "missing_classes": absent_from(made, classes),
        "size": list(written.size),
        "box_padding": written.box_padding,
        "textured_from": len(written.photos),
        "models": [
            {"file": str(each.path), "class": each.label, "guessed_units": each.units, "size": each.size.tolist()}
            for each in found
        ],
    }


def photo_size(own: tuple[int, int]) -> tuple[int, int]:
    """At which to render for photos of this size."""
    return fitted_size(own, min(max(own), _LONGEST_SIDE))


def _fitted(
    text: str,
    template: str,
    real: Dataset | None,
    models: str | Path | None,
    class_map: ClassMap,
    focal: float | None,
    folder: Path,
    progress: Progress,
) -> tuple[str, list[Found]]:
    """The template's text after its edits, and the user's models as it has them."""
    grammar, document = parse_grammar(text, template), yamlfile.parse(text, template).value
    if padding := fitted_padding(real) if real else 0.0:
        document.insert(1, "box_padding", padding, comment="of the image's width, round real boxes")
    shown, classes, found = shown_by_class(real, padding), real.classes if real else (), list[Found]()
    own = real.usual_size() if real else (1, 1)
    document["rules"]["camera"].update(scenery.lens_of(real, focal, grammar.size if own == (1, 1) else own))
    if models is not None and template == "tabletop":
        found = find_models(Path(models), classes, class_map, tabletop.LARGEST, progress)
        if not any(each.label for each in found):
            raise LtsError(
                f"No model in {models} is named after one of the classes ({', '.join(classes)}). Rename the files, or "
                "give --class-map a file with a line of 'model: class' for each."
            )
        tabletop.lay_table(document, found, classes, shown, folder)
    elif shown or models is not None:
        made = scenery.nodes_by_class(grammar, class_map)
        scenery.widen_counts(document, grammar, made, shown)
        if models is not None:
            found = find_models(Path(models), class_map.classes(grammar.classes), class_map, scenery.LARGEST, progress)
            added = {each.path: each for each in scenery.add_models(document, grammar, made, found, folder)}
            found = [added.get(each.path, each._replace(label=None)) for each in found]
    return yamlfile.dump(document) if document != yamlfile.parse(text, template).value else text, found


def _dressed(
    text: str, folder: Path, contents: dict[str, bytes], real: Dataset, class_map: ClassMap, progress: Progress
) -> tuple[str, dict[str, bytes]]:
    from ..textures.dressing import dress  # scipy is slow to import

    if contents:
        raise LtsError("The digits template has no surface for photo textures.")
    file = str(folder / "grammar.yaml")
    sheets = dress(document := yamlfile.parse(text, file).value, parse_grammar(text, file), real, class_map, progress)
    return yamlfile.dump(document), sheets


def _labels(text: str) -> tuple[str, ...]:
    """The classes that a rule makes."""
    rules = yamlfile.parse(text, "grammar").value["rules"].values()
    return distinct([str(rule["label"]) for rule in rules if "label" in rule])


def template_text(template: str, name: str) -> str:
    return (files("lts_backend.assets") / template / name).read_text(encoding="utf-8")


def with_setting(text: str, key: str, value: Any) -> str:
    """A template's text with one top-level line replaced. JSON is YAML, and quotes a user's text safely."""
    line = f"{key}: {json.dumps(value, ensure_ascii=False)}"
    return re.sub(rf"^{key}:.*$", lambda _: line, text, count=1, flags=re.MULTILINE)
