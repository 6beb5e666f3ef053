"""`lts check`."""

from collections import Counter
from pathlib import Path
from typing import Any

from .. import yamlfile
from ..grammar.model_files import measure_with, survey
from ..grammar.reader import read_grammar
from ..grammar.sampling import sample
from ..grammar.schema import Grammar
from ..stage.models.files import is_file

_TRIAL_SCENES = 10


def check(file: str | Path, *, blender: str | None = None) -> dict[str, Any]:
    """Validate a grammar or an experiment, and sample a few scenes from it. Raises an `LtsError` at the first fault."""
    measure_with(blender)
    root = yamlfile.parse(text := yamlfile.read_text(Path(file)), str(file))
    if not root.mapping().keys() & {"grammar", "real"}:
        return {"kind": "grammar", **_describe(read_grammar(root, text))}
    from ..learn.experiment import load_experiment  # with every format's reader, which a grammar does not need

    experiment = load_experiment(file)
    for example in experiment.examples:
        experiment.real.boxes(example)
        if experiment.real.mask_classes:
            experiment.real.mask(example)
    return {
        "kind": "experiment",
        **_describe(experiment.grammar),
        "photos": len(experiment.real.examples),
        "labelled": bool(experiment.classes),
        "missing_classes": experiment.missing_classes,
        "judge": experiment.judge and str(experiment.judge),
        "left_out": experiment.real.left_out,
    }


def _describe(grammar: Grammar) -> dict[str, Any]:
    graphs = [sample(grammar, 0, index) for index in range(_TRIAL_SCENES)]
    drawn = Counter(node.entry for graph in graphs for node in graph.nodes)
    placed = Counter(node.entry for graph in graphs for node in graph.placed)
    assets = {node.asset for graph in graphs for node in graph.nodes if node.asset}
    return {
        "rules": len(grammar.rules),
        "parameters": len(grammar.parameters),
        "learnable": len(grammar.learnable),
        "classes": list(grammar.classes),
        "nodes_per_scene": placed.total() / len(graphs),
        "blocked_drivers": sorted(each for each in assets if is_file(each) and survey(each).blocked_drivers),
        "never_placed": [entry for entry, count in drawn.items() if count >= _TRIAL_SCENES and not placed[entry]],
    }
