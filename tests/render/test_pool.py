from pathlib import Path

import numpy as np
import pytest
from scenes import TOY, card, grammar_of

import lts_backend as lts
from lts_backend.blender import explain_exit
from lts_backend.errors import BlenderError
from lts_backend.render.crew import Job
from lts_backend.render.sensor import develop
from lts_backend.render.worker import Worker
from lts_backend.stage.models import SENSOR, SKY, shape_of


def test_frames_are_the_same_with_any_number_of_workers(street):
    results = []
    for workers, order in ((1, [0, 1, 2, 3]), (2, [3, 2, 1, 0])):
        with lts.Renderer(lts.Hardware("cpu", workers)) as renderer:
            frames = list(renderer.frames(street, order, lts.Shot((64, 48)), seed=2))
        assert [frame.graph.index for frame in frames] == order
        results.append(frames)
    for one, two in zip(results[0], results[1][::-1], strict=True):
        assert one.objects == two.objects
        assert np.array_equal(one.colour, two.colour)


def test_a_dead_worker_is_replaced_and_none_is_left_behind():
    grammar, shot = grammar_of(card("a")), lts.Shot((16, 16), "labels")
    with lts.Renderer(lts.Hardware(workers=1)) as renderer:
        renderer.crew._workers[0].kill()
        assert [len(frame.objects) for frame in renderer.frames(grammar, range(3), shot)] == [1, 1, 1]
        (worker,) = renderer.crew._workers
    assert worker._process.poll() is not None
    assert not Path(worker._folder.name).exists()


def test_asking_for_a_gpu_never_falls_back_to_the_cpu():
    with lts.Renderer(lts.Hardware(workers=1)) as renderer:
        if renderer.about["gpus"]:
            pytest.skip("this machine has a GPU")
    with pytest.raises(BlenderError, match="--device cpu"), lts.Renderer(lts.Hardware("gpu", 1)):
        pass


def test_failures_to_start_name_their_fix():
    log = "ImportError: libXi.so.6: cannot open shared object file: No such file or directory"
    assert "libXi.so.6" in str(explain_exit(log, 1)) and "apt-get install" in str(explain_exit(log, 1))
    with pytest.raises(BlenderError, match="is not a program"), lts.Renderer(lts.Hardware(blender="no-such-blender")):
        pass


def test_eevee_with_no_driver_names_its_fix(monkeypatch, tmp_path, command):
    monkeypatch.setenv("__EGL_VENDOR_LIBRARY_FILENAMES", str(tmp_path / "none.json"))
    (tmp_path / "grammar.yaml").write_text(TOY)
    said = command(
        "generate", tmp_path / "grammar.yaml", "-n", 1, "--out", tmp_path / "set", "--engine", "eevee", status=1
    )
    assert said["error"].startswith("Eevee needs") and "--engine cycles" in said["error"]


def test_a_scene_that_kills_its_worker_is_named_among_its_batch(monkeypatch):
    render = Worker.render

    def fatal(worker, graphs, *more):
        if any(graph.index == 2 for graph in graphs):
            worker.kill()
        return render(worker, graphs, *more)

    monkeypatch.setattr(Worker, "render", fatal)
    job = Job(grammar_of(card("a")), lts.Shot((16, 16), "labels"), 7, None)
    with lts.Renderer(lts.Hardware(workers=1)) as renderer, pytest.raises(BlenderError, match="Scene 2 of seed 7"):
        renderer.crew.run(job, [1, 2, 3])


def test_meshes_whose_data_is_used_again_keep_their_own_shape_and_colour(tmp_path):
    """There are more pictures than a worker keeps meshes for."""
    stack = np.random.default_rng(0).integers(0, 2, (5000, 4, 4), dtype=np.uint8) * 255
    np.save(tmp_path / "stack.npy", stack)
    picture = card("a", asset="builtin:picture", stack=str(tmp_path / "stack.npy"), x={"uniform": [-4, 4]})
    grammar = grammar_of({"rule": "a", "count": {"choice": [3, 150]}}, {"asset": "builtin:van", "y": 9}, a=picture)
    with lts.Renderer(lts.Hardware(workers=1)) as renderer:
        frames = list(renderer.frames(grammar, [*range(24), 0, 1], lts.Shot((32, 32))))
    assert sum(len(frame.graph.nodes) for frame in frames) > 1500
    for first, again in zip(frames[:2], frames[-2:], strict=True):
        assert first.objects == again.objects and np.array_equal(first.colour, again.colour)


def developed(light, sky=None, **sensor):
    image, depth = np.full((40, 40, 3), light, dtype=np.float32), np.full((40, 40), 100, dtype=np.float32)
    return develop(image, depth, shape_of(SKY, sky or {}), shape_of(SENSOR, sensor), np.random.default_rng(0))


def test_the_sensor_against_known_values():
    for mid_grey in (developed(0.18), developed(0.045, exposure=2), developed(3.0, metering=1)):
        assert (mid_grey == 118).all()
    assert developed(0.18, noise=0.02).std() == pytest.approx(0.02 * 255, rel=0.1)
    red, green, blue = developed(0.18, warmth=0.5)[0, 0]
    assert red > green == 118 > blue
    assert (developed(0, sky={"fog": 10 * np.log(2), "horizon": [1, 1, 1]}) == 188).all()
    assert (developed(0.18, contrast=2, glare=0.5, sharpen=2) == 118).all()
    assert (developed(0.09, contrast=2) == developed(0.045)).all()
    shaded = developed(0.18, vignette=1)
    assert shaded[20, 20, 0] == 118 and shaded[0, 0, 0] == developed(0.18 * 0.5**0.95)[0, 0, 0]
    compressed = (developed(0.18, noise=0.02, compression=amount)[..., 1].astype(int) for amount in (0, 0.3, 0.9))
    noises = [np.abs(np.diff(each)).mean() for each in compressed]  # it trades fine noise for blocks
    assert noises[0] > 1.3 * noises[1] > 3 * noises[2]
