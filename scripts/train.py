"""`lts learn`, rendering with the Blender that runs this script.

    blender -b -P scripts/train.py -- EXPERIMENT --out RUN [other options of lts learn]

Blender's Python has no torch, so learning runs in the backend's own environment: the one that LTS_PYTHON names, or
else this checkout's `.venv`, the active virtual environment, or the one with `lts` on PATH.
"""

import os
import shutil
import subprocess
import sys
import traceback
from pathlib import Path

import bpy

ROOT = Path(__file__).resolve().parents[1]
SCRIPTS = "Scripts" if os.name == "nt" else "bin"


def find_backend() -> list[str]:
    """The command that stands for `lts`."""
    if python := os.environ.get("LTS_PYTHON"):
        if shutil.which(python) is None:
            sys.exit(f"LTS_PYTHON is {python}, which is not a program. Set it to the Python that has lts installed.")
        return [python, "-P", "-m", "lts_backend"]
    environments = [str(ROOT / ".venv"), *filter(None, [os.environ.get("VIRTUAL_ENV")])]
    folders = [*(str(Path(environment, SCRIPTS)) for environment in environments), os.environ.get("PATH", "")]
    if command := shutil.which("lts", path=os.pathsep.join(folders)):
        return [command]
    sys.exit(
        f"The lts backend was not found. Run 'python3 {ROOT / 'scripts' / 'bootstrap.py'}' to install it, "
        "or set LTS_PYTHON to the Python that has it."
    )


def main() -> int:
    if "--" not in sys.argv:
        sys.exit(__doc__)
    command = [*find_backend(), "learn", "--blender", bpy.app.binary_path, *sys.argv[sys.argv.index("--") + 1 :]]
    # These describe Blender's Python, and would break another.
    environment = {key: value for key, value in os.environ.items() if key not in ("PYTHONHOME", "PYTHONPATH")}
    if os.name == "posix":  # in Blender's place, so that whatever kills it ends learning too
        sys.stdout.flush()
        os.execvpe(command[0], command, environment)
    return 0 if subprocess.call(command, env=environment) == 0 else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (Exception, KeyboardInterrupt):  # left uncaught, these would end Blender with status 0
        traceback.print_exc()
        sys.exit(1)
