"""Times each job through each interface that offers it, and prints a table. Repeating the command continues it."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil
from workloads import write_workloads

SCRIPTS = Path(__file__).resolve().parents[1]
INTERFACES = "Command", "API", "Panel", "train.py"
_CALL = """import json, sys, lts_backend
getattr(lts_backend, sys.argv[1].replace("learn", "learn_grammar"))(*sys.argv[3:], **json.loads(sys.argv[2]))"""


class Job(NamedTuple):
    command: str
    subject: list[str]
    options: dict[str, Any]


def _generate(folder: str, count: int, quality: str = "draft") -> Job:
    return Job("generate", [f"{folder}/grammar.yaml"], {"count": count, "quality": quality, "out": "out"})


JOBS = {
    "`doctor`": Job("doctor", [], {}),
    "`check`, street": Job("check", ["street/grammar.yaml"], {}),
    **{f"`check`, {n:,} objects": Job("check", [f"objects-{n}/grammar.yaml"], {}) for n in (10, 1000)},
    "`check`, a million triangles": Job("check", ["million/grammar.yaml"], {}),
    **{
        f"`preview`, {n:,} objects": Job("preview", [f"objects-{n}/grammar.yaml"], {"out": "out.png"})
        for n in (10, 1000)
    },
    "`generate`, one street": _generate("street", 1),
    **{f"`generate`, 10 frames of {n:,} objects": _generate(f"objects-{n}", 10) for n in (10, 1000)},
    **{f"`generate`, {n:,} frames of 32x32": _generate("small", n) for n in (100, 20_000)},
    "`generate`, a 4K frame": _generate("4k", 1),
    "`generate`, 20 frames of a million triangles": _generate("million", 20),
    **{
        f"`{job.command}`, {n:,} photos": job
        for n in (20, 5000)
        for job in (
            Job("inspect", [f"photos-{n}"], {}),
            Job("init", ["out"], {"real": f"photos-{n}"}),
            Job("check", [f"street-{n}/experiment.yaml"], {}),
            Job("pack", [f"street-{n}/experiment.yaml"], {"out": "out"}),
            Job("learn", [f"street-{n}/experiment.yaml"], {"budget": "100", "out": "out"}),
            Job("evaluate", [], {"train": f"photos-{n}", "test": "seen"}),
        )
    },
    "`reproduce mixtures`": Job("reproduce", ["mixtures"], {"out": "out"}),
}
_LONGEST = JOBS["`generate`, 20,000 frames of 32x32"], JOBS["`evaluate`, 5,000 photos"]


def command_line(job: Job, interface: str, blender: str | None, folder: Path) -> list[Any] | None:
    words = [*job.subject, *(word for key, value in job.options.items() for word in (f"--{key}", str(value)))]
    if interface == "Command":
        return [sys.executable, "-m", "lts_backend", job.command, *words]
    if interface == "API" and job not in _LONGEST:
        return [sys.executable, "-c", _CALL, job.command, json.dumps(job.options), *job.subject]
    if blender and interface == "train.py" and job.command == "learn":
        return [blender, "-b", "--offline-mode", "-P", SCRIPTS / "train.py", "--", *words]
    if blender and interface == "Panel" and job.command in ("preview", "generate", "pack", "learn"):
        clicks = Path(__file__).with_name("panel_job.py")
        return [blender, "-b", "--offline-mode", "--python-exit-code", "1", "-P", clicks, "--", folder, json.dumps(job)]
    return None


def measured(line: list[Any], folder: Path) -> tuple[float, float]:
    """Seconds, and the most memory that all its processes held together. Models have not been measured before."""
    shutil.rmtree(folder / "out", ignore_errors=True)
    with tempfile.TemporaryDirectory() as fresh, (folder / "log.txt").open("w") as log:
        environment = {"HF_HOME": str(Path.home() / ".cache/huggingface"), **os.environ, "XDG_CACHE_HOME": fresh}
        environment |= {
            "BLENDER_USER_RESOURCES": fresh,
            "LTS_PYTHON": sys.executable,
            "MPLCONFIGDIR": str(folder / "plots"),
        }
        began, most = time.perf_counter(), 0
        process = psutil.Popen(list(map(str, line)), cwd=folder, env=environment, stdout=log, stderr=log)
        while process.poll() is None:
            with suppress(psutil.Error):
                most = max(most, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))
                process.wait(0.2)
        seconds = time.perf_counter() - began
    said = (folder / "log.txt").read_text()
    if process.returncode:
        sys.exit(said)
    return float(said.partition("Seconds from the click:")[2].partition("\n")[0] or seconds), most


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the inputs and the times so far")
    parser.add_argument("--blender", help="a desktop Blender, for the panel and train.py")
    parser.add_argument("--only", default="", metavar="TEXT", help="time those whose job or interface holds this")
    given = parser.parse_args()
    folder, kept = given.folder.resolve(), given.folder / "times.json"
    if not kept.exists():
        write_workloads(folder)
        kept.write_text("{}")
    subprocess.run([sys.executable, SCRIPTS / "build_addon.py", "--out", folder], check=True, stdout=sys.stderr)
    times = json.loads(kept.read_text())
    print("| Job | " + " | ".join(INTERFACES) + " | Memory, GB |\n" + "|---" * (len(INTERFACES) + 2) + "|")
    for name, job in JOBS.items():
        row = times.setdefault(name, {})
        for interface in INTERFACES:
            line = command_line(job, interface, given.blender, folder)
            if line and interface not in row and given.only in f"{name} {interface}":
                row[interface] = measured(line, folder)
                kept.write_text(json.dumps(times))
        cells = [f"{row[each][0]:.1f}" if each in row else "" for each in INTERFACES]
        print(f"| {name} | {' | '.join(cells)} | {row.get('Command', (0, 0))[1] / 1e9:.1f} |", flush=True)


if __name__ == "__main__":
    main()
