#!/usr/bin/env python3
"""Holds a run of a seismic example against its reference, for docs/validation.md."""

import argparse
from collections.abc import Callable
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray

from bench import show

Array = NDArray[np.float64]

LOWEST_FREQUENCY = 0.13
RUPTURE_RATE = 1e-3


def columns(file: Path, *names: str) -> Array:
    table = np.genfromtxt(file, delimiter=",", names=True)
    return np.array([table[name] for name in names])


def low_pass(times: Array, signals: Array, corner: float) -> Array:
    """Butterworth's filter of order 4, forwards and backwards."""
    padded = 4 * len(times)
    frequencies = np.fft.rfftfreq(padded, times[1] - times[0])
    spectrum = np.fft.rfft(signals, padded) / (1 + (frequencies / corner) ** 8)
    return np.fft.irfft(spectrum, padded)[:, : len(times)]


def wavelet_transform(times: Array, signals: Array, highest: float) -> NDArray[np.complex128]:
    """With Morlet's wavelet, at frequencies that are evenly spread in their logarithm."""
    padded, peak = 8 * len(times), 6
    frequencies = np.fft.fftfreq(padded, times[1] - times[0])
    centres = np.geomspace(LOWEST_FREQUENCY, highest, 100)[:, None, None]
    wavelets = np.exp(-0.5 * (peak * (frequencies / centres - 1)) ** 2) / np.sqrt(centres)
    return np.asarray(np.fft.ifft(np.fft.fft(signals, padded) * wavelets)[:, :, : len(times)])


def misfits(times: Array, found: Array, wanted: Array, highest: float) -> tuple[float, float]:
    """Of envelope and phase, after Kristekova: the worst component's, over the largest."""
    ours, theirs = (wavelet_transform(times, each, highest) for each in (found, wanted))

    def size(values: Array) -> float:
        return float(np.sqrt((values**2).sum(axis=(0, 2))).max())

    envelope = size(np.abs(ours) - np.abs(theirs))
    phase = size(np.abs(theirs) * np.angle(ours * theirs.conj()) / np.pi)
    return envelope / size(np.abs(theirs)), phase / size(np.abs(theirs))


def loh1(run: Path, reference: Path) -> None:
    _, axes = plt.subplots(9, 3, figsize=(10, 10), sharex=True, sharey="row")
    for number, row in enumerate(axes, start=1):
        times, *wanted = np.loadtxt(reference / f"receiver{number}.txt").T
        names = ["t", "velocity_x", "velocity_y", "velocity_z"]
        own_times, *found = columns(run / f"probe_{number}.csv", *names)
        figures = []
        for corner in (5, 2):
            theirs = low_pass(times, np.array(wanted), corner)
            filtered = low_pass(own_times, np.array(found), corner)
            ours = np.array([np.interp(times, own_times, each) for each in filtered])
            figures += [f"{100 * each:.1f}" for each in misfits(times, ours, theirs, corner)]
        show(str(number), " | ".join(figures[2:] + figures[:2]))
        for axis, our, their, name in zip(row, ours, theirs, names[1:], strict=True):
            axis.plot(times, their, "k", times, our, "r--", linewidth=1)
            axis.set(title=name if number == 1 else "", xlabel="t" if number == 9 else "")
        row[0].set(ylabel=str(number))
    axes[0, 2].legend(["reference", "Hugoniot"])


def loh3(run: Path, reference: Path) -> None:
    times, *wanted = np.loadtxt(reference / "station10_gaussian.txt").T
    own_times, x, y, z = columns(
        run / "probe_10.csv", "t", "velocity_x", "velocity_y", "velocity_z"
    )
    found = {"radial": 0.6 * x + 0.8 * y, "transverse": 0.6 * y - 0.8 * x, "vertical": z}
    kept = times <= own_times[-1]
    _, axes = plt.subplots(3, figsize=(9, 6), sharex=True)
    for axis, (name, own), theirs in zip(axes, found.items(), wanted, strict=True):
        pair = np.array([np.interp(times[kept], own_times, own), theirs[kept]])
        figures = [
            f"{100 * np.linalg.norm(ours - other) / np.linalg.norm(other):.1f}"
            for ours, other in (pair, *(low_pass(times[kept], pair, corner) for corner in (2, 1)))
        ]
        show(name, " | ".join(figures))
        axis.plot(times[kept], pair[1], "k", times[kept], pair[0], "r--", linewidth=1)
        axis.set(ylabel=f"{name}, m/s")
    axes[0].legend(["reference", "Hugoniot"])
    axes[-1].set(xlabel="t")


def stations(run: Path, table: Path, *selection: str) -> None:
    """Against rows of labels, two coordinates, the rupture time, the peak rate and the slip."""
    rows = [line.split() for line in table.read_text().splitlines()]
    chosen = np.array([row[-5:] for row in rows if tuple(row[:-5]) == selection], float)
    _, axes = plt.subplots(-(-len(chosen) // 3), 3, figsize=(10, 8), sharex=True, squeeze=False)
    for (strike, dip, time, peak, slip), axis in zip(chosen, axes.flat, strict=False):
        own = run / f"fault_probe_{strike:g}_{dip:g}.csv"
        times, found_time, found_peak = columns(own, "t", "rupture_time", "peak_slip_rate")
        slips = np.hypot(*columns(own, "slip_strike", "slip_dip"))
        figures = f"{found_time[-1]:.2f} | {found_time[-1] - time:+.2f} | {slips[-1]:.2f}"
        if slip > 0:
            figures += f" | {100 * (slips[-1] / slip - 1):+.1f} | {found_peak[-1] / peak:.2f}"
        show(f"{strike:g}, {dip:g}", figures)
        axis.plot([time, times[-1]], [0, slip], "ko", times, slips, "r", linewidth=1)
        axis.set(title=f"{strike:g} km along, {dip:g} km down")
    for axis in axes.flat[len(chosen) :]:
        axis.set_visible(False)
    axes[0, 0].legend(["reference", "Hugoniot"])
    plt.gcf().supxlabel("t")
    plt.gcf().supylabel("slip, m")


def rupture_time(times: Array, rates: Array) -> float:
    """The middle of the first interval that ends above the threshold."""
    above = np.flatnonzero(np.abs(rates) > RUPTURE_RATE)
    return float(times[max(above[0] - 1, 0) : above[0] + 1].mean()) if len(above) else np.nan


def tpv5(run: Path, reference: Path) -> None:
    stations = [file.stem.split("_")[2:] for file in run.glob("fault_probe_*.csv")]
    places = sorted((float(depth), float(strike)) for strike, depth in stations)
    _, axes = plt.subplots(4, 4, figsize=(11, 8), sharex=True, sharey=True)
    for (depth, strike), axis in zip(places, axes.flat, strict=True):
        file = reference / f"eqsim_strike{strike:.1f}_dip{0 - depth:.1f}.txt"
        times, slip, rate = np.loadtxt(file).T[:3]
        own = run / f"fault_probe_{strike:g}_{depth:g}.csv"
        own_times, own_slip, own_rate = columns(own, "t", "slip_x", "slip_rate_x")
        wanted_time, found_time = rupture_time(times, rate), columns(own, "rupture_time")[0, -1]
        wanted_slip = np.interp(own_times[-1], times, slip)
        figures = f"{found_time:.2f} | {found_time - wanted_time:+.2f} | {own_slip[-1]:.2f}"
        show(f"{strike:g}, {depth:g}", f"{figures} | {100 * (own_slip[-1] / wanted_slip - 1):+.1f}")
        axis.plot(times, rate, "k", own_times, own_rate, "r--", linewidth=1)
        axis.set(title=f"x = {strike:g} km, z = {depth:g} km", xlim=(0, own_times[-1]))
    axes[0, 0].legend(["reference", "Hugoniot"])
    plt.gcf().supxlabel("t")
    plt.gcf().supylabel("slip rate, m/s")


def tpv104(run: Path, _reference: Path) -> None:
    """There is no reference, but the stations on both sides of the hypocentre must agree."""
    _, axes = plt.subplots(2, 3, figsize=(10, 6), sharex=True, sharey=True)
    places = [(0, 3), (0, 7.5), (0, 12), (12, 3), (9, 7.5), (12, 12)]
    for (strike, dip), axis in zip(places, axes.flat, strict=True):
        for side, style in ((strike, "r"), (-strike, "b--"))[: 2 if strike else 1]:
            own = run / f"fault_probe_{side:g}_{dip:g}.csv"
            names = ["t", "slip_rate_strike", "rupture_time", "slip_strike"]
            times, rates, onset, slips = columns(own, *names)
            show(f"{side:g}, {dip:g}", f"{onset[-1]:.2f} | {slips[-1]:.2f}")
            axis.plot(times, rates, style, linewidth=1)
        axis.set(title=f"{'±' if strike else ''}{strike:g} km along, {dip:g} km down")
    plt.gcf().supxlabel("t")
    plt.gcf().supylabel("slip rate, m/s")


COMPARISONS: dict[str, Callable[[Path, Path], None]] = {
    "loh1": loh1,
    "loh3": loh3,
    "tpv5": tpv5,
    "tpv12": lambda run, folder: stations(run, folder / "tpv12_stations.txt", "drdg3d"),
    "tpv27": lambda run, folder: stations(run, folder / "stations.txt", "27"),
    "tpv102": lambda run, folder: stations(run, folder / "stations.txt", "102", "drdg3d"),
    "tpv104": tpv104,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("example", choices=COMPARISONS)
    parser.add_argument("run", type=Path, help="the folder of its run")
    parser.add_argument(
        "reference",
        type=Path,
        nargs="?",
        default=Path(),
        help="the folder of the reference's traces",
    )
    parser.add_argument("--picture", type=Path)
    options = parser.parse_args()
    COMPARISONS[options.example](options.run, options.reference)
    if options.picture:
        plt.tight_layout()
        plt.savefig(options.picture, dpi=80)


if __name__ == "__main__":
    main()
