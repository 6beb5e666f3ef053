"""Writes learned values into a grammar's own text, which keeps its comments, order and numbers."""

from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

from ruamel.yaml.comments import CommentedMap

from .. import yamlfile
from ..files import reference, write_bytes
from .distributions import Distribution, Normal
from .schema import Grammar
from .transformer_file import FILE_NAME, transformer_bytes

_DIGITS = 5


def save_grammar(grammar: Grammar, path: Path, transformer_name: str = FILE_NAME) -> None:
    for name, content in grammar_files(grammar, path, transformer_name).items():
        write_bytes(path.with_name(name), content)


def grammar_files(grammar: Grammar, path: Path, transformer_name: str = FILE_NAME) -> dict[str, bytes]:
    """By name: its transformer, which lies beside it, and then itself."""
    files = {transformer_name: transformer_bytes(grammar.transformer)} if grammar.transformer else {}
    return files | {path.name: grammar_text(grammar, path.parent, transformer_name).encode()}


def grammar_text(grammar: Grammar, folder: Path | None = None, transformer_name: str = FILE_NAME) -> str:
    """Given the folder that it is for, the files that it names are named from there."""
    document = yamlfile.parse(grammar.text, grammar.file).value
    if folder:
        for (*keys, last), path in grammar.files.items():
            reduce(getitem, keys, document)[last] = reference(Path(path), folder)
    for name in grammar.learnable:
        parameter = grammar.parameters[name]
        entry = reduce(getitem, parameter.keys, document)
        if parameter.learned is None:
            entry.pop("learned", None)
        else:
            entry["learned"] = _shape(parameter.learned)
    document.pop("transformer", None)
    if grammar.transformer:
        document.insert(1, "transformer", transformer_name, comment="rewrites placements after they are drawn")
    if "prior_share" in document:
        document["prior_share"] = grammar.prior_share
    elif grammar.prior_share:
        document.insert(1, "prior_share", grammar.prior_share, comment="of scenes are still drawn from the prior")
    if grammar.box_padding and "box_padding" not in document:
        document.insert(1, "box_padding", grammar.box_padding, comment="of the image's width, round real boxes")
    return yamlfile.dump(document)


def _shape(learned: Distribution) -> CommentedMap:
    shape = CommentedMap({key: _rounded(value) for key, value in learned.shape().items()})
    if isinstance(learned, Normal):
        # The mean needs as many decimals as the deviation, and rounding must not carry it past a limit.
        decimals = _DIGITS - int(f"{learned.deviation:e}".partition("e")[2])
        shape["normal"][0] = min(max(round(learned.mean, decimals), learned.low), learned.high)
    shape.fa.set_flow_style()
    return shape


def _rounded(value: Any) -> Any:
    return [_rounded(each) for each in value] if isinstance(value, list) else float(f"{value:.{_DIGITS}g}")
