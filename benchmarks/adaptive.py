#!/usr/bin/env python3
"""Measures the time to solution on adaptive meshes, for docs/performance.md."""

from pathlib import Path

from bench import ROOT, Bench, Settings, run_studies, show

EXAMPLES = ROOT / "examples" / "euler"
DEEP = ROOT / "benchmarks" / "deep_mesh.toml"
NO_FRAMES: Settings = {"output.fields": "false", "output.images": [], "output.every": 1}
FRONTS: dict[str, Settings] = {
    "double_mach": NO_FRAMES | {"refinement.levels": 3, "refinement.variable": "density"},
    "shock_bubble": {},
    "sedov_3d": NO_FRAMES | {"refinement.levels": 4},
}


def report(bench: Bench, label: str, case: Path, settings: Settings, ranks: int = 1) -> None:
    runs = [bench.unchecked(case, settings, ranks)["seconds"] for _ in range(bench.repeats)]
    median = sorted(runs, key=lambda seconds: seconds["stepping"])[len(runs) // 2]
    share = median["regrid"] / median["stepping"]
    show(label, f"{median['stepping']:.3g} s, of which {share:.0%} in regrids")


def fronts(bench: Bench) -> None:
    for name, settings in FRONTS.items():
        report(bench, name, EXAMPLES / f"{name}.toml", settings)


def deep(bench: Bench) -> None:
    for stepping in ("global", "local"):
        report(bench, f"deep_mesh, {stepping} steps", DEEP, {"time.stepping": stepping})


def ranks(bench: Bench) -> None:
    """One thread on each rank, for a sixth of the case's time."""
    for stepping, count in (("local", 1), ("local", 8), ("global", 8)):
        settings: Settings = {"time.stepping": stepping, "time.end": 0.002, "compute.threads": 1}
        report(bench, f"deep_mesh, {stepping} steps, {count} ranks", DEEP, settings, count)


if __name__ == "__main__":
    run_studies(__doc__, fronts, deep, ranks)
