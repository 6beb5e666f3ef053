import numpy as np
import pytest
from scenes import grammar_of

import lts_backend as lts
from lts_backend.stage.models import MODELS, build_mesh, mesh_key
from lts_backend.stage.models.model import Word
from lts_backend.stage.models.surfaces import SURFACES


def measured(asset, **attributes):
    key, stretch = mesh_key(asset, 0, attributes)
    return np.ptp(build_mesh(key).vertices, axis=0) * stretch


@pytest.mark.parametrize(("name", "length", "height"), [
    ("hatchback", 4.0, 1.48), ("saloon", 4.7, 1.45), ("suv", 4.6, 1.72), ("van", 5.4, 2.3), ("bus", 11.5, 3.1),
    ("lorry", 7.6, 3.5), ("city_car", 3.5, 1.52), ("coupe", 4.4, 1.31), ("estate", 4.7, 1.48), ("minivan", 4.6, 1.75),
    ("pickup", 5.3, 1.8), ("double_decker", 10.5, 4.35),
])  # fmt: skip
def test_vehicles_have_true_sizes(name, length, height):
    assert measured(f"builtin:{name}")[1:] == pytest.approx([length, height], abs=0.08)


def test_a_shared_mesh_is_stretched_to_the_size_asked_for():
    assert measured("builtin:building", width=11.3)[0] == pytest.approx(11.3, abs=0.15)
    assert measured("builtin:person", height=1.5)[2] == pytest.approx(1.5, abs=0.02)


@pytest.mark.parametrize(
    "asset", [name for name, model in MODELS.items() if model.build and "stack" not in model.attributes]
)
def test_every_option_builds_and_set_reaches_the_materials_it_uses(asset):
    model, used = MODELS[asset], set()
    words = {key: {"choice": list(each.options)} for key, each in model.attributes.items() if isinstance(each, Word)}
    grammar = grammar_of({"asset": "builtin:road", "children": ["thing"]}, thing={"asset": asset, **words})
    for index in range(30):
        node = lts.sample(grammar, 0, index).nodes[-1]
        mesh = build_mesh(mesh_key(asset, node.variant, node.attributes)[0])
        assert np.isfinite(mesh.vertices).all()
        used |= set(mesh.materials)
    assert used - {"Detail", "Light"} == set(model.materials) <= set(SURFACES)
