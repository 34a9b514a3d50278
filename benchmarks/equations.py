#!/usr/bin/env python3
"""Measures the speed of each equation at each order, for docs/performance.md."""

from pathlib import Path

from bench import EULER, ROOT, Bench, Settings, benchmark, make_parser, show

WATER = ROOT / "benchmarks" / "shallow_water_2d.toml"
ELASTIC = ROOT / "benchmarks" / "elastic_3d.toml"
SOUND: Settings = {"equation.name": "acoustic", "fields.sound_speed": "p_speed + 0 * s_speed"}
PLASMA: Settings = {"equation.name": "mhd", "initial.magnetic_x": "0.5 * sin(2 * pi * y)"}

EQUATIONS: dict[str, tuple[Path, Settings]] = {
    "euler": (EULER, {}),
    "navier_stokes": (EULER, {"equation.name": "navier_stokes", "equation.viscosity": 1e-5}),
    "mhd": (EULER, PLASMA),
    "shallow_water": (WATER, {}),
    "acoustic": (ELASTIC, SOUND),
    "elastic": (ELASTIC, {}),
}


def measure(bench: Bench, name: str) -> None:
    case, own = EQUATIONS[name]
    on_gpu = bench.device == "cuda"
    cells = (4096 if on_gpu else 512) if case == WATER else (256 if on_gpu else 64)
    figures = []
    for order in (1, 2, 5):
        size: Settings = {"constants.n": cells, "time.steps": (200 if on_gpu else 20) // order}
        settings = own | size | {"scheme.order": order, "compute.threads": 1}
        speed = bench.median(bench.speed, case, settings)
        figures.append(f"{speed / 1e9:.2f} G" if on_gpu else f"{speed / 1e6:.1f} M")
    show(f"`{name}`, {cells}^{2 if case == WATER else 3}", " | ".join(figures))


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=EQUATIONS, default=list(EQUATIONS))
    options = parser.parse_args()
    with benchmark(options) as bench:
        for name in options.only:
            measure(bench, name)


if __name__ == "__main__":
    main()
