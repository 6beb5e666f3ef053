import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scenes import TOY, grammar_of

import lts_backend as lts
from lts_backend.errors import FileError
from lts_backend.grammar.reader import parse_grammar
from lts_backend.grammar.writer import grammar_text


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("scale:", "scael:", "g.yaml:14: rules.box.scael: unknown key 'scael'. Did you mean 'scale'?"),
        ("x: {uniform", "x: {unifrom", ":13: rules.box.x: unknown distribution 'unifrom'. Did you mean 'uniform'?"),
        ("floor, box]", "floor, bx]", "g.yaml:6: rules.scene.children[3]: unknown rule 'bx'. Did you mean 'box'?"),
        ("builtin:box", "builtin:bxo", "rules.box.asset: unknown name 'builtin:bxo'. Did you mean 'builtin:box'?"),
        ("Surface.Color", "Surface.Colour", "Did you mean 'Surface.Color'?"),
        ("start: scene", "start: Scene", "g.yaml:2: start: unknown rule 'Scene'. Did you mean 'scene'?"),
        ("[-1.5, 1.5]", "[2, 1]", "g.yaml:13: rules.box.x.uniform: the lower limit comes first"),
        ("[0.3, 1.6]", "[-1, 1]", "g.yaml:14: rules.box.scale: its limits, -1 to 1, must lie within"),
        ("y: -4", "y: .nan", "g.yaml:7: rules.camera.y: nan is outside"),
        ("y: -4", "y: 1,5", "g.yaml:7: rules.camera[5]: unknown key '5'"),
        ("learn: false", "learn: no", "g.yaml:15: rules.box.yaw.learn: expected true or false"),
        ("[0.8, 0.2, 0.1]", "#ff0000", "in quotes"),
        ("format: 1", "format: 2", "Upgrade lts"),
        ("[camera, sky", "[sky", "no rule under 'scene' has 'asset: builtin:camera'"),
        ("    label: box", "\tlabel: box", "g.yaml:12: not valid YAML"),
        ("    label: box", "    label: box\n    label: tin", "g.yaml:13: not valid YAML: found duplicate key"),
        ("    label: box", "    label: Sky", "differ only in letter case"),
        ("    label: box", "    one_of: box", "one_of never ends"),
        ("    label: box", "    distance: 3", "does not go with 'x'"),
        ("label: box", "label: !!python/object/apply:os.getcwd []", "tags such as"),
        ("floor, box]", "{rule: box, count: {uniform: [1, 3]}}]", "whole number: use poisson or choice"),
    ],
)  # fmt: skip
def test_an_error_names_the_place_and_the_fix(old, new, message):
    with pytest.raises(FileError) as error:
        parse_grammar(TOY.replace(old, new), "g.yaml")
    assert message in str(error.value)


def test_a_file_as_windows_saves_it_gives_the_same_scene(tmp_path):
    path = tmp_path / "scène 1.YAML"
    path.write_bytes(b"\xef\xbb\xbf" + TOY.replace("\n", "\r\n\r\n").encode())
    assert lts.sample(lts.load_grammar(path)) == lts.sample(parse_grammar(TOY))
    path.write_text(TOY, encoding="utf-16")
    with pytest.raises(FileError, match="Save it as UTF-8"):
        lts.load_grammar(path)


def test_nested_aliases_are_refused():
    value = "&a0 {choice: [1, 2]}"
    for level in range(1, 8):
        value = f"&a{level} {{mixture: [{value}{f', *a{level - 1}' * 20}]}}"
    with pytest.raises(FileError, match="past the limit"):
        parse_grammar(TOY.replace("{uniform: [-1.5, 1.5]}", value))


@settings(max_examples=200)
@given(st.integers(0, len(TOY)), st.integers(0, 12), st.text("{}[]:,-&*!<#\n 01.aex", max_size=4))
def test_a_damaged_file_is_read_or_refused_with_its_name(start, length, junk):
    try:
        graph = lts.sample(parse_grammar(TOY[:start] + junk + TOY[start + length :], "g.yaml"))
    except lts.LtsError as error:
        assert str(error).startswith("g.yaml:")
    else:
        assert graph.placed


@given(st.integers(0, 1000))
@settings(max_examples=3)
def test_learned_values_survive_writing_with_comments_and_priors(street, seed):
    rng = np.random.default_rng(seed)
    policy = {
        name: each.with_vector(each.vector + rng.normal(size=len(each.vector))) for name, each in street.prior.items()
    }
    text = grammar_text(street.with_policy(policy, 0.25))
    written = parse_grammar(text)
    assert written.prior == street.prior
    assert written.prior_share == 0.25
    assert max(written.policy[name].distance(policy[name]) for name in street.learnable) < 1e-3
    assert [line.partition("# ")[2] for line in text.splitlines() if "# " in line and "prior_share" not in line] == [
        line.partition("# ")[2] for line in street.text.splitlines() if "# " in line
    ]
    assert parse_grammar(grammar_text(written.with_policy(street.prior))).policy == street.prior


def test_a_lock_holds_and_covers_the_parts_of_a_colour():
    colour = {"colour": {"hue": {"angle": [0, 9]}, "saturation": 1, "value": {"uniform": [0, 1]}}, "learn": False}
    grammar = grammar_of({"asset": "builtin:box", "x": {"uniform": [1, 2]}, "set": {"Surface.Color": colour}})
    assert grammar.learnable == ["thing0.x"]
    moved = grammar.with_policy({name: each.with_vector(each.vector + 1) for name, each in grammar.prior.items()})
    assert [name for name in grammar.prior if moved.policy[name] != grammar.prior[name]] == ["thing0.x"]


@pytest.mark.parametrize(
    "value",
    [
        {"normal": [0, 1], "min": -1, "max": 1, "learned": {"normal": [3, 1]}},
        {"normal": [0, 1], "learned": {"normal": [0, 1], "max": 99}},
        {"choice": [1, 2], "weights": [1, 0], "learned": {"weights": [1, 1]}},
    ],
)
def test_a_learned_value_cannot_leave_the_limits(value):
    with pytest.raises(FileError, match="learned"):
        grammar_of({"x": value})


def test_a_grammar_with_nothing_learned_is_written_as_it_was_read(street):
    assert grammar_text(street) == street.text
