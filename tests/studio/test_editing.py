"""The add-on's edits, as the backend makes them."""

from importlib.resources import files

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scenes import TOY

from lts_backend.grammar.reader import parse_grammar
from lts_backend.studio.files import digest
from lts_backend.studio.refreshing import refresh

STREET = (files("lts_backend.assets") / "street" / "grammar.yaml").read_text()
BOX = ["rules", "box"]


def edited(text, *edits, selected=None, scene=None):
    edits = [{"edit": name, **details} for name, details in edits]
    return refresh("/nowhere/grammar.yaml", text, digest(text), edits, selected, scene, "", "", None)


def comments(text):
    return [line.partition("#")[2] for line in text.splitlines() if "#" in line]


@given(st.floats(-1e6, 1e6), st.sampled_from(["{!r}", "{:.3f}", "{:.2e}", "{:+.17g}"]))
def test_an_edit_leaves_every_other_number_as_it_was_written(number, style):
    text = TOY.replace("y: -4", f"y: {style.format(number)}")
    after = edited(text, ("set_value", {"keys": [*BOX, "x", "uniform", 0], "value": float(np.float32(-1.1))}))
    assert after["draft"] == text.replace("[-1.5, 1.5]", "[-1.1, 1.5]")


def test_the_comment_above_a_rule_outlives_edits_to_the_one_before():
    place = ["camera", "road", 0]
    added = edited(STREET, ("add_value", {"keys": ["rules", "camera", "focus"]}))["draft"]
    assert added == STREET.replace("    clearance: 1.5\n", "    clearance: 1.5\n    focus: 10\n")
    deleted = edited(STREET, ("delete", {"place": place}))
    assert "\n  # The road and its traffic\n\n  ground:" in deleted["draft"] and "camera:" not in deleted["draft"]
    assert "builtin:camera" in deleted["error"]["reason"]


def test_renaming_follows_every_use_and_keeps_the_comments():
    after = edited(STREET, ("rename", {"place": ["skyline", "road", 9], "name": "far off"}))["draft"]
    after = edited(after, ("rename", {"place": ["tree", None, None], "name": "arbre"}))["draft"]
    grammar, before = parse_grammar(after), parse_grammar(STREET)
    names = {"skyline": "far off", "tree": "arbre"}
    assert list(grammar.rules) == [names.get(each, each) for each in before.rules]
    assert comments(after) == comments(STREET) and grammar.classes == before.classes


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (("rename", {"place": ["box", "scene", 3], "name": "sky"}), "a name of its own"),
        (("reparent", {"place": ["scene", None, None], "parent": "box"}), "beneath"),
        (("delete", {"place": ["scene", None, None]}), "top rule"),
        (("label_parts", {"objects": {"Chair": "chair"}}), "no set"),
    ],
)
def test_an_edit_that_cannot_be_made_says_why_and_changes_nothing(edit, message):
    after = edited(TOY, edit)
    assert message in after["notice"] and after["draft"] == TOY


def test_duplicating_and_moving_a_rule():
    after = edited(TOY, ("duplicate", {"place": ["box", "scene", 3]}))
    after = edited(after["draft"], ("reparent", {"place": after["selected"], "parent": "box"}))
    assert [(row["place"][0], row["depth"]) for row in after["tree"]][-2:] == [("box", 1), ("box 2", 2)]
    assert {"box.x", "box 2.x"} <= parse_grammar(after["draft"]).parameters.keys()


def test_deleting_an_option_takes_its_weight_along():
    after = parse_grammar(edited(STREET, ("delete", {"place": ["rain", None, None]}))["draft"])
    assert after.parameters["weather.one_of"].prior.weights == pytest.approx(np.array([5, 4, 0.5]) / 9.5)


@given(st.data())
@settings(max_examples=25, phases=["generate"])
def test_whatever_the_form_offers_leaves_the_grammar_valid(data):
    view = edited(TOY, selected=["box", "scene", 3])
    for _ in range(4):
        offers = []
        for section in view["sections"]:
            offers += [("add_value", {"keys": each["keys"]}) for each in section["addable"] if "set" in each["keys"]]
            offers = [each for each in offers if "Surface.Texture" not in each[1]["keys"]]
            for row in section["rows"]:
                offers += [("convert", {"keys": row["keys"], "kind": kind}) for kind in row["kinds"]]
                offers += [("add_option", {"keys": row["keys"]})] * bool(row.get("extendable"))
        view = edited(view["draft"], data.draw(st.sampled_from(offers)), selected=view["selected"])
        assert not view["error"] and not view["notice"]


def test_every_rule_of_the_street_has_a_form_and_every_built_in_can_be_added():
    view = edited(STREET)
    assert {row["place"][0] for row in view["tree"]} == parse_grammar(STREET).rules.keys()
    for row in view["tree"]:
        assert edited(STREET, selected=row["place"])["sections"][-1]["keys"] == ["rules", row["place"][0]]
    for asset in view["built_in"]:
        assert not edited(TOY, ("add_built_in", {"asset": asset, "parent": "scene"}))["error"], asset


def test_a_rule_is_fitted_to_copies_and_its_region_shows_the_fit():
    feet = [[1, 2, 0], [2, 2, 0], [3, 2, 0]]
    copies = [{"name": "", "foot": foot, "yaw": 170 + 10 * at, "height": 0.5} for at, foot in enumerate(feet)]
    fit = ("fit", {"place": ["box", "scene", 3], "copies": copies, "seed": 0, "index": 0})
    text = TOY.replace("{uniform: [0.3, 1.6]}", "3")
    after = edited(text, fit, scene={"seed": 0, "index": 0, "region": True, "shown": "own"})
    grammar, region = parse_grammar(after["draft"]), np.array(after["scene"]["region"])
    assert (grammar.prior["box.x"].mean, grammar.prior["box.x"].deviation, grammar.prior["scene/box.count"].rate) == (
        2,
        1,
        3,
    )
    assert abs(grammar.prior["box.yaw"].mean) == pytest.approx(180, abs=0.1) and "scale: 0.5" in after["draft"]
    assert region.mean(axis=0) == pytest.approx([2, 2, 0], abs=0.2) and region[:, 0].std() == pytest.approx(1, abs=0.2)


@pytest.mark.parametrize(
    "text", ["rules: [", "format: 1", "start: a\nrules: {a: 3}", "start: a\nrules: {a: {children: 1}}"]
)
def test_a_file_that_is_no_grammar_names_its_line(text):
    assert "grammar.yaml:" in edited(text)["unreadable"]


def test_a_size_that_the_file_only_implies_can_be_edited():
    after = edited(TOY.replace("size: [56, 56]\n", ""), ("set_value", {"keys": ["size", 0], "value": 100}))
    assert parse_grammar(after["draft"]).size == (100, 480)
