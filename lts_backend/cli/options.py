"""Options that several commands share."""

import re
from collections.abc import Callable
from typing import Any

import click

from ..render.hardware import DEVICES, Hardware


def parse_size(context: click.Context, option: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if (match := re.fullmatch(r"(\d+)[xX](\d+)", text)) is None:
        raise click.BadParameter("write it as WIDTHxHEIGHT, such as 640x480")
    return int(match[1]), int(match[2])


as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object, and nothing else.")
seed = click.option("--seed", type=int, default=0, show_default=True, help="Seed of every random draw.")
size = click.option("--size", metavar="WxH", callback=parse_size, help="Image size, in place of the grammar's.")
class_map = click.option("--class-map", metavar="YAML", help="Lines of 'old: new' or 'old: ignore', for classes.")
blender = click.option("--blender", metavar="PATH", help="Use this Blender executable, not the bpy wheel.")
engine = click.option(
    "--engine", metavar="[cycles|eevee]", default="cycles", show_default=True, help="Eevee is quick only on a GPU."
)
budget = click.option("--budget", help="A time (90s, 10m, 2h) or a count of renders, in place of the experiment's.")


def hardware(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that `with_hardware` reads."""
    for option in (
        click.option("--cluster", metavar="ADDRESS", help="Render on this Ray cluster: HOST:PORT, or auto."),
        blender,
        click.option("--workers", type=int, help="Blender processes.  [default: one a core, or two a GPU]"),
        click.option(
            "--device", type=click.Choice(DEVICES), default="auto", show_default=True, help="What to render on."
        ),
    ):
        command = option(command)
    return command


def with_hardware(options: dict[str, Any]) -> dict[str, Any]:
    """A command's options as the API takes them."""
    chosen = Hardware(**{key: options[key] for key in ("device", "workers", "blender", "cluster")})
    return {key: value for key, value in options.items() if key not in vars(chosen)} | {"hardware": chosen}
