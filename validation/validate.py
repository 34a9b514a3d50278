#!/usr/bin/env python3
"""Runs the cases beside this file against others' data, plots them, and prints the figures.

docs/validation.md says where the data come from, and how their folder is laid out.
"""

import argparse
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray

HERE = Path(__file__).parent
Array = NDArray[Any]


@dataclass
class Validation:
    program: str
    device: str
    reference: Path
    plots: Path
    scratch: Path
    passed: bool = True

    def run(self, case: str, *settings: str) -> None:
        command = [self.program, "run", str(HERE / f"{case}.toml"), "-o", str(self.scratch)]
        for setting in (f"compute.device={self.device}", *settings):
            command += ["--set", setting]
        subprocess.run([*command, "--overwrite"], check=True, stdout=subprocess.DEVNULL)

    def table(self, name: str) -> Array:
        return np.genfromtxt(self.scratch / f"{name}.csv", delimiter=",", names=True)

    def report(self, label: str, value: float, bound: float) -> None:
        within = abs(value) <= bound
        self.passed &= within
        print(f"| {label} | {value:.3g} | {bound:g} |" + ("" if within else " FAILED"), flush=True)

    def save(self, name: str) -> None:
        plt.savefig(self.plots / f"{name}.png", dpi=90, bbox_inches="tight")
        plt.close()


def cell_averages(x: Array, values: Array, low: float, high: float, cells: int) -> Array:
    """Of the polyline through the points."""
    fine = low + (high - low) * (np.arange(cells * 100) + 0.5) / (cells * 100)
    return np.asarray(np.interp(fine, x, values).reshape(cells, -1).mean(axis=1))


def monai(validation: Validation) -> None:
    folder = validation.reference / "monai"
    validation.run(
        "monai",
        f"fields.bed.file={folder / 'Benchmark_2_Bathymetry.asc'}",
        f"series.wave.file={folder / 'Benchmark_2_input.txt'}",
    )
    measured = np.loadtxt(folder / "output_ch5-7-9.txt", skiprows=1)
    measured = measured[measured[:, 0] <= 25]
    _, axes = plt.subplots(3, sharex=True, figsize=(8, 6))
    for column, (gauge, plot) in enumerate(zip((5, 7, 9), axes, strict=True), start=1):
        probe = validation.table(f"probe_{gauge}")
        level = 100 * probe["surface"]
        theirs = measured[measured[:, column].argmax()]
        validation.report(
            f"Monai, gauge {gauge}: height of the peak, relative error",
            level.max() / theirs[column] - 1,
            0.15,
        )
        validation.report("... its delay, in s", probe["t"][level.argmax()] - theirs[0], 0.4)
        plot.plot(measured[:, 0], measured[:, column], color="grey", label="measured")
        plot.plot(probe["t"], level, label="Hugoniot")
        plot.set(ylabel=f"gauge {gauge} (cm)", xlim=(10, 25))
    axes[0].legend()
    axes[-1].set_xlabel("t (s)")
    validation.save("monai")


def malpasset(validation: Validation) -> None:
    folder = validation.reference / "malpasset"
    columns = ["name", "x", "y", "level", "arrival"]
    seen = np.genfromtxt(folder / "observations.txt", dtype=None, encoding=None, names=columns)
    probes = ", ".join(f'{{name = "{at["name"]}", at = [{at["x"]}, {at["y"]}]}}' for at in seen)
    validation.run(
        "malpasset", f"fields.bed.file={folder / 'bed_15m.asc'}", f"output.probe=[{probes}]"
    )
    records = [validation.table(f"probe_{name}") for name in seen["name"]]
    # The surface of dry land is its bed.
    levels = np.array([record["surface"].max() for record in records])
    arrivals = np.array([record["t"][(record["depth"] > 0.1).argmax()] for record in records])
    # P1 and S6 lie at the foot of the dam.
    is_mark = np.char.startswith(seen["name"], "P")
    for label, chosen, bound in (
        ("marks P2 to P17", is_mark & (seen["name"] != "P1"), 2.9),
        ("gauges S6 to S14", ~is_mark, 4.3),
    ):
        error = np.sqrt(((levels - seen["level"])[chosen] ** 2).mean())
        validation.report(f"Malpasset, {label}: RMS error of the highest level, in m", error, bound)
    timed = ~is_mark & (seen["name"] != "S6")
    delay = max(arrivals[timed] / seen["arrival"][timed] - 1, key=abs)
    validation.report("... gauges S7 to S14: largest relative error of the arrival", delay, 0.2)
    _, axes = plt.subplots(1, 2, figsize=(11, 3.6), width_ratios=(5, 2))
    for plot, found, name, chosen, label in (
        (axes[0], levels, "level", slice(None), "highest level (m)"),
        (axes[1], arrivals, "arrival", ~is_mark, "arrival (s)"),
    ):
        plot.plot(seen["name"][chosen], seen[name][chosen], "o", color="grey", label="measured")
        plot.plot(seen["name"][chosen], found[chosen], "x", label="Hugoniot")
        plot.set_ylabel(label)
        plot.tick_params(axis="x", labelsize=7)
    axes[0].legend()
    validation.save("malpasset")


def first_crest(times: Array, levels: Array) -> tuple[float, float]:
    """Its time and height, from the parabola through the three highest rows."""
    row = int(np.argmax(levels > 0.4 * levels.max()))
    row += int(np.argmax(np.diff(levels[row:]) < 0))
    near = slice(row - 1, row + 2)
    parabola = np.polynomial.Polynomial.fit(times[near], levels[near], 2)
    (time,) = parabola.deriv().roots()
    return float(time), float(parabola(time))


def chile(validation: Validation) -> None:
    folder = validation.reference / "chile2010"
    relief = f"fields.bed.file={folder / 'etopo10min120W60W60S0S.asc'}"

    def gauges(*settings: str) -> list[tuple[Array, Array]]:
        validation.run("chile", relief, *settings)
        probes = (validation.table(f"probe_{gauge}") for gauge in range(1, 6))
        return [(probe["t"], probe["surface"]) for probe in probes]

    times, *levels = np.loadtxt(folder / "geoclaw_uniform_10min.txt").T
    records = {
        "GeoClaw": [(times, level) for level in levels],
        "Hugoniot": gauges(),
        "Hugoniot, refined": gauges("domain.cells=[90, 90]", "refinement.levels=2"),
    }
    theirs, ours, refined = (
        np.array([first_crest(*gauge) for gauge in record]).T for record in records.values()
    )
    for label, errors, bound in (
        ("Chile: largest delay of a first crest after GeoClaw's, in s", ours[0] - theirs[0], 120),
        ("... largest relative difference in its height", ours[1] / theirs[1] - 1, 0.1),
        ("... that of the refined mesh from the uniform one", refined[1] / ours[1] - 1, 0.05),
    ):
        validation.report(label, max(errors, key=abs), bound)
    _, axes = plt.subplots(5, sharex=True, figsize=(8, 8))
    for gauge, plot in enumerate(axes):
        for (label, record), style in zip(records.items(), ("grey", "-", ":"), strict=True):
            plot.plot(record[gauge][0] / 3600, record[gauge][1], style, label=label)
        plot.set_ylabel(f"gauge {gauge + 1} (m)")
    axes[0].legend()
    axes[-1].set_xlabel("t (h)")
    validation.save("chile_gauges")


def ryu_jones(validation: Validation) -> None:
    exact = np.loadtxt(validation.reference / "mhd_riemann" / "RJ2a")
    validation.run("ryu_jones")
    line = validation.table("line_axis")
    error = abs(line["density"] - cell_averages(exact[:, 0], exact[:, 1], 0, 1, len(line))).mean()
    validation.report("Ryu-Jones 2a, 512 cells: L1 error of the density", error, 6e-3)
    _, axes = plt.subplots(1, 2, figsize=(9, 3.4))
    for plot, name, column in zip(axes, ("density", "magnetic_y"), (1, 6), strict=True):
        plot.plot(exact[:, 0], exact[:, column], color="grey", label="exact")
        plot.plot(line["x"], line[name], ".", markersize=3, label="Hugoniot")
        plot.set(xlabel="x", title=name)
    axes[0].legend()
    validation.save("ryu_jones")


def shu_osher(validation: Validation) -> None:
    fine = np.loadtxt(validation.reference / "shu_osher" / "shuosher.dat")
    averages = cell_averages(fine[:, 0], fine[:, 1], -5, 5, 400)
    plt.figure(figsize=(8, 3.6))
    plt.plot(fine[:, 0], fine[:, 1], color="grey", label="reference, 10,000 cells")
    errors = {}
    for order in (2, 5):
        validation.run("shu_osher", f"scheme.order={order}")
        line = validation.table("line_axis")
        errors[order] = abs(line["density"] - averages).mean()
        plt.plot(
            line["x"], line["density"], ".-", markersize=3, linewidth=0.7, label=f"order {order}"
        )
    label = f"L1 error at order 5 ({errors[5]:.4f}) over order 2's ({errors[2]:.4f})"
    validation.report(f"Shu-Osher, 400 cells: {label}", errors[5] / errors[2], 0.7)
    plt.gca().set(xlim=(-1, 3), ylim=(2.8, 4.9), xlabel="x", ylabel="density")
    plt.legend()
    validation.save("shu_osher")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Path, help="the folder with the data")
    parser.add_argument("--plots", type=Path, default=HERE.parent / "docs" / "pictures")
    parser.add_argument("--program", default=str(HERE.parent / "build" / "hugoniot"))
    parser.add_argument("--device", default="auto")
    options = parser.parse_args()
    for needed in ("chile2010", "monai", "malpasset", "mhd_riemann", "shu_osher"):
        if not (options.reference / needed).is_dir():
            parser.error(f"{options.reference} has no folder {needed}; see docs/validation.md")
    options.plots.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        reference = options.reference.resolve()
        validation = Validation(
            options.program, options.device, reference, options.plots, Path(scratch)
        )
        for check in (ryu_jones, shu_osher, chile, monai, malpasset):
            check(validation)
    raise SystemExit(0 if validation.passed else 1)


if __name__ == "__main__":
    main()
