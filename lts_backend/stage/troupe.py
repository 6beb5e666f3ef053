"""The objects that show meshes, kept from scene to scene."""

from collections.abc import Sequence
from typing import Any

import bpy

from .film import assign

_HEAVY = 20_000  # faces


class Troupe:
    def __init__(self, collection: Any, rendered: bool) -> None:
        self._collection, self._rendered = collection, rendered
        self._shown: list[Any] = []
        self._spare: list[Any] = []  # in no scene; removing an object costs far more than unlinking it
        self._keepers: dict[Any, Any] = {}

    def cast(self, meshes: Sequence[Any]) -> list[Any]:
        """An object for each mesh."""
        while len(self._shown) > len(meshes):
            self._spare.append(self._shown.pop())
            self._collection.objects.unlink(self._spare[-1])
        for thing, mesh in zip(self._shown, meshes, strict=False):
            assign(thing, data=mesh)
        self._shown += map(self._linked, meshes[len(self._shown) :])
        for mesh in set(meshes) - self._keepers.keys() if self._rendered else ():
            if len(mesh.polygons) >= _HEAVY:
                # Cycles builds a mesh's search tree again whenever its only object moves or leaves. With a second
                # one that stays, the tree lasts. No ray meets an object of no size.
                self._keepers[mesh] = self._linked(mesh, fresh=True)
                self._keepers[mesh].scale = 0, 0, 0
        return self._shown

    def dismiss(self, meshes: Sequence[Any]) -> list[Any]:
        """The objects to remove along with these meshes, which none that is shown uses."""
        spare, self._spare = self._spare, []
        return [*spare, *(self._keepers.pop(mesh) for mesh in meshes if mesh in self._keepers)]

    def made(self) -> list[Any]:
        return [*self._shown, *self._spare, *self._keepers.values()]

    def _linked(self, mesh: Any, fresh: bool = False) -> Any:
        thing = self._spare.pop() if self._spare and not fresh else bpy.data.objects.new(mesh.name, mesh)
        thing.data = mesh
        self._collection.objects.link(thing)
        return thing
