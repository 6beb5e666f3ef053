from dataclasses import replace

import numpy as np
from scenes import card, grammar_of

from lts_backend.learn.advice import REAL_SHARES, failing_classes, outliers, pressed_parameters
from lts_backend.tasks.segment import Segment


def test_failing_classes_come_furthest_behind_first_with_the_photos_that_cost_most():
    real = np.full((4, 3, 3), 10.0)  # photos; right, predicted and true; classes
    real[:, 0, 2] = 5
    learned = real.copy()
    learned[2, :2, 1], learned[0, :2, 1] = 0, 8
    rows = failing_classes(Segment(["fine", "behind", "hard"]), learned, real, "abcd", real[:, 2])
    assert [(row["class"], row["behind"]) for row in rows] == [("behind", True), ("hard", False)]
    assert (rows[0]["score"], rows[0]["real"]) == (0.7, 1) and [each["name"] for each in rows[0]["photos"][:2]] == [
        "c",
        "a",
    ]


def test_a_parameter_is_pressed_only_against_a_limit_that_can_move():
    span = {"uniform": [0, 1]}
    grammar = grammar_of(card("a", x=span, z=span, u=span, yaw={"uniform": [0, 1], "beta": [9, 1]}))
    shapes = {"thing0.x": (1, 9), "thing0.z": (30, 30), "thing0.u": (9, 1), "thing0.yaw": (10, 1)}
    searched = {name: replace(grammar.prior[name], alpha=a, beta=b) for name, (a, b) in shapes.items()}
    assert [(row["name"], row["end"]) for row in pressed_parameters(grammar, [searched])] == [("thing0.x", "lower")]
    assert pressed_parameters(grammar, [grammar.prior]) == []


def test_only_photos_far_below_the_rest_are_unlike():
    usual = np.linspace(0.7, 0.8, 30)
    assert outliers(usual) == [] and outliers(np.r_[usual, 0.5, 0.3]) == [31, 30]


def test_a_run_scores_each_mix_beside_renders_and_photos_alone(toy_run):
    mixing = toy_run["advice"]["mixing"]
    scores = {each["real_share"]: each["score"] for each in mixing["scores"]}
    assert (scores[0], scores[1]) == (toy_run["candidates"][toy_run["chosen"]], toy_run["scores"]["real"]["score"])
    assert mixing["real_share"] == max(REAL_SHARES, key=scores.get) and len(set(scores.values())) == 5
