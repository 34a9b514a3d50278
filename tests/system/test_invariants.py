"""What must hold to round-off, or bit for bit."""

import numpy as np
import pytest

from cases import blast, shock_tube
from harness import AXES, changed
from reference import Reference

BOUNDARIES = ["wall", "periodic", "outflow"]


def unknown_names(dim):
    return ["density", *(f"momentum_{axis}" for axis in AXES[:dim]), "energy"]


def state(run, dim, frame=-1):
    return np.array([run.field(name, frame) for name in unknown_names(dim)])


@pytest.mark.parametrize(
    ("cells", "patch", "order", "riemann", "limiter"),
    [
        ([150], 50, 2, "hllc", "mc"),
        ([300], 300, 1, "hll", "mc"),
        ([38, 19], 19, 2, "hll", "van_leer"),
        ([64, 32], 32, 1, "hllc", "mc"),
        ([32, 16, 16], 16, 1, "rusanov", "mc"),
        ([16, 32, 32], 16, 2, "hllc", "mc"),
        ([10, 5, 15], 5, 2, "rusanov", "minmod"),
        ([18, 18, 36], 18, 2, "hllc", "mc"),
    ],
)
@pytest.mark.slow
def test_the_kernels_agree_with_a_plain_reference(solve, cells, patch, order, riemann, limiter):
    dim = len(cells)
    phase = " + ".join(f"{7 + 4 * a} * {AXES[a]}" for a in range(dim))
    scheme = {"order": order, "riemann": riemann, "limiter": limiter}
    upper = [1, 0.7, 1.3][:dim]
    run = solve(
        {
            "equation": {"name": "euler"},
            "domain": {"lower": [0] * dim, "upper": upper, "cells": cells, "patch": patch},
            "scheme": scheme,
            "initial": {
                "density": f"sin({phase}) > 0.3 ? 1 : 2 + x",
                "pressure": f"2 + cos({phase})",
            }
            | {f"velocity_{AXES[a]}": f"2 * sin(0.5 * ({phase}) + {a})" for a in range(dim)},
            "boundary": {
                f"{AXES[a]}_{end}": BOUNDARIES[a] for a in range(dim) for end in ("lower", "upper")
            },
            "time": {"steps": 8},
        }
    )
    spacing = [length / count for length, count in zip(upper, cells, strict=True)]
    reference = Reference(spacing, BOUNDARIES, **scheme)
    expected, time = reference.advance(state(run, dim, 0), 8)
    assert run.summary["time"] == pytest.approx(time, rel=1e-13)
    assert abs(state(run, dim) - expected).max() < 1e-12


@pytest.mark.parametrize(("cells", "steps"), [([64], 2000), ([48, 32], 1000), ([24, 16, 16], 300)])
def test_totals_in_a_closed_box_do_not_drift(solve, cells, steps):
    run = solve(blast(*cells), f"time.steps={steps}")
    assert run.drift("density") < 1e-12
    assert run.drift("energy") < 1e-12


@pytest.mark.parametrize("cells", [[48, 48], [24, 24, 24]])
def test_mirror_symmetry_is_exact(solve, cells):
    density = solve(blast(*cells), "time.steps=100").field("density")
    assert density.std() > 0.1
    for axis in range(len(cells)):
        assert np.array_equal(density, np.flip(density, axis))
    assert np.array_equal(density, np.swapaxes(density, 0, 1))


def results(run):
    """All but the totals of momentum, which are rounding errors of about 1e-33 here."""
    summary = run.summary
    totals = [summary["totals"][name] for name in ("density", "energy")]
    return [summary[key] for key in ("checksum", "time", "extrema", "repairs")] + totals


def test_any_thread_count_gives_the_same_bits(host):
    runs = [host(blast(24, 16, 16), f"compute.threads={n}") for n in (1, 2, 3, 7)]
    assert all(results(run) == results(runs[0]) for run in runs)
    nudged = host(blast(24, 16, 16), "constants.ambient=0.10000000000001")
    assert nudged.summary["checksum"] != runs[0].summary["checksum"]


@pytest.mark.slow
def test_any_patch_size_gives_the_same_bits(solve):
    runs = [solve(blast(48, 48, patch=patch)) for patch in (8, 6, 48)]
    assert all(results(run) == results(runs[0]) for run in runs)


@pytest.mark.parametrize("precision", ["f64", "f32"])
def test_the_gpu_gives_the_bits_of_the_host(gpu, host, precision):
    case = changed(blast(24, 16, 16), compute={"precision": precision})
    assert results(gpu(case)) == results(host(case))


def vacuum_2d(patch):
    """Cold gas that flies apart at Mach 80, and then hits the walls."""
    case = blast(48, 48, patch=patch)
    case["initial"] = {
        "density": 1,
        "velocity_x": "3 * sign(x) * (abs(y) < 0.5)",
        "velocity_y": "3 * sign(y) * (abs(x) < 0.5)",
        "pressure": 1e-3,
    }
    return changed(case, time={"steps": 200})


@pytest.mark.slow
def test_repair_conserves_and_keeps_symmetry_and_does_not_depend_on_the_split(solve):
    run = solve(vacuum_2d(8))
    assert run.summary["repairs"]["first_order"] > 0
    assert run.summary["extrema"]["pressure"]["min"] > 0
    assert run.drift("density") < 1e-12
    assert run.drift("energy") < 1e-12
    density = run.field("density")
    assert np.array_equal(density, density[::-1].T)
    assert results(solve(vacuum_2d(48), "compute.threads=1")) == results(run)


def test_repair_conserves_across_a_periodic_boundary(solve):
    case = changed(shock_tube((1, 6, 0.01), (1, -6, 0.01), 0.05), boundary={"all": "periodic"})
    run = solve(case)
    assert run.summary["repairs"]["first_order"] > 0
    assert all(run.drift(name) < 1e-12 for name in unknown_names(1))


@pytest.mark.parametrize("cells", [[48, 32], [80, 80]])
def test_an_addition_is_exact_on_any_mesh(solve, cells):
    totals = solve(blast(*cells), "time.steps=0").summary["totals"]
    assert totals["energy"]["initial"] == pytest.approx(4 * 0.1 / 0.4 + 1, rel=1e-14)
