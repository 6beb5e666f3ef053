"""Labels against known answers, on the bpy wheel, in a desktop Blender and with Eevee.

Images are 80x80 with a 90 degree view, so at y = 4 a metre is ten pixels.
"""

import numpy as np
import pytest
from scenes import card, grammar_of
from scipy.ndimage import binary_dilation, binary_erosion

import lts_backend as lts

# Eevee takes seconds a frame without a card, and its labels are Cycles' too, so it has the tests that it could upset.
with_eevee = pytest.mark.parametrize("render", ["wheel", "desktop", "eevee"], indirect=True)


@pytest.fixture(scope="module", params=["wheel", "desktop"])
def render(request):
    blender = request.getfixturevalue("desktop_blender") if request.param == "desktop" else None
    with lts.Renderer(lts.Hardware(workers=1, blender=blender)) as renderer:

        def run(*things, size=(80, 80), quality="labels", occlusion=False, **rules):
            shot = lts.Shot(size, quality, occlusion=occlusion)
            if request.param == "eevee":  # at label quality it would not run
                shot = lts.Shot(size, "draft", occlusion=occlusion, engine="eevee")
            return next(renderer.frames(grammar_of(*things, **rules), [0], shot))

        yield run


def by_label(frame):
    return {thing.label: thing for thing in frame.objects}


@with_eevee
def test_half_covered(render):
    found = by_label(render(card("back"), card("front", x=0.5, y=2, width=1), occlusion=True))
    assert (found["back"].occlusion, found["back"].truncation, found["back"].area) == (0.5, 0, 200)
    assert found["back"].box == [30, 30, 40, 50]
    assert found["back"].full_box == pytest.approx([30, 30, 50, 50], abs=1e-3)
    assert found["front"].occlusion == 0


def test_half_out_of_frame(render):
    (square,) = render(card("square", x=4), occlusion=True).objects
    assert (square.truncation, square.occlusion) == (pytest.approx(0.5), 0)
    assert square.box == [70, 30, 80, 50]
    assert square.full_box == pytest.approx([70, 30, 90, 50], abs=1e-3)


def test_hidden_or_behind_the_camera_has_no_annotation(render):
    assert list(by_label(render(card("hidden"), card("front", y=2), card("behind", y=-4), occlusion=True))) == ["front"]


def test_an_object_that_passes_the_camera_has_a_finite_box(render):
    (floor,) = render({"asset": "builtin:plane", "label": "floor", "z": -1, "width": 2, "length": 8}).objects
    assert floor.full_box[1] == pytest.approx(50, abs=1e-3)
    assert np.isfinite(floor.full_box).all() and 0.99 < floor.truncation <= 1


def test_an_object_that_barely_enters_the_view_is_labelled(render):
    edges = [card("a", x=x, z=z) for x, z in ((4.9, 0), (-4.9, 0), (0, 4.9), (0, -4.9), (5.1, 3))]
    assert [thing.area for thing in render(*edges).objects] == [20] * 4


def test_one_pixel_wide(render):
    (wire,) = render(card("wire", x=0.05, width=0.1)).objects
    assert (wire.box, wire.area) == ([40, 30, 41, 50], 20)


def test_300_copies_have_300_ids(render):
    copies = [
        {"rule": "tile", "x": column * 0.4 - 3.8, "z": row * 0.4 - 3} for row in range(15) for column in range(20)
    ]
    frame = render(*copies, tile=card("tile", width=0.2, height=0.2))
    assert len({thing.id for thing in frame.objects}) == len(np.unique(frame.instances)) - 1 == 300
    assert {thing.area for thing in frame.objects} == {4}


def assert_masks_stay(render, quality, camera, sensor):
    things = [card("a", roll=20), {"asset": "builtin:sphere", "label": "b", "y": 3}]
    plain = render(*things)
    frame = render(*things, {"asset": "builtin:sensor", **sensor}, quality=quality, camera=camera)
    assert np.array_equal(frame.instances, plain.instances)
    assert np.array_equal(frame.depth, plain.depth)
    if camera or sensor:
        assert np.abs(frame.colour - render(*things, quality=quality).colour.astype(int)).max() > 30


@pytest.mark.parametrize(
    ("quality", "sensor"),
    [("draft", {}), ("final", {}), ("draft", {"exposure": -2, "blur": 20, "noise": 0.1, "warmth": 0.5})],
)
def test_masks_ignore_quality_and_sensor(render, quality, sensor):
    assert_masks_stay(render, quality, {}, sensor)


@with_eevee
def test_masks_ignore_depth_of_field(render):
    assert_masks_stay(render, "final", {"aperture": 0.5, "focus": 1}, {})


@with_eevee
def test_ids_and_depths_are_never_blended(render):
    spacers = {"rule": "nothing", "count": 198}
    frame = render(
        card("near", y=2, x=0.02, z=0.03), spacers, card("far", y=10, width=30, height=30), nothing={}, quality="final"
    )
    assert np.unique(frame.instances).tolist() == [3, 202]
    assert frame.depth == pytest.approx(np.where(frame.instances == 3, 2, 10), abs=1e-3)


@with_eevee
def test_depth_is_along_the_optical_axis(render):
    frame = render(card("wall", y=5, width=99, height=99), camera={"fov": 140})
    assert frame.depth == pytest.approx(np.full((80, 80), 5), abs=1e-3)


@pytest.mark.parametrize("quality", ["labels", "draft"])
@with_eevee
def test_a_cut_out_leaf_has_its_own_outline(render, quality):
    frame = render(
        card("leaf", asset="builtin:leaf", width=4, height=4), card("wall", y=6, width=20, height=20), quality=quality
    )
    rows, columns = np.mgrid[:80, :80] + 0.5
    assert np.array_equal(frame.classes == 0, np.hypot(rows - 40, columns - 40) < 20)
    assert frame.depth[22, 22] == pytest.approx(6, abs=1e-3)


@with_eevee
def test_colour_shows_each_object_where_its_mask_does(render):
    """The floor lies a centimetre above a vast ground, which a coarse depth buffer would let through."""
    red, blue = {"Surface.Color": [1, 0, 0]}, {"Surface.Color": [0, 0, 1]}
    floor = {"asset": "builtin:plane", "label": "floor", "y": 16, "z": -1.99, "width": 20, "length": 24, "set": red}
    leaf = card("leaf", x=1, z=1, asset="builtin:leaf", set={"Cutout.Color": [1, 0, 0]})
    ground, camera = {"asset": "builtin:ground", "z": -2}, {"shift_x": 0.1, "shift_y": -0.05, "roll": 10}
    sky = {"asset": "builtin:sky", "zenith": [1, 1, 1], "horizon": [1, 1, 1]}
    frame = render(floor, leaf, card("square", x=-2, z=1, set=blue), ground, sky, quality="final", camera=camera)
    for channel, classes in ((0, [0, 1]), (2, [2])):
        shown, mask = frame.colour[..., channel] > frame.colour[..., 1] + 50.0, np.isin(frame.classes, classes)
        assert shown[binary_erosion(mask)].all() and not shown[~binary_dilation(mask, iterations=2)].any()


def test_a_car_window_is_car(render):
    frame = render({"asset": "builtin:hatchback", "label": "car", "y": 4, "z": -1.2, "yaw": 90}, quality="draft")
    assert (frame.classes[39:48, 36:50] == 0).all()


@pytest.mark.parametrize("size", [(160, 90), (90, 160)])
def test_markers_land_where_the_intrinsics_say(render, size):
    points = [(-0.5, 6, 0.7), (1.2, 7, -0.9), (0.9, 5, 1.1)]
    markers = [
        {"asset": "builtin:sphere", "label": f"m{x}", "scale": 0.6, "x": x, "y": y, "z": z - 0.3} for x, y, z in points
    ]
    camera = {"fov": 60, "shift_x": 0.1, "shift_y": -0.06, "yaw": -4, "pitch": 3, "roll": 10, "x": 0.2, "scale": 2}
    frame = render(*markers, size=size, camera=camera)
    for point, thing in zip(points, frame.objects, strict=True):
        seen = (frame.world_to_camera @ [*point, 1])[:3]
        centre = np.argwhere(frame.instances == thing.id).mean(axis=0)[::-1] + 0.5
        assert centre == pytest.approx((frame.intrinsics @ seen)[:2] / seen[2], abs=0.25)
        assert thing.box_3d.centre == pytest.approx(seen, abs=1e-5)


def test_a_3d_box_is_in_camera_axes(render):
    crate = {"asset": "builtin:box", "label": "crate", "x": 1, "y": 6, "z": -1, "yaw": 90, "length": 3, "height": 0.5}
    box = render(crate).objects[0].box_3d
    assert (box.centre, box.size) == (pytest.approx([1, 0.75, 6]), pytest.approx([1, 3, 0.5]))
    assert np.array(box.rotation)[:, 1] == pytest.approx([-1, 0, 0])


@with_eevee
def test_nothing_is_left_from_the_frame_before(render):
    red = card("a", x=-2, set={"Surface.Color": [1, 0, 0]})
    first = render(card("a"), quality="draft")
    for _ in range(2):
        sun = {"asset": "builtin:sun"}
        other = render(red, {"asset": "builtin:van", "label": "b", "y": 6}, sun, quality="draft", occlusion=True)
        assert list(by_label(other)) == ["a", "b"]
        assert other.colour[40, 20, 0] > 3 * int(other.colour[40, 20, 1])
        assert not render().instances.any()
        again = render(card("a"), quality="draft")
        assert np.array_equal(again.instances, first.instances)
        assert np.array_equal(again.colour, first.colour)


def test_the_sky_carries_its_label_and_unlabelled_things_none(render):
    frame = render({"asset": "builtin:sky", "label": "sky"}, {"asset": "builtin:box", "y": 4, "z": -0.5})
    assert (frame.classes[0, 0], frame.depth[0, 0], frame.classes[40, 40]) == (0, np.inf, 255)
    assert list(by_label(frame)) == ["sky"]


@with_eevee
def test_a_sun_at_azimuth_90_lights_from_the_left(render):
    sun, night = {"asset": "builtin:sun", "azimuth": 90, "elevation": 0}, {"asset": "builtin:sky", "brightness": 0}
    colour = render({"asset": "builtin:sphere", "y": 4, "z": -2, "scale": 4}, sun, night, quality="draft").colour
    assert colour[40, 25].min() > 100 > 20 > colour[40, 55].max()
