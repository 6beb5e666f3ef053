"""YAML files whose values know their file, line and key, so that every error can name them."""

import io
import re
from collections.abc import Collection
from dataclasses import dataclass
from math import inf
from pathlib import Path
from typing import Any, NoReturn

from ruamel.yaml import YAML
from ruamel.yaml.constructor import ConstructorError, RoundTripConstructor
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from .errors import FileError, unknown

MAX_BYTES = 1_000_000
MAX_MAGNITUDE = 1e9
_MAX_NODES, _MAX_DEPTH = 200_000, 50  # with aliases expanded
_TAGS: dict[type, tuple[str, ...]] = {
    MappingNode: ("map",),
    SequenceNode: ("seq",),
    ScalarNode: ("str", "int", "float", "bool", "null", "merge", "timestamp", "value"),
}


@dataclass(frozen=True)
class Field:
    """One value in a YAML file."""

    value: Any
    file: str
    line: int = 1
    keys: tuple[Any, ...] = ()

    def fail(self, message: str) -> NoReturn:
        where = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in self.keys).lstrip(".")
        error = FileError(f"{self.file}:{self.line}: {where + ': ' if where else ''}{message}")
        error.keys, error.reason = self.keys, message
        raise error

    def mapping(self, allowed: Collection[str] | None = None, required: Collection[str] = ()) -> dict[str, "Field"]:
        if not isinstance(self.value, dict):
            self.fail(f"expected keys and values, found {self._found()}")
        fields = {str(key): self._child(key) for key in self.value}
        for key, field in fields.items():
            if allowed is not None and key not in allowed:
                field.fail(unknown("key", key, allowed))
        for key in required:
            if key not in fields:
                self.fail(f"'{key}' is missing")
        return fields

    def items(self, length: int | None = None) -> list["Field"]:
        if not isinstance(self.value, list) or length not in (None, len(self.value)):
            self.fail(f"expected a list{f' of {length}' if length else ''}, found {self._found()}")
        return [self._child(index) for index in range(len(self.value))]

    def number(self, low: float = -inf, high: float = inf) -> float:
        if isinstance(self.value, bool) or not isinstance(self.value, int | float):
            self.fail(f"expected a number, found {self._found()}")
        low, high = max(low, -MAX_MAGNITUDE), min(high, MAX_MAGNITUDE)
        if not low <= self.value <= high:
            self.fail(f"{self.value} is outside {low:g} to {high:g}")
        return float(self.value)

    def integer(self, low: float = -inf, high: float = inf) -> int:
        if not self.number(low, high).is_integer():
            self.fail(f"expected a whole number, found {self.value}")
        return int(self.value)

    def text(self, options: Collection[str] | None = None, kind: str = "value") -> str:
        if not isinstance(self.value, str) or not is_one_line(self.value):
            self.fail(f"expected one line of text, found {self._found()}")
        if options is not None and self.value not in options:
            self.fail(unknown(kind, self.value, options))
        return str(self.value)

    def name(self) -> str:
        """Text, or a whole number that stands for it."""
        return str(self.value) if isinstance(self.value, int) and not isinstance(self.value, bool) else self.text()

    def path(self) -> Path:
        """Relative to the file that names it."""
        try:
            path = Path(self.file).parent / Path(self.text()).expanduser()
            path.resolve().exists()
        except (OSError, RuntimeError) as error:  # too long, a loop of links, or an unknown user's home
            self.fail(f"not a usable path ({str(error)[:200]})")
        return path

    def flag(self) -> bool:
        if not isinstance(self.value, bool):
            self.fail(f"expected true or false, found {self._found()}")
        return self.value

    def _child(self, key: Any) -> "Field":
        # A key that came through a merge (<<) has no position of its own.
        position = (self.value.lc.data or {}).get(key)
        return Field(self.value[key], self.file, position[0] + 1 if position else self.line, (*self.keys, key))

    def _found(self) -> str:
        if isinstance(self.value, dict | list):
            return "keys and values" if isinstance(self.value, dict) else f"a list of {len(self.value)}"
        return "nothing" if self.value is None else repr(str(self.value)[:60])


def is_one_line(text: str) -> bool:
    """Wide and no-break spaces pass, as do the joiners that Persian and emoji are spelled with."""
    return bool(text.strip()) and re.sub("[\xa0\u2000-\u200d\u202f\u3000]", "", text).isprintable()


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise FileError(f"{path}: larger than the limit of {MAX_BYTES:,} bytes")
        if not path.is_file():  # a device or a pipe may never end
            raise FileError(f"{path}: not a file")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise FileError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise FileError(f"{path}: not UTF-8 text. Save it as UTF-8.") from None


def parse(text: str, file: str) -> Field:
    try:
        return Field(_yaml().load(text), file)
    except (YAMLError, ValueError, TypeError, LookupError, AssertionError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or error
        raise FileError(f"{file}:{mark.line + 1 if mark else 1}: not valid YAML: {problem}") from None


def dump(document: Any) -> str:
    """The text of a parsed document, with its comments and order."""
    stream = io.StringIO()
    _yaml().dump(document, stream)
    return stream.getvalue()


def check_format(field: Field, supported: int) -> None:
    if field.integer(1) > supported:
        field.fail(f"this file has format {field.value}, and this version of lts reads up to {supported}. Upgrade lts.")


class _BoundedConstructor(RoundTripConstructor):
    """Makes plain data only, and no more of it than the limits allow."""

    def construct_document(self, node: Node) -> Any:
        waiting, count = [(node, 0)], 0
        while waiting:
            each, depth = waiting.pop()
            pairs = each.value if isinstance(each, MappingNode) else ()
            within = each.value if isinstance(each, SequenceNode) else [part for pair in pairs for part in pair]
            count += len(within)
            if count > _MAX_NODES or depth > _MAX_DEPTH:
                problem = f"with aliases expanded, it is past the limit of {_MAX_NODES:,} values, {_MAX_DEPTH} deep"
            elif str(each.tag).removeprefix("tag:yaml.org,2002:") not in _TAGS[type(each)]:
                problem = f"tags such as {each.tag} are not read"
            elif not all(isinstance(key, ScalarNode) for key, _ in pairs):
                problem = "a key must be a word or a number"
            else:
                waiting += ((part, depth + 1) for part in within)
                continue
            raise ConstructorError(problem=problem, problem_mark=each.start_mark)
        return super().construct_document(node)


def _yaml() -> YAML:
    yaml = YAML()
    yaml.Constructor = _BoundedConstructor
    yaml.preserve_quotes = yaml.brace_single_entry_mapping_in_flow_sequence = True
    yaml.width = 4096
    yaml.indent(mapping=2, sequence=4, offset=2)
    return yaml
