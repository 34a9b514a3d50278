#!/usr/bin/env python3
"""Measures what Python's edits cost beside the steps, for docs/performance.md."""

import argparse
import time
from collections.abc import Callable

import hugoniot

STEPS = 500


def edit(run: hugoniot.Run) -> None:
    with run.edit() as state:
        state["energy"][...] *= 1 + 1e-9 * state["density"][...].max()


def edit_and_keep(run: hugoniot.Run) -> None:
    """The view outlives the block, so the run moves its state."""
    with run.edit() as state:
        energy = state["energy"][...]
        energy *= 1 + 1e-9 * state["density"][...].max()


def seconds_per_step(case: hugoniot.Case, between: Callable[[hugoniot.Run], None] | None) -> float:
    with case.start(progress=False) as run:
        run.step(10)
        if between is not None:
            between(run)
        start = time.perf_counter()
        for _ in range(1 if between is None else STEPS):
            run.step(STEPS if between is None else 1)
            if between is not None:
                between(run)
        return (time.perf_counter() - start) / STEPS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["host", "cuda"])
    parser.add_argument("--cells", type=int, default=128)
    options = parser.parse_args()
    case = hugoniot.Case(
        equation={"name": "euler"},
        domain={"lower": [0, 0], "upper": [1, 1], "cells": [options.cells] * 2},
        initial={"density": "1 + sin(2 * pi * (x + y)) / 5", "velocity_x": 1, "pressure": 1},
        boundary={"all": "periodic"},
        time={"steps": 2 * STEPS},
        output={"fields": False},
        compute={"device": options.device},
    )
    for label, between in [("steps alone", None), ("edits", edit), ("kept views", edit_and_keep)]:
        best = min(seconds_per_step(case, between) for _ in range(3))
        print(f"| {label} | {1e6 * best:.0f} µs |")


if __name__ == "__main__":
    main()
