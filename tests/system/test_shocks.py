"""Shocks do not overshoot or wrinkle, and are those of the entropy solution."""

import numpy as np
import pytest

from cases import scalar
from harness import box, changed, of_which

# Nearly each compiles kernels of its own; test_properties.py has the quick sample.
pytestmark = pytest.mark.slow


def riemann_problem(flux, left, right, end, cells=128, **more):
    """Of a scalar, whose wave speed is left for the engine to derive."""
    return {
        "constants": {"left": left, "right": right},
        "equation": {"unknowns": ["u"], "flux_x": [flux]} | more,
        "domain": box(cells, patch=64),
        "initial": {"u": "x < 0.25 ? left : right"},
        "boundary": {"all": "outflow"},
        "time": {"end": end},
        "output": {"maxima": ["u"]},
    }


def entropy_solution(flux, left, right, end, cells):
    """By Osher's formula."""
    u = np.linspace(left, right, 4001)
    speeds = ((np.arange(cells) + 0.5) / cells - 0.25) / end
    return u[(np.sign(right - left) * (flux(u) - speeds[:, None] * u)).argmin(axis=1)]


@pytest.mark.parametrize("right", [0, -0.8])
def test_a_scalar_shock_does_not_overshoot(solve, right):
    run = solve(riemann_problem("u^2 / 2", 1, right, 1))
    assert run.largest("max_u") <= 1 + 1e-12
    assert run.field("u").min() >= right - 1e-12
    assert run.summary["repairs"]["first_order"] == 0


def test_a_bore_of_an_inline_system_hardly_overshoots(solve):
    case = changed(
        scalar(),
        equation={"unknowns": ["h", "m_x"], "flux_x": ["m_x", "m_x^2 / h + 9.81 * h^2 / 2"]},
        boundary={"all": "wall"},
        time={"end": 0.08},
    )
    del case["equation"]["speed_x"]
    case["initial"] = {"h": "x < 0.5 ? 2 : 1"}
    # Stoker's discharge behind the bore.
    assert solve(case).largest("m_x") == pytest.approx(1.8984, rel=0.01)


BUCKLEY_LEVERETT = "u^2 / (u^2 + 0.5 * (1 - u)^2)"


@pytest.mark.parametrize(
    ("method", "order"),
    of_which([("fv", 1), ("fv", 2), ("fv", 5), ("rkdg", 4), ("aderdg", 4)], ("fv", 2), ("fv", 5)),
)
def test_buckley_and_leveretts_front_is_the_entropy_solution(solve, method, order):
    """Its speed is zero in both states."""
    case = riemann_problem(BUCKLEY_LEVERETT, 1, 0, 0.4, 1024 if method == "fv" else 256)
    run = solve(changed(case, scheme={"method": method, "order": order}))
    u = run.field("u")
    exact = entropy_solution(lambda u: u**2 / (u**2 + 0.5 * (1 - u) ** 2), 1, 0, 0.4, 1024)
    assert abs(u - exact).mean() < (4e-3 if order == 1 else 1.6e-3)
    assert np.diff(u).argmin() + 1 == pytest.approx(0.7964 * 1024, abs=3)
    assert run.largest("max_u") <= 1.01


@pytest.mark.exhaustive
@pytest.mark.parametrize("order", [2, pytest.param(5, marks=pytest.mark.exhaustive)])
def test_the_rotating_wave_tends_to_the_monotone_schemes_solution(solve, order):
    """Kurganov, Petrova and Popov's, whose spiral steep slopes fill with a plateau."""
    case = {
        "equation": {"unknowns": ["u"], "flux_x": ["sin(u)"], "flux_y": ["cos(u)"]},
        "domain": {"lower": [-2, -2.5], "upper": [2, 1.5], "cells": [96, 96], "patch": 32},
        "initial": {"u": "x^2 + y^2 < 1 ? 3.5 * pi : pi / 4"},
        "boundary": {"all": "outflow"},
        "time": {"end": 1},
    }
    fine = solve(case, "scheme.order=1", "domain.cells=[384, 384]").field("u")
    u = solve(case, f"scheme.order={order}").field("u")
    assert abs(u - fine.reshape(96, 4, 96, 4).mean(axis=(1, 3))).mean() < 0.06
    assert np.pi / 4 - 0.1 < u.min() < u.max() < 3.5 * np.pi + 0.1


def duct(equation, behind, ahead, start, end):
    """Quirk's: a plane shock meets a ripple in the first variable along the middle."""
    ripple = "1e-3 * (abs(y - 8.5) < 0.5) * cos(pi * floor(x))"
    first = next(iter(ahead))
    constants = {f"{name}_behind": value for name, value in behind.items()}
    return {
        "constants": constants | {f"{n}_ahead": v for n, v in ahead.items()} | {"start": start},
        "equation": equation,
        "domain": {"lower": [0, 0], "upper": [400, 16], "cells": [400, 16]},
        "initial": {
            name: f"x < start ? {name}_behind : {name}_ahead + {ripple if name == first else 0}"
            for name in ahead
        },
        "boundary": {
            "all": "wall",
            "x_lower": "outflow",
            "x_upper": {name: f"{name}_ahead" for name in ahead},
        },
        "time": {"end": end},
    }


@pytest.mark.parametrize(
    ("name", "order"),
    of_which([("euler", 1), ("euler", 2), ("euler", 5), ("mhd", 2)], ("euler", 2)),
)
@pytest.mark.parametrize("frame", ["ahead", "shock", "behind"])
def test_a_shock_of_mach_6_stays_plane(solve, name, order, frame):
    shift = {"ahead": 0, "shock": 7.0993, "behind": 5.7517}[frame]
    behind = {"density": 5.2683, "velocity_x": 5.7517 - shift, "pressure": 41.833}
    ahead = {"density": 1, "velocity_x": -shift, "pressure": 1}
    case = duct({"name": name, "gamma": 1.4}, behind, ahead, 100, 40)
    run = solve(case, f"scheme.order={order}")
    assert run.largest("velocity_y") < 0.01
    assert np.ptp(run.field("density"), axis=1).max() < 0.05


@pytest.mark.parametrize(("shift", "most"), [(0, 1e-4), (23, 0.01), (23.228, 0.2)])
def test_a_bore_stays_straight(solve, shift, most):
    """The last one stands still, in a stream of 23 m/s."""
    behind = {"surface": 10, "velocity_x": 20.905 - shift}
    case = duct({"name": "shallow_water"}, behind, {"surface": 1, "velocity_x": -shift}, 100, 12)
    assert solve(case).largest("velocity_y") < most


def test_a_contact_with_slip_stays_exact(solve):
    layers = {"density": "y < 8 ? 1 : 5", "velocity_x": "y < 8 ? 2 : -1", "pressure": 1}
    case = duct({"name": "euler"}, {}, {"density": 1}, 0, 10)
    case |= {"constants": {}, "initial": layers, "exact": layers, "boundary": {"all": "periodic"}}
    run = solve(case)
    assert max(run.error(name, "linf") for name in layers) < 1e-13


@pytest.mark.parametrize(("name", "order"), [("euler", 2), ("euler", 5), ("mhd", 5)])
def test_a_moving_contact_does_not_amplify_a_whisper(solve, name, order):
    case = {
        "equation": {"name": name},
        "domain": box(128),
        "scheme": {"order": order},
        "initial": {
            "density": "abs(x - 0.7) < 0.1 ? 10 : 1",
            "pressure": 0.1,
            "velocity_x": "-0.8 + 1e-4 * sin(2 * pi * x)",
        },
        "boundary": {"all": "periodic"},
        "time": {"end": 0.8},
    }
    assert solve(case).field("velocity_x") == pytest.approx(-0.8, abs=1.2e-4)
