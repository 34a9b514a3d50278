"""What the engine checks and derives for an equation that a user has written."""

import numpy as np
import pytest

from cases import scalar
from harness import box, changed, of_which

# Nearly each compiles kernels of its own; test_properties.py has the quick sample.
pytestmark = pytest.mark.slow

WATER = {
    "constants": {"left": 2, "right": 1},
    "equation": {
        "unknowns": ["h", "m_x"],
        "positive": ["h"],
        "flux_x": ["m_x", "m_x^2 / h + 9.81 * h^2 / 2"],
    },
    "domain": {"lower": [-10], "upper": [10], "cells": [256]},
    "initial": {"h": "x < 0 ? left : right"},
    "boundary": {"all": "wall"},
    "time": {"end": 1.2},
}

ISOTHERMAL = """#include <hugoniot/equation.hpp>
template <int Dim, class Real>
struct Equation {
  using State = hugoniot::Vector<Real, 2>;
  static constexpr hugoniot::Variable unknowns[] = {hugoniot::positive("h"), hugoniot::vector("m")};
  Real sound = 2, outer = 2, viscosity = 0, bound = 0;
  void parameters(auto& declare) {
    declare("sound", sound);
    declare("outer", outer);
    declare("viscosity", viscosity);
    declare("bound", bound);
  }
  State flux(const State& q, int) const { return {q[1], q[1] * q[1] / q[0] + 4 * q[0]}; }
  Real max_speed(const State& q, int) const { return fabs(q[1] / q[0]) + sound; }
  hugoniot::WaveSpeeds<Real> wave_speeds(const State& q, int) const {
    return {q[1] / q[0] - outer, q[1] / q[0] + 2};
  }
  State gradient_flux(const State&, const hugoniot::Vector<State, Dim>& gradient, int) const {
    return {0, -viscosity * gradient[0][1]};
  }
  Real max_diffusivity(const State&) const { return bound; }
};
"""


def test_a_speed_that_is_too_low_is_refused(host):
    run = host(changed(WATER, equation={"speed_x": "abs(m_x / h)"}), status=2)
    assert "speed_x is 0, but a wave along x has the speed 3.132" in run.stderr


def test_a_speed_that_only_the_flow_shows_to_be_too_low_fails_the_run(solve):
    run = solve(changed(WATER, equation={"speed_x": "sqrt(9.81 * h)"}), status=3)
    assert "speed_x is" in run.summary["message"]
    assert run.summary["steps"] <= 16


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"sound": 1}, "max_speed() is 1, but a wave along x has the speed 2"),
        ({"outer": 1}, "wave_speeds() gives -1 to 2"),
        ({"viscosity": 0.5, "bound": 0.1}, "max_diffusivity() is 0.1, but"),
        ({"viscosity": -0.5, "bound": 0.5}, "negative diffusivity"),
    ],
)
def test_a_headers_bounds_are_checked(host, parameters, cause):
    (host.folder / "gas.hpp").write_text(ISOTHERMAL)
    run = host(WATER | {"equation": {"file": "gas.hpp"} | parameters}, status=2)
    assert cause in run.stderr


def test_a_system_that_is_not_hyperbolic_is_refused(host):
    case = changed(WATER, equation={"flux_x": ["m_x", "-h"], "speed_x": 1})
    assert "not hyperbolic" in host(case, status=2).stderr


def test_the_derived_speed_of_two_unknowns_is_exact(solve):
    derived = solve(WATER)
    given = solve(changed(WATER, equation={"speed_x": "abs(m_x / h) + sqrt(9.81 * h)"}))
    assert derived.summary["steps"] == given.summary["steps"]
    assert derived.field("h") == pytest.approx(given.field("h"), abs=1e-12)


def test_a_diffusivity_is_derived(solve):
    case = changed(
        scalar("0", gradient_flux_x=["-0.1 * dx_u"]),
        exact={"u": "exp(-0.4 * pi^2 * t) * sin(2 * pi * x)"},
    )
    del case["equation"]["speed_x"]
    run = solve(case)
    assert run.error("u", "linf") < 1e-3
    assert run.summary["steps"] == np.ceil(0.25 * 2 * 0.1 * 64**2 / 0.9)


@pytest.mark.parametrize("order", [2, pytest.param(5, marks=pytest.mark.exhaustive)])
def test_a_dam_breaks_onto_a_nearly_dry_bed(solve, order):
    ritter = "max(0, min(3 * sqrt(9.81), 2 * sqrt(9.81) - x / t))^2 / (9 * 9.81)"
    case = changed(WATER, constants={"left": 1, "right": 1e-6}, exact={"h": ritter})
    assert solve(case, f"scheme.order={order}").error("h") < 0.004


@pytest.mark.parametrize(
    ("method", "order"), of_which([("fv", 1), ("fv", 2), ("fv", 5), ("rkdg", 3)], ("fv", 2))
)
def test_a_lake_rests_over_a_step(solve, method, order):
    case = changed(
        WATER,
        equation={"product_x": [0, "9.81 * h * dx_bed"]},
        fields={"bed": "abs(x) < 2.5 ? 0.9 : 0.1 * sin(x)"},
        scheme={"method": method, "order": order},
        initial={"h": "1 - bed"},
    )
    del case["constants"]
    assert solve(case).largest("m_x") < 1e-12


def test_a_lake_rests_while_the_mesh_changes(solve):
    case = {
        "equation": {
            "unknowns": ["h", "m_x", "m_y"],
            "positive": ["h"],
            "flux_x": ["m_x", "m_x^2 / h + h^2 / 2", "m_x * m_y / h"],
            "flux_y": ["m_y", "m_x * m_y / h", "m_y^2 / h + h^2 / 2"],
            "product_x": [0, "h * dx_bed", 0],
            "product_y": [0, 0, "h * dy_bed"],
        },
        "fields": {"bed": "hypot(x - 0.5, y - 0.5) < 0.3 ? 0.5 : 0"},
        "domain": box(32, 32, patch=8),
        "initial": {"h": "1 - bed"},
        "boundary": {"all": "wall"},
        "refinement": {"levels": 1, "region": "abs(x - t) < 0.05"},
        "time": {"end": 1},
    }
    run = solve(case)
    assert run.summary["regrids"] > 3
    assert max(run.largest("m_x"), run.largest("m_y"), run.drift("h")) < 1e-12


def test_a_jump_that_no_level_balances_is_refused(host):
    """The sound in a duct whose area steps."""
    case = changed(
        WATER,
        equation={"flux_x": ["m_x", "m_x^2 / h + h"], "product_x": [0, "-h / area * dx_area"]},
        fields={"area": "x < 0 ? 1 : 2"},
        initial={"h": "area * (1 + x / 20)"},
    )
    del case["constants"]
    assert "the field area jumps near [0.0390625]" in host(case, status=2).stderr


def elasticity(shear):
    return {
        "equation": {
            "unknowns": ["s_xx", "s_yy", shear, "v_x", "v_y"],
            "flux_x": ["-4 * v_x", "-2 * v_x", "-v_y", "-s_xx", f"-{shear}"],
            "flux_y": ["-2 * v_y", "-4 * v_y", "-v_x", f"-{shear}", "-s_yy"],
            "speed_x": 2,
            "speed_y": 2,
        },
        "domain": box(16, 16, patch=16),
        "initial": {"s_xx": 0, "s_yy": 0, shear: 0, "v_x": "sin(pi * x) * cos(2 * pi * y)"},
        "boundary": {"all": "wall"},
        "time": {"end": 1},
    }


def test_a_wall_mirrors_a_tensor(solve):
    walled = solve(elasticity("s_xy"))
    mirrored = changed(
        elasticity("s_xy"), domain=box(32, 32, upper=[2, 2]), boundary={"all": "periodic"}
    )
    assert walled.field("s_xy") == pytest.approx(solve(mirrored).field("s_xy")[:16, :16], abs=1e-12)


def test_a_wall_that_is_no_mirror_is_refused(host):
    assert "a wall across x would leak" in host(elasticity("shear"), status=2).stderr


TWO_PHASES = """#include <hugoniot/equation.hpp>
// Allaire's five equations, for water as a stiffened gas and air.
template <int Dim, class Real>
struct Equation {
  using State = hugoniot::Vector<Real, 5>;
  static constexpr hugoniot::Variable unknowns[] = {
      hugoniot::positive("water"), hugoniot::positive("air"), hugoniot::vector("momentum"),
      hugoniot::positive("energy"), hugoniot::positive("alpha")};
  static constexpr hugoniot::Variable primitives[] = {
      hugoniot::positive("water"), hugoniot::positive("air"), hugoniot::vector("velocity"),
      hugoniot::scalar("pressure"), hugoniot::positive("alpha")};
  static Real capacity(Real alpha) { return alpha / 3.4 + (1 - alpha) / 0.4; }
  static Real stiffness(Real alpha) { return alpha * 4.4 * 6e8 / 3.4; }
  State to_primitives(const State& q) const {
    const Real u = q[2] / (q[0] + q[1]);
    return {q[0], q[1], u, (q[3] - q[2] * u / 2 - stiffness(q[4])) / capacity(q[4]), q[4]};
  }
  State from_primitives(const State& w) const {
    const Real m = (w[0] + w[1]) * w[2];
    return {w[0], w[1], m, w[3] * capacity(w[4]) + stiffness(w[4]) + m * w[2] / 2, w[4]};
  }
  State flux(const State& q, int) const {
    const State w = to_primitives(q);
    return {q[0] * w[2], q[1] * w[2], q[2] * w[2] + w[3], (q[3] + w[3]) * w[2], 0};
  }
  State nonconservative_product(const State& q, const State& change, int) const {
    return {0, 0, 0, 0, q[2] / (q[0] + q[1]) * change[4]};
  }
  Real max_speed(const State& q, int) const {
    const State w = to_primitives(q);
    const Real modulus = w[3] + (w[3] + stiffness(q[4])) / capacity(q[4]);
    return fabs(w[2]) + sqrt(modulus / (q[0] + q[1]));
  }
};
"""


@pytest.mark.parametrize(
    ("order", "trace"), of_which([(1, 1e-6), (2, 1e-6), (5, 1e-6), (5, 1e-3)], (2, 1e-6), (5, 1e-3))
)
def test_an_interface_keeps_its_pressure(solve, order, trace):
    (solve.folder / "phases.hpp").write_text(TWO_PHASES)
    case = {
        "constants": {"trace": trace},
        "definitions": {"share": "x < 0.5 ? 1 - trace : trace"},
        "equation": {"file": "phases.hpp"},
        "domain": box(256),
        "scheme": {"order": order},
        "initial": {"water": "1000 * share", "air": "1 - share", "alpha": "share"}
        | {"velocity_x": 100, "pressure": 1e5},
        "boundary": {"all": "outflow"},
        "time": {"end": 1e-3},
    }
    run = solve(case)
    assert abs(run.field("pressure") - 1e5).max() < 1e-3
    if order == 2:
        assert "were repaired with first-order fluxes" in run.stderr


def test_a_flux_may_be_changed_where_next_to_nothing_is_left(solve):
    case = {
        "definitions": {"u": "m_x / max(h, 1e-3)"},
        "equation": {
            "unknowns": ["h", "m_x"],
            "non_negative": ["h"],
            "flux_x": ["m_x", "m_x * u + 9.81 * h^2 / 2"],
            "speed_x": "abs(u) + sqrt(9.81 * h)",
        },
        "domain": {"lower": [-10], "upper": [10], "cells": [384], "patch": 32},
        "scheme": {"order": 1},
        "initial": {"h": "x < 0 ? 1 : 0"},
        "boundary": {"all": "wall"},
        "time": {"end": 1.2},
    }
    depth = solve.assert_split_is_invisible(case, 50).field("h")
    assert depth[191:193].mean() == pytest.approx(4 / 9, rel=0.03)


def test_a_velocity_leaves_its_first_range_at_a_wall(solve):
    case = {
        "equation": {"unknowns": ["v_x"], "flux_x": ["v_x^2 / 2"]},
        "domain": box(128),
        "initial": {"v_x": 1},
        "boundary": {"x_lower": "wall", "x_upper": "outflow"},
        "time": {"end": 0.5},
        "exact": {"v_x": "min(1, x / t)"},
    }
    assert solve(case).error("v_x") < 0.01


def test_a_bound_need_not_hold_for_fields_beyond_the_sides(solve):
    case = {
        "equation": {"unknowns": ["u"], "flux_x": ["c * u"], "speed_x": 2},
        "fields": {"c": "1 + x"},
        "domain": box(16),
        "initial": {"u": "1 / c"},
        "boundary": {"all": {"u": "1 / c"}},
        "time": {"end": 0.5},
        "exact": {"u": "1 / c"},
    }
    assert solve(case).error("u") < 0.02


def test_a_diffusivity_that_is_zero_at_the_sides_lets_a_mound_drain(solve):
    """Boussinesq's aquifer, whose volume tends to 0.773 / (4.46 t)."""
    case = {
        "equation": {"unknowns": ["u"], "flux_x": [0], "gradient_flux_x": ["-u * dx_u"]},
        "domain": box(64),
        "initial": {"u": 1},
        "boundary": {"all": {"u": 0}},
    }
    early, late = (solve(case, f"time.end={t}").summary["totals"]["u"]["final"] for t in (1, 2))
    assert 1 / late - 1 / early == pytest.approx(4.46 / 0.773, rel=0.01)
