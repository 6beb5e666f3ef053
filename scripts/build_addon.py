"""Build the Blender add-on's zip: python scripts/build_addon.py --out DIR."""

import argparse
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
_UNWANTED = shutil.ignore_patterns("__pycache__", ".*")


def build(out: Path) -> Path:
    manifest = tomllib.loads((ROOT / "blender_addon" / "blender_manifest.toml").read_text(encoding="utf-8"))
    with tempfile.TemporaryDirectory() as folder:
        addon, source = Path(folder, "addon"), Path(folder, "source")
        shutil.copytree(ROOT / "blender_addon", addon, ignore=_UNWANTED)
        shutil.copytree(ROOT / "lts_backend" / "stage", addon / "stage", ignore=_UNWANTED)
        shutil.copy(ROOT / "LICENSE", addon)
        # From a copy, since a build folder left in the checkout would put deleted files in the next wheel.
        for name in ("lts_backend", "assets"):
            shutil.copytree(ROOT / name, source / name, ignore=_UNWANTED)
        for name in ("pyproject.toml", "README.md", "LICENSE"):
            shutil.copy(ROOT / name, source)
        wheel = [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "--ignore-requires-python", "-w"]
        if subprocess.call([*wheel, str(addon / "backend"), str(source), "pip"], stdout=sys.stderr):
            sys.exit("Could not build the backend's wheel: pip's message is above.")
        return Path(shutil.make_archive(str(out / f"{manifest['id']}-{manifest['version']}"), "zip", addon))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("dist"), metavar="DIR", help="the folder to write (dist)")
    print(build(parser.parse_args().out.resolve()))
