"""`lts reproduce`."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Any

from ..errors import LtsError, unknown
from ..files import claim, read_json, write_json, write_text
from ..learn.budget import Budget
from ..progress import Progress, part, silent
from ..render.hardware import Hardware
from . import figures, table
from .mixtures import Mixtures
from .rendered import Rendered
from .study import Arm, Study, load_study

_FORMAT, _MOST_SEEDS = 1, 100


def reproduce(
    name: str,
    out: str | Path | None = None,
    *,
    seeds: int = 1,
    arms: Sequence[str] = (),
    schedule: str = "laptop",
    budget: str | int | None = None,
    real: str | Path | None = None,
    test: str | Path | None = None,
    models: str | Path | None = None,
    hardware: Hardware | None = None,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Run one of the papers' experiments. Repeating a call continues it, and more seeds or arms extend it."""
    study, folder = load_study(name, schedule, budget), Path(out or name)
    if not 1 <= seeds <= _MOST_SEEDS:
        raise LtsError(f"The number of seeds must be 1 to {_MOST_SEEDS}.")
    photos = _photos(study, real, test)
    chosen = _arms(study, arms, photos is not None)
    runner = Mixtures(study) if name == "mixtures" else Rendered(study, folder, hardware, photos, models)
    settings = {
        "schedule": schedule,
        "budget": budget and str(Budget.parse(budget)),
        "photos": list(map(str, photos or ())),
    }
    with claim(folder, {"command": "reproduce", "experiment": name, **settings}):
        runner.prepare(part(progress, 0, 0.1))
        rows: dict[str, list[table.Row]] = {arm.name: [] for arm in chosen}
        jobs = list(product(range(seeds), chosen))
        for done, (seed, arm) in enumerate(jobs):
            path = folder / f"seed-{seed}" / arm.folder / "scores.json"
            if not path.exists():
                step = part(_named(progress, arm), 0.1 + 0.9 * done / len(jobs), 0.1 + 0.9 * (done + 1) / len(jobs))
                write_json(path, {"format": _FORMAT, "seed": seed, **runner.run(arm, seed, path.parent, step)})
            rows[arm.name].append(read_json(path))
        result = {
            "format": _FORMAT,
            "experiment": name,
            "arms": rows,
            "table": table.markdown(rows, study.shared["highlight"]),
        }
        write_text(folder / "table.md", f"# {study.shared['title']}\n\n{result['table']}")
        figures.scores(rows, folder / "scores.png")
        runner.draw([(arm, folder / "seed-0" / arm.folder) for arm in chosen], folder / "samples.png")
        write_json(folder / "result.json", result, indent=1)
    return {**result, "out": str(folder)}


def _photos(study: Study, real: str | Path | None, test: str | Path | None) -> tuple[Path, Path] | None:
    if real is None and test is None:
        return None
    if study.shared["template"] != "street":
        raise LtsError(f"{study.name} has a simulated target. Only segmentation and driving take --real.")
    if real is None or test is None or Path(real).resolve() == Path(test).resolve():
        raise LtsError("Give photos to learn from with --real, and others to score on with --test.")
    return Path(real).resolve(), Path(test).resolve()


def _arms(study: Study, names: Sequence[str], real: bool) -> list[Arm]:
    """Real photos have no true parameters."""
    possible = {name: arm for name, arm in study.arms.items() if not (real and arm["source"] == "truth")}
    if strangers := [name for name in names if name not in possible]:
        raise LtsError(unknown("arm", strangers[0], possible))
    return [arm for name, arm in possible.items() if name in names or not names]


def _named(progress: Progress, arm: Arm) -> Progress:
    return lambda activity, done: progress(f"{arm.name}. {activity}", done)
