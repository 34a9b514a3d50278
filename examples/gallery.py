#!/usr/bin/env python3
"""Runs the examples of docs/gallery.md, and copies a frame of each into docs/pictures."""

import argparse
import shutil
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
FRAMES = {
    "shallow_water/island": "velocity_x_0006",
    "shallow_water/dam_break": "depth_0001",
    "elastic/basin": "velocity_y_0003",
    "acoustic/lens": "pressure_0006",
    "mhd/orszag_tang": "density_0005",
    "navier_stokes/cavity": "dye_0003",
    "euler/kelvin_helmholtz": "density_0005",
    "euler/double_mach": "density_0004",
    "astrophysics/planet": "wake_0001",
    "astrophysics/jet": "density_0007",
    "flow/taylor_green": "vorticity_0001",
    "flow/bow_shock": "density_0001",
    "burgers/steepening": "u_0004",
    "advection/profiles": "u_0001",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default=str(ROOT / "build" / "hugoniot"))
    parser.add_argument("--pictures", type=Path, default=ROOT / "docs" / "pictures")
    options = parser.parse_args()
    for example, frame in FRAMES.items():
        case = ROOT / "examples" / f"{example}.toml"
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run([options.program, "run", case, "-o", folder], check=True)
            shutil.copy(Path(folder) / f"{frame}.png", options.pictures / f"{case.stem}.png")


if __name__ == "__main__":
    main()
