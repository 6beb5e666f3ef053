"""Errors that a user can act on. The command line prints their message with no traceback."""

import errno
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any


class LtsError(Exception):
    """The base of every error that names its cause and the way forward."""


class FileError(LtsError):
    """A grammar or experiment is not valid."""

    keys: tuple[Any, ...] = ()  # where in the file
    reason = ""  # the message without that place


class SamplingError(LtsError):
    """A valid grammar gave no usable scene."""


class BlenderError(LtsError):
    """Blender would not start, or could not render."""


class SetupError(BlenderError):
    """This machine or cluster lacks something, so trying again would not help."""


class DatasetError(LtsError):
    """Photos or labels could not be read."""


class OutputError(LtsError):
    """Writing here would overwrite or mix up someone's files."""


EXPECTED = LtsError, OSError, MemoryError  # which are no fault of the code


def explained(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "Out of memory. Use smaller images or fewer workers, and repeat the command."
    if not isinstance(error, OSError) or not error.strerror:
        return str(error)
    full = ". Make room, and repeat the command to continue." * (error.errno in (errno.ENOSPC, errno.EDQUOT))
    return f"{error.filename}: " * bool(error.filename) + error.strerror + full


def unknown(kind: str, word: object, valid: Iterable[str]) -> str:
    """A message for a word that is not among the valid ones, with the nearest that is."""
    words = {option.casefold(): option for option in valid}
    nearest = get_close_matches(str(word).casefold(), words, n=1)
    if nearest:
        return f"unknown {kind} '{word}'. Did you mean '{words[nearest[0]]}'?"
    return f"unknown {kind} '{word}'. Valid here: {', '.join(sorted(words.values())) or 'none'}."
