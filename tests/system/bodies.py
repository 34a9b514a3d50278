"""Shapes and cases for the tests of solids."""

import struct

import numpy as np

from harness import box


def gas(solid, *cells, **initial):
    """Patches of one size let the tests share their kernels."""
    return {
        "equation": {"name": "euler"},
        "domain": box(*cells, patch=8),
        "solid": solid,
        "initial": {"density": 1, "pressure": 1} | initial,
        "boundary": {"all": "wall"},
        "time": {"steps": 0},
    }


def ball(centre, radius, rings=24):
    """Triangles that face outwards, indexed [triangle, corner, axis]."""
    theta, phi = np.meshgrid(
        np.linspace(0, np.pi, rings + 1), np.arange(2 * rings) * np.pi / rings, indexing="ij"
    )
    sine = np.sin(theta).round(15)
    points = np.stack([sine * np.cos(phi), sine * np.sin(phi), np.cos(theta)], axis=-1)
    points = np.add(centre, radius * points)
    later = np.roll(points, -1, axis=1)
    halves = [(points[:-1], points[1:], later[1:]), (points[:-1], later[1:], later[:-1])]
    return np.concatenate([np.stack(half, axis=2).reshape(-1, 3, 3) for half in halves])


def save_stl(path, triangles, binary=True):
    if binary:
        facets = (struct.pack("<12fH", 0, 0, 0, *each.ravel(), 0) for each in triangles)
        heading = b"solid, as some programs begin a binary file".ljust(80)
        path.write_bytes(heading + struct.pack("<I", len(triangles)) + b"".join(facets))
    else:
        corners = ("".join(f"VERTEX {x} {y} {z}\r\n" for x, y, z in each) for each in triangles)
        facets = (f"facet normal 0 0 0\nouter loop\n{each}endloop\nendfacet\n" for each in corners)
        path.write_text(f"solid body\n{''.join(facets)}endsolid body\n")
    return {"file": path.name}


def naca_0012(count=80):
    """The upper side, from the nose to the sharp edge."""
    x = 1.00893 * (1 - np.cos(np.linspace(0, np.pi, count))) / 2
    y = 0.6 * (0.2969 * x**0.5 - 0.126 * x - 0.3516 * x**2 + 0.2843 * x**3 - 0.1015 * x**4)
    return np.c_[x, np.where(x < 1.00892, y, 0)]


def volume_of(run):
    return run.summary["totals"]["density"]["initial"]
