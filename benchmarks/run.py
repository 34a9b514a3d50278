#!/usr/bin/env python3
"""Measures the figures of docs/performance.md for one rank and a uniform mesh."""

import os
import re
import subprocess
import time
from functools import partial
from pathlib import Path

from bench import EULER, ROOT, Bench, Settings, benchmark, make_parser, show

EXPLOSION = ROOT / "examples" / "euler" / "explosion_2d.toml"
SCHEMES = {1: "rusanov", 2: "hllc"}


def step_seconds(bench: Bench) -> float:
    summary = bench.summary(EXPLOSION, {})
    return float(summary["seconds"]["stepping"] / summary["steps"])


def start_seconds(bench: Bench, cache: Path) -> float:
    """From the start of the process to the line of progress before the first step."""
    # NVRTC has a cache of its own, which would flatter a first run.
    env = os.environ | {"HUGONIOT_CACHE": str(cache), "CUDA_CACHE_DISABLE": "1"}
    start = time.perf_counter()
    command = bench.command(EXPLOSION, {"time.steps": 1})
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=env) as process:
        assert process.stdout is not None
        process.stdout.readline()
        seconds = time.perf_counter() - start
        process.stdout.read()
    return seconds


def euler(order: int, cells: int, steps: int) -> Settings:
    scheme: Settings = {"scheme.order": order, "scheme.riemann": SCHEMES[order]}
    return scheme | {"constants.n": cells, "time.steps": steps}


def rate_printed_by(program: str) -> float:
    text = subprocess.run([program], check=True, capture_output=True, text=True).stdout
    found = re.search(r"([\d.]+) M updates/s", text)
    if not found:
        raise SystemExit(f"{program} printed no 'M updates/s'")
    return float(found[1]) * 1e6


def measure_gpu(bench: Bench) -> None:
    for precision in ("f64", "f32"):
        for order in SCHEMES:
            for patch in (16, 8):
                more = {"domain.patch": patch, "compute.precision": precision}
                speed = bench.median(bench.speed, EULER, euler(order, 256, 400 // order**2) | more)
                show(f"256^3, order {order}, patch {patch}, {precision}", f"{speed / 1e9:.1f} G/s")
    show("a step of the 2D explosion", f"{bench.median(step_seconds, bench) * 1e6:.1f} us")


def measure_host(bench: Bench, baseline: str | None) -> None:
    for order in SCHEMES:
        settings = euler(order, 128, 20 // order)
        one, two, bare = bench.in_turns(
            *(partial(bench.speed, EULER, settings | {"compute.threads": n}) for n in (1, 2)),
            lambda: rate_printed_by(baseline) if baseline else 1.0,
        )
        show(f"128^3, order {order}, one thread", f"{one / 1e6:.1f} M/s")
        show("... two threads over one", f"{two / one:.2f}")
        if baseline:
            show(f"... one thread over the baseline's {bare / 1e6:.1f} M/s", f"{one / bare:.2f}")
        copies = bench.peak_bytes(EULER, euler(order, 256, 2)) / (256**3 * 5 * 8)
        show("... peak memory of the process at 256^3", f"{copies:.2f} copies of the state")


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--baseline", help="a program that prints 'N M updates/s', to compare with")
    options = parser.parse_args()
    with benchmark(options) as bench:
        if options.device == "cuda":
            measure_gpu(bench)
        else:
            measure_host(bench, options.baseline)
        cache = bench.folder / "cache"
        show("to the first step, empty cache", f"{start_seconds(bench, cache):.2f} s")
        show("to the first step, cached", f"{bench.median(start_seconds, bench, cache):.2f} s")


if __name__ == "__main__":
    main()
