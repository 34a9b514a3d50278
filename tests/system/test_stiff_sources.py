"""Sources that are far faster than the waves."""

import numpy as np
import pytest

from cases import scalar
from harness import box, changed, of_which

# Nearly each compiles kernels of its own; test_properties.py has the quick sample.
pytestmark = pytest.mark.slow

SCHEMES = [("fv", 1), ("fv", 2), ("fv", 5), ("fd", 4), ("rkdg", 4), ("aderdg", 4)]


def reactor(source, start, end, method="fv", order=2, **more):
    """The same in every cell."""
    return changed(
        scalar(initial="start", source=[source], **more),
        constants={"start": start},
        domain=box(16),
        scheme={"method": method, "order": order},
        time={"end": end},
        output={"fields": False, "probe": [{"name": "p", "at": [0.5]}]},
    )


@pytest.mark.parametrize(("method", "order"), of_which(SCHEMES, ("fv", 2), ("fv", 5)))
def test_cooling_follows_its_law_and_stops_at_its_cutoff(solve, method, order):
    case = reactor("u > 1 ? -1e5 * sqrt(u) : 0", 100, 0.1, method, order, positive=["u"])
    assert solve(case).largest("u") == pytest.approx(1, rel=0.005)
    assert solve(case, "time.end=1e-4").largest("u") == pytest.approx(25, rel=0.005)


@pytest.mark.parametrize(("method", "order"), of_which(SCHEMES, ("fv", 2)))
def test_ignition_comes_on_time(solve, method, order):
    source = "-1e9 * u * exp(-20 / (1 + 5 * (1 - u)))"
    fuel = solve(reactor(source, 1, 0.0056, method, order, non_negative=["u"])).table("probe_p")
    u = np.linspace(0.5, 1, 100001)
    delay = np.trapezoid(np.exp(20 / (1 + 5 * (1 - u))) / (1e9 * u), u)
    assert np.interp(-0.5, -fuel["u"], fuel["t"]) == pytest.approx(delay, rel=0.005)


def test_dry_friction_stops_and_holds(solve):
    case = reactor("-1e4 * sign(u) + 10", 1, 1)
    assert solve(case).largest("u") < 1e-5
    assert solve(case, "time.end=5e-5").largest("u") == pytest.approx(0.5005, rel=1e-3)


def test_a_fast_reaction_conserves_and_leaves_the_step_to_the_waves(solve):
    case = {
        "constants": {"k": 1e9},
        "equation": {
            "unknowns": ["a", "b"],
            "non_negative": ["a", "b"],
            "flux_x": ["a", "0"],
            "speed_x": 1,
            "source": ["k * (b - 3 * a)", "k * (3 * a - b)"],
        },
        "domain": box(128, patch=32),
        "initial": {"a": "1 + sin(2 * pi * x) / 2", "b": 0},
        "boundary": {"all": "periodic"},
        "time": {"end": 1},
        # A quarter of it moves.
        "exact": {"b": "0.75 * (1 + sin(2 * pi * (x - t / 4)) / 2)"},
    }
    run = solve.assert_split_is_invisible(case, 50)
    assert run.summary["steps"] < 150
    assert run.error("b", "linf") < 0.005
    assert sum(total["final"] for total in run.summary["totals"].values()) == pytest.approx(1, 1e-7)


def test_a_source_that_is_declared_mild_must_be_so(solve):
    (solve.folder / "decay.hpp").write_text("""#include <hugoniot/equation.hpp>
template <int Dim, class Real>
struct Equation {
  using State = hugoniot::Vector<Real, 1>;
  static constexpr hugoniot::Variable unknowns[] = {hugoniot::scalar("u")};
  static constexpr bool source_is_mild = true;
  State flux(const State& q, int) const { return q; }
  Real max_speed(const State&, int) const { return 1; }
  State source(const State& q, const hugoniot::Point<Dim>&, double) const { return Real(-200) * q; }
};
""")
    run = solve(scalar() | {"equation": {"file": "decay.hpp"}}, status=3)
    assert "declared mild, but acts at the rate 200" in run.stderr


def test_leveque_and_yees_front_has_its_speed_or_the_run_fails(solve):
    case = changed(
        scalar(initial="x < 0.25 ? 1 : 0", source=["-mu * u * (u - 1) * (u - 0.5)"]),
        constants={"mu": 1},
        boundary={"all": "outflow"},
        time={"end": 0.5},
    )
    for mu in (10, 100, 170):
        travelled = solve(case, f"constants.mu={mu}").summary["totals"]["u"]["final"] - 0.25
        assert travelled == pytest.approx(0.5, rel=0.03)
    for mu in (300, 1e3, 1e7):
        assert "too stiff for the cells" in solve(case, f"constants.mu={mu}", status=3).stderr


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_front_that_is_pinned_between_patches_is_seen(solve, ranks):
    case = changed(
        scalar(initial="x < 0.5 ? 1 : 0", source=["-mu * u * (u - 1) * (u - 0.5)"]),
        constants={"mu": 1e7},
        domain={"patch": 32},
        boundary={"all": "outflow"},
        time={"end": 0.25},
    )
    assert "too stiff for the cells" in solve(case, status=3, ranks=ranks).stderr


def test_a_geometric_source_at_a_focus_is_no_stiff_front(solve):
    gas = {
        "unknowns": ["rho", "m_x", "e"],
        "positive": ["rho", "e"],
        "flux_x": ["m_x", "m_x * u + p", "u * (e + p)"],
        "source": ["-2 * m_x / x", "-2 * m_x * u / x", "-2 * u * (e + p) / x"],
    }
    case = {
        "definitions": {"u": "m_x / rho", "p": "0.4 * (e - m_x * u / 2)"},
        "equation": gas,
        "domain": box(256),
        "initial": {"rho": "x < 0.4 ? 0.125 : 1", "e": "x < 0.4 ? 0.25 : 2.5"},
        "boundary": {"x_lower": "wall", "x_upper": "outflow"},
    }
    for end in np.arange(0.171, 0.178, 0.001):
        assert solve(case, f"time.end={end}").largest("e") > 2.5


def test_a_fixed_step_that_resolves_an_oscillation_is_taken(solve):
    case = scalar() | {
        "equation": {"unknowns": ["u", "v"], "flux_x": ["u", "v"], "source": ["10 * v", "-10 * u"]},
        "domain": box(64),
        "initial": {"u": 1, "v": 0},
        "time": {"end": 1, "step": 0.008},
        "exact": {"u": "cos(10 * t)"},
    }
    assert solve(case).error("u") < 0.01


def test_a_resolved_detonation_has_chapman_and_jouguets_speed(solve):
    case = {
        "definitions": {
            "u": "m_x / rho",
            "p": "0.3 * (e - m_x * u / 2)",
            "burns": "1e7 * fuel * exp(-6000 * 287 * rho / p)",
        },
        "equation": {
            "unknowns": ["rho", "m_x", "e", "fuel"],
            "positive": ["rho", "e"],
            "flux_x": ["m_x", "m_x * u + p", "(e + p) * u", "fuel * u"],
            "source": [0, 0, "2e6 * burns", "-burns"],
        },
        "domain": box(2048),
        "initial": {"rho": 1.2, "e": "(x < 0.02 ? 4e6 : 1e5) / 0.3", "fuel": "1.2 * (x > 0.02)"},
        "boundary": {"all": "wall"},
        "time": {"end": 4e-4},
    }
    reach = np.flatnonzero(solve(case).field("rho") > 1.5).max() / 2048
    heat = (1.3**2 - 1) * 2e6 / 2
    assert reach - 0.02 == pytest.approx(4e-4 * (heat**0.5 + (heat + 1.3e5 / 1.2) ** 0.5), rel=0.04)
