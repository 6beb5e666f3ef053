"""Cards, cores and memory, against stand-ins for what the machine reports."""

from types import SimpleNamespace

import pytest
from scenes import card, grammar_of

import lts_backend as lts
from lts_backend import machine
from lts_backend.render import crew
from lts_backend.stage.devices import enable_gpu


class Preferences:
    """Cycles' own, in a build with only these backends. As there, a backend's devices include the CPU."""

    def __init__(self, backends, *cards):
        listed = enumerate([("Processor", "CPU"), *cards])
        devices = [SimpleNamespace(id=str(at), name=name, type=type, use=True) for at, (name, type) in listed]
        vars(self).update(backends=backends, devices=devices)

    def __setattr__(self, name, value):
        if value not in ("NONE", *self.backends):
            raise TypeError(value)
        vars(self)[name] = value

    def get_devices_for_type(self, backend):
        return [device for device in self.devices if device.type in (backend, "CPU")]


@pytest.mark.parametrize("backend", ["OPTIX", "CUDA", "HIP", "METAL", "ONEAPI"])
def test_each_backend_is_found_and_named(backend):
    preferences = Preferences(
        ["METAL"] if backend == "METAL" else ["OPTIX", "CUDA", "HIP", "ONEAPI"], ("Card", backend)
    )
    assert enable_gpu(preferences, 0) == [f"Card ({backend})"]
    assert (preferences.compute_device_type, [each.use for each in preferences.devices]) == (backend, [False, True])


def test_optix_comes_before_cuda_and_no_card_means_the_cpu():
    assert enable_gpu(Preferences(["OPTIX", "CUDA"], ("A", "CUDA"), ("A", "OPTIX")), 0) == ["A (OPTIX)"]
    assert enable_gpu(bare := Preferences(["OPTIX", "CUDA"]), 0) == []
    assert bare.compute_device_type == "NONE"


@pytest.fixture
def crew_of(monkeypatch):
    """A crew on a machine as described, whose workers choose their cards and start no Blender."""

    def make(cores, gigabytes, cards=0, share=(0, 1), scenes=100, **hardware):
        class Worker:
            def __init__(self, hardware, slot, cores, memory):
                preferences = Preferences(["CUDA"], *[("Twin", "CUDA")] * cards)
                self.cores, self.about = cores, {"version": "5", "gpus": enable_gpu(preferences, slot)}
                self.cards = [each.id for each in preferences.devices if each.use]

            def ready(self):
                return self.about

            def close(self):
                pass

        monkeypatch.setattr(crew, "Worker", Worker)
        monkeypatch.setattr(machine, "allowed_cores", lambda: list(range(cores)))
        monkeypatch.setattr(machine, "core_count", lambda: cores)
        monkeypatch.setattr(machine, "free_memory", lambda: gigabytes * 1e9)
        return crew.Crew(lts.Hardware(**hardware), share, scenes)

    return make


def test_workers_are_spread_over_the_cards_and_share_the_cores(crew_of):
    made = crew_of(12, 64, cards=3)
    assert [each.cards for each in made._workers] == [["1"], ["2"], ["3"]] * 2
    assert sorted(core for each in made._workers for core in each.cores) == list(range(12))
    assert made.description == "Blender 5 on Twin (CUDA), Twin (CUDA), Twin (CUDA)"
    assert [crew_of(8, 64, cards=2, share=(at, 4))._workers[0].cards for at in range(4)] == [["1"], ["2"]] * 2


def test_workers_fit_the_memory_unless_their_number_is_given(crew_of):
    assert [crew_of(8, gigabytes).size for gigabytes in (64, 2, 0.1)] == [8, 3, 1]
    assert (crew_of(64, 256).size, crew_of(8, 2, workers=8).size) == (16, 8)
    assert [each.cores for each in crew_of(4, 64, scenes=2)._workers] == [[0, 2], [1, 3]]
    small, huge = (crew.Job(grammar_of(card("a")), lts.Shot(size), 0, None) for size in ((64, 64), (3840, 2160)))
    assert crew_of(8, 8).room_for(small) >= 8 and crew_of(8, 10).room_for(huge) == 2


@pytest.mark.parametrize(
    ("files", "cores", "memory"),
    [
        ({"cpu.max": "150000 100000\n", "memory.max": "4000000000\n"}, 2, 4e9),
        ({"cpu/cpu.cfs_quota_us": "300000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 3, 99e9),
        (
            {
                "cpu/cpu.cfs_quota_us": "-1\n",
                "cpu/cpu.cfs_period_us": "1\n",
                "memory/memory.limit_in_bytes": "8000000000",
            },
            64,
            8e9,
        ),
        ({"cpu.max": "max 100000\n", "memory.max": "max\n"}, 64, 99e9),
    ],
)
def test_a_container_s_limits_count(monkeypatch, tmp_path, files, cores, memory):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(machine, "_GROUPS", tmp_path)
    monkeypatch.setattr(machine, "allowed_cores", lambda: list(range(64)))
    monkeypatch.setattr(machine.psutil, "virtual_memory", lambda: SimpleNamespace(available=99e9))
    monkeypatch.setattr(machine.psutil, "Process", lambda: SimpleNamespace(memory_info=lambda: SimpleNamespace(rss=0)))
    assert (machine.core_count(), machine.free_memory()) == (cores, memory)
