"""The commands."""

import sys
from typing import Any

import click

import lts_backend as api

from ..tasks import defaults
from . import describe, options
from .console import perform
from .options import with_hardware


def _example(command: str) -> str:
    return f"\b\nExample:\n  lts {command}"


@click.group(
    epilog=_example("demo"), context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(package_name="learning-to-simulate")
def main() -> None:
    """Learn a scene grammar from real photos, and render labelled datasets with Blender."""


@main.command(epilog=_example("demo --out lts-demo"))
@click.option("--out", metavar="DIR", default="lts-demo", show_default=True, help="The folder to write.")
@options.budget
@options.seed
@options.hardware
@options.as_json
def demo(as_json: bool, **given: Any) -> None:
    """Do the whole job with no input: learn, generate, report.

    The target is rendered from a hidden street grammar, so no photos are needed.
    """
    perform(lambda progress: api.demo(**with_hardware(given), progress=progress), describe.demo, as_json)


@main.command(epilog=_example("init screws --real export --models models"))
@click.argument("folder", metavar="DIR")
@click.option("--template", help="street, tabletop, aerial or digits.  [default: tabletop with models, or else street]")
@click.option("--real", metavar="PATH", help="Your export, in any format that lts reads, or photos alone.")
@click.option("--models", metavar="PATH", help="Your 3D models. For digits, MNIST's folder, which is else downloaded.")
@options.class_map
@click.option("--size", metavar="WxH", callback=options.parse_size, help="Image size, in place of the photos'.")
@click.option("--focal", type=float, metavar="PIXELS", help="The camera's focal length, if no calibration gives it.")
@click.option("--photo-textures", is_flag=True, help="Cut textures from your photos. Renders will hold pieces of them.")
@options.blender
@options.as_json
def init(as_json: bool, **given: Any) -> None:
    """Write a grammar and an experiment to start from."""
    perform(lambda progress: api.init(**given, progress=progress), describe.init, as_json)


@main.command(epilog=_example("check street/experiment.yaml"))
@click.argument("file")
@options.blender
@options.as_json
def check(as_json: bool, **given: Any) -> None:
    """Validate a grammar or an experiment, and what it names."""
    perform(lambda _: api.check(**given), describe.check, as_json)


@main.command(epilog=_example("preview street/grammar.yaml --out preview.png"))
@click.argument("grammar")
@click.option("--out", metavar="PNG", default="preview.png", show_default=True, help="The picture to write.")
@click.option("-n", "--count", type=int, default=8, show_default=True, help="Number of scenes.")
@options.engine
@options.size
@options.seed
@options.hardware
@options.as_json
def preview(as_json: bool, **given: Any) -> None:
    """Render a contact sheet with labels drawn on."""
    perform(lambda progress: api.preview(**with_hardware(given), progress=progress), describe.preview, as_json)


@main.command(epilog=_example("learn street/experiment.yaml --out street/run --budget 10m"))
@click.argument("experiment")
@click.option("--out", metavar="RUN", required=True, help="The folder for learned.yaml, report.html and result.json.")
@click.option("--method", default="auto", show_default=True, help="auto, lts, metasim, random or random-parameters.")
@options.budget
@options.seed
@options.hardware
@options.as_json
def learn(as_json: bool, **given: Any) -> None:
    """Learn a grammar's parameters from real photos.

    Repeat an interrupted command to continue it.
    """
    perform(lambda progress: api.learn_grammar(**with_hardware(given), progress=progress), describe.learn, as_json)


@main.command(epilog=_example("generate street/run/learned.yaml -n 400 --format masks --out street/learned"))
@click.argument("grammar")
@click.option("-n", "--count", type=int, required=True, help="Number of images.")
@click.option("--out", metavar="DIR", required=True, help="The folder to write.")
@click.option("--format", default="coco", show_default=True, help="coco, yolo, kitti, voc, masks or classes.")
@options.size
@click.option(
    "--quality", metavar="[draft|final]", default="final", show_default=True, help="Draft is about twice as fast."
)
@options.engine
@click.option("--class", "classes", metavar="NAME", multiple=True, help="Write this class. Repeat, in your own order.")
@options.class_map
@click.option("--split", metavar="SHARES", help="Of train, val and perhaps test, as 80/20 or 80/10/10.")
@click.option("--with-real", metavar="DIR", help="Add these photos, take their classes, and validate on them alone.")
@click.option("--polygons", is_flag=True, help="For yolo: outlines in place of boxes.")
@click.option("--loose-boxes", is_flag=True, help="Pad boxes as the real ones are, by the grammar's box_padding.")
@click.option("--depth", is_flag=True, help="Also write depth in metres, as EXR.")
@click.option("--normals", is_flag=True, help="Also write normals in camera axes, as EXR.")
@click.option("--occlusion", is_flag=True, help="Measure how much of each object is hidden. Slower.")
@options.seed
@options.hardware
@options.as_json
def generate(as_json: bool, **given: Any) -> None:
    """Render a labelled dataset.

    Repeat an interrupted command to continue it, or raise -n to extend the dataset.
    """
    perform(lambda progress: api.generate(**with_hardware(given), progress=progress), describe.generate, as_json)


@main.command(epilog=_example("evaluate --train street/learned --test photos-test"))
@click.option("--train", metavar="DIR", multiple=True, required=True, help="A dataset to train on. Repeat to combine.")
@click.option("--test", metavar="DIR", multiple=True, required=True, help="A dataset to score on. Repeat to combine.")
@click.option(
    "--task", type=click.Choice(defaults.TASKS), help="[default: segment, or detect if --test has only boxes]"
)
@click.option("--class", "classes", metavar="NAME", multiple=True, help="Score only this class. Repeat for more.")
@options.class_map
@click.option(
    "--share", "shares", type=float, multiple=True, help="Of training. Give one for each --train.  [default: by size]"
)
@click.option("--difficulty", metavar="[easy|moderate|hard]", help="Score only these objects of a KITTI test set.")
@click.option("--pixels", type=int, help="In each image as the model sees it.  [default: as the objects' size asks]")
@click.option("--network", type=click.Choice(defaults.NETWORKS), help="[default: frozen, or spatial to detect]")
@click.option("--steps", type=int, help="Of training, in place of the network's own.")
@click.option(
    "--backbone", default=defaults.BACKBONE, show_default=True, help="The timm model under frozen or spatial."
)
@click.option("--out", metavar="DIR", help="Save the model here, with its predictions drawn on the test images.")
@options.seed
@options.as_json
def evaluate(as_json: bool, **given: Any) -> None:
    """Train a fresh model, and score it on a test set."""
    perform(lambda progress: api.evaluate(**given, progress=progress), describe.evaluate, as_json)


@main.command(epilog=_example("pack street/experiment.yaml --out street-packed"))
@click.argument("experiment")
@click.option("--out", metavar="DIR", required=True, help="The folder to write.")
@options.blender
@options.as_json
def pack(as_json: bool, **given: Any) -> None:
    """Copy an experiment, or a grammar, with every model, texture and photo that it needs."""
    perform(lambda progress: api.pack(**given, progress=progress), describe.pack, as_json)


@main.command(epilog=_example("reproduce mixtures --out mixtures --seeds 3"))
@click.argument("name")
@click.option("--out", metavar="DIR", help="The folder to write.  [default: NAME]")
@click.option("--seeds", type=int, default=1, show_default=True, help="How often to run each arm.")
@click.option("--arm", "arms", metavar="ARM", multiple=True, help="Run only this arm. Repeat for more.")
@click.option(
    "--schedule", metavar="[laptop|paper|smoke]", default="laptop", show_default=True, help="How large a run."
)
@click.option("--real", metavar="DIR", help="Learn from these photos, in place of a simulated target.")
@click.option("--test", metavar="DIR", help="The photos to score on, with --real.")
@click.option("--models", metavar="PATH", help="MNIST's folder. Without it, MNIST is downloaded.")
@options.budget
@options.hardware
@options.as_json
def reproduce(as_json: bool, **given: Any) -> None:
    """Run one of the papers' experiments, and write its table and plots.

    NAME is mixtures, car-counting, segmentation, mnist-rotation, mnist-translation, aerial or driving.
    Repeat an interrupted command to continue it.
    """
    perform(lambda progress: api.reproduce(**with_hardware(given), progress=progress), describe.reproduce, as_json)


@main.command(epilog=_example("inspect photos"))
@click.argument("folder", metavar="DIR")
@options.class_map
@options.as_json
def inspect(as_json: bool, **given: Any) -> None:
    """Say what a dataset holds."""
    perform(lambda progress: api.inspect(**given, progress=progress), describe.inspect, as_json)


@main.command(epilog=_example("doctor --blender /usr/bin/blender"))
@options.hardware
@options.as_json
def doctor(as_json: bool, **given: Any) -> None:
    """Check Blender, the GPU, libraries and weights."""
    result = perform(lambda progress: api.doctor(**with_hardware(given), progress=progress), describe.doctor, as_json)
    sys.exit(0 if result["ok"] else 1)
