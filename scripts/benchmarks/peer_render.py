import blenderproc as bproc  # isort: skip

# BlenderProc's half of the benchmark; it insists on that first line. It is given the numbers of two pipes, and
# reads JSON lines from the first: the poses, and then trials. Poses are keyframes of one animation, which is
# BlenderProc's quickest way to many images.

import json
import os
import sys
import time
from math import pi, radians
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix


def build(asked: dict[str, Any]) -> None:
    bproc.init()
    bproc.renderer.set_render_devices(use_only_cpu=True)
    bproc.renderer.set_world_background(asked["sky"])
    bproc.renderer.set_output_format(view_transform="Standard")
    bproc.camera.set_intrinsics_from_blender_params(radians(asked["fov"]), *asked["size"], 0.01, 1e4, lens_unit="FOV")
    sun = bproc.types.Light("SUN")
    sun.set_energy(asked["sun"])
    sun.blender_obj.data.angle = radians(1)
    models: dict[str, Any] = {}
    things = {}
    for node in asked["scenes"][0]:
        if (path := node["asset"]) in models:
            things[node["id"]] = models[path].duplicate(linked=True)
        elif not path.startswith("builtin:"):
            things[node["id"]] = models[path] = bproc.loader.load_obj(path)[0]
            models[path].set_cp("category_id", len(models) - 1)  # the ground is 0, and so gets no annotation
    for frame, nodes in enumerate(asked["scenes"]):
        for node in nodes:
            matrix, given = Matrix(node["matrix"]), node["attributes"]
            if node["asset"] == "builtin:camera":
                bproc.camera.add_camera_pose(matrix @ Matrix.Rotation(pi / 2, 4, "X"), frame)
            elif node["asset"] == "builtin:sun":
                sun.set_rotation_euler([radians(given["elevation"] - 90), 0, radians(given["azimuth"])], frame)
            elif thing := things.get(node["id"]):
                thing.set_location(matrix.translation, frame)
                thing.set_rotation_euler((matrix @ Matrix.Rotation(pi, 4, "Z")).to_euler(), frame)
    bproc.renderer.enable_segmentation_output(["category_id", "instance"], default_values={"category_id": 0})


def attempt(trial: dict[str, Any]) -> float:
    """Write a COCO dataset, and return the seconds that each image took."""
    scene, bounces = bpy.context.scene, trial["bounces"]
    scene.view_layers[0].use_pass_normal = scene.view_layers[0].use_pass_diffuse_color = False  # an earlier denoiser's
    bproc.renderer.set_denoiser(trial["denoiser"])
    bproc.renderer.set_max_amount_of_samples(trial["samples"])
    bproc.renderer.set_noise_threshold(trial["threshold"])
    bproc.renderer.set_light_bounces(bounces, bounces, max_bounces=bounces)
    scene.cycles.denoiser = "OPENIMAGEDENOISE"
    own = {name: getattr(scene.cycles, name) for name in trial["cycles"]}
    for name, value in trial["cycles"].items():  # beyond its API
        setattr(scene.cycles, name, value)
    scene.view_layers[0].cycles.use_denoising = scene.cycles.use_denoising
    scene.render.use_border = "strip" in trial
    scene.render.border_min_x, scene.render.border_max_x = trial.get("strip", (0, 1))
    scene.frame_start, scene.frame_end = trial["frames"]
    scene.update_tag()
    began = time.perf_counter()
    made = bproc.renderer.render()
    masks, attributes = made["instance_segmaps"], made["instance_attribute_maps"]
    bproc.writer.write_coco_annotations(
        trial["out"], masks, attributes, made["colors"], append_to_existing_output=False
    )
    seconds = (time.perf_counter() - began) / len(masks)
    np.save(f"{trial['out']}/categories.npy", made["category_id_segmaps"])
    for name, value in own.items():
        setattr(scene.cycles, name, value)
    return seconds


if __name__ == "__main__":
    with os.fdopen(int(sys.argv[1])) as requests, os.fdopen(int(sys.argv[2]), "w") as replies:
        build(json.loads(next(requests)))
        for trial in map(json.loads, requests):
            attempt(trial | {"frames": [0, 1], "samples": 1, "out": trial["out"] + "-warming"})
            print(attempt(trial), file=replies, flush=True)
