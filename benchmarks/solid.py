#!/usr/bin/env python3
"""Measures what a ball from an STL file costs the 3D Euler benchmark, for docs/performance.md."""

import math
import tempfile
from itertools import product
from pathlib import Path

from bench import EULER, Settings, benchmark, make_parser, show

RINGS = 100


def corner(ring: int, meridian: int) -> str:
    """A point of a ball whose diameter is a quarter of the domain."""
    theta, phi = math.pi * ring / RINGS, math.pi * (meridian % (2 * RINGS)) / RINGS
    sine = round(math.sin(theta), 15)
    point = (sine * math.cos(phi), sine * math.sin(phi), math.cos(theta))
    return "vertex " + " ".join(str(0.5 + each / 8) for each in point)


def ball_as_stl() -> str:
    lines = ["solid ball"]
    for i, j in product(range(RINGS), range(2 * RINGS)):
        for second, third in (((i + 1, j), (i + 1, j + 1)), ((i + 1, j + 1), (i, j + 1))):
            corners = [corner(i, j), corner(*second), corner(*third)]
            lines += ["facet normal 0 0 0", "outer loop", *corners, "endloop", "endfacet"]
    return "\n".join([*lines, "endsolid ball\n"])


def main() -> None:
    with (
        benchmark(make_parser(__doc__).parse_args()) as bench,
        tempfile.TemporaryDirectory() as folder,
    ):
        stl = Path(folder) / "ball.stl"
        stl.write_text(ball_as_stl())
        on_gpu = bench.device == "cuda"
        empty: Settings = {
            "constants.n": 256 if on_gpu else 128,
            "time.steps": 200 if on_gpu else 10,
        }
        with_ball: Settings = empty | {"solid.file": str(stl)}
        speeds = [bench.median(bench.speed, EULER, each) for each in (empty, with_ball)]
        show(
            "without, with",
            f"{speeds[0] / 1e6:.0f} M | {speeds[1] / 1e6:.0f} M | {speeds[1] / speeds[0]:.0%}",
        )


if __name__ == "__main__":
    main()
