"""Shallow water on random rough terrain, and what must hold there.

The expressions are fixed, so a draw compiles nothing but its kinds of boundary.
"""

import numpy as np

from drawn_cases import decades
from harness import AXES

G = 9.81


def terrain(random, dim, edges):
    """The `ground` has hills, a tilt, a cliff and noise, of about the constant `relief`."""
    size = decades(random, 10, 1e5)
    constants = {
        "size": size,
        "relief": size * decades(random, 1e-3, 0.1),
        "datum": random.choice([0, 1]) * random.uniform(-100, 1000),
        "friction": random.choice([0, 1]) * decades(random, 0.01, 0.1),
        "radius": random.uniform(0.1, 0.3),
    }
    for name, most in (("cliff", 2), ("noise", 0.3)):
        constants[name] = random.choice([0, 1]) * random.uniform(-most, most)
    for axis in AXES[:dim]:
        constants |= {f"k{n}{axis}": random.uniform(-12, 12) * n for n in (1, 2)}
        constants[f"tilt_{axis}"] = random.choice([0, 1]) * random.uniform(-3, 3)
        constants[f"at_{axis}"] = random.uniform(0.2, 0.8)

    def summed(term):
        return "(" + " + ".join(term.format(axis) for axis in AXES[:dim]) + ")"

    hills = f"sin(1 + {summed('k1{0} * {0}')} / size) + sin({summed('k2{0} * {0}')} / size) / 2"
    tilt = summed("tilt_{0} * ({0} / size - 0.5)")
    noise = f"noise * sin(1e4 * x * ({AXES[dim - 1]} + size) / size^2)"
    cells = {1: 128, 2: 16 if edges else 48}[dim]
    case = {
        "constants": constants,
        "definitions": {
            "ground": f"datum + relief * ({hills} + {tilt} + {noise} + cliff * (x > 0.625 * size))",
            "distance": f"sqrt{summed('({0} / size - at_{0})^2')} / radius",
        },
        "equation": {"name": "shallow_water", "manning": "friction"},
        "fields": {"bed": "ground"},
        "domain": {"lower": [0] * dim, "upper": ["size"] * dim, "cells": [cells] * dim, "patch": 4},
        "output": {"maxima": ["velocity"]},
    }
    if edges:
        case["refinement"] = {"levels": 2, "edges": edges, "variable": "surface"}
    return case


def let_run(case, random, depth):
    """For some times that a wave or a fall takes across."""
    end = random.uniform(0.3, 3) * case["constants"]["size"] / np.sqrt(G * depth)
    case["time"] = {"end": end}
    case["output"]["every"] = end / 10


def assert_balance_closes(run):
    total = run.summary["totals"]["depth"]
    flows = [volume for side, volume in total["entered"].items() if side != "since"]
    flows.append(total.get("by_regrids", 0))
    size = total["initial"] + sum(map(abs, flows))
    assert abs(total["final"] - total["initial"] - sum(flows)) <= 1e-12 * size


def energy(run, frame, level):
    """Over the first frame's bed: that of a coarser cell lacks the hollows that its water fills."""
    depth, bed = run.field("depth", frame), run.field("bed", frame)
    relief = abs(run.field("bed", 0) - bed)
    filled = np.minimum(relief, 2 * depth)
    speeds = [run.field(f"velocity_{axis}", frame) for axis in AXES[: depth.ndim]]
    own = depth * (sum(u**2 for u in speeds) / 2 + G * (depth / 2 + bed - level))
    return (own - G * filled * (relief - filled / 2)).mean()


def release(random, dim, edges):
    """From rest in a closed basin: a heap of water, on a film or a lake or neither."""
    case = terrain(random, dim, edges)
    relief = case["constants"]["relief"]
    case["constants"] |= {
        "heap": random.choice([0, 1, 1]) * relief * decades(random, 1e-3, 3),
        "film": random.choice([0, 1]) * relief * decades(random, 1e-5, 0.1) + 2e-6,
        "lake": random.choice([-100, random.uniform(-1.5, 1.5)]),
    }
    case["initial"] = {"depth": "max(datum + lake * relief - bed, film) + heap * (distance < 1)"}
    case["boundary"] = {"all": "wall"}
    if edges:
        case["refinement"]["region"] = "t == 0"
    let_run(case, random, 3 * relief)

    def check(run):
        assert_balance_closes(run)
        depth, bed = run.field("depth", 0), run.field("bed", 0)
        lowest = min(run.field("bed", n).min() for n in range(len(run.times())))
        drop = (depth + bed).max() - lowest
        fastest = np.sqrt(2 * G * drop) + 2 * np.sqrt(G * depth.max())
        assert run.field("max_velocity").max() <= fastest
        # No step is shorter than such a speed asks for.
        spacing = case["constants"]["size"] / len(depth)
        assert run.summary["steps"] <= 20 + dim * fastest * case["time"]["end"] / (0.8 * spacing)
        if edges != "any":
            energies = [energy(run, n, lowest) for n in range(len(run.times()))]
            assert max(energies) <= energies[0] * (1 + 1e-9)

    return case, check


SIDES = {
    "open": {"all": "outflow", "x_lower": "absorbing"},
    "held": {
        "all": "absorbing",
        "x_upper": {"kind": "stage", "surface": "level"},
        "x_lower": "wall",
    },
    "shut": {"all": "wall", "x_lower": {"kind": "discharge", "total": 0}},
}


def lake_case(random, dim, edges):
    case = terrain(random, dim, edges)
    constants = case["constants"]
    constants["level"] = constants["datum"] + constants["relief"] * random.uniform(-0.5, 3)
    sides = SIDES[random.choice(list(SIDES))]
    case["boundary"] = sides
    return case


def lake(random, dim, edges):
    """At rest, under a region of refinement that sweeps across it."""
    case = lake_case(random, dim, edges)
    relief, level = case["constants"]["relief"], case["constants"]["level"]
    case["initial"] = {"depth": "max(level - ground, 0)"}
    let_run(case, random, 3 * relief)
    if edges:
        case["constants"]["end"] = case["time"]["end"]
        del case["refinement"]["variable"]
        case["refinement"]["region"] = "hypot(x / size - t / end, y / size - at_y) < 0.05"

    def check(run):
        assert_balance_closes(run)
        rounding = 1e-11 * (relief + abs(level))
        assert abs(run.field("depth") - np.maximum(level - run.field("bed"), 0)).max() < rounding
        assert run.field("max_velocity").max() < 1e-6 * np.sqrt(G * relief)

    return case, check


def ripple(random, dim, edges):
    """A low hump on a lake that has open sides. It may touch them."""
    case = lake_case(random, dim, edges)
    relief, level = case["constants"]["relief"], case["constants"]["level"]
    height = case["constants"]["height"] = relief * decades(random, 1e-4, 1e-2)
    case["initial"] = {"surface": "bed < level ? level + height * exp(-9 * distance^2) : bed"}
    let_run(case, random, relief / 3)

    def waves(run, frame):
        depth, bed = run.field("depth", frame), run.field("bed", frame)
        still = np.maximum(level - bed, 0)
        return energy(run, frame, level) + G * (still**2).mean() / 2 if depth.any() else 0

    def check(run):
        assert_balance_closes(run)
        if edges != "any":
            most = max(waves(run, n) for n in range(len(run.times())))
            assert most <= 1.02 * waves(run, 0) + 1e-4 * G * height**2
        wet = run.field("depth") > height
        assert (abs(run.field("surface") - level)[wet] < 10 * height).all()

    return case, check


FAMILIES = {"release": release, "lake": lake, "ripple": ripple}
