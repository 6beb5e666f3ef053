"""A grammar's text while it is being edited. It need not be valid."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import zip_longest
from pathlib import Path
from typing import Any

from .. import yamlfile
from ..errors import FileError
from ..grammar.reader import read_grammar
from ..grammar.schema import Grammar

Keys = Sequence[Any]


class Draft:
    def __init__(self, text: str, file: str) -> None:
        self.text, self.file, self.folder = text, file, Path(file).parent
        root = yamlfile.parse(text, file)
        for rule in root.mapping(required=["rules", "start"])["rules"].mapping().values():
            if "children" in (fields := rule.mapping()):
                fields["children"].items()
        self.document = root.value
        self.last_valid: Grammar | None = None

    @property
    def rules(self) -> Any:
        return self.document["rules"]

    @cached_property
    def checked(self) -> Grammar | FileError:
        try:
            self.last_valid = read_grammar(yamlfile.Field(self.document, self.file), self.text)
        except FileError as error:
            return error
        return self.last_valid

    @property
    def grammar(self) -> Grammar:
        if isinstance(self.checked, FileError):
            raise self.checked
        return self.checked

    def at(self, keys: Keys, default: Any = None) -> Any:
        value = self.document
        for key in keys:
            if not isinstance(value, dict | list) or key not in (
                value if isinstance(value, dict) else range(len(value))
            ):
                return default
            value = value[key]
        return value

    def edited(self) -> None:
        """Bring the text up to date with the document."""
        self.text = with_layout_of(self.text, yamlfile.dump(self.document))
        vars(self).pop("checked", None)


def with_layout_of(before: str, after: str) -> str:
    """`after`, with every comment line and blank line where `before` has it.

    The parser hangs those on the value above them, so they would go with a deleted one, or come before an added one.
    """
    old, new, lines = list(_paragraphs(before)), list(_paragraphs(after)), list[str]()
    first, second = ([line.strip() for _, line in each] for each in (old, new))
    matcher = SequenceMatcher(None, first, second, autojunk=False)
    for _, start, end, new_start, new_end in matcher.get_opcodes():
        for (above, _), (_, line) in zip_longest(old[start:end], new[new_start:new_end], fillvalue=((), "")):
            lines += [*above, line] if line else above if any(map(str.strip, above)) else ()
    return "\n".join(lines) + "\n"


def _paragraphs(text: str) -> Iterator[tuple[Sequence[str], str]]:
    """Each line that holds data, with the other lines above it."""
    above: list[str] = []
    for line in text.removesuffix("\n").split("\n"):
        if line.strip()[:1] in ("", "#"):
            above.append(line)
        else:
            yield above, line
            above = []
    yield above, ""


def named_rules(value: Any) -> list[str]:
    """Those that a `one_of` or an entry's `rule` can give."""
    if isinstance(value, dict):
        options = value.get("choice", value.get("mixture"))
        return [name for option in options for name in named_rules(option)] if isinstance(options, list) else []
    return [value] if isinstance(value, str) else []


def entry_rule(entry: Any) -> Any:
    return entry.get("rule") if isinstance(entry, dict) else entry
