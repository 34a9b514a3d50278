"""The coordinates of a mesh that is not uniform and Cartesian."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from hugoniot._base import Array

AXES = {
    "cartesian": ("x", "y", "z"),
    "cylindrical": ("r", "z"),
    "polar": ("r", "phi", "z"),
    "spherical": ("r", "theta", "phi"),
    "geographic": ("longitude", "latitude"),
}


@dataclass(frozen=True)
class Coordinates:
    system: str
    lower: Array
    upper: Array
    cells: tuple[int, ...]
    logarithmic: tuple[bool, ...]
    radius: float = 1

    @staticmethod
    def stored_in(attributes: Any) -> "Coordinates":
        return Coordinates(
            attributes["Coordinates"].decode(),
            attributes["Lower"],
            attributes["Upper"],
            tuple(attributes["Cells"].tolist()),
            tuple(map(bool, attributes["Logarithmic"])),
            attributes["Radius"].item(),
        )

    def at(self, axis: int, level: int, cells_in: Any) -> Array:
        """The coordinates of the points so many cells of a level from the lower end."""
        low, high = self.lower[axis], self.upper[axis]
        share = np.asarray(cells_in) / (self.cells[axis] << level)
        return np.asarray(
            low * (high / low) ** share if self.logarithmic[axis] else low + share * (high - low)
        )

    def faces(self, axis: int, level: int) -> Array:
        return self.at(axis, level, np.arange((self.cells[axis] << level) + 1))

    def centres(self, axis: int, level: int) -> Array:
        return self.at(axis, level, np.arange(self.cells[axis] << level) + 0.5)

    def sizes(self, axis: int, level: int, cells: Any) -> Array:
        """The factor that this axis gives to the volumes of those cells."""
        low, high = self.at(axis, level, cells), self.at(axis, level, cells + 1)
        middle, width = (low + high) / 2, high - low
        match self.system, AXES[self.system][axis]:
            case "spherical", "r":
                return width * (middle**2 + width**2 / 12)
            case _, "r":
                return width * middle
            case _, "theta":
                return np.asarray(2 * np.sin(middle) * np.sin(width / 2))
            case _, "latitude":
                band = 2 * np.cos(np.radians(middle)) * np.sin(np.radians(width / 2))
                return np.asarray(self.radius**2 * np.radians(band))
        return width

    def volumes(self, level: int, first: Any, shape: Any) -> Array:
        """Of a box of cells. They include the whole of an angle that the mesh lacks."""
        whole = {"phi": 2 * np.pi, "theta": 2.0}
        lacking = AXES[self.system][len(self.cells) :] + ("phi",) * (self.system == "cylindrical")
        volumes = np.asarray(np.prod([whole.get(name, 1.0) for name in lacking]))
        for axis, count in enumerate(shape):
            sizes = self.sizes(axis, level, first[axis] + np.arange(count))
            volumes = np.multiply.outer(volumes, sizes)
        return volumes

    def plane(self, level: int) -> tuple[Array, Array, tuple[str, ...]]:
        """The corners of the cells of the first two axes in a picture, and its axes' names."""
        first, second = np.meshgrid(self.faces(0, level), self.faces(1, level), indexing="ij")
        if self.system == "polar":
            return first * np.cos(second), first * np.sin(second), ("x", "y")
        if self.system == "spherical":
            return first * np.sin(second), first * np.cos(second), ("R", "z")
        return first, second, AXES[self.system][:2]
