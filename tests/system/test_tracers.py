"""Tracers stay within their bounds, and fractions keep their sum."""

import pytest

from cases import scalar
from harness import box, changed, of_which

# Nearly each compiles kernels of its own; test_properties.py has the quick sample.
pytestmark = pytest.mark.slow

MIXTURE = {
    "constants": {"heavy": 10, "hot": 100, "wind": 0},
    "definitions": {"core": "(x - 0.45)^2 + (y - 0.4)^2 < 0.02"},
    "equation": {"name": "euler", "tracers": ["a", "dye", "b", "c"]},
    "domain": box(32, 32, patch=8),
    "initial": {
        "a": "core ? 1 : 0",
        "b": "core ? 0 : x > 0.6 ? 1 : 0",
        "c": "core ? 0 : x > 0.6 ? 0 : 1",
        "dye": "y < 0.3 ? 7 : 5",
        "density": "core ? heavy : 1",
        "pressure": "core ? hot : 1",
        "velocity_x": "wind",
        "velocity_y": "wind",
    },
    "boundary": {"all": "periodic"},
    "refinement": {"levels": 1, "variable": "density", "refine_above": 0.4},
    "time": {"steps": 150},
}


def assert_within_bounds(run):
    assert abs(sum(run.field(name) for name in "abc") - 1).max() < 1e-12
    for name, (least, most) in {"a": (0, 1), "b": (0, 1), "c": (0, 1), "dye": (5, 7)}.items():
        found = run.summary["extrema"][name]
        assert least - 0.006 * (most - least) <= found["min"]
        assert found["max"] <= most + 0.006 * (most - least)
        assert run.drift(f"density_{name}") < 1e-12


@pytest.mark.parametrize("order", of_which([(1,), (2,), (5,)], (2,)))
def test_fractions_keep_their_sum_beside_another_tracer(solve, order):
    case = changed(MIXTURE, scheme={"order": order})
    assert_within_bounds(solve(case))
    # In a fast wind, a step carries more through a light cell than it holds.
    gale = changed(case, constants={"heavy": 100, "hot": 1, "wind": 10})
    assert_within_bounds(solve.assert_split_is_invisible(gale, 70))


def test_a_restart_keeps_what_the_new_case_no_longer_gives(solve):
    first = solve(changed(MIXTURE, time={"steps": 10}, checkpoint={"every_steps": 10}))
    restart = ["--restart", first.folder / "checkpoint_10.h5"]
    run = solve(changed(MIXTURE, initial={"dye": 0}, time={"steps": 20}), options=restart)
    assert run.largest("dye") == pytest.approx(7, rel=0.01)


def test_a_checkpoint_without_a_limiter_restarts_with_one(solve):
    """As those of a linear scalar do, whose default it is now."""
    case = changed(
        scalar() | {"equation": {"name": "advection"}},
        domain=box(16, patch=4),
        scheme={"method": "rkdg"},
        checkpoint={"every_steps": 10},
    )
    first = solve(case, "scheme.limiter=none")
    second = solve(case, options=["--restart", first.folder / "checkpoint_10.h5"])
    assert second.field("u") == pytest.approx(first.field("u"), abs=1e-14)


@pytest.mark.parametrize(
    "scheme", of_which([("method=rkdg",), ("riemann=rusanov",), ("riemann=hll",)], ("method=rkdg",))
)
def test_a_slow_inlet_lets_in_the_puff_that_it_is_given(solve, scheme):
    gas = {"density": 1, "velocity_x": 0.1, "pressure": 1}
    case = {
        "equation": {"name": "euler", "tracers": ["dye"]},
        "domain": box(32, patch=4),
        "initial": gas,
        "boundary": {"x_lower": gas | {"dye": "0.1 < t < 0.2"}, "x_upper": "outflow"},
        "time": {"end": 1},
    }
    totals = solve(case, f"scheme.{scheme}").summary["totals"]
    assert totals["density_dye"]["final"] == pytest.approx(0.01, rel=0.01)
