"""The benchmark on real photos, on made-up stand-ins."""

from pathlib import Path

import pytest
from scenes import mask_folder

from lts_backend.files import read_json

ROOT = Path(__file__).parents[2]


@pytest.fixture
def benchmark(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts" / "benchmarks")
    return __import__("real_photos")


def test_a_trial_reads_no_test_image_and_continues(benchmark, tmp_path, capsys):
    mask_folder(tmp_path / "data" / "camvid" / "fit", 15, ("sky", "car", "void"))
    arguments = [
        str(tmp_path / "data"),
        "--out",
        str(tmp_path / "out"),
        "--trial",
        "--dataset",
        "camvid",
        "--steps",
        "20",
    ]
    benchmark.main([*arguments, "--images", "2", "--arm", "ten"])
    benchmark.main([*arguments, "--images", "2", "--arm", "ten", "--arm", "open-gaps"])
    assert capsys.readouterr().out.count("camvid: ten") == 1
    score = read_json(tmp_path / "out" / "scores" / "camvid.ten.0.json")["first"]["score"]
    assert f"| Ten real photos alone | {100 * score:.1f} |" in (tmp_path / "out" / "results.md").read_text()
    assert "fill_gaps" not in next(tmp_path.rglob("grammar.yaml")).read_text()


def test_a_difference_is_paired(benchmark):
    rows = [[{"score": 0.5 + gain, "resampled": [0.3 + gain, 0.7 + gain]}] for gain in (0.02, 0)]
    assert __import__("real_tables").difference(*rows) == {"Difference": "+2.0", "95% interval": "+2.0 to +2.0"}


@pytest.mark.parametrize(
    ("gain", "gap", "said"), [(0.03, 0.12, "closes 25%"), (-0.02, 0.1, "closes none"), (0.02, -0.01, "has no gap")]
)
def test_the_share_of_the_gap(benchmark, gain, gap, said):
    assert __import__("real_tables").closing(gain, gap).startswith(said)


def test_the_results_page_holds_the_stored_scores(benchmark):
    page = (ROOT / "docs" / "results.md").read_text(encoding="utf-8")
    assert benchmark.results_page(ROOT / "scripts" / "benchmarks" / "real_scores") in page
