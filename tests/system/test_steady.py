"""Steady states, and the open boundaries of a gas."""

import numpy as np
import pytest

from cases import scalar
from harness import box, changed

DUCT = {
    "equation": {"name": "euler"},
    "domain": box(64),
    "initial": {"density": 1, "pressure": 1},
    "boundary": {
        "x_lower": {"kind": "inlet", "total_pressure": 1.2, "total_density": 1.1},
        "x_upper": {"kind": "outlet", "pressure": 1},
    },
    "time": {"steady": True},
}


@pytest.mark.parametrize(("outside", "inside"), [(1, 1), (0.7, 0.7), (0.1, 1.2 * 1.2**-3.5)])
def test_a_duct_settles_to_the_isentropic_flow_from_its_reservoir(solve, outside, inside):
    """The last one is choked, and so is sonic at its inlet."""
    run = solve(changed(DUCT, boundary={"x_upper": {"kind": "outlet", "pressure": outside}}))
    density = 1.1 * (inside / 1.2) ** (1 / 1.4)
    speed = np.sqrt(7 * (1.2 / 1.1 - inside / density))
    assert run.field("momentum_x") == pytest.approx(density * speed, rel=1e-4)
    assert run.table("history")["residual"][-1] <= 1e-7


def test_a_pulse_of_sound_leaves_through_a_far_field(solve):
    case = DUCT | {"boundary": {"all": "far_field"}, "time": {"end": 1.5}}
    pulse = "1e-3 * exp(-200 * (x - 0.5)^2)"
    case["initial"] = {
        "density": f"1 + {pulse} / 1.4",
        "pressure": f"1 + {pulse}",
        "velocity_x": 0.3,
    }
    assert abs(solve(case).field("pressure") - 1).max() < 1e-6


@pytest.mark.exhaustive
def test_own_steps_reach_the_steady_state_of_common_ones_sooner(solve):
    case = changed(DUCT, boundary={"all": "wall"}, source={"energy": "exp(-50 * (x - 0.5)^2) / 10"})
    case |= {
        "domain": {"lower": [0, 0], "upper": [1, 0.125], "cells": [32, 4], "patch": 4},
        "refinement": {"levels": 2, "region": "abs(x - 0.5) < 0.01"},
    }
    steady = solve.assert_split_is_invisible(case, 100)
    timed = solve(case | {"time": {"end": 80, "stepping": "global"}})
    assert steady.field("density") == pytest.approx(timed.field("density"), rel=3e-4)
    assert steady.summary["steps"] < timed.summary["steps"] / 2


def test_a_gas_in_a_closed_box_comes_to_rest_with_its_mass(solve):
    walls = {
        "x_lower": {"kind": "isothermal", "temperature": 3},
        "x_upper": {"kind": "isothermal", "temperature": 1},
    }
    run = solve(
        DUCT | {"equation": {"name": "navier_stokes", "viscosity": 0.02}, "boundary": walls}
    )
    assert run.drift("density") < 1e-13
    assert run.field("pressure") == pytest.approx(2 / np.log(3), rel=1e-3)


def test_a_flow_that_never_settles_fails(host):
    case = changed(
        DUCT, boundary={"x_upper": {"kind": "outlet", "pressure": "1 + sin(5 * t) / 10"}}
    )
    assert "no steady state" in host(case, status=3).stderr


@pytest.mark.exhaustive
def test_a_flow_that_keeps_growing_fails(host):
    """Its residual falls all the same, as one over the number of steps."""
    case = scalar(initial=0, source=[1]) | {"time": {"steady": True}}
    assert "has not settled" in host(case, status=3).stderr


def test_a_search_that_is_cut_short_says_so(host):
    assert "at the limit of time.steps" in host(DUCT, "time.steps=20").stderr


@pytest.mark.parametrize(
    ("sections", "words"),
    [
        ({"time": {"end": 1}}, "has no meaning with steady"),
        ({"time": {"steady": False, "end": 1, "residual": 1e-3}}, "needs steady = true"),
        ({"scheme": {"method": "rkdg"}}, 'needs method = "fv"'),
    ],
)
def test_a_search_that_cannot_be_is_refused(host, sections, words):
    assert words in host(changed(DUCT, **sections), status=2).stderr
