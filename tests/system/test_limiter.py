"""Discontinuous Galerkin at shocks and shores, with the subcell limiter."""

from itertools import product

import numpy as np
import pytest

from cases import SEA, blast_on_elements, by, shock_tube, sod, uniform
from exact_riemann import density_averages
from harness import ROOT, assert_same_files, box, changed, of_which

GALERKIN = ["rkdg", "aderdg"]


def tube(case):
    return changed(case, domain={"cells": [64], "patch": 16})


def assert_positive_throughout(run):
    """A step that is not admissible never stands, so this also shows that none was halved."""
    assert run.summary["status"] == "finished"
    assert run.summary["repairs"]["shortened"] == 0
    assert min(run.summary["extrema"][name]["min"] for name in ("density", "pressure")) > 0


@pytest.mark.parametrize(
    ("method", "order"), of_which(product(GALERKIN, [2, 4, 6, 9]), ("rkdg", 4))
)
def test_sod_is_limited_only_at_its_fronts(solve, method, order):
    run = solve(by(method, order, tube(sod())), "boundary.all=wall")
    assert_positive_throughout(run)
    exact = density_averages((1, 0, 1), (0.125, 0, 0.1), 0.2, 64 * order)
    assert abs(run.field("density") - exact).mean() < 0.02 / order
    assert run.field("density").max() < 1.01
    assert run.drift("energy") < 1e-12
    assert run.field("limited").mean() < 0.1


@pytest.mark.parametrize(("method", "order"), of_which(product(GALERKIN, [4]), ("rkdg", 4)))
@pytest.mark.parametrize(
    ("left", "right", "end"),
    [((1, -2, 0.4), (1, 2, 0.4), 0.15), ((1, 0, 1000), (1, 0, 0.01), 0.012)],
    ids=["near vacuum", "strong shock"],
)
def test_harsh_riemann_problems(solve, method, order, left, right, end):
    run = solve(by(method, order, tube(shock_tube(left, right, end))))
    assert_positive_throughout(run)
    exact = density_averages(left, right, end, 64 * order)
    assert abs(run.field("density") - exact).mean() < 0.08 * exact.mean()


@pytest.mark.parametrize(("method", "order"), of_which(product(GALERKIN, [4]), ("rkdg", 4)))
def test_shu_and_oshers_waves_survive_their_shock(solve, method, order):
    case = {
        "equation": {"name": "euler"},
        "domain": box(128, lower=[-5], upper=[5], patch=16),
        "initial": {
            "density": "x < -4 ? 3.857143 : 1 + 0.2 * sin(5 * x)",
            "velocity_x": "x < -4 ? 2.629369 : 0",
            "pressure": "x < -4 ? 10.33333 : 1",
        },
        "boundary": {"all": "outflow"},
        "time": {"end": 1.8},
    }
    run = solve(by(method, order, case))
    assert_positive_throughout(run)
    fine = solve(case, "domain.cells=[4096]", "domain.patch=64").field("density")
    assert abs(run.field("density") - fine.reshape(512, -1).mean(1)).mean() < 0.03


@pytest.mark.parametrize(
    ("method", "order", "dim"),
    of_which(product(GALERKIN, [3, 4], [2, 3]), ("rkdg", 4, 2), ("aderdg", 4, 2)),
)
def test_an_adaptive_blast_conserves_on_any_ranks_and_across_a_restart(solve, method, order, dim):
    case = by(method, order, blast_on_elements(dim))
    run = solve.assert_split_is_invisible(case, 70)
    assert_positive_throughout(run)
    assert run.summary["regrids"] > 0
    assert 0 < run.field("limited").mean() < 0.2
    for name in ("density", "energy"):
        assert run.drift(name) < 1e-12 * run.summary["totals"][name]["initial"]
    assert_same_files(solve(case, ranks=2), run)


@pytest.mark.exhaustive
@pytest.mark.parametrize("method", GALERKIN)
def test_a_wave_runs_up_a_shore_and_keeps_its_volume(solve, method):
    sea = {name: section for name, section in uniform(SEA).items() if name != "point_source"}
    run = solve(changed(by(method, 3, sea), boundary={"x_lower": "wall"}), "time.steps=600")
    assert run.summary["extrema"]["depth"]["min"] >= 0
    assert run.drift("depth") < 1e-12
    assert np.any((run.field("max_depth") > 0.01) & (run.field("bed") > 0))


@pytest.mark.exhaustive
@pytest.mark.parametrize("method", GALERKIN)
def test_no_film_runs_ahead_of_a_dam_break(solve, method):
    example = ROOT / "examples" / "shallow_water" / "dam_break.toml"
    run = solve(example, f"scheme.method={method}", "domain.cells=[128]")
    assert run.error("depth") < 1.5e-3
    assert run.largest("velocity_x") < 2 * np.sqrt(9.81)


@pytest.mark.exhaustive
@pytest.mark.parametrize("method", GALERKIN)
def test_a_lake_without_shores_stays_at_rest(solve, method):
    case = {
        "equation": {"name": "shallow_water"},
        "fields": {"bed": "0.3 * sin(5 * x) * cos(4 * y) + 0.4 * (x + y / 3 > 0.61) - 1"},
        "domain": box(16, 16, patch=8),
        "initial": {"surface": 0},
        "boundary": {"all": "wall", "x_lower": "outflow", "y_upper": "outflow"},
        "time": {"steps": 500},
    }
    assert solve(by(method, 3, case)).largest("velocity_x") < 1e-12


def test_a_shock_without_the_limiter_fails_with_advice(host):
    case = by("rkdg", 4, tube(shock_tube((1, 0, 1000), (1, 0, 0.01), 0.012)), limiter="none")
    assert "Shocks need a scheme.limiter" in host(case, status=3).stderr


@pytest.mark.parametrize(
    ("method", "case", "message"),
    [
        ("fd", uniform(SEA), "has no faces"),
        ("rkdg", SEA, "would upset this equation's balance"),
        ("rkdg", changed(uniform(SEA), scheme={"limiter": "mc"}), "around a point source"),
    ],
    ids=["faces", "refinement", "point source"],
)
def test_what_would_spoil_a_balance_is_refused(host, method, case, message):
    assert message in host(by(method, 4, case), status=2).stderr
