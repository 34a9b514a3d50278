# Writes the made-up inputs of valley.toml into the current folder, with Gmsh's Python package.
import argparse
from pathlib import Path

import gmsh
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

# The middle of the region in UTM zone 10, and in degrees. Other places count from there, in metres.
EAST, NORTH = 568_620.0, 4_188_810.0
LONGITUDE, LATITUDE = -122.22, 37.8442
HALF_WIDTH, THICKNESS = 14_000, 13_000


def in_degrees(x: float, y: float) -> str:
    return f"{LONGITUDE + x / 88_000:.6f} {LATITUDE + y / 111_000:.6f}"


def height(x: float, y: float) -> float:
    """A ridge to the south of the valley."""
    return float(700 * np.exp(-(((y + 4000) / 2200) ** 2) - (x / 7000) ** 2))


def from_valley(x: Array | float, y: Array | float, depth: Array | float) -> Array:
    """Below 1 within the sediment."""
    return np.asarray(np.sqrt((x / 6000) ** 2 + ((y - 4500) / 3000) ** 2 + (depth / 1000) ** 2))


def write_mesh(finest: float) -> None:
    """Meshes a flat box, with smaller elements in the slow sediment, and then lifts its nodes."""

    def size(_dim: int, _tag: int, x: float, y: float, z: float, _default: float) -> float:
        return float(finest * np.clip(from_valley(x, y, 0.6 * z) ** 1.5, 1, 3.5 + abs(z) / 1e4))

    gmsh.initialize(["gmsh", "-v", "2"])
    width = 2 * HALF_WIDTH
    gmsh.model.occ.addBox(-HALF_WIDTH, -HALF_WIDTH, -THICKNESS, width, width, THICKNESS)
    gmsh.model.occ.synchronize()
    top = gmsh.model.getEntitiesInBoundingBox(-width, -width, -1, width, width, 1, 2)
    gmsh.model.addPhysicalGroup(2, [tag for _, tag in top], name="ground")
    gmsh.model.addPhysicalGroup(3, [1], name="crust")
    gmsh.option.setNumber("Mesh.MeshSizeExtendFromBoundary", 0)
    gmsh.model.mesh.setSizeCallback(size)
    gmsh.model.mesh.generate(3)
    tags, coordinates, _ = gmsh.model.mesh.getNodes()
    for tag, (x, y, z) in zip(tags, coordinates.reshape(-1, 3), strict=True):
        lifted = z + height(x, y) * (1 + z / THICKNESS)
        gmsh.model.mesh.setNode(tag, [EAST + x, NORTH + y, lifted], [])
    gmsh.write("valley.msh")
    gmsh.finalize()


def write_model() -> None:
    across = np.linspace(-HALF_WIDTH, HALF_WIDTH, 57)
    depths = [0, 200, 400, 600, 800, 1000, 1300, 2000, 4000, 8000, 14_000]
    x, y, depth = (each.ravel() for each in np.meshgrid(across, across, depths))
    rock = 2200 + 1200 * np.tanh(depth / 3000)
    vs = rock + (700 + 0.6 * depth - rock) * np.clip(4 * (1.1 - from_valley(x, y, depth)), 0, 1)
    table = np.array([EAST + x, NORTH + y, depth, 800 + 1.5 * vs, vs, 1800 + 0.27 * vs]).T
    heading = "x,y,depth,vp,vs,density"
    np.savetxt("valley_model.csv", table, "%.1f", ",", header=heading, comments="")


def write_rupture() -> None:
    """A vertical strike-slip fault of 6 by 4 km, which breaks from its western end."""
    shape = 1 - np.cos(np.linspace(0, 2 * np.pi, 31))
    places = [(x, d) for d in np.arange(2100, 6000, 200) for x in np.arange(-2900, 3000, 200)]
    lines = ["1.0", f"POINTS {len(places)}"]
    for x, depth in places:
        slip = 80 * np.cos(np.pi * x / 6000) * np.cos(np.pi * (depth - 4000) / 4000)
        start = np.hypot(x + 2500, depth - 5000) / 2600
        lines.append(f"{in_degrees(float(x), 0)} {depth / 1000} 90 90 4e8 {start:.4f} 0.05")
        lines.append(f"180 {slip:.2f} {len(shape)} 0 0 0 0")
        lines.append(" ".join(f"{rate:.5e}" for rate in slip * shape / (0.05 * shape.sum())))
    Path("valley_event.srf").write_text("\n".join(lines) + "\n")


def write_stations() -> None:
    places = {"BASIN": (3000, 4500), "EDGE": (-5500, 4500), "RIDGE": (3000, -4500)}
    rows = [f"{name},{in_degrees(*at).replace(' ', ',')}\n" for name, at in places.items()]
    Path("valley_stations.csv").write_text("station,longitude,latitude\n" + "".join(rows))


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument(
        "--finest", type=float, default=500, help="the elements' size in the valley"
    )
    write_mesh(parser.parse_args().finest)
    write_model()
    write_rupture()
    write_stations()
