"""Reads and validates a grammar file."""

import re
from collections import Counter
from pathlib import Path

from .. import yamlfile
from ..errors import FileError, unknown
from ..stage.models import CAMERA, MODELS, SKY, model_of
from ..stage.models.model import Attribute, File, Number, Word
from ..stage.models.surfaces import built_in_inputs
from ..yamlfile import Field
from .model_files import survey
from .schema import FORMAT, IN_AREA, MAX_CLASSES, MAX_NODES, MAX_SIDE, MIN_SIDE, ON_PATH, PLACEMENT, SIZE, Grammar, Rule
from .transformer import Transformer
from .transformer_file import load_transformer
from .value_reader import ValueReader
from .values import Value, outcomes

_TOP_KEYS = ("format", "start", "rules", "size", "classes", "max_depth", "prior_share", "transformer", "box_padding")
_STRUCTURE = ("asset", "label", "solid", "set", "children")
_MAX_CHAIN = 32
ASSET, COUNT = File("model", built_in=tuple(MODELS)), Number(1, 0, MAX_NODES, whole=True)


def load_grammar(path: str | Path) -> Grammar:
    """Read a grammar. A `FileError` names the file, line and key of the first fault."""
    return parse_grammar(yamlfile.read_text(Path(path)), str(path))


def parse_grammar(text: str, file: str = "grammar") -> Grammar:
    return read_grammar(yamlfile.parse(text, file), text)


def read_grammar(root: Field, text: str) -> Grammar:
    top = root.mapping(_TOP_KEYS, required=("format", "start", "rules"))
    yamlfile.check_format(top["format"], FORMAT)
    reader = _RuleReader(top["rules"].mapping())
    rules = {name: reader.rule(name) for name in reader.fields}
    start = top["start"].text(rules, "rule")
    if CAMERA not in _reachable_assets(rules, start):
        top["start"].fail(f"no rule under '{start}' has 'asset: {CAMERA}'")
    width, height = (side.integer(MIN_SIDE, MAX_SIDE) for side in top["size"].items(2)) if "size" in top else SIZE
    return Grammar(
        root.file,
        text,
        start,
        rules,
        reader.values.parameters,
        _classes(top, reader.labels),
        (width, height),
        top["max_depth"].integer(1, 100) if "max_depth" in top else 12,
        top["prior_share"].number(0, 1) if "prior_share" in top else 0.0,
        reader.values.files,
        reader.values.behind,
        _transformer(top["transformer"]) if "transformer" in top else None,
        top["box_padding"].number(0, 0.5) if "box_padding" in top else None,
        reader.values.pieces,
    )


def reshaped(grammar: Grammar, shapes: Field) -> Grammar:
    """With learned values, from shapes listed by parameter name."""
    prior, listed = grammar.prior, shapes.mapping(grammar.learnable).items()
    return grammar.with_policy({**prior, **{name: prior[name].reshaped(each.mapping()) for name, each in listed}})


def _transformer(field: Field) -> Transformer:
    path = field.path()
    try:
        return load_transformer(path)
    except FileError as error:
        field.fail(str(error))


class _RuleReader:
    def __init__(self, fields: dict[str, Field]) -> None:
        self.fields = fields
        self.values = ValueReader()
        self.labels: list[Field] = []
        self._rule_name = Word(tuple(fields))
        self._assets: dict[str, set[str]] = {}

    def rule(self, name: str) -> Rule:
        if not re.fullmatch(r"[\w -]+", name):
            self.fields[name].fail("a rule's name holds only letters, digits, spaces, '_' and '-'")
        return self._body(self.fields[name], name, "one_of")

    def _body(self, field: Field, name: str, base_key: str) -> Rule:
        """Read a rule, or an entry of `children`; `base_key` is the key that names the rule beneath it."""
        fields = field.mapping()
        based_on, asset, assets = self._identity(fields, name, base_key, ())
        shapes = [model_of(asset) for asset in sorted(assets)]
        structure = [base_key, *_STRUCTURE] if base_key == "one_of" else ["rule", "count", *_STRUCTURE[:-1]]
        field.mapping({*structure, *PLACEMENT, *(key for model in shapes for key in model.settable)})
        attributes = {
            key: self._value(value, f"{name}.{key}", [m.settable[key] for m in shapes if key in m.settable], key)
            for key, value in fields.items()
            if key not in structure
        }
        _check_fit(fields, assets)
        if "label" in fields:
            self.labels.append(fields["label"])
        return Rule(
            name,
            based_on,
            self.values.read(fields["count"], f"{name}.count", COUNT) if "count" in fields else None,
            asset,
            fields["label"].text() if "label" in fields else None,
            fields["solid"].flag() if "solid" in fields else None,
            attributes,
            self._materials(fields["set"], name, assets) if "set" in fields else {},
            self._children(fields["children"], name) if "children" in fields else (),
        )

    def _identity(
        self, fields: dict[str, Field], name: str, base_key: str, chain: tuple[str, ...]
    ) -> tuple[Value | None, Value | None, set[str]]:
        """The rule beneath, the asset, and every asset that the node can end up with."""
        based_on, asset, assets = None, None, set[str]()
        if base_key in fields:
            based_on = self.values.read(fields[base_key], f"{name}.{base_key}", self._rule_name)
            for option in outcomes(based_on):
                if option in chain or len(chain) > _MAX_CHAIN:
                    fields[base_key].fail(f"one_of never ends: {' > '.join([*chain, option])}. Recurse with children.")
                if option not in self._assets:
                    beneath = self.fields[option].mapping()
                    self._assets[option] = self._identity(beneath, option, "one_of", (*chain, option))[2]
                assets |= self._assets[option]
        if "asset" in fields:
            asset = self.values.read(fields["asset"], f"{name}.asset", ASSET)
            assets = set(outcomes(asset))
        return based_on, asset, assets

    def _value(self, field: Field, name: str, declared: list[Attribute], key: str) -> Value:
        """An attribute's value, which must suit every asset that has the attribute."""
        values = [self.values.read(field, name, each) for each in dict.fromkeys(declared or [PLACEMENT[key]])]
        return values[0]

    def _materials(self, field: Field, name: str, assets: set[str]) -> dict[str, Value]:
        inputs = settable_inputs(assets)
        return {
            key: self.values.read(each, f"{name}.{key}", inputs[key]) for key, each in field.mapping(inputs).items()
        }

    def _children(self, field: Field, parent: str) -> tuple[Rule, ...]:
        children, seen = [], Counter[str]()
        for entry in field.items():
            detailed = isinstance(entry.value, dict)
            named = entry.mapping(required=["rule"])["rule"] if detailed else entry
            stem = "child" if isinstance(named.value, dict) else named.text(self.fields, "rule")
            seen[stem] += 1
            name = f"{parent}/{stem}" + (f"#{seen[stem]}" if seen[stem] > 1 else "")
            if detailed:
                children.append(self._body(entry, name, "rule"))
            else:
                children.append(Rule(name, self.values.read(entry, name, self._rule_name)))
        return tuple(children)


def settable_inputs(assets: set[str]) -> dict[str, Attribute]:
    """What `set` reaches."""
    inputs: dict[str, Attribute] = {}
    for asset in sorted(assets):
        model = model_of(asset)
        inputs |= survey(asset).materials | survey(asset).nodes if model.imported else built_in_inputs(model.materials)
    return inputs


def _check_fit(fields: dict[str, Field], assets: set[str]) -> None:
    """Refuse keys that would be ignored."""
    meshes = any(model_of(asset).has_mesh for asset in assets)
    scenery = any(model_of(asset).scenery for asset in assets)
    if scenery and (moved := [key for key in fields if key in PLACEMENT]):
        fields[moved[0]].fail("a set and its parts stay where they were built")
    if "label" in fields and not meshes and not scenery and SKY not in assets:
        fields["label"].fail("only a model or the sky can carry a label: give this rule an asset")
    if "solid" in fields and not meshes:
        fields["solid"].fail("only a model can be solid: give this rule an asset")
    in_area, on_path = ([key for key in fields if key in keys] for keys in (IN_AREA, ON_PATH))
    place = fields["place"].value if "place" in fields else None
    if on_path and (in_area or place in ("area", "surface")):
        fields[on_path[0]].fail(f"places along a path, which does not go with '{(in_area or ['place'])[0]}'")
    for key in {"pose", "surface"} & fields.keys() if on_path else ():
        fields[key].fail(f"a {key} is for an area or a surface, and not for a path")
    if in_area and place == "path":
        fields[in_area[0]].fail("does not go with 'place: path'. Use distance and offset.")


def _reachable_assets(rules: dict[str, Rule], start: str) -> set[str]:
    assets, seen, waiting = set[str](), {start}, [rules[start]]
    while waiting:
        rule = waiting.pop()
        assets.update(outcomes(rule.asset) if rule.asset else ())
        named = set(outcomes(rule.based_on) if rule.based_on else ()) - seen
        seen |= named
        waiting += [*rule.children, *(rules[name] for name in named)]
    return assets


def _classes(top: dict[str, Field], labels: list[Field]) -> tuple[str, ...]:
    listed = top["classes"].items() if "classes" in top else labels
    classes = tuple(dict.fromkeys(field.text() for field in listed))
    for label in labels:
        if label.value not in classes:
            label.fail(unknown("class", label.value, classes))
    spellings: dict[str, str] = {}
    for field in listed:
        if spellings.setdefault(field.value.casefold(), field.value) != field.value:
            field.fail(f"'{field.value}' and '{spellings[field.value.casefold()]}' differ only in letter case")
    if len(classes) > MAX_CLASSES:
        top["rules"].fail(f"{len(classes)} classes are past the limit of {MAX_CLASSES}")
    return classes
