"""What the tests of tsunamis, floods and their maps share."""

import numpy as np
import pytest

from harness import optional_module

GRAVITY = 9.81
RADIUS = 6371e3
DEGREE = np.pi / 180


def water(lower, upper, cells, bed, **equation):
    """A closed basin that is filled to 0. Patches of one size let the tests share their kernels."""
    return {
        "equation": {"name": "shallow_water"} | equation,
        "fields": {"bed": bed},
        "domain": {"lower": lower, "upper": upper, "cells": cells, "patch": 8},
        "initial": {"surface": 0},
        "boundary": {"all": "wall"},
        "time": {"steps": 0},
    }


def on_globe(case):
    return case | {"domain": case["domain"] | {"coordinates": "geographic"}}


def until(case, end):
    return case | {"time": {"end": end}}


def centres(case, level=0):
    domain = case["domain"]
    edges = [
        np.linspace(low, high, (count << level) + 1)
        for low, high, count in zip(domain["lower"], domain["upper"], domain["cells"], strict=True)
    ]
    return np.meshgrid(*((each[1:] + each[:-1]) / 2 for each in edges), indexing="ij")


def save_netcdf(path, axes, values, **options):
    """`axes` maps each name to its coordinates and their units, the slowest first."""
    with optional_module("netCDF4").Dataset(path, "w") as file:
        for name, (nodes, units) in axes.items():
            file.createDimension(name, len(nodes))
            file.createVariable(name, "f8", [name], fill_value=False)[:] = nodes
            file[name].units = units
        file.createVariable("z", "f8", list(axes), **options)[:] = values
    return {"file": path.name}


def save_relief(path, longitudes, latitudes, height):
    axes = {"lat": (latitudes, "degrees_north"), "lon": (longitudes, "degrees_east")}
    return save_netcdf(path, axes, height(*np.meshgrid(longitudes, latitudes)))


def save_geotiff(path, corner, size, counts, height, crs, **options):
    """`corner` is the north-western one, and `height` a function of the cells' centres."""
    rasterio = optional_module("rasterio")
    x = corner[0] + size * (np.arange(counts[0]) + 0.5)
    y = corner[1] - size * (np.arange(counts[1]) + 0.5)
    place = rasterio.Affine(size, 0, corner[0], 0, -size, corner[1])
    options = {"dtype": "float64", "nodata": -9999} | options
    with rasterio.open(path, "w", "GTiff", *counts, 1, crs, place, **options) as file:
        file.write(np.nan_to_num(height(*np.meshgrid(x, y)), nan=-9999), 1)
    return {"file": path.name}


def hazard_of(run, name="hazard"):
    optional_module("netCDF4")
    return optional_module("xarray").load_dataset(run.folder / f"{name}.nc")


def map_of(run, name):
    """A band of the hazard map, indexed [x, y]."""
    return hazard_of(run)[name].values[::-1].T


def assert_balance_closes(run):
    totals = run.summary["totals"]["depth"]
    flows = [volume for name, volume in totals["entered"].items() if name != "since"]
    expected = totals["initial"] + sum(flows) + totals.get("by_regrids", 0)
    scale = max(totals["initial"], *map(abs, flows))
    assert totals["final"] == pytest.approx(expected, abs=2e-13 * scale)
