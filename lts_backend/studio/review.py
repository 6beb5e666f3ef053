"""A run beside a draft. It reads none of the models or photos that the run names, which may be on a server."""

from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from .. import yamlfile
from ..errors import FileError, LtsError
from ..files import atomic, digest_of, read_json
from ..grammar.distributions import Distribution
from ..grammar.schema import Grammar
from ..grammar.transformer_file import load_transformer
from ..report.thumbnails import distribution_picture
from .draft import Draft
from .form import Form
from .values import tidy

_FORMAT = 1


class Run(NamedTuple):
    result: dict[str, Any]
    learned: Draft

    @property
    def transformer(self) -> Path | None:
        return self.learned.folder / name if (name := self.learned.at(["transformer"])) else None

    def shapes(self, grammar: Grammar) -> dict[str, Any]:
        """What it learned, or None, for each parameter that the grammar has with the same limits and options."""
        return {
            row["name"]: self.learned.at([*row["keys"], "learned"])
            for row in self.result["parameters"]
            if (own := grammar.parameters.get(row["name"]))
            and [own.prior.keys[0], list(own.prior.limits)] == [row["family"], row["limits"]]
            and list(own.options) == row["prior"].get("options", [])
        }


def opened(folder: str) -> Run:
    results = [each for each in (Path(folder, "result.json"), Path(folder, "run", "result.json")) if each.is_file()]
    if not results:
        raise LtsError(f"{folder} holds no finished run: it has no result.json.")
    return _read(results[0], results[0].stat().st_mtime_ns)


@lru_cache(maxsize=2)
def _read(path: Path, modified: int) -> Run:
    try:
        result = read_json(path)
        newer = result["format"] > _FORMAT
        complete = newer or all(row["plot"] for row in result["parameters"])
    except (ValueError, LookupError, TypeError):
        newer = complete = False
    if not complete:
        raise FileError(f"{path} was not written by this version of lts learn.")
    if newer:
        raise FileError(f"{path} is from a newer version of lts. Upgrade the add-on.")
    learned = path.with_name("learned.yaml")
    return Run(result, Draft(yamlfile.read_text(learned), str(learned)))


def describe(run: str, pictures: str) -> dict[str, Any]:
    """Plots are written into the folder `pictures`."""
    result, learned = opened(run)
    rows = []
    for number, row in enumerate(result["parameters"]):
        distribution_picture(row["plot"], row["limits"], row["prior"].get("options")).save(f"{pictures}/{number}.png")
        rows.append({key: row[key] for key in ("name", "change")} | {"picture": f"{pictures}/{number}.png"})
        rows[-1] |= {arm: _summary(row[arm]) for arm in ("prior", "learned")}
        rows[-1]["transformed"] = row["name"] in result["transformed"]
    return {
        **{key: result[key] for key in ("verdict", "scores", "transformed")},
        "parameters": rows,
        "learned": learned.file,
        "report": str(learned.folder / "report.html"),
    }


def beside(draft: Draft, form: Form, run: str, parameter: str) -> dict[str, Any]:
    """How the draft stands on each of the run's parameters, and the form for one of them."""
    if (grammar := draft.last_valid) is None:
        return {}
    found, states = opened(run), {}
    for name, shape in found.shapes(grammar).items():
        own = grammar.parameters[name]
        written = draft.at([*own.keys, "learned"])
        state = "prior" if written is None else "accepted" if written == shape else "edited"
        states[name] = {"state": state, "locked": own.locked}
    keys = grammar.parameters[parameter].keys if parameter in states else ()
    unit = parameter.partition("[")[0].rpartition(".")[2]
    return {"states": states, "parameter": form.rows(keys, "In Your Grammar", unit) if keys else []}


def shown(grammar: Grammar, run: str, which: str) -> Grammar:
    """The draft's own values, the prior, or the run's: `learned`, or `untransformed`."""
    if which in ("own", "prior") or not run:
        return grammar.with_policy(grammar.prior) if which == "prior" else grammar
    found, policy = opened(run), dict[str, Distribution](grammar.prior)
    for name, shape in found.shapes(grammar).items():
        if shape:
            policy[name] = policy[name].reshaped(yamlfile.Field(shape, found.learned.file).mapping())
    path = found.transformer if which == "learned" else None
    return grammar.with_policy(policy, transformer=load_transformer(path) if path else None)


def accept(draft: Draft, run: str, name: str | None = None) -> None:
    """Without a name: all that is not locked, with the run's transformer and its share of the prior."""
    found, grammar = opened(run), draft.grammar
    for each, shape in found.shapes(grammar).items():
        if each == name or (name is None and not grammar.parameters[each].locked):
            value = draft.at(grammar.parameters[each].keys)
            value.pop("learned", None)
            value.update({"learned": tidy(shape)} if shape else {})
    if name is not None:
        return
    top = {key: found.learned.at([key]) for key in ("prior_share", "box_padding")} | {"transformer": None}
    if found.transformer:
        top["transformer"] = copy = f"transformer-{digest_of([found.transformer])[:8]}.safetensors"
        load_transformer(found.transformer)  # or fail: only weights are copied
        with atomic(draft.folder / copy) as partial:
            partial.write_bytes(found.transformer.read_bytes())
    _set_top(draft, top | ({"size": size} if (size := found.learned.at(["size"])) else {}))


def revert(draft: Draft, name: str | None = None) -> None:
    """Without a name: all that is not locked, and the transformer."""
    for each, parameter in draft.grammar.parameters.items():
        if each == name or (name is None and not parameter.locked):
            draft.at(parameter.keys).pop("learned", None)
    if name is None:
        _set_top(draft, {"prior_share": None, "transformer": None})


def _set_top(draft: Draft, values: dict[str, Any]) -> None:
    for key, value in values.items():
        if value is None:
            draft.document.pop(key, None)
        elif key not in draft.document:
            draft.document.insert(1, key, tidy(value))
        elif draft.document[key] != value:
            draft.document[key] = tidy(value)


def _summary(summary: dict[str, Any]) -> str:
    if "options" in summary:
        weight, option = max(zip(summary["weights"], summary["options"], strict=True))
        return f"{weight:.0%} {option}"
    return f"{round(summary['mean'], 9) + 0:.3g} ± {summary['deviation']:.2g}"
