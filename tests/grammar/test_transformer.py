from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scenes import grammar_of

import lts_backend as lts
from lts_backend.errors import FileError
from lts_backend.grammar.sampling import unplaced
from lts_backend.grammar.transformer import batched, forward
from lts_backend.grammar.writer import save_grammar
from lts_backend.learn.trainable import Trainable, blank_transformer

CRATES = grammar_of(
    {"rule": "crate", "count": {"poisson": 5, "min": 1}},
    crate={
        "asset": "builtin:box",
        "solid": True,
        "label": "crate",
        "x": {"uniform": [-4, 4]},
        "y": {"uniform": [3, 9]},
        "z": {"uniform": [0, 0.1], "learn": False},
        "yaw": {"angle": [170, 5]},
    },
)
GRAPHS = [unplaced(CRATES, 0, index) for index in range(4)]


def network(seed, residual=False):
    return Trainable(blank_transformer(CRATES, GRAPHS, residual), (16, 10), seed)


def transformed(transformer, prior_share=0.0):
    return CRATES.with_policy(CRATES.prior, prior_share, transformer)


def test_graphs_of_any_size_batch_together_and_numpy_agrees_with_torch():
    trainable = network(0)
    encoded = [trainable.blank.encode(graph.nodes, CRATES.learnable_prior) for graph in GRAPHS]
    assert len({len(each.parents) for each in encoded}) > 1
    apart = np.vstack([forward(trainable.frozen().weights, each.features, each.links()) for each in encoded])
    assert trainable.outputs(batched(encoded)).detach().numpy() == pytest.approx(apart, abs=1e-5)


def test_each_direction_of_an_edge_has_its_own_weights():
    transformer = network(0).frozen()
    encoded = transformer.encode(GRAPHS[0].nodes, CRATES.learnable_prior)
    downwards = {name: each * (not name.endswith("children")) for name, each in transformer.weights.items()}
    for weights, root_moves in ((transformer.weights, True), (downwards, False)):
        before = forward(weights, encoded.features, encoded.links())
        after = forward(weights, encoded.features + (np.arange(len(before)) == 2)[:, None], encoded.links())
        assert (not np.allclose(before[0], after[0])) == root_moves


def test_it_sees_an_objects_size():
    transformer, nodes = network(0).frozen(), GRAPHS[0].nodes
    taller = [*nodes[:-1], replace(nodes[-1], attributes={**nodes[-1].attributes, "height": 3})]
    plain, tall = (transformer.encode(each, CRATES.learnable_prior).sizes[-1] for each in (nodes, taller))
    assert np.expm1(3 * plain) == pytest.approx([1, 1, 1]) and np.expm1(3 * tall) == pytest.approx([1, 1, 3])


@given(st.integers(0, 1000))
@settings(max_examples=15)
def test_any_weights_keep_limits_locks_and_solids_apart(seed):
    transformer = network(seed).frozen()
    graph = lts.sample(
        transformed(replace(transformer, weights={k: 3 * v for k, v in transformer.weights.items()})), seed
    )
    crates = [node.attributes for node in graph.placed if node.solid]
    assert all(-4 <= each["x"] <= 4 and 3 <= each["y"] <= 9 and -180 <= each["yaw"] < 180 for each in crates)
    assert {each["z"] for each in crates} <= set(graph.draws["crate.z"])
    assert all(np.hypot(a["x"] - b["x"], a["y"] - b["y"]) > 0.999 for a in crates for b in crates if a is not b)


def test_angles_wrap_and_only_mutable_attributes_change():
    transformer = replace(network(0, residual=True).frozen(), mutable=("crate.yaw",))
    transformer.weights["decoder.1.bias"][:] = 0.25
    before, after = (lts.sample(grammar).nodes[2].attributes for grammar in (CRATES, transformed(transformer)))
    assert after == pytest.approx({**before, "yaw": before["yaw"] + 90 - 360}, abs=1e-3)
    assert lts.sample(transformed(transformer, prior_share=1)).nodes[2].attributes == before


def test_it_is_stored_beside_its_grammar(tmp_path):
    grammar = transformed(network(0).frozen())
    save_grammar(grammar, tmp_path / "learned.yaml")
    assert lts.sample(lts.load_grammar(tmp_path / "learned.yaml")) == lts.sample(grammar) != lts.sample(CRATES)
    (tmp_path / "transformer.safetensors").write_bytes(b"something else")
    with pytest.raises(FileError, match=r"learned\.yaml:\d+: transformer: .*not a transformer"):
        lts.load_grammar(tmp_path / "learned.yaml")
    (tmp_path / "transformer.safetensors").unlink()
    with pytest.raises(FileError, match="Keep it beside"):
        lts.load_grammar(tmp_path / "learned.yaml")
