"""Checks and conversions that several commands share."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from ..datasets.dataset import Example
from ..datasets.names import distinct, share_a_class
from ..errors import LtsError, unknown
from ..files import digest_of
from ..grammar.model_files import measure_with
from ..grammar.reader import load_grammar
from ..grammar.schema import MAX_CLASSES, MAX_SIDE, MIN_SIDE, Grammar
from ..grammar.transformer_file import transformer_bytes
from ..render.frame import Engine, Quality
from ..render.hardware import Hardware
from ..yamlfile import is_one_line


def as_grammar(grammar: Grammar | str | Path, hardware: Hardware | None) -> Grammar:
    measure_with(hardware.blender if hardware else None)
    return grammar if isinstance(grammar, Grammar) else load_grammar(grammar)


def check_seed(seed: int) -> None:
    if not 0 <= seed < 2**63:
        raise LtsError(f"A seed is a whole number from 0 up, and {seed} is not.")


def checked_size(size: tuple[int, int]) -> tuple[int, int]:
    if not all(MIN_SIDE <= side <= MAX_SIDE for side in size):
        raise LtsError(f"An image's sides must be {MIN_SIDE} to {MAX_SIDE} pixels, and {size[0]}x{size[1]} is not.")
    return size


def checked_quality(quality: Quality) -> Quality:
    if quality not in (valid := ("draft", "final")):
        raise LtsError(unknown("quality", quality, valid))
    return quality


def checked_engine(engine: Engine) -> Engine:
    if engine not in (valid := get_args(Engine)):
        raise LtsError(unknown("engine", engine, valid))
    return engine


def written_classes(made: Sequence[str], asked: Sequence[str]) -> tuple[str, ...]:
    """Those asked for, in their order and spelling, or else those that the grammar makes."""
    classes = distinct(asked or made)
    if len(classes) > MAX_CLASSES or not all(map(is_one_line, classes)):
        raise LtsError(f"Name at most {MAX_CLASSES} classes, each with one line of text.")
    if not share_a_class(made, classes):
        raise LtsError(f"The grammar makes none of {', '.join(classes)}. Match its {', '.join(made)} with --class-map.")
    return classes


def fitted_size(size: tuple[int, int], longest: int) -> tuple[int, int]:
    """The same shape, with this longest side."""
    width, height = (max(round(side * longest / max(size)), MIN_SIDE) for side in size)
    return width, height


def grammar_digest(grammar: Grammar) -> str:
    """Of its text and learned values, and of everything that it names."""
    digest = hashlib.sha256(repr((grammar.text, grammar.policy, grammar.prior_share, grammar.box_padding)).encode())
    digest.update(transformer_bytes(grammar.transformer) if grammar.transformer else b"")
    digest.update(digest_of(grammar.needs).encode())
    return digest.hexdigest()


def data_digest(examples: Sequence[Example]) -> str:
    """Of the photos and their labels."""
    digest = hashlib.sha256()
    for example in examples:
        digest.update(example.image.read_bytes() if example.image.is_file() else b"")
        digest.update(example.read_mask().tobytes() if example.read_mask else b"")
        digest.update(repr((example.objects, example.split)).encode())
    return digest.hexdigest()
