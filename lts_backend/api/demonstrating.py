"""`lts demo`."""

from pathlib import Path
from typing import Any

from .. import yamlfile
from ..files import claim, write_text
from ..grammar.reader import parse_grammar, reshaped
from ..grammar.writer import grammar_text
from ..progress import Progress, part, silent
from ..render.hardware import Hardware
from .arguments import check_seed
from .generating import generate
from .initialising import template_text, with_setting
from .learning import learn_grammar

_SIZE = [196, 140]
_PHOTOS, _DATASET_IMAGES = 200, 24


def demo(
    out: str | Path = "lts-demo",
    *,
    budget: str | int | None = None,
    seed: int = 0,
    hardware: Hardware | None = None,
    progress: Progress = silent,
) -> dict[str, Any]:
    """The whole job with no input: render a target from a hidden grammar, learn from it, and generate a dataset."""
    folder = Path(out)
    check_seed(seed)
    prior = parse_grammar(with_setting(template_text("street", "grammar.yaml"), "size", _SIZE))
    hidden = reshaped(prior, yamlfile.parse(template_text("demo", "hidden.yaml"), "hidden.yaml"))
    texts = {
        "grammar.yaml": prior.text,
        "hidden.yaml": grammar_text(hidden),
        "experiment.yaml": template_text("demo", "experiment.yaml"),
    }
    with claim(folder, {"command": "demo", "seed": seed}):
        for name, text in texts.items():
            if not (folder / name).exists():
                write_text(folder / name, text)
        # The target has a seed of its own, so that it shares no scene with the learner's renders.
        generate(
            hidden,
            _PHOTOS,
            folder / "target",
            format="masks",
            quality="draft",
            seed=seed + 1,
            hardware=hardware,
            progress=part(progress, 0, 0.05),
        )
        learning = part(progress, 0.05, 0.95)
        result = learn_grammar(
            folder / "experiment.yaml", folder / "run", budget=budget, seed=seed, hardware=hardware, progress=learning
        )
        closing = part(progress, 0.95, 1)
        dataset = generate(
            result["learned"], _DATASET_IMAGES, folder / "dataset", seed=seed, hardware=hardware, progress=closing
        )
    return {**result, "dataset": dataset["out"]}
