"""The inputs of an artist's materials and Geometry Nodes, which a rule's `set` reaches as `Owner.Input`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from . import compat
from .shading import Shading, linear

_NODE_KINDS = {
    "NodeSocketFloat": "number",
    "NodeSocketInt": "whole",
    "NodeSocketBool": "flag",
    "NodeSocketColor": "colour",
}


class NodeInputs:
    def __init__(self, things: Sequence[Any]) -> None:
        self._sockets = defaultdict(list)
        self.described: dict[str, tuple[str, Any]] = {}  # the kind of each, and the artist's value
        for thing in things:
            for modifier in thing.modifiers:
                group = modifier.node_group if modifier.type == "NODES" and not thing.library else None
                for item in group.interface.items_tree if group else ():
                    if item.item_type == "SOCKET" and item.in_out == "INPUT" and item.socket_type in _NODE_KINDS:
                        name = f"{_own_name(modifier.node_group)}.{item.name}"
                        own = compat.node_input(modifier, item.identifier)
                        self.described[name] = _NODE_KINDS[item.socket_type], own
                        self._sockets[name].append((modifier, item.identifier, own))

    def set(self, values: Mapping[str, Any]) -> None:
        """Those not given go back to the artist's values."""
        casts: dict[str, Any] = {
            "number": float,
            "whole": int,
            "flag": bool,
            "colour": lambda rgb: [*linear(rgb).tolist(), 1.0],
        }
        for name, sockets in self._sockets.items():
            for modifier, identifier, own in sockets:
                compat.set_node_input(
                    modifier, identifier, casts[self.described[name][0]](values[name]) if name in values else own
                )
                modifier.id_data.update_tag()


class MaterialInputs:
    """An input that is set reads from the object, so that objects which share a material can differ."""

    def __init__(self, materials: Sequence[Any]) -> None:
        self._sockets = defaultdict(list)
        self._wired: dict[str, Any] = {}  # the artist's value of each
        for material in materials:
            for name, socket in _settable(material.node_tree) if material.node_tree and not material.library else ():
                self._sockets[f"{_own_name(material)}.{name}"].append(socket)

    def described(self, materials: Iterable[Any]) -> dict[str, tuple[str, Any]]:
        trees = {material.node_tree for material in materials if material}
        used = {
            name: sockets[0]
            for name, sockets in self._sockets.items()
            if any(each.id_data in trees for each in sockets)
        }
        return {name: _described(socket) for name, socket in used.items()}

    def wire(self, names: Iterable[str]) -> None:
        for name in names:
            if name in self._sockets and name not in self._wired:
                for socket in self._sockets[name]:
                    self._wired.setdefault(name, _wire(socket, self._property(name)))

    def dress(self, thing: Any, values: Mapping[str, Any]) -> None:
        for name, own in self._wired.items():
            value = values.get(name)
            thing[self._property(name)] = (
                own if value is None else linear(value).tolist() if isinstance(own, list) else float(value)
            )

    def _property(self, name: str) -> str:
        return f"lts_input_{list(self._sockets).index(name)}"


def _described(socket: Any) -> tuple[str, Any]:
    if socket.type == "RGBA":
        return "colour", None
    return "share" if socket.bl_idname == "NodeSocketFloatFactor" else "number", socket.default_value


def _own_name(owner: Any) -> str:
    """Without the number that Blender adds when two files use one name."""
    return re.sub(r"\.\d{3}$", "", owner.name)


def _settable(tree: Any) -> Iterator[tuple[str, Any]]:
    for node in tree.nodes:
        if node.type in ("VALUE", "RGB"):
            yield node.label or node.name, node.outputs[0]
        elif node.type.startswith("BSDF_") or node.type in ("GROUP", "EMISSION"):
            for socket in node.inputs:
                if socket.enabled and (socket.type == "RGBA" or (socket.type == "VALUE" and not socket.is_linked)):
                    yield socket.name.replace("Base Color", "Color"), socket


def _wire(socket: Any, attribute: str) -> Any:
    """Return the value that changes nothing. A colour that comes from a texture is tinted."""
    tree, coloured = socket.id_data, socket.type == "RGBA"
    shading, own = Shading(tree), list(socket.default_value)[:3] if coloured else socket.default_value
    read = shading.node("Attribute", attribute_type="OBJECT", attribute_name=attribute).outputs[0 if coloured else 2]
    if socket.is_linked and not socket.is_output:
        read, own = shading.vector("MULTIPLY", socket.links[0].from_socket, read), [1.0, 1.0, 1.0]
    for target in [link.to_socket for link in socket.links] if socket.is_output else [socket]:
        tree.links.new(read, target)
    return own
