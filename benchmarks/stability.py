#!/usr/bin/env python3
"""Finds the longest stable step on tetrahedra over the predicted one, for docs/tetrahedra.md."""

import os
import subprocess
from pathlib import Path

from bench import Bench, Settings, benchmark, make_parser, show

NOISE = """
equation.name = "elastic"
fields = { density = 1, p_speed = "sqrt(3)", s_speed = 1 }
domain = { mesh = "box", lower = [0, 0, 0], upper = [1, 1, 1], cells = [2, 2, 2] }
initial = { velocity_x = "sin(1e4 * (x * y + z * z + x))", velocity_z = "sin(3e4 * x * (y + z))" }
boundary.all = "periodic"
time = { steps = 3000, stepping = "global" }
output.fields = false
"""
MEDIA: dict[str, Settings] = {
    "cubes": {},
    "bisected once": {"domain.size": 0.4},
    "bisected twice": {"domain.size": 0.32},
    "free surfaces": {"boundary.all": "free_surface"},
    "flat": {"domain.upper": [1, 1, 0.02]},
    "needles": {"domain.upper": [1, 0.02, 0.02]},
    "P 2.2 times as fast as S": {"fields.s_speed": 0.79},
    "P 3.5 times as fast as S": {"fields.s_speed": 0.5},
    "fluid": {"fields.s_speed": 0},
    "least bulk modulus": {"fields.s_speed": 1.49},
    "densities 1 to 100": {"fields.density": "sin(300 * x * (y + 2 * z)) > 0 ? 1 : 100"},
}


def is_stable(bench: Bench, case: Path, settings: Settings) -> bool:
    if subprocess.run(bench.command(case, settings), capture_output=True, check=False).returncode:
        return False
    return bool(bench.last_summary()["extrema"]["velocity_x"]["max"] < 30)


def margin(bench: Bench, case: Path, settings: Settings) -> float:
    plan = bench.unchecked(case, settings | {"time.steps": 0, "scheme.cfl": 1})["tetrahedra"]
    stable, unstable = 0.5, 2.0
    for _ in range(7):
        trial = (stable * unstable) ** 0.5
        if is_stable(bench, case, settings | {"time.step": trial * plan["shortest_step"]}):
            stable = trial
        else:
            unstable = trial
    return stable


def main() -> None:
    # Else a step above the predicted limit is refused.
    os.environ["HUGONIOT_PROBE_STABILITY"] = "1"
    with benchmark(make_parser(__doc__).parse_args()) as bench:
        case = bench.folder / "noise.toml"
        case.write_text(NOISE)
        for name, settings in MEDIA.items():
            found = [margin(bench, case, settings | {"scheme.order": n}) for n in range(2, 8)]
            show(name, " | ".join(f"{each:.2f}" for each in found))


if __name__ == "__main__":
    main()
