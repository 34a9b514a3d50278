#!/usr/bin/env python3
"""Measures the high-order methods, for docs/performance.md and docs/choosing.md."""

from collections.abc import Iterator
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

from bench import EULER, ROOT, Bench, Settings, benchmark, make_parser, show

ELASTIC = ROOT / "benchmarks" / "elastic_3d.toml"
VORTEX = ROOT / "examples" / "euler" / "vortex.toml"
TARGET = 1e-6

SPLIT: Settings = {"scheme.limiter": "none"}
VISCOUS: Settings = {"equation.name": "navier_stokes"}

# The case, method and order; cells along a patch's edge; the sweeps of a step; further settings.
SPEEDS: list[tuple[Path, str, int, int, int, Settings]] = [
    (EULER, "rkdg", 4, 4, 4, {}),
    (EULER, "rkdg", 4, 4, 4, SPLIT),
    (EULER, "rkdg", 4, 4, 4, SPLIT | VISCOUS),
    (EULER, "rkdg", 6, 4, 7, {}),
    (EULER, "aderdg", 4, 4, 3, {}),
    (ELASTIC, "aderdg", 6, 4, 3, {}),
    (EULER, "fd", 4, 16, 4, {}),
    (EULER, "fd", 4, 16, 4, VISCOUS),
]
# The method and order; cells along a patch's edge, and along the first mesh's.
RIVALS = [
    ("fv", 2, 32, 64),
    ("fv", 5, 32, 64),
    ("fd", 4, 32, 64),
    ("rkdg", 4, 8, 24),
    ("aderdg", 4, 8, 24),
    ("aderdg", 6, 4, 16),
]


def scheme(method: str, order: int, patch: int) -> Settings:
    keys: Settings = {"scheme.method": method, "scheme.order": order, "domain.patch": patch}
    return keys | {"compute.threads": 1}


def speeds(bench: Bench) -> None:
    on_gpu = bench.device == "cuda"
    for case, method, order, patch, sweeps, more in SPEEDS:
        nodes = 1 if method == "fd" else order
        cells = patch * ((256 if on_gpu else 72) // (patch * nodes))
        settings = scheme(method, order, patch) | {"constants.n": cells, "time.steps": 20}
        rate = bench.median(bench.speed, case, settings | more) * nodes**3 * sweeps
        figure = f"{rate / 1e9:.2f} G/s" if on_gpu else f"{1e9 / rate:.0f} ns"
        show(
            ", ".join([case.stem, f"{method} {order}", f"{cells}^3", *map(str, more.values())]),
            figure,
        )


def refinements(bench: Bench, settings: Settings, patch: int, cells: int) -> Iterator[list[float]]:
    """The seconds and the error, on finer meshes until that is below the target."""
    error = 1.0
    while error > TARGET:
        finer = settings | {"constants.n": cells, "output.fields": "false", "output.images": "[]"}
        runs = [bench.summary(VORTEX, finer) for _ in range(bench.repeats)]
        error = runs[0]["errors"]["density"]["l1"]
        yield [float(np.median([run["seconds"]["stepping"] for run in runs])), error]
        cells = patch * round(1.5 * cells / patch)


def vortex(bench: Bench, picture: Path) -> None:
    plt.figure(figsize=(7, 4.2))
    for method, order, patch, cells in RIVALS:
        found = list(refinements(bench, scheme(method, order, patch), patch, cells))
        seconds, errors = np.transpose(found)
        needed = np.exp(np.interp(-np.log(TARGET), -np.log(errors), np.log(seconds)))
        show(f"{method} {order}", f"{needed:.3g} s")
        plt.loglog(seconds, errors, "o-", label=f"{method}, order {order}")
    plt.axhline(TARGET, color="grey", linewidth=0.5)
    plt.gca().set(xlabel="seconds", ylabel="mean error of the density")
    plt.legend()
    plt.savefig(picture, dpi=90, bbox_inches="tight")


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("study", choices=["speeds", "vortex"])
    parser.add_argument("--picture", type=Path, default=ROOT / "docs" / "pictures" / "schemes.png")
    options = parser.parse_args()
    with benchmark(options) as bench:
        if options.study == "speeds":
            speeds(bench)
        else:
            vortex(bench, options.picture)


if __name__ == "__main__":
    main()
