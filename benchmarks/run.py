#!/usr/bin/env python3
"""Measures the figures of docs/performance.md, and prints them as a table."""

import argparse
import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
EULER = ROOT / "benchmarks" / "euler_3d.toml"
EXPLOSION = ROOT / "examples" / "euler" / "explosion_2d.toml"
SCHEMES = {1: "rusanov", 2: "hllc"}


class Bench:
    def __init__(self, program: str, device: str, repeats: int, folder: Path) -> None:
        self.program = program
        self.device = device
        self.repeats = repeats
        self.folder = folder

    def command(self, case: Path, settings: dict[str, object]) -> list[str]:
        words = [self.program, "run", str(case), "-o", str(self.folder / "run"), "--overwrite"]
        for key, value in ({"compute.device": self.device} | settings).items():
            words += ["--set", f"{key}={value}"]
        return words

    def summary(self, case: Path, settings: dict[str, object]) -> Any:
        subprocess.run(self.command(case, settings), check=True, stdout=subprocess.DEVNULL)
        return json.loads((self.folder / "run" / "summary.json").read_text())

    def speed(self, settings: dict[str, object]) -> float:
        """Cell updates a second on 3D Euler. A run that does not conserve does not count."""
        summary = self.summary(EULER, settings)
        energy = summary["totals"]["energy"]
        allowed = 1e-5 if settings.get("compute.precision") == "f32" else 1e-12
        if abs(energy["final"] / energy["initial"] - 1) > allowed:
            raise SystemExit(f"the energy drifted: {energy}")
        return float(summary["cell_updates_per_second"])

    def median(self, measure: Callable[..., float], *arguments: object) -> float:
        return statistics.median(measure(*arguments) for _ in range(self.repeats))

    def step_seconds(self) -> float:
        summary = self.summary(EXPLOSION, {})
        return float(summary["seconds"]["stepping"] / summary["steps"])

    def start_seconds(self, cache: Path) -> float:
        """From the start of the process to the line of progress before the first step."""
        # NVRTC has a cache of its own, which would flatter a first run.
        env = os.environ | {"HUGONIOT_CACHE": str(cache), "CUDA_CACHE_DISABLE": "1"}
        start = time.perf_counter()
        command = self.command(EXPLOSION, {"time.steps": 1})
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=env) as process:
            assert process.stdout is not None
            process.stdout.readline()
            seconds = time.perf_counter() - start
            process.stdout.read()
        return seconds

    def peak_bytes(self, settings: dict[str, object]) -> int:
        process = subprocess.Popen(self.command(EULER, settings), stdout=subprocess.DEVNULL)
        return os.wait4(process.pid, 0)[2].ru_maxrss * 1024


def euler(order: int, cells: int, steps: int) -> dict[str, object]:
    scheme: dict[str, object] = {"scheme.order": order, "scheme.riemann": SCHEMES[order]}
    return scheme | {"constants.n": cells, "time.steps": steps}


def show(label: str, figure: str) -> None:
    print(f"| {label} | {figure} |", flush=True)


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
                speed = bench.median(bench.speed, euler(order, 256, 400 // order**2) | more)
                show(f"256^3, order {order}, patch {patch}, {precision}", f"{speed / 1e9:.1f} G/s")
    show("a step of the 2D explosion", f"{bench.median(bench.step_seconds) * 1e6:.1f} us")


def measure_host(bench: Bench, baseline: str | None) -> None:
    for order in SCHEMES:
        settings = euler(order, 128, 20 // order)
        # In turns, so that a busy machine slows all three alike.
        rounds = [
            [bench.speed(settings | {"compute.threads": threads}) for threads in (1, 2)]
            + [rate_printed_by(baseline) if baseline else 1.0]
            for _ in range(bench.repeats)
        ]
        one, two, bare = (statistics.median(column) for column in zip(*rounds, strict=True))
        show(f"128^3, order {order}, one thread", f"{one / 1e6:.1f} M/s")
        show("... two threads over one", f"{two / one:.2f}")
        if baseline:
            show(f"... one thread over the baseline's {bare / 1e6:.1f} M/s", f"{one / bare:.2f}")
        copies = bench.peak_bytes(euler(order, 256, 2)) / (256**3 * 5 * 8)
        show("... peak memory of the process at 256^3", f"{copies:.2f} copies of the state")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["host", "cuda"])
    parser.add_argument("--program", default=str(ROOT / "build" / "hugoniot"))
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--baseline", help="a program that prints 'N M updates/s', to compare with")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options.program, options.device, options.repeats, Path(folder))
        if options.device == "cuda":
            measure_gpu(bench)
        else:
            measure_host(bench, options.baseline)
        cache = Path(folder) / "cache"
        show("to the first step, empty cache", f"{bench.start_seconds(cache):.2f} s")
        show("to the first step, cached", f"{bench.median(bench.start_seconds, cache):.2f} s")


if __name__ == "__main__":
    main()
