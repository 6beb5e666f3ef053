"""What a draft's rules may hold, worked out from its text since that may not be valid."""

from pathlib import Path
from typing import Any

from ..errors import LtsError
from ..grammar.model_files import survey_set
from ..grammar.named_files import checked_file, matching
from ..grammar.reader import ASSET, COUNT, settable_inputs
from ..grammar.schema import PLACEMENT
from ..grammar.value_reader import HSV
from ..stage.models import model_of
from ..stage.models.model import Attribute, File, Text, Word
from ..stage.models.scenery import SET
from ..yamlfile import Field
from .draft import Draft, Keys, entry_rule, named_rules


def layers(draft: Draft, body: Any) -> list[Any]:
    """A rule or an entry, and every rule that it may build on."""
    found, seen = [body if isinstance(body, dict) else {"rule": body}], set[str]()
    for layer in found:
        names = [name for name in named_rules(layer.get("rule", layer.get("one_of"))) if name not in seen]
        seen.update(names)
        found += [draft.rules[name] for name in names if name in draft.rules]
    return found


def assets_of(draft: Draft, body: Any) -> set[str]:
    """Those that can be read."""
    assets = set()
    for value in (layer["asset"] for layer in layers(draft, body) if "asset" in layer):
        try:
            if isinstance(value, dict) and isinstance(value.get("choice"), str):
                fields = matching(Field(value["choice"], draft.file), ASSET).items()
            else:
                fields = [Field(name, draft.file) for name in named_rules(value)]
            assets |= {checked_file(field, ASSET)[0] for field in fields}
        except LtsError:
            continue
    return assets


def attributes_of(draft: Draft, body: Any) -> dict[str, Attribute]:
    models = [model_of(asset) for asset in sorted(assets_of(draft, body))]
    own = {key: each for model in models for key, each in model.settable.items()}
    return own | ({} if any(model.scenery for model in models) else PLACEMENT)


def attribute_at(draft: Draft, keys: Keys) -> Attribute | None:
    """Of the value at these keys, or of the one that they lie within."""
    if keys[0] != "rules" or len(keys) < 3:
        return None
    end = 4 if keys[2] == "children" else 2
    body, (key, *rest) = draft.at(keys[:end]), keys[end:] or ["rule"]
    if "colour" in rest[:-1]:
        return HSV.get(rest[rest.index("colour") + 1])
    if key == "set":
        return settable_inputs(assets_of(draft, body)).get(rest[0]) if rest else None
    rules = Word(tuple(map(str, draft.rules)))
    structure: dict[str, Attribute] = {"asset": ASSET, "count": COUNT, "one_of": rules, "rule": rules}
    return structure.get(key) or attributes_of(draft, body).get(key)


def options_for(draft: Draft, attribute: Attribute | None) -> list[str]:
    if isinstance(attribute, Text) and (name := set_rule(draft)):
        try:
            lineages = survey_set(str(Path(draft.folder, str(draft.rules[name].get("file"))).resolve())).lineages
        except LtsError:
            return []
        return sorted({name for lineage in lineages for name in lineage})
    return list(
        attribute.options if isinstance(attribute, Word) else attribute.built_in if isinstance(attribute, File) else ()
    )


def set_rule(draft: Draft) -> str | None:
    return next((name for name, rule in draft.rules.items() if rule.get("asset") == SET), None)


def rules_under(draft: Draft, name: str) -> set[str]:
    """With itself."""
    found, waiting = set[str](), [name]
    while waiting:
        if (name := waiting.pop()) not in found and name in draft.rules:
            found.add(name)
            values = [draft.rules[name].get("one_of"), *map(entry_rule, draft.rules[name].get("children", ()))]
            waiting += [each for value in values for each in named_rules(value)]
    return found
