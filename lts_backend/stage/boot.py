"""The script that a worker runs, under the bpy wheel or a Blender executable.

It loads this folder as a package of its own, so that nothing else in the backend's environment, such as a numpy
built for another Python, lands on Blender's path.
"""

import importlib
import importlib.util
import sys
from pathlib import Path

if __name__ == "__main__":
    spec = importlib.util.spec_from_file_location("lts_stage", Path(__file__).with_name("__init__.py"))
    assert spec is not None
    sys.modules["lts_stage"] = importlib.util.module_from_spec(spec)
    importlib.import_module("lts_stage.serve").serve()
