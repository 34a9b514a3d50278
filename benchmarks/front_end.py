#!/usr/bin/env python3
"""Measures what Python and SymPy cost, for docs/performance.md. Run it with ./dev python."""

import os
import runpy
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import sympy

import hugoniot
from bench import EULER, ROOT, Bench, Settings, run_studies, show
from hugoniot import ccz4

RUN = """import sys, hugoniot
hugoniot.Case(sys.argv[1]).run(sys.argv[2], overwrite=True, progress=True)"""


def wall_seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def saved(bench: Bench, name: str, case: hugoniot.Case) -> Path:
    case.changed(compute={"device": bench.device, "threads": 1}).save(bench.folder / name)
    return bench.folder / name


def overhead(bench: Bench) -> None:
    """Of whole processes, with the bar on."""
    cells, steps = (256, 10_000) if bench.device == "cuda" else (64, 1000)
    case = hugoniot.Case(EULER, constants={"n": cells}, time={"steps": steps})
    file = saved(bench, "long.toml", case)
    in_python = [sys.executable, "-c", RUN, str(file), str(bench.folder / "run")]
    for label, length in [("a run of no steps", 0), (f"{steps} steps", steps)]:
        saved(bench, file.name, case.changed(time={"steps": length}))
        commands = (bench.command(file, {}), in_python)
        wall_seconds(commands[0])
        plain, python = bench.in_turns(*(partial(wall_seconds, each) for each in commands))
        show(f"{label}: the command; Python", f"{plain:.3f} s; {python:.3f} s")


def euler(bench: Bench) -> None:
    equation = runpy.run_path(str(ROOT / "examples" / "python" / "sympy_euler.py"))["euler"](3)
    cells, steps = (256, 200) if bench.device == "cuda" else (64, 40)
    built_in = hugoniot.Case(EULER, constants={"n": cells}, time={"steps": steps})
    files = [
        saved(bench, "a.toml", built_in),
        saved(bench, "b.toml", built_in.changed(equation=equation)),
    ]
    for order, riemann in [(1, "rusanov"), (2, "rusanov"), (2, "hll")]:
        scheme: Settings = {"scheme.order": order, "scheme.riemann": riemann}
        theirs, own = bench.in_turns(*(partial(bench.speed, file, scheme) for file in files))
        show(
            f"order {order}, {riemann}: SymPy's; built in",
            f"{own / 1e6:.4g} M; {theirs / 1e6:.4g} M",
        )


def einstein(bench: Bench) -> None:
    x, t = sympy.symbols("x t")
    wave = 1 - sympy.sin(2 * sympy.pi * (x - t)) / 10
    state = ccz4.state(sympy.sqrt(wave), metric=sympy.diag(wave, 1, 1))
    nodes = 128 if bench.device == "cuda" else 32
    for method, order, cells in [("fd", 4, nodes), ("rkdg", 4, nodes // 4), ("fv", 2, nodes)]:
        case = hugoniot.Case(
            equation=ccz4.equation(),
            fields={"K0": 0},
            domain={"lower": [0] * 3, "upper": [1] * 3, "cells": [cells] * 3},
            scheme={"method": method, "order": order, "limiter": "none"},
            initial=state,
            boundary={"all": "periodic"},
            time={"steps": 5},
            output={"fields": False},
        )
        file = saved(bench, f"{method}.toml", case)
        # NVRTC has a cache of its own, which would flatter a first run.
        cold = {"HUGONIOT_CACHE": str(bench.folder / "cache"), "CUDA_CACHE_DISABLE": "1"}
        subprocess.run(
            bench.command(file, {}), check=True, capture_output=True, env=os.environ | cold
        )
        compiling = bench.last_summary()["seconds"]["compile"]
        show(f"`{method}` {order}: compiling", f"{compiling:.0f} s")
        for kernel in ("fused", "batched"):
            speed = bench.median(bench.speed, file, {"compute.kernel": kernel})
            speed *= (nodes / cells) ** 3
            show(f"... {kernel}: nodes and steps a second", f"{speed / 1e6:.3g} M")


if __name__ == "__main__":
    run_studies(__doc__, overhead, euler, einstein)
