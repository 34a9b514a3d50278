"""Reads the VTKHDF files of a run, whose layout docs/output.md describes."""

import abc
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hugoniot._base import Array, no_such
from hugoniot._coordinates import Coordinates
from hugoniot.errors import InputError

Indices = NDArray[np.int64]
MOST_CELLS = 2**30
FORMAT = 3


@dataclass(frozen=True)
class Cells:
    """Tetrahedra or triangles."""

    points: Array
    """A row of x, y and z for each."""
    corners: Indices
    """For each cell, the rows of its points."""
    values: Array


class Series:
    """What all kinds of file share."""

    def __init__(self, file: Any) -> None:
        if np.any(file.attrs.get("format_version", 1) > FORMAT):
            raise InputError("a later version has written this run's frames")
        self.root = file["VTKHDF"]
        self.times: Array = self.root["Steps/Values"][: self.root["Steps"].attrs["NSteps"].item()]
        self.curved_mesh = file.get("Mesh")
        self.has_boxes = "Level0" in self.root or self.curved_mesh is not None
        arrays = self.root["Level0/CellData" if "Level0" in self.root else "CellData"]
        # A vector only repeats its components.
        self.names = [name for name, array in arrays.items() if array.ndim == 1]

    def check(self, name: str, frame: int) -> int:
        """Returns the frame, counted from the first."""
        if name not in self.names:
            raise no_such("variable", name, self.names)
        count = len(self.times)
        if not isinstance(frame, int | np.integer) or not -count <= frame < count:
            raise InputError(f"the run has the frames 0 to {count - 1}, and not {frame!r}")
        return frame % count

    def boxes(self) -> "Boxes":
        if not self.has_boxes:
            raise InputError("tetrahedra have no grid; take cells(), or a line")
        return NestedBoxes(self) if self.curved_mesh is None else CurvedBoxes(self)

    def cells(self, name: str, frame: int) -> Cells:
        if self.has_boxes:
            raise InputError("cells() is for tetrahedra; this run has a grid()")
        first = self.root["Steps/CellDataOffsets"][name][frame]
        count = self.root["NumberOfCells"][0]
        values = self.root["CellData"][name][first : first + count]
        return Cells(
            self.root["Points"][:], self.root["Connectivity"][:].reshape(count, -1), values
        )


class Boxes(abc.ABC):
    """A series of patches on levels."""

    def __init__(self, coordinates: Coordinates, finest: int) -> None:
        self.coordinates, self.finest, self.dim = coordinates, finest, len(coordinates.cells)

    def shape(self, level: int) -> Indices:
        if not isinstance(level, int | np.integer) or not 0 <= level <= self.finest:
            raise InputError(f"the run has the levels 0 to {self.finest}, and not {level!r}")
        return np.array([count << level for count in self.coordinates.cells])

    def axes(self, level: int) -> tuple[Array, ...]:
        return tuple(self.coordinates.centres(k, level) for k in range(len(self.shape(level))))

    def volumes(self, level: int) -> Array:
        check_size(self.shape(level), level)
        return self.coordinates.volumes(level, [0] * self.dim, self.shape(level))

    def grid(self, name: str, frame: int, level: int, plane: int | None = None) -> Array:
        """Of the whole domain, or of one of that level's planes along z."""
        lower, upper = np.zeros(self.dim, np.int64), self.shape(level)
        if plane is not None:
            lower[2], upper[2] = plane, plane + 1
        check_size(upper - lower, level)
        whole = np.zeros(upper - lower)
        for own in range(self.finest + 1):
            # The wanted cells, in those of this level.
            low, high = lower << own >> level, ((upper << own) - 1 >> level) + 1
            for corner, values in self._boxes(name, frame, own, low, high):
                first = np.maximum(corner, low)
                part = values[tuple(map(slice, first - corner, high - corner))]
                add_resampled(
                    whole, lower, self._weighted(part, first, own, level), first, level - own
                )
        return whole

    def _weighted(self, values: Array, first: Indices, own: int, level: int) -> Array:
        """The values of a box, such that their plain means on a coarser level are by volume."""
        return values

    @abc.abstractmethod
    def _boxes(
        self, name: str, frame: int, level: int, low: Indices, high: Indices
    ) -> Iterator[tuple[Indices, Array]]:
        """The level's uncovered boxes that reach between those bounds, each with its first cell."""


class CurvedBoxes(Boxes):
    """The patches of an unstructured grid, whose cells are stored patch by patch."""

    def __init__(self, series: Series) -> None:
        mesh = series.curved_mesh
        super().__init__(Coordinates.stored_in(mesh.attrs), mesh.attrs["Levels"].item())
        self._root, self._patches = series.root, mesh["Patches"]
        self._box = (mesh.attrs["Patch"].item(),) * self.dim

    def _weighted(self, values: Array, first: Indices, own: int, level: int) -> Array:
        for axis in range(self.dim if own > level else 0):
            cells = first[axis] + np.arange(values.shape[axis])
            sizes = self.coordinates.sizes(axis, own, cells) * 2 ** (own - level)
            shares = sizes / self.coordinates.sizes(axis, level, cells >> own - level)
            values = np.moveaxis(np.moveaxis(values, axis, -1) * shares, -1, axis)
        return values

    def _boxes(
        self, name: str, frame: int, level: int, low: Indices, high: Indices
    ) -> Iterator[tuple[Indices, Array]]:
        steps, size = self._root["Steps"], np.prod(self._box)
        first = steps["CellOffsets"][frame] // size
        count = self._root["NumberOfCells"][steps["PartOffsets"][frame]] // size
        rows = np.asarray(self._patches[first : first + count], np.int64)
        firsts, stored = rows[:, 1 : 1 + self.dim], self._root["CellData"][name]
        start = steps["CellDataOffsets"][name][frame]
        is_within = ((firsts < high) & (firsts + self._box > low)).all(axis=1)
        for n in np.flatnonzero(is_within & (rows[:, 0] == level)):
            row = start + n * size
            yield firsts[n], stored[row : row + size].reshape(self._box, order="F")


class NestedBoxes(Boxes):
    """The boxes of an overlapping hierarchy, which has the patches and all their ancestors."""

    def __init__(self, series: Series) -> None:
        self._series = series
        finest = sum(name.startswith("Level") for name in series.root) - 1
        corners = [self._corners(level, 0) for level in range(finest + 1)]
        first = np.concatenate(corners)[0]
        edges = first[1::2] - first[::2] + 1
        # Along an axis that the domain lacks, a box ends with cell 0, and repeats its values.
        self._box = tuple(edges[first[1::2] > 0].tolist())
        self._rows_of_box = int(edges.prod())
        dim = len(self._box)
        ends = [(each[:, 1::2] + 1) >> level for level, each in enumerate(corners)]
        cells = np.concatenate(ends).max(axis=0)[:dim]
        lower = series.root.attrs["Origin"][:dim]
        upper = lower + cells * series.root["Level0"].attrs["Spacing"][:dim]
        flat = Coordinates("cartesian", lower, upper, tuple(cells.tolist()), (False,) * dim)
        super().__init__(flat, finest)

    def _corners(self, level: int, frame: int) -> Indices:
        steps = self._series.root[f"Steps/Level{level}"]
        first, count = steps["AMRBoxOffsets"][frame], steps["NumberOfAMRBoxes"][frame]
        return np.asarray(
            self._series.root[f"Level{level}/AMRBox"][first : first + count], np.int64
        )

    def _is_covered(self, firsts: Indices, level: int, frame: int) -> NDArray[np.bool_]:
        """For each of the level's boxes, whether finer ones take its place."""
        if level == self.finest:
            return np.zeros(len(firsts), bool)
        finer = set(map(tuple, self._corners(level + 1, frame)[:, : 2 * self.dim : 2].tolist()))
        return np.array([tuple(first) in finer for first in (2 * firsts).tolist()], bool)

    def _boxes(
        self, name: str, frame: int, level: int, low: Indices, high: Indices
    ) -> Iterator[tuple[Indices, Array]]:
        firsts = self._corners(level, frame)[:, : 2 * self.dim : 2]
        is_within = ((firsts < high) & (firsts + self._box > low)).all(axis=1)
        wanted = is_within & ~self._is_covered(firsts, level, frame)
        return self._read(name, frame, level, np.flatnonzero(wanted))

    def with_ancestors(self, name: str, frame: int, level: int) -> Iterator[tuple[Indices, Array]]:
        """All of the level's boxes, also those that finer ones cover."""
        return self._read(name, frame, level, range(len(self._corners(level, frame))))

    def _read(
        self, name: str, frame: int, level: int, numbers: Iterable[Any]
    ) -> Iterator[tuple[Indices, Array]]:
        firsts = self._corners(level, frame)[:, : 2 * self.dim : 2]
        start = self._series.root[f"Steps/Level{level}/CellDataOffsets"][name][frame]
        stored = self._series.root[f"Level{level}/CellData"][name]
        size = np.prod(self._box)
        for n in numbers:
            row = start + n * self._rows_of_box
            yield firsts[n], stored[row : row + size].reshape(self._box, order="F")


def check_size(shape: Indices, level: int) -> None:
    if (size := np.prod(shape, dtype=float)) > MOST_CELLS:
        raise InputError(
            f"level {level} has {size:.3g} cells, over the limit of 2^30; take a lower one"
        )


def add_resampled(whole: Array, origin: Indices, values: Array, first: Indices, finer: int) -> None:
    """Adds a box to a grid that is so many levels finer: by repeating, or if negative by means."""
    values = values.astype(float)
    window = []
    for axis, count in enumerate(values.shape):
        if finer >= 0:
            start = max(first[axis] << finer, origin[axis])
            stop = min(first[axis] + count << finer, origin[axis] + whole.shape[axis])
            values = values.take((np.arange(start, stop) >> finer) - first[axis], axis)
        else:
            targets, runs = np.unique(first[axis] + np.arange(count) >> -finer, return_index=True)
            start, stop = targets[0], targets[-1] + 1
            values = np.add.reduceat(values, runs, axis) * 2.0**finer
        window.append(slice(start - origin[axis], stop - origin[axis]))
    whole[tuple(window)] += values
