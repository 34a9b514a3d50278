"""Discontinuous Galerkin at shocks and shores, with the subcell limiter."""

from itertools import product

import numpy as np
import pytest

from cases import GALERKIN, SEA, blast_on_elements, by, scalar, shock_tube, sod, uniform
from exact_riemann import density_averages
from harness import ROOT, assert_same_files, box, changed, of_which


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
    ("method", "order"), of_which(product(GALERKIN, [2, 3, 4, 6, 9]), ("rkdg", 4))
)
def test_nohs_slow_shock_leaves_no_sawtooth(solve, method, order):
    case = changed(shock_tube((1, 1, 1e-6), (1, -1, 1e-6), 0.6), equation={"gamma": "5/3"})
    run = solve(by(method, order, tube(case)), "domain.cells=[192]")
    distance = abs((np.arange(192 * order) + 0.5) / (192 * order) - 0.5)
    behind = run.field("density")[(distance > 0.05) & (distance < 0.18)]
    assert behind == pytest.approx(4, rel=0.03)


@pytest.mark.exhaustive
@pytest.mark.parametrize("method", GALERKIN)
def test_nohs_circular_shock_leaves_none_either(solve, method):
    inflow = {"density": "1 + t / r", "velocity_x": "-x / r", "velocity_y": "-y / r"}
    inflow["pressure"] = 1e-6
    case = {
        "definitions": {"r": "sqrt(x^2 + y^2)"},
        "equation": {"name": "euler", "gamma": "5/3"},
        "domain": box(32, 32, patch=8),
        "initial": inflow,
        "boundary": {"all": inflow, "x_lower": "wall", "y_lower": "wall"},
        "time": {"end": 1.8},
    }
    radius = np.hypot(*(np.indices((128, 128)) + 0.5)) / 128
    behind = solve(by(method, 4, case)).field("density")[(radius > 0.25) & (radius < 0.5)]
    assert behind == pytest.approx(16, rel=0.04)
    assert behind.std() < 0.1


def assert_within_unit_range(run, name):
    for frame in range(1, len(run.times())):
        assert abs(run.field(name, frame) - 0.5).max() < 0.51


PLATEAU = "abs(x - 0.5) < width ? 1 : 0"
LONG_RUN = {
    "constants": {"width": 0.25},
    "domain": {"cells": [32], "patch": 8},
    "time": {"end": 10},
    "output": {"every": 0.5},
}


@pytest.mark.parametrize(("method", "order"), of_which(product(GALERKIN, [2, 4, 6]), ("rkdg", 4)))
@pytest.mark.slow
def test_a_tracer_stays_within_its_bounds(solve, method, order):
    case = {
        "equation": {"name": "euler", "tracers": ["dye"]},
        "domain": box(32),
        "initial": {"density": 1, "velocity_x": 1, "pressure": 1, "dye": PLATEAU},
        "boundary": {"all": "periodic"},
    }
    for width in (0.25, 0.04):
        run = solve(by(method, order, changed(case, **LONG_RUN)), f"constants.width={width}")
        assert_within_unit_range(run, "dye")


@pytest.mark.parametrize(
    ("method", "order", "name"),
    of_which(product(GALERKIN, [2, 3, 4, 9], ["advection", "burgers"]), ("aderdg", 4, "advection")),
)
@pytest.mark.slow
def test_a_scalar_stays_within_its_bounds(solve, method, order, name):
    case = changed(scalar(initial=PLATEAU), **LONG_RUN) | {"equation": {"name": name}}
    for width in (0.237, 0.04):
        assert_within_unit_range(solve(by(method, order, case), f"constants.width={width}"), "u")


@pytest.mark.parametrize(
    ("method", "order"), of_which(product(GALERKIN, [2, 3, 4, 6]), ("aderdg", 4))
)
def test_the_limiter_leaves_a_smooth_scalar_its_accuracy(solve, method, order):
    bump = "exp(-((mod(x - t, 1) - 0.5) / 0.1)^2)"
    case = changed(scalar(initial=bump), domain={"patch": 8}, exact={"u": bump}, time={"end": 1})
    case = by(method, order, case | {"equation": {"name": "advection"}})
    assert solve(case).error("u") < 1.01 * solve(case, "scheme.limiter=none").error("u")


TWO_PHASES = """
#include <hugoniot/equation.hpp>

// Water and air as stiffened gases with one pressure and one velocity.
template <int Dim, class Real>
struct Equation {
  using State = hugoniot::Vector<Real, Dim + 4>;
  static constexpr hugoniot::Variable unknowns[] = {
      hugoniot::positive("water"), hugoniot::positive("air"), hugoniot::vector("momentum"),
      hugoniot::positive("energy"), hugoniot::positive("share")};
  static constexpr hugoniot::Variable primitives[] = {
      hugoniot::positive("water"), hugoniot::positive("air"), hugoniot::vector("velocity"),
      hugoniot::scalar("pressure"), hugoniot::positive("share")};

  static constexpr int energy = Dim + 2;
  static constexpr int share = Dim + 3;

  static Real capacity(const State& q) { return Real(2.5) - Real(2.2) * q[share]; }
  static Real stiffness(const State& q) { return Real(7.8e8) * q[share]; }
  static Real velocity(const State& q, int axis) { return q[2 + axis] / (q[0] + q[1]); }
  static Real pressure(const State& q) {
    Real heat = q[energy] - stiffness(q);
    for (int axis = 0; axis < Dim; ++axis) heat -= q[2 + axis] * velocity(q, axis) / 2;
    return heat / capacity(q);
  }

  State to_primitives(const State& q) const {
    State w = q;
    for (int axis = 0; axis < Dim; ++axis) w[2 + axis] = velocity(q, axis);
    w[energy] = pressure(q);
    return w;
  }
  State from_primitives(const State& w) const {
    State q = w;
    q[energy] = capacity(w) * w[energy] + stiffness(w);
    for (int axis = 0; axis < Dim; ++axis) {
      q[2 + axis] *= w[0] + w[1];
      q[energy] += q[2 + axis] * w[2 + axis] / 2;
    }
    return q;
  }
  State flux(const State& q, int axis) const {
    State f = velocity(q, axis) * q;
    f[2 + axis] += pressure(q);
    f[energy] += pressure(q) * velocity(q, axis);
    f[share] = 0;
    return f;
  }
  State nonconservative_product(const State& q, const State& change, int axis) const {
    State product{};
    product[share] = velocity(q, axis) * change[share];
    return product;
  }
  Real max_speed(const State& q, int axis) const {
    const Real modulus = pressure(q) + (pressure(q) + stiffness(q)) / capacity(q);
    return fabs(velocity(q, axis)) + sqrt(modulus / (q[0] + q[1]));
  }
};
"""


@pytest.mark.parametrize(
    ("method", "order", "levels"),
    of_which([*product(GALERKIN, [2, 4, 6], [0]), *product(GALERKIN, [4], [1])], ("rkdg", 4, 0)),
)
@pytest.mark.slow
def test_an_interface_between_two_phases_keeps_their_pressure(
    solve, tmp_path, method, order, levels
):
    (tmp_path / "phases.hpp").write_text(TWO_PHASES)
    case = {
        "definitions": {"wet": "x < 0.3 ? 1 - 1e-6 : 1e-6"},
        "equation": {"file": str(tmp_path / "phases.hpp")},
        "domain": box(64, patch=4),
        "initial": {
            "water": "1000 * wet",
            "air": "1 - wet",
            "velocity_x": 100,
            "pressure": 1e5,
            "share": "wet",
        },
        "boundary": {"all": "outflow"},
        "time": {"end": 4e-3},
    }
    if levels > 0:
        case = changed(
            case,
            definitions={"wet": "x + y / 4 < 0.4 ? 1 - 1e-6 : 1e-6"},
            domain=box(16, 8, patch=2),
            refinement={"levels": levels, "region": "x > 0.4 && y < 0.3 + 100 * t"},
            time={"end": 2e-3},
        )
    run = solve(by(method, order, case))
    assert run.field("pressure") == pytest.approx(1e5, rel=1e-6)
    assert run.field("velocity_x") == pytest.approx(100, rel=1e-6)


@pytest.mark.slow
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


@pytest.mark.slow
def test_a_contact_crosses_level_jumps_without_a_sound(solve):
    """There a coarse element's face has troubled neighbours along only a part of it."""
    case = changed(blast_on_elements(2), boundary={"all": "outflow"}) | {
        "initial": {"density": "x + y / 4 < -0.1 ? 3 : 1", "velocity_x": 1, "pressure": 1},
        "refinement": {"levels": 2, "region": "x > 0 && y < 0"},
    }
    run = solve(by("rkdg", 4, case))
    assert run.field("limited").any()
    assert run.field("pressure") == pytest.approx(1, abs=1e-10)


@pytest.mark.exhaustive
@pytest.mark.parametrize("method", GALERKIN)
def test_a_wave_runs_up_a_shore_and_keeps_its_volume(solve, method):
    sea = {name: section for name, section in uniform(SEA).items() if name != "point_source"}
    run = solve(changed(by(method, 3, sea), boundary={"x_lower": "wall"}), "time.steps=600")
    assert run.summary["extrema"]["depth"]["min"] >= 0
    assert run.drift("depth") < 1e-12
    assert np.any((run.field("max_depth") > 0.01) & (run.field("bed") > 0))


@pytest.mark.parametrize("method", of_which([(each,) for each in GALERKIN], ("rkdg",)))
@pytest.mark.slow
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
