#!/usr/bin/env python3
"""Measures finite volumes in each coordinate system, relative to a Cartesian mesh of that size."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
CIRCLE = "2 * pi"
# The coordinates, the two corners, and whether the radius is logarithmic.
MESHES: dict[str, tuple[str, list[float], list[float | str], bool]] = {
    "cartesian 3D": ("cartesian", [0, 0, 0], [1, 1, 1], False),
    "polar 3D": ("polar", [0.4, 0, 0], [2.5, CIRCLE, 1], True),
    "spherical wedge": ("spherical", [0.4, 1, 0], [2.5, 2, CIRCLE], True),
    "spherical with poles": ("spherical", [0.4, 0, 0], [2.5, "pi", CIRCLE], True),
    "cartesian 2D": ("cartesian", [0, 0], [1, 1], False),
    "cylindrical": ("cylindrical", [0, 0], [1, 1], False),
    "polar": ("polar", [0.4, 0], [2.5, CIRCLE], True),
    "polar with origin": ("polar", [0, 0], [1, CIRCLE], False),
    "spherical 2D": ("spherical", [0.4, 0], [2.5, "pi"], True),
    "geographic": ("geographic", [0, -75], [360, 75], False),
}
GAS = 'density = "1 + sin(x + y) / 10"\nvelocity_x = 0.1\npressure = 1'
STATES = {
    "euler": GAS,
    "navier_stokes": GAS,
    "mhd": GAS + "\nmagnetic_z = 0.5",
    "shallow_water": 'surface = "1 + sin(x + y) / 10"',
}


def case_text(equation: str, mesh: str, cells: int) -> str:
    coordinates, lower, upper, is_logarithmic = MESHES[mesh]
    dim = len(lower)
    spacing = ["log" if is_logarithmic else "uniform"] + ["uniform"] * (dim - 1)
    domain = {"lower": lower, "upper": upper, "cells": [round(cells ** (1 / dim))] * dim}
    keys = domain | (
        {"coordinates": coordinates, "spacing": spacing} if coordinates != "cartesian" else {}
    )
    lines = "\n".join(f"{key} = {json.dumps(value)}" for key, value in keys.items())
    return (
        f'[equation]\nname = "{equation}"\n[domain]\n{lines}\n[initial]\n{STATES[equation]}\n'
        '[boundary]\nall = "outflow"\n[output]\nfields = false\n'
    )


def speed_of(program: str, text: str, steps: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        case, output = Path(folder) / "case.toml", Path(folder) / "output"
        case.write_text(f"{text}[time]\nsteps = {steps}\n")
        subprocess.run([program, "run", case, "-o", output], check=True, stdout=subprocess.DEVNULL)
        summary = json.loads((output / "summary.json").read_text())
    return float(summary["cell_updates_per_second"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("equation", choices=list(STATES))
    parser.add_argument("--program", default=str(ROOT / "build" / "hugoniot"))
    parser.add_argument("--cells", type=int, default=2**24, help="a sixth power fits 2D and 3D")
    parser.add_argument("--steps", type=int, default=100)
    parser.add_argument("--meshes", nargs="+", choices=list(MESHES), default=list(MESHES))
    options = parser.parse_args()
    cartesian = float("nan")
    for mesh in options.meshes:
        speed = speed_of(
            options.program, case_text(options.equation, mesh, options.cells), options.steps
        )
        if mesh.startswith("cartesian"):
            cartesian = speed
        print(
            f"{options.equation}, {mesh}: {speed / 1e6:.0f} M updates/s, {speed / cartesian:.0%}",
            flush=True,
        )


if __name__ == "__main__":
    main()
