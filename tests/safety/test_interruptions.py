"""Commands are stopped at random, and must end as unbroken ones do. LTS_KILLS says how often for each."""

import errno
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from random import Random

import psutil
import pytest
from scenes import TOY, contents

import lts_backend as lts
from lts_backend.files import read_json
from lts_backend.grammar.reader import parse_grammar
from lts_backend.render.worker import Worker

KILLS = int(os.environ.get("LTS_KILLS", 0))
pytestmark = pytest.mark.skipif(os.name != "posix", reason="it sends POSIX signals")


def started(*arguments):
    """In a fresh process, whose sets have an order of their own."""
    command = [sys.executable, "-m", "lts_backend", *map(str, arguments)]
    return subprocess.Popen(
        command,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a shell's background jobs ignore it
    )


def wait_for(path, process):
    while not path.exists() and process.poll() is None:
        time.sleep(0.002)
    return time.monotonic()


def finished(process):
    said = process.communicate()[1]
    assert process.returncode == 0, said
    return time.monotonic()


def assert_ended(processes):
    for _ in range(100):
        if not (left := [each for each in psutil.process_iter(["status"]) if each in processes]):
            return
        if all(each.info["status"] == psutil.STATUS_ZOMBIE for each in left):
            return
        time.sleep(0.1)
    pytest.fail(f"{left} outlived their parent")


def survives_kills(arguments, folder, kills, first_file, compared, continuing=()):
    """A quarter of the kills fall while it starts, and the others after it wrote its `first_file`."""
    process = started(*arguments, "--out", folder / "whole")
    claimed, working = (wait_for(folder / "whole" / name, process) for name in ("lts.json", first_file))
    ended, whole, rng = finished(process), compared(folder / "whole"), Random(0)
    number, wanted = 0, KILLS or kills
    for attempt in range(2 * wanted + 8):
        out, early = folder / str(attempt), number % 4 == 3
        wait_for(out / ("lts.json" if early else first_file), process := started(*arguments, "--out", out))
        time.sleep(rng.uniform(0, working - claimed if early else 0.9 * (ended - working)))
        if process.poll() is None:
            workers = psutil.Process(process.pid).children(recursive=True)
            os.killpg(process.pid, signal.SIGINT) if number % 3 == 1 else process.kill()
            assert b"Traceback" not in process.communicate()[1]
            assert_ended(workers)
            number += process.returncode != 0  # one that came too late does not count
        left = compared(out)
        marked = left.pop("UNFINISHED", None) is not None
        assert left.items() <= whole.items()
        assert marked or left == whole or not any("images/" in name for name in left)
        finished(started(*arguments, "--out", out, *continuing))
        assert compared(out) == whole and not list(out.rglob("*.partial")) and not (out / "checkpoints").exists()
        if number == wanted:
            return
    pytest.fail(f"only {number} of {wanted} kills stopped it")


def test_generate_survives_kills_and_goes_on_with_other_workers(tmp_path):
    (tmp_path / "grammar.yaml").write_text(TOY)
    arguments = "generate", tmp_path / "grammar.yaml", "-n", 24, "--quality", "draft", "--split", "3/1", "--workers", 1
    survives_kills(arguments, tmp_path, 2, "UNFINISHED", contents, ("--workers", 2))


def learned(folder):
    """Without the times."""
    found = {name: each for name, each in contents(folder).items() if name == "learned.yaml"}
    return found | {path.name: read_json(path)["candidates"] for path in folder.glob("result.json")}


def test_learn_survives_kills(toy_experiment, tmp_path):
    arguments = "learn", toy_experiment, "--budget", 100
    survives_kills(arguments, tmp_path, 1, "checkpoints", learned)


@pytest.mark.parametrize(("format", "writes"), [("yolo", 4), ("voc", 7), ("masks", 12)])
def test_a_full_disk_leaves_no_half_file(command, tmp_path, monkeypatch, format, writes):
    (tmp_path / "grammar.yaml").write_text(TOY)
    arguments = "generate", tmp_path / "grammar.yaml", "-n", 3, "--quality", "draft", "--format", format, "--out"
    write, room = Path.write_bytes, iter(range(writes))

    def filling(path, content):
        if next(room, None) is None:
            write(path, content[: len(content) // 2])
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return write(path, content)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", filling)
        said = command(*arguments, tmp_path / "set", status=1)["error"]
    assert said.startswith(str(tmp_path / "set")) and "Make room" in said
    assert "unfinished" in command("inspect", tmp_path / "set", status=1)["error"]
    left = contents(tmp_path / "set")
    command(*arguments, tmp_path / "set")
    assert left.items() - contents(tmp_path / "set").items() == {("UNFINISHED", b"")}
    assert command("inspect", tmp_path / "set")["images"] == 3


def test_passes_cut_short_by_a_full_temporary_folder_are_never_used(monkeypatch):
    render, shares = Worker.render, [0, 0.01, 0.3, 0.7, 0.999]

    def cut_short(worker, *arguments):
        (reply,) = render(worker, *arguments)
        os.truncate(reply["labels"], int(shares.pop() * Path(reply["labels"]).stat().st_size))
        return [reply]

    monkeypatch.setattr(Worker, "render", cut_short)
    with lts.Renderer(lts.Hardware(workers=1)) as renderer:
        while shares:
            with pytest.raises(lts.LtsError, match="Make room or set TMPDIR"):
                list(renderer.frames(parse_grammar(TOY), [0], lts.Shot((64, 64), "labels", normals=True)))


def test_a_worker_ends_with_its_parent_in_the_middle_of_a_render(tmp_path):
    (tmp_path / "grammar.yaml").write_text(TOY)
    process = started("generate", tmp_path / "grammar.yaml", "-n", 1, "--size", "4000x4000", "--out", tmp_path / "set")
    while not (workers := psutil.Process(process.pid).children()) or sum(workers[0].cpu_times()) < 3:
        time.sleep(0.05)
    scratch = Path(workers[0].environ()["TMPDIR"])
    process.kill()
    process.communicate()
    assert_ended(workers)
    assert not scratch.exists()


def test_a_worker_that_has_rendered_its_share_gives_way_and_no_frame_changes(monkeypatch):
    monkeypatch.setattr("lts_backend.render.crew._SCENES_A_WORKER", 2)
    grammar, served, colours = parse_grammar(TOY), [], set()
    with lts.Renderer(lts.Hardware(workers=1)) as renderer:
        for _ in range(4):
            (frame,) = renderer.frames(grammar, [3], lts.Shot((16, 16), "draft"))
            served += renderer.crew._workers
            colours.add(frame.colour.tobytes())
        assert served[0] is served[1] is not served[2] is served[3] and served[0]._process.poll() is not None
    assert len(colours) == 1


def test_a_hung_worker_is_replaced(monkeypatch):
    """Its request is larger than a pipe holds, so that sending would wait for ever too."""
    grammar = parse_grammar(TOY.replace("floor, box]", "floor, {rule: box, count: 400}]"))
    with lts.Renderer(lts.Hardware(workers=1)) as renderer:
        (hung,) = renderer.crew._workers
        reply = hung.reply
        monkeypatch.setattr(hung, "reply", lambda _, request: reply(0.5, request))
        psutil.Process(hung._process.pid).suspend()
        (frame,) = renderer.frames(grammar, [3], lts.Shot((16, 16), "labels"))
        assert frame.graph.index == 3 and frame.objects and hung._process.poll() is not None
