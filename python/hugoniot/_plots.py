"""Draws a frame with Matplotlib."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from hugoniot._base import AnyPath, Array
from hugoniot._coordinates import AXES, Coordinates
from hugoniot._field_files import Boxes, Cells, Series
from hugoniot.errors import InputError

MOST_PIXELS = 4096
# A domain that is longer than this many widths is drawn stretched.
MOST_ELONGATION = 8


def new_axes(shown: bool) -> Axes:
    """Pyplot would keep a figure that is only saved until it is closed."""
    return (plt.figure if shown else Figure)(layout="constrained").add_subplot()


def save(ax: Axes, file: AnyPath) -> None:
    figure = ax.figure.figure
    assert isinstance(figure, Figure)
    Path(file).parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(Path(file), dpi=150)


def draw(
    series: Series, name: str, frame: int, z: float | None, ax: Axes, style: dict[str, Any]
) -> None:
    if series.has_boxes:
        place = draw_boxes(series.boxes(), name, frame, z, ax, style)
    else:
        place = draw_cells(series.cells(name, frame), name, z, ax, style)
    ax.set_title(f"t = {series.times[frame]:.6g}{place}")


def height_of_slice(z: float | None, lowest: float, highest: float) -> float:
    if z is None:
        return (lowest + highest) / 2
    slack = 1e-9 * (highest - lowest)
    if not lowest - slack <= z <= highest + slack:
        raise InputError(f"z = {z:g} lies outside the domain, from {lowest:g} to {highest:g}")
    return z


def draw_boxes(
    boxes: Boxes, name: str, frame: int, z: float | None, ax: Axes, style: dict[str, Any]
) -> str:
    """Returns the place of the slice in words, if it is one."""
    fitting = [n for n in range(boxes.finest + 1) if boxes.shape(n)[:2].max() <= MOST_PIXELS]
    level = max(fitting, default=0)
    axes, coordinates = boxes.axes(level), boxes.coordinates
    names, plane = AXES[coordinates.system], None
    if boxes.dim == 3:
        # On a face, the slice is the layer above it.
        faces = coordinates.faces(2, level)
        height = height_of_slice(z, faces[0], faces[-1]) + 1e-6 * (faces[1] - faces[0])
        plane = int(np.searchsorted(faces[1:-1], height))
    values = boxes.grid(name, frame, level, plane)
    if boxes.dim == 1:
        ax.plot(axes[0], values, **style)
        ax.set(xlabel=names[0], ylabel=name)
        if coordinates.logarithmic[0]:
            ax.set_xscale("log")
        return ""
    draw_map(coordinates, level, values.reshape(values.shape[:2]), name, ax, style)
    return "" if plane is None else f", {names[2]} = {axes[2][plane]:.6g}"


def draw_map(
    coordinates: Coordinates, level: int, values: Array, name: str, ax: Axes, style: dict[str, Any]
) -> None:
    """Draws the cells of the first two axes in their true shape."""
    if coordinates.system in ("polar", "spherical") or any(coordinates.logarithmic):
        across, up, names = coordinates.plane(level)
        style = {"rasterized": True} | style
        label(ax, ax.pcolormesh(across, up, values, **style), name, names)
        return
    (left, bottom), (right, top) = coordinates.lower[:2], coordinates.upper[:2]
    options: dict[str, Any] = {"origin": "lower", "extent": (left, right, bottom, top)}
    label(ax, ax.imshow(values.T, **options | style), name, AXES[coordinates.system])
    if coordinates.system == "geographic":
        ax.set_aspect(1 / np.cos(np.radians((bottom + top) / 2)))


def draw_cells(cells: Cells, name: str, z: float | None, ax: Axes, style: dict[str, Any]) -> str:
    """Tetrahedra are cut at that height; triangles are seen along the axis that shows most."""
    corners, values, place, hidden = cells.points[cells.corners], cells.values, "", 2
    if corners.shape[1] == 4:
        lowest, highest = cells.points[:, 2].min(), cells.points[:, 2].max()
        z = np.clip(height_of_slice(z, lowest, highest), lowest, np.nextafter(highest, lowest))
        is_cut = (corners[..., 2].min(axis=1) <= z) & (corners[..., 2].max(axis=1) > z)
        corners, values, place = sections(corners[is_cut], z), values[is_cut], f", z = {z:.6g}"
    else:
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        hidden = int(np.abs(normals).sum(axis=0).argmax())
    limits = style.pop("vmin", None), style.pop("vmax", None)
    options: dict[str, Any] = {"array": values, "edgecolors": "face"} | style
    polygons = PolyCollection(list(np.delete(corners, hidden, axis=2)), **options)
    polygons.set_clim(*limits)
    ax.add_collection(polygons)
    ax.margins(0)
    label(ax, polygons, name, "xyz".replace("xyz"[hidden], ""))
    return place


def sections(tetrahedra: Array, z: float) -> Array:
    """The four corners of each one's section by the plane; a triangle has one of them twice."""
    rising = np.take_along_axis(tetrahedra, tetrahedra[..., 2].argsort(axis=1)[..., None], axis=1)
    # The ends of the edges that are cut, in turn, if one, two or three corners lie below.
    starts = np.array([[0, 0, 0, 0], [0, 0, 1, 1], [0, 1, 2, 2]])
    ends = np.array([[1, 2, 3, 3], [2, 3, 3, 2], [3, 3, 3, 3]])
    kind = (rising[..., 2] <= z).sum(axis=1) - 1
    low, high = (np.take_along_axis(rising, each[kind][..., None], 1) for each in (starts, ends))
    return np.asarray(low + (high - low) * (z - low[..., 2:]) / (high[..., 2:] - low[..., 2:]))


def label(ax: Axes, colours: Any, name: str, letters: Sequence[str]) -> None:
    lengths = np.ptp([ax.get_xlim(), ax.get_ylim()], axis=1)
    aspect = "equal" if lengths.max() <= MOST_ELONGATION * lengths.min() else "auto"
    ax.set(xlabel=letters[0], ylabel=letters[1], aspect=aspect)
    ax.figure.colorbar(colours, cax=ax.inset_axes((1.03, 0, 0.04, 1)), label=name)
