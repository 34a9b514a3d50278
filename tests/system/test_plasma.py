"""Magnetohydrodynamics where the field holds nearly all the energy, and at walls."""

import pytest

from harness import box, changed, of_which

# Nearly each compiles kernels of its own; test_properties.py has the quick sample.
pytestmark = pytest.mark.slow

BLAST = {
    # Beta is 1e-4.
    "constants": {"strength": 100, "wind": 0},
    "equation": {"name": "mhd"},
    "domain": box(64, 64, patch=16),
    "initial": {
        "density": 1,
        "velocity_x": "wind",
        "pressure": "(x - 0.5)^2 + (y - 0.5)^2 < 0.01 ? 1e4 : 1",
        "magnetic_x": "strength",
        "magnetic_y": "strength",
    },
    "boundary": {"all": "periodic"},
    "time": {"end": 0.0014},
}


@pytest.mark.parametrize("wind", [0, 50])
@pytest.mark.parametrize("order", of_which([(1,), (2,), (5,)], (2,)))
def test_a_blast_at_low_beta_conserves_its_energy(solve, order, wind):
    run = solve(BLAST, f"scheme.order={order}", f"constants.wind={wind}")
    assert run.drift("energy") < 1e-10
    assert run.drift("momentum_x") < 1e-11
    if wind == 0:
        assert run.summary["extrema"]["pressure"]["min"] > 0.8
        assert run.drift("magnetic_x") < 1e-11


def test_the_divergence_is_a_diagnostic(solve):
    case = changed(
        BLAST,
        initial={"magnetic_x": "sin(2 * pi * x) + cos(2 * pi * y)", "pressure": 1},
        time={"end": 0},
        output={"diagnostics": True},
        exact={"div_b": "2 * pi * cos(2 * pi * x)"},
    )
    assert solve(case).error("div_b", "linf") < 0.011


def test_a_wall_keeps_a_field_that_threads_it(solve):
    case = changed(BLAST, boundary={"all": "wall"}, time={"end": 0.005})
    assert solve(case).outcome() == solve(case, "boundary.all=conducting").outcome()
    assert solve(case).drift("magnetic_x") < 0.5


def test_a_wall_that_no_field_threads_is_a_mirror(solve):
    loops = {
        "magnetic_x": "sin(pi * x) * cos(pi * y)",
        "magnetic_y": "-cos(pi * x) * sin(pi * y)",
        "pressure": "2 + cos(pi * x)",
    }
    case = changed(BLAST, initial=loops, time={"end": 0.1}) | {"constants": {"wind": 0}}
    walled = solve(case, "boundary.all=wall")
    whole = solve(changed(case, domain=box(128, 128, upper=[2, 2])))
    assert walled.field("energy") == pytest.approx(whole.field("energy")[:64, :64], abs=1e-9)
