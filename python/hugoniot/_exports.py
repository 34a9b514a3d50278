"""Hands a run's frames to xarray and to yt."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from hugoniot._coordinates import AXES
from hugoniot._field_files import NestedBoxes, Series, check_size
from hugoniot.errors import InputError


def dataset_of_xarray(
    series: Series, names: Sequence[str], frames: Sequence[int], level: int | None
) -> Any:
    import xarray

    boxes = series.boxes()
    level = boxes.finest if level is None else level
    check_size(np.append(boxes.shape(level), len(names) * len(frames)), level)
    axes = dict(zip("xyz", boxes.axes(level), strict=False))
    dataset = xarray.Dataset(
        {
            name: (["t", *axes], np.array([boxes.grid(name, frame, level) for frame in frames]))
            for name in names
        },
        coords={"t": series.times[list(frames)]} | axes,
        attrs={"coordinates_system": boxes.coordinates.system},
    )
    for letter, name in zip(axes, AXES[boxes.coordinates.system], strict=False):
        dataset[letter].attrs["long_name"] = name
    return dataset.assign_coords(volume=(list(axes), boxes.volumes(level)))


def dataset_of_yt(series: Series, names: Sequence[str], frame: int, options: dict[str, Any]) -> Any:
    from yt.loaders import load_amr_grids

    boxes = series.boxes()
    coordinates, lacking = boxes.coordinates, 3 - boxes.dim
    if not isinstance(boxes, NestedBoxes):
        raise InputError("to_yt() needs uniform Cartesian coordinates; to_xarray() takes any")
    # Along an axis that the domain lacks, yt needs one cell. With a length of 1, integrals hold.
    lower = np.append(coordinates.lower[: boxes.dim], [0] * lacking)
    upper = np.append(coordinates.upper[: boxes.dim], [1] * lacking)
    grids = [
        grid
        for level in range(boxes.finest + 1)
        for grid in grids_of_level(boxes, names, frame, level, lower, upper)
    ]
    cells = np.array([*boxes.shape(0), *[1] * lacking])
    defaults: dict[str, Any] = {
        "bbox": np.transpose([lower, upper]),
        "sim_time": float(series.times[frame]),
        "periodicity": (False,) * 3,
        "unit_system": "code",
    }
    return load_amr_grids(grids, cells, **defaults | options)


def grids_of_level(
    boxes: NestedBoxes, names: Sequence[str], frame: int, level: int, lower: Any, upper: Any
) -> list[dict[Any, Any]]:
    lacking = 3 - boxes.dim
    width = (upper - lower) / np.append(boxes.shape(level), [1] * lacking)
    grids: dict[tuple[int, ...], dict[Any, Any]] = {}
    for name in names:
        for corner, values in boxes.with_ancestors(name, frame, level):
            first, shape = np.append(corner, [0] * lacking), values.shape + (1,) * lacking
            edges = {
                "left_edge": lower + first * width,
                "right_edge": lower + (first + shape) * width,
            }
            grid = grids.setdefault(tuple(first), edges | {"level": level, "dimensions": shape})
            grid["stream", name] = values.reshape(shape).astype(float)
    return list(grids.values())
