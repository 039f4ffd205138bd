"""Imports a file in Blender as its menus would, and writes what is then in the scene as JSON.

    python blender_dump.py FILE FPS OUT [PICTURE]

OUT has an entry for each frame. Coordinates are converted back to glTF's, with Y up.
"""

import json
import sys
from pathlib import Path
from typing import Any

import bpy
from bpy_extras.io_utils import axis_conversion
from mathutils import Vector

TO_Y_UP = axis_conversion(to_forward="-Z", to_up="Y").to_4x4()
VERTICES_OF_A_MESH = 40
PICTURE_PIXELS = 400
PICTURE_MARGIN = 1.1


def import_file(path: str, fps: int) -> range:
    """Returns Blender's numbers for the animation's frames."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = fps
    if path.endswith(".bvh"):
        bpy.ops.import_anim.bvh(filepath=path)
    else:
        bpy.ops.import_scene.gltf(filepath=path, disable_bone_shape=True)
    animated = [item.animation_data for item in bpy.data.objects if item.animation_data]
    first, last = next(data.action for data in animated if data.action).frame_range
    return range(round(first), round(last) + 1)


def transforms() -> dict[str, list[float]]:
    """The world matrix of each object and bone, by name, in columns."""
    objects = bpy.context.scene.objects
    matrices = {item.name: item.matrix_world for item in objects}
    for armature in (item for item in objects if item.pose):
        matrices |= {bone.name: armature.matrix_world @ bone.matrix for bone in armature.pose.bones}
    return {
        name: [value for column in (TO_Y_UP @ matrix).col for value in column]
        for name, matrix in matrices.items()
    }


def is_misplaced(item: Any) -> bool:
    """The importer misplaces a mesh that is the child of a bone, if the armature is scaled."""
    return bool(item.parent_bone) and abs(item.parent.matrix_world.median_scale - 1) > 0.01


def surface() -> list[Any]:
    """Some vertices of each mesh, as its bones and its shape keys leave them."""
    graph = bpy.context.evaluated_depsgraph_get()
    points = []
    for item in (item for item in graph.objects if item.type == "MESH" and not is_misplaced(item)):
        vertices = item.data.vertices
        for index in range(0, len(vertices), len(vertices) // VERTICES_OF_A_MESH + 1):
            points.append(item.matrix_world @ vertices[index].co)
    return points


def draw(path: str) -> None:
    """Renders the whole surface from where a glTF's viewer stands."""
    scene = bpy.context.scene
    low, high = (Vector(map(pick, *surface())) for pick in (min, max))
    bpy.ops.object.camera_add(location=(low + high) / 2 - Vector((0, (high - low).length, 0)))
    scene.camera = bpy.context.object
    scene.camera.rotation_euler = Vector((0, 1, 0)).to_track_quat("-Z", "Y").to_euler()
    scene.camera.data.type = "ORTHO"
    scene.camera.data.ortho_scale = (high - low).length * PICTURE_MARGIN
    scene.world = bpy.data.worlds.new("white")
    scene.world.color = (1, 1, 1)
    scene.render.engine = "CYCLES"
    scene.cycles.samples = 8
    scene.cycles.use_denoising = False
    scene.render.resolution_x = scene.render.resolution_y = PICTURE_PIXELS
    scene.render.filepath = path
    bpy.ops.render.render(write_still=True)


def main(path: str, fps: str, out: str, picture: str | None = None) -> None:
    numbers = import_file(path, int(fps))
    frames = []
    for number in numbers:
        bpy.context.scene.frame_set(number)
        points = [list(TO_Y_UP @ point) for point in surface()]
        frames.append({"transforms": transforms(), "surface": points})
    Path(out).write_text(json.dumps(frames))
    if picture:
        bpy.context.scene.frame_set(numbers[int(fps)])
        draw(picture)


main(*sys.argv[1:])
