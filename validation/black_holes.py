#!/usr/bin/env python3
"""Runs the examples of black holes, prints their figures, and plots the binary's waves.

It needs about 20 minutes of a GPU. docs/validation.md says where the reference comes from.
"""

import argparse
import json
import subprocess
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).parents[1]
Array = NDArray[Any]

# The plane of the orbit is sampled at the centres of the cells that carry the waves.
REACH, SAMPLES = 64, 96
ROWS = (np.arange(SAMPLES) + 0.5) * 2 * REACH / SAMPLES - REACH


def mesh(patch: int) -> list[str]:
    """The example's patches, with that many cells along their edges."""
    return [f"domain.cells=[{4 * patch}, {4 * patch}, {2 * patch}]", f"domain.patch={patch}"]


def plane() -> list[str]:
    lines = (
        f'{{name = "{n}", from = [{-REACH}, {y}, 0], to = [{REACH}, {y}, 0], points = {SAMPLES}}}'
        for n, y in enumerate(ROWS)
    )
    return ["time.end=165", "output.diagnostics=true", f"output.line=[{', '.join(lines)}]"]


RUNS = {
    "trumpet": ("trumpet", ["time.end=1000"]),
    "spinning": ("spinning", []),
    "head_on": ("head_on", []),
    "binary": ("binary", []),
    **{f"binary_{2 * n}": ("binary", [*mesh(n), "time.end=235"]) for n in (12, 16, 20)},
    "plane": ("binary", mesh(12) + plane()),
}


def run(program: str, name: str, folder: Path) -> None:
    example, settings = RUNS[name]
    case = ROOT / "examples" / "relativity" / f"{example}.toml"
    words = [word for setting in settings for word in ("--set", setting)]
    subprocess.run([program, "run", case, "-o", folder, *words], check=True)


def table(folder: Path, name: str) -> Array:
    return np.genfromtxt(folder / f"{name}.csv", delimiter=",", names=True, deletechars="")


def main_mode(folder: Path) -> tuple[Array, Array]:
    psi4 = table(folder, "psi4_r50")
    return psi4["t"], psi4["re_2_2"] + 1j * psi4["im_2_2"]


def peak_and_ringing(t: Array, mode: Array) -> tuple[float, float, float]:
    """The height and the time of the peak, and the frequency from 20 to 50 M after it."""
    near = slice(np.argmax(abs(mode)) - 2, np.argmax(abs(mode)) + 3)
    parabola = np.polynomial.Polynomial.fit(t[near], abs(mode[near]), 2)
    when = parabola.deriv().roots()[0]
    late = (t > when + 20) & (t < when + 50)
    return parabola(when), when, abs(np.polyfit(t[late], np.unwrap(np.angle(mode[late])), 1)[0])


def ringing(t: Array, signal: Array) -> complex:
    """The exponent of a damped sine, by Prony's method on samples 4 M apart."""
    lag = round(4 / (t[1] - t[0]))
    earlier = np.c_[signal[lag:-lag], signal[: -2 * lag]]
    first, second = np.linalg.lstsq(earlier, signal[2 * lag :], rcond=None)[0]
    return complex(np.log(np.roots([1, -first, -second])[0]) / (t[lag] - t[0]))


def report_single_holes(runs: Path) -> None:
    axis = table(runs / "trumpet", "line_axis")
    lapse = np.interp(2, axis["x"] * np.sqrt(axis["g_yy"]) / axis["W"], axis["lapse"])
    drift = abs(table(runs / "trumpet", "horizons")["mass"] - 1).max()
    print(f"trumpet: the mass is off by {drift:.2%}, and the lapse on the horizon is {lapse:.4f}")
    spin = table(runs / "spinning", "horizons")["spin"]
    print(f"spinning: the spin stays between {spin.min():.4f} and {spin.max():.4f}")
    psi4 = table(runs / "head_on", "psi4_r54")
    late = psi4[(psi4["t"] >= 100) & (psi4["t"] <= 140)]
    exponent = ringing(late["t"], late["re_2_0"]) * table(runs / "head_on", "horizons")["mass"][-1]
    print(f"head_on: M omega = {abs(exponent.imag):.4f}, and M / tau = {-exponent.real:.4f}")


def report_binaries(runs: Path, reference: tuple[Array, Array]) -> None:
    row = "| {} | {:.4f} | {:.1f} | {:.4f} |"
    print(row.format("reference", *peak_and_ringing(*reference)))
    for name in ("binary_24", "binary_32", "binary", "binary_40"):
        summary = json.loads((runs / name / "summary.json").read_text())
        (hole,), energy = summary["horizons"], summary["radiated_energy"]["50"]
        rest = f" {hole['mass']:.4f} | {hole['spin']:.4f} | {energy:.4f} |"
        print(row.format(name, *peak_and_ringing(*main_mode(runs / name))) + rest)
    coarse, middle, fine = (
        main_mode(runs / name)[1][200:470] for name in ("binary_32", "binary", "binary_40")
    )
    ratio = np.linalg.norm(coarse - middle) / np.linalg.norm(middle - fine)
    print(f"the waves' differences from t = 100 on have the ratio {ratio:.2f}")


def plot_waves(runs: Path, reference: tuple[Array, Array], file: Path) -> None:
    _, (above, below) = plt.subplots(2, sharex=True, figsize=(8, 5.5))
    curves = {"Einstein Toolkit": reference, "Hugoniot": main_mode(runs / "binary")}
    for (label, (t, mode)), colour in zip(curves.items(), ("grey", "C0"), strict=True):
        above.plot(t, mode.real, color=colour, label=label)
        below.semilogy(t, abs(mode), color=colour)
    above.set(ylabel=r"Re $r\,\psi_4^{2,2}$")
    above.legend()
    below.set(xlabel="t / M", ylabel=r"$|r\,\psi_4^{2,2}|$", xlim=(30, 260), ylim=(5e-5, 0.15))
    plt.savefig(file, dpi=90, bbox_inches="tight")


def plot_plane(runs: Path, file: Path) -> None:
    psi4 = np.array([table(runs / "plane", f"line_{n}")["psi4_re"] for n in range(SAMPLES)])
    radius = np.hypot(*np.meshgrid(ROWS, ROWS))
    # Near the hole, psi4 is no wave.
    waves = radius * psi4 * (1 - np.exp(-((radius / 6) ** 4)))
    _, (left, right) = plt.subplots(1, 2, figsize=(8, 3.8))
    tracks = table(runs / "binary", "punctures")
    for n in (1, 2):
        left.plot(tracks[f"x_{n}"], tracks[f"y_{n}"])
    left.set(aspect=1, title="the punctures' tracks")
    most, extent = abs(waves[radius > 20]).max(), (-REACH, REACH) * 2
    right.imshow(
        waves,
        "RdBu_r",
        vmin=-most,
        vmax=most,
        origin="lower",
        extent=extent,
        interpolation="lanczos",
    )
    right.set(title=r"Re $r\,\psi_4$ at t = 165 M")
    plt.savefig(file, dpi=90, bbox_inches="tight")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "reference", type=Path, help="the table of t and psi4's mode 2, 2 at r = 50"
    )
    parser.add_argument("runs", type=Path, help="a folder for the runs; those in it are kept")
    parser.add_argument("--plots", type=Path, default=ROOT / "docs" / "pictures")
    parser.add_argument("--program", default=str(ROOT / "build" / "hugoniot"))
    options = parser.parse_args()
    t, real, imaginary = np.loadtxt(options.reference, unpack=True)
    # Its psi4 has the opposite sign.
    reference = t, -50 * (real + 1j * imaginary)
    for name in RUNS:
        if not (options.runs / name / "summary.json").exists():
            run(options.program, name, options.runs / name)
    report_single_holes(options.runs)
    report_binaries(options.runs, reference)
    plot_waves(options.runs, reference, options.plots / "binary_waves.png")
    plot_plane(options.runs, options.plots / "binary.png")


if __name__ == "__main__":
    main()
