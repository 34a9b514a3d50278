#!/usr/bin/env python3
"""Measures the figures of docs/performance.md for adaptive meshes and for many ranks."""

import argparse
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from bench import BLAST, EULER, Bench, Settings, benchmark, make_parser, show

ONE_THREAD: Settings = {"compute.threads": 1}


def adaptive(bench: Bench, _: argparse.Namespace) -> None:
    """The blast with three levels, against the same blast on 4,096 uniform patches."""
    steps: Settings = {"time.steps": 200 if bench.device == "cuda" else 16}
    uniform = steps | {"refinement.levels": 0, "constants.n": 256}
    plain, refined = bench.in_turns(
        partial(bench.speed, BLAST, uniform), partial(bench.speed, BLAST, steps)
    )
    show("uniform", f"{plain / 1e6:.1f} M/s")
    show("adaptive", f"{refined / 1e6:.1f} M/s, {refined / plain:.0%} of that")
    last = bench.last_summary()
    seconds = last["seconds"]
    show("... patches by level at the end", str(last["patches_by_level"]))
    show("... regrids", f"{seconds['regrid'] / seconds['stepping']:.0%} of the time")


def rank_counts(most: int) -> list[int]:
    return [1 << power for power in range(most.bit_length())]


def weak_box(ranks: int, edge: int) -> Settings:
    """A cube of that many cells for each rank."""
    doublings = ranks.bit_length() - 1
    sizes = [1 << (doublings + 2 - axis) // 3 for axis in range(3)]
    return {"domain.upper": sizes, "domain.cells": [edge * size for size in sizes]}


def show_gains(bench: Bench, label: str, runs: dict[int, Callable[[], float]]) -> None:
    speeds = bench.in_turns(*runs.values())
    gains = (f"{count}: {speed / speeds[0]:.2f}" for count, speed in zip(runs, speeds, strict=True))
    show(f"{label}; one does {speeds[0] / 1e6:.1f} M/s", ", ".join(gains))


def scaling(bench: Bench, options: argparse.Namespace) -> None:
    """Order 2 in patches of 16^3, with one thread a rank. Threads show what the machine allows."""
    cube: Settings = {"constants.n": 192, "time.steps": 4}
    studies: dict[str, Callable[[int], tuple[Path, Settings, int]]] = {
        "threads, 192^3": lambda n: (EULER, cube | {"compute.threads": n}, 1),
        "ranks, 192^3": lambda n: (EULER, cube | ONE_THREAD, n),
        "ranks, 96^3 each": lambda n: (EULER, weak_box(n, 96) | ONE_THREAD | {"time.steps": 12}, n),
        "ranks, adaptive": lambda n: (BLAST, ONE_THREAD | {"constants.n": 16, "time.steps": 16}, n),
    }
    for label, study in studies.items():
        show_gains(
            bench, label, {n: partial(bench.speed, *study(n)) for n in rank_counts(options.ranks)}
        )


def sharing(bench: Bench, _: argparse.Namespace) -> None:
    """Ranks that share one GPU."""
    for label, case, settings in [("256^3", EULER, {"constants.n": 256}), ("adaptive", BLAST, {})]:
        speeds = bench.in_turns(
            *(
                partial(bench.speed, case, {"time.steps": 100, **settings}, ranks)
                for ranks in range(1, 5)
            )
        )
        way = "staged" if bench.last_summary()["messages"]["staged"] else "direct"
        show(
            f"{label} on 1 to 4 ranks, {way}",
            ", ".join(f"{speed / 1e9:.2f}" for speed in speeds) + " G/s",
        )


def overlap(bench: Bench, options: argparse.Namespace) -> None:
    """How much of a blocking exchange's time is gone when the enclave is computed meanwhile."""
    on_gpu = bench.device == "cuda"
    ranks = 2 if on_gpu else options.ranks
    settings = (
        weak_box(ranks, 256 if on_gpu else 128) | ONE_THREAD | {"time.steps": 100 if on_gpu else 10}
    )
    runs: dict[str, list[Any]] = {"false": [], "true": []}
    for _ in range(bench.repeats):
        for switch, summaries in runs.items():
            summaries.append(bench.summary(EULER, settings | {"compute.overlap": switch}, ranks))
    for switch, summaries in runs.items():
        middle = sorted(summaries, key=lambda run: run["seconds"]["stepping"])[len(summaries) // 2]
        parts = (
            f"{part} {1e3 * middle['seconds'][part] / middle['steps']:.2f} ms"
            for part in ("stepping", "messages", "reductions")
        )
        sent = middle["messages"]["bytes"] / middle["steps"]
        show(
            f"{ranks} ranks, overlap = {switch}: a step sends {sent / 1e6:.2f} MB", ", ".join(parts)
        )


def many_patches(bench: Bench, _: argparse.Namespace) -> None:
    """Patches of 4^3 on 4 ranks, with a refined slab that moves on by a patch at each regrid."""
    common = ONE_THREAD | {
        "domain.patch": 4,
        "scheme.order": 1,
        "refinement.levels": 1,
        "refinement.every": 1,
        "refinement.region": "mod(x - t / 1e-6 / 64, 1) > 0.5 && mod(x - t / 1e-6 / 64, 1) < 0.55",
        "time.step": 1e-6,
        "time.steps": 5,
    }

    def seconds(layers: int, phase: str) -> float:
        box: Settings = {
            "domain.cells": [256, 256, 4 * layers],
            "domain.upper": [1, 1, layers / 64],
        }
        return float(bench.summary(EULER, common | box, 4)["seconds"][phase])

    for phase in ("setup", "regrid"):
        few, many = bench.in_turns(partial(seconds, 8, phase), partial(seconds, 80, phase))
        patches = sum(bench.last_summary()["patches_by_level"])
        show(
            f"{phase} of {patches} patches", f"{many:.2f} s, {many / few:.1f} times that of a tenth"
        )
    show(
        "... messages of the busiest rank in 5 steps",
        str(bench.last_summary()["messages"]["count"]),
    )


def main() -> None:
    studies = {
        study.__name__: study for study in (adaptive, scaling, sharing, overlap, many_patches)
    }
    parser = make_parser(__doc__)
    parser.add_argument("studies", nargs="+", choices=studies)
    parser.add_argument("--ranks", type=int, default=len(os.sched_getaffinity(0)), help="the most")
    options = parser.parse_args()
    with benchmark(options) as bench:
        for name in options.studies:
            studies[name](bench, options)


if __name__ == "__main__":
    main()
