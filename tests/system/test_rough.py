"""High-order methods in rough media and at fronts: they stay right, or say that they cannot."""

from itertools import product

import pytest

from cases import GALERKIN, by, pulse, scalar, sod
from harness import box, changed, of_which

# Nearly each compiles kernels of its own; test_properties.py has the quick sample.
pytestmark = pytest.mark.slow

RIPPLE = "(1 + 0.5 * sin(16 * pi * x) * cos(3 * y))"
ROUGH_MEDIA = {
    "acoustic": {"density": RIPPLE, "sound_speed": "exp(-x * y)"},
    "elastic": {"density": RIPPLE, "p_speed": 1, "s_speed": f"y > 0.75 ? 0 : 0.4 * {RIPPLE}"},
}


@pytest.mark.parametrize(
    ("method", "name", "levels"),
    of_which(product(GALERKIN, ROUGH_MEDIA, [0, 1]), ("aderdg", "acoustic", 0)),
)
def test_waves_lose_energy_in_a_medium_that_the_elements_barely_resolve(
    solve, method, name, levels
):
    case = {
        "equation": {"name": name},
        "fields": ROUGH_MEDIA[name],
        "domain": box(16, 4, patch=2),
        "initial": {"velocity_x": "exp(-((x - 0.3)^2 + (y - 0.4)^2) / 0.02)"},
        "boundary": {"all": "wall", "y_upper": "free_surface"},
        "refinement": {"levels": levels, "region": "x < 0.25"},
        "time": {"end": 100},
    }
    assert solve(by(method, 3, case)).largest("velocity_x") < 1


def sound_in(density, sound_speed=1, **sections):
    case = pulse(
        fields={"density": density, "sound_speed": sound_speed},
        initial={"pressure": "exp(-((x - 0.5) / 0.1)^2)", "velocity_x": 0},
        boundary={"all": "periodic"},
        time={"end": 5},
    )
    return changed(case, **sections)


def energy_of_sound(run, frame):
    density, speed = run.field("density"), run.field("sound_speed")
    potential = run.field("pressure", frame) ** 2 / (density * speed**2)
    return (potential + density * run.field("velocity_x", frame) ** 2).mean()


@pytest.mark.parametrize(("method", "levels"), of_which(product(GALERKIN, [0, 1]), ("aderdg", 0)))
def test_the_step_allows_for_a_medium_that_varies_within_an_element(solve, method, levels):
    case = sound_in("exp(k * sin(18 * pi * x))", constants={"k": 1}, domain={"cells": [16]})
    if levels > 0:
        refinement = {"levels": levels, "region": "x < 0.1 + t / 5 && y < 0.4"}
        case = changed(case, domain=box(16, 4, patch=2), refinement=refinement)
    for k in (1, 2):
        assert solve(by(method, 4, case), f"constants.k={k}").largest("pressure") < 3


def test_the_step_of_finite_differences_allows_for_a_jump_in_the_medium(solve):
    case = sound_in("abs(x - 0.5) < 0.4 ? 50 : 1", domain={"cells": [256], "patch": 32})
    case = by("fd", 4, changed(case, output={"every": 5}))
    solve.assert_split_is_invisible(changed(case, time={"steps": 200}), 100)
    run = solve(case)
    assert energy_of_sound(run, -1) == pytest.approx(energy_of_sound(run, 0), rel=0.01)


@pytest.mark.parametrize(
    ("density", "sound_speed", "message"),
    [
        ("x < 0.5 ? 1000 : 1.2", "x < 0.5 ? 1500 : 340", "cannot cross the jump of the field"),
        ("exp(2 * sin(96 * pi * x))", 1, "does not resolve the field"),
    ],
    ids=["water and air", "thin layers"],
)
def test_finite_differences_refuse_a_medium_that_would_feed_waves(
    host, density, sound_speed, message
):
    case = sound_in(density, sound_speed, domain={"cells": [256], "patch": 32})
    refusal = host(by("fd", 4, case), status=2).stderr
    assert f"{message} 'density' at x = " in refusal
    assert 'method = "aderdg" or "fv"' in refusal


@pytest.mark.parametrize(
    ("method", "is_linear"), of_which(product(GALERKIN, [True, False]), ("rkdg", True))
)
def test_an_inline_equation_needs_elements_that_resolve_its_medium(solve, method, is_linear):
    equation = {
        "unknowns": ["p", "v_x"],
        "flux_x": [0, 0],
        "product_x": ["rho * dx_v_x", "dx_p / rho"],
        "speed_x": 1,
        "is_linear": is_linear,
    }
    case = {
        "equation": equation,
        "fields": {"rho": "exp(sin(26 * pi * x))"},
        "domain": box(16, patch=16),
        "initial": {"p": "exp(-((x - 0.5) / 0.1)^2)"},
        "boundary": {"all": "periodic"},
        "time": {"end": 10},
    }
    assert "does not resolve the field 'rho'" in solve(by(method, 4, case), status=2).stderr
    assert solve(by(method, 4, case), "domain.cells=[192]", "time.end=2").largest("p") < 3


@pytest.mark.exhaustive
@pytest.mark.parametrize(("method", "order"), [("aderdg", 3), ("aderdg", 4), ("rkdg", 3)])
def test_noise_does_not_grow_in_a_random_medium(solve, method, order):
    noise = "sin({0}e4 * (x + y^2)^2 + {0}e3 * (y + x^2)^2)".format
    case = {
        "constants": {"k": 1},
        "equation": {"name": "acoustic"},
        "fields": {"density": f"exp(k * {noise(3)})", "sound_speed": f"exp(k / 2 * {noise(5)})"},
        "domain": box(8, 8, patch=4),
        "initial": {"pressure": noise(7)},
        "boundary": {"all": "wall"},
        "time": {"steps": 8000},
    }
    for k in (0.2, 1, 2.5):
        assert solve(by(method, order, case), f"constants.k={k}").largest("pressure") < 1


@pytest.mark.parametrize(
    ("case", "unknown"),
    [
        (changed(sod(), constants={"density_right": 0.5, "pressure_right": 0.5}), "energy"),
        (scalar("u^2 / 2", "abs(u)"), "u"),
        (scalar(initial="abs(x - 0.5) < 0.25 ? 1 : 0"), "u"),
    ],
    ids=["shock tube", "steepening", "carried"],
)
def test_finite_differences_fail_at_a_jump(solve, case, unknown):
    failure = solve(by("fd", 4, case), "time.end=0.5", status=3).stderr
    assert f"ring at a jump of '{unknown}" in failure
    assert 'method = "fv"' in failure


def test_a_front_runs_into_a_rough_medium_at_rest(solve):
    case = changed(
        by("rkdg", 3, scalar("k * u^2 / 2", "k * abs(u)", initial="x < 0.3125 ? 1 : 0")),
        fields={"k": "1 + 0.5 * sin(8 * pi * x) * (x > 0.5)"},
        domain=box(32, patch=4),
        boundary={"all": "outflow"},
        time={"end": 1.2},
    )
    # The flux is steady behind the front.
    assert solve.assert_split_is_invisible(case, 100).largest("u") == pytest.approx(
        2**0.5, rel=0.03
    )


@pytest.mark.exhaustive
def test_finite_differences_stop_where_a_hard_body_makes_them_ring(solve):
    case = {
        "definitions": {"inside": "abs(x - 0.5) + abs(y - 0.5) < 0.2"},
        "equation": {"name": "acoustic"},
        "fields": {"density": "inside ? 3 : 1", "sound_speed": "inside ? 2 : 1"},
        "domain": box(128, 128),
        "initial": {"pressure": "exp(-((x - 0.15) / 0.05)^2)"},
        "boundary": {"all": "wall"},
        "time": {"end": 5},
    }
    assert "ring at a jump" in solve(by("fd", 4, case), status=3).stderr


@pytest.mark.exhaustive
def test_a_weak_shock_does_not_ring(solve):
    air = {"density": 1.2, "pressure": "x < 0.503 ? 102325 : 101325"}
    case = changed(sod(), time={"end": 1e-3}) | {"initial": air, "domain": box(400)}
    assert "ring at a jump" in solve(by("fd", 4, case), status=3).stderr
    found = solve(by("rkdg", 4, case)).summary["extrema"]["velocity_x"]
    assert (found["min"], found["max"]) == pytest.approx((0, 1.209), abs=0.04)


def test_a_weak_shock_does_not_ring_if_it_forms_or_comes_in_later(solve):
    still = {"density": 1.4, "velocity_x": 0, "pressure": 1}
    wave = {"density": "1.4 * (1 + u)", "velocity_x": "u", "pressure": "1 + 1.4 * u"}
    case = changed(by("rkdg", 4, sod()), constants={"a": 1e-3}, domain=box(32, patch=32))
    sine = {"definitions": {"u": "a * sin(2 * pi * x)"}, "boundary": {"all": "periodic"}}
    # Just after it has steepened, the shock has the whole height of the wave.
    run = solve(case | sine | {"initial": wave, "time": {"end": 208}, "exact": {}})
    assert 0.9e-3 < run.largest("velocity_x") < 1.01e-3
    piston = {"definitions": {"u": "a"}, "boundary": {"all": "outflow", "x_lower": wave}}
    run = solve(case | piston | {"initial": still, "time": {"end": 0.6}, "exact": {}})
    assert run.largest("velocity_x") == pytest.approx(1e-3, rel=0.03)


def test_a_large_system_needs_a_medium_that_elements_resolve(solve):
    more = [f"c{n}" for n in range(15)]
    equation = {
        "unknowns": ["p", "v_x", *more],
        "flux_x": [0] * 17,
        "product_x": ["rho * dx_v_x", "dx_p / rho", *[0] * 15],
        "speed_x": 1,
    }
    case = {
        "equation": equation,
        "fields": {"rho": "exp(sin(26 * pi * x))"},
        "domain": box(16),
        "initial": {"p": "exp(-((x - 0.5) / 0.1)^2)"} | dict.fromkeys(more, 0),
        "boundary": {"all": "periodic"},
        "time": {"end": 10},
    }
    assert "the field rho jumps" in solve(by("rkdg", 4, case), status=2).stderr


def test_finite_differences_refuse_a_jump_from_a_boundary(solve):
    inlet = {"u": "smooth ? sin(8 * t)^2 : t >= start"}
    case = changed(scalar(initial="0"), boundary={"all": "outflow", "x_lower": inlet})
    case = changed(by("fd", 4, case), constants={"smooth": 0, "start": 0}, time={"end": 0.5})
    assert "x_lower sends in at t = 0." in solve(case, status=2).stderr
    assert "x_lower sends in at t = 0.2" in solve(case, "constants.start=0.2", status=2).stderr
    assert solve(case, "constants.smooth=1").largest("u") == pytest.approx(1, abs=0.01)
