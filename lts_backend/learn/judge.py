"""The user's own model as the judge: a function or a command that is given a dataset, and returns a score."""

import importlib.util
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isfinite
from pathlib import Path

from ..datasets import record
from ..datasets.formats import WRITERS
from ..datasets.names import ClassMap
from ..datasets.writing import DatasetWriter, Encoder, shot_for
from ..errors import LtsError
from ..grammar.graph import SceneGraph
from ..grammar.schema import Grammar
from ..render.pool import Renderer
from ..yamlfile import Field

_PLACEHOLDER = "{dataset}"


@dataclass(frozen=True)
class JudgeSettings:
    """Reading them runs nothing."""

    folder: Path  # the experiment's
    function: tuple[Path, str] | None
    command: tuple[str, ...]
    format: str
    images: int

    @classmethod
    def read(cls, given: Field) -> "JudgeSettings":
        fields, function = given.mapping(("python", "command", "format", "images")), None
        if ("python" in fields) == ("command" in fields):
            given.fail("give either 'python: FILE.py:FUNCTION' or 'command: [PROGRAM, ARGUMENT, ...]'")
        folder = Path(given.file).parent.resolve()
        if "python" in fields:
            file, _, name = fields["python"].text().rpartition(":")
            if not name.isidentifier() or not file.lower().endswith(".py") or not (folder / file).is_file():
                fields["python"].fail("expected FILE.py:FUNCTION, for a file that exists")
            function = folder / file, name
        command = tuple(each.name() for each in fields["command"].items()) if "command" in fields else ()
        if "command" in fields and not any(_PLACEHOLDER in word for word in command[1:]):
            fields["command"].fail(f'one argument must hold "{_PLACEHOLDER}", which stands for the dataset\'s folder')
        format = fields["format"].text(WRITERS, "format") if "format" in fields else "coco"
        return cls(folder, function, command, format, fields["images"].integer(1, 10**6) if "images" in fields else 200)

    def __str__(self) -> str:
        return (
            f"{self.function[1]}() in {self.function[0]}"
            if self.function
            else f"{shlex.join(self.command)} in {self.folder}"
        )


class Judge:
    def __init__(
        self,
        settings: JudgeSettings,
        grammar: Grammar,
        labelling: record.Labelling,
        class_map: ClassMap,
        renderer: Renderer,
    ) -> None:
        self.settings, self._grammar, self._renderer = settings, grammar, renderer
        self._labelling, self._class_map = labelling, class_map

    def __call__(self, graphs: Sequence[SceneGraph]) -> float:
        """Render these scenes as a dataset, which lasts until it has been scored."""
        with tempfile.TemporaryDirectory(prefix="lts-judged-", ignore_cleanup_errors=True) as folder:
            encoder = Encoder(self.settings.format, self._labelling, self._grammar.classes, self._class_map)
            writer, shot = DatasetWriter(Path(folder), encoder), shot_for(encoder.format, self._grammar.size, "draft")
            for files in self._renderer.results(self._grammar, graphs, shot, 0, encoder.of_frame):
                writer.add(files)
            writer.finish(record.stem_of(graph.index) for graph in graphs)
            said = self._called(Path(folder)) if self.settings.function else self._commanded(folder)
        try:
            if isfinite(score := float(said)):  # type: ignore[arg-type]
                return score
        except (TypeError, ValueError):
            pass
        raise LtsError(f"The judge, {self.settings}, gave {str(said)[:200]!r} where one finite number was expected.")

    def _called(self, folder: Path) -> object:
        try:
            return self._function(folder)
        except Exception as error:  # the user's code may raise anything
            raise LtsError(f"The judge, {self.settings}, failed. {type(error).__name__}: {error}") from error

    @cached_property
    def _function(self) -> Callable[[Path], object]:
        assert self.settings.function is not None
        path, name = self.settings.function
        spec = importlib.util.spec_from_file_location("lts_judge", path)
        assert spec is not None and spec.loader is not None
        sys.path.append(str(path.parent))  # for the modules beside it
        sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return getattr(module, name)

    def _commanded(self, folder: str) -> str:
        """Its last line of output. No shell sees the words."""
        words = [word.replace(_PLACEHOLDER, folder) for word in self.settings.command]
        try:
            done = subprocess.run(
                words,
                cwd=self.settings.folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                text=True,
                errors="replace",
                check=True,
            )
        except (OSError, subprocess.CalledProcessError) as error:
            raise LtsError(f"The judge, {self.settings}, failed. {error}") from None
        return done.stdout.strip().rpartition("\n")[2]
