"""Sound and elastic waves: materials, their own boundaries, and point sources."""

from itertools import product

import numpy as np
import pytest

from harness import box, changed, of_which

SOLID = {"density": 2, "p_speed": 3, "s_speed": 1.5}
# The equation, its fields, the variable of a wave along x, that wave's field, and its speed.
WAVES = {
    "sound": ("acoustic", {"density": 2, "sound_speed": 3}, "velocity_x", "sound_speed", 3),
    "p": ("elastic", SOLID, "velocity_x", "p_speed", 3),
    "s": ("elastic", SOLID, "velocity_y", "s_speed", 1.5),
}


def strip(wave, **sections):
    """A pulse of unit velocity that comes in at x = 0, and is at x = 0.25 when t = 0.5 / speed."""
    name, fields, variable, _, speed = WAVES[wave]
    pulse = f"exp(-(({speed} * t - 0.25) / 0.06)^2)"
    given = {"pressure": f"6 * {pulse}"} if name == "acoustic" else {variable: pulse}
    case = {
        "equation": {"name": name},
        "fields": fields,
        "domain": box(640, 8, upper=[1, 1], patch=8),
        "boundary": {
            "all": "periodic",
            "x_lower": {"kind": "incoming"} | given,
            "x_upper": "absorbing",
        },
    }
    return changed(case, **sections)


@pytest.mark.parametrize("wave", WAVES)
def test_reflection_and_transmission_at_a_material_jump(solve, wave):
    _, fields, variable, field, speed = WAVES[wave]
    layered = {name: f"{value} * (x > 0.5 ? 1.5 : 1)" for name, value in fields.items()}
    run = solve(strip(wave, fields=layered, time={"end": 0.95 / speed}))
    velocity = run.field(variable)[:, 0]
    ratio = 1.5 * run.field(field)[-1, 0] / speed
    assert velocity[:320].min() == pytest.approx((1 - ratio) / (1 + ratio), rel=0.01)
    assert velocity[320:].max() == pytest.approx(2 / (1 + ratio), rel=0.01)


@pytest.mark.parametrize("wave", WAVES)
@pytest.mark.slow
def test_a_free_surface_doubles_the_velocity_and_the_echo_is_absorbed(solve, wave):
    _, _, variable, _, speed = WAVES[wave]
    case = strip(
        wave,
        boundary={"x_upper": "free_surface"},
        time={"end": 2.6 / speed},
        output={"maxima": ["velocity"]},
    )
    run = solve(case)
    assert run.field("max_velocity")[-1] == pytest.approx(2, rel=0.015)
    assert run.field("max_velocity")[300] == pytest.approx(1, rel=0.015)
    assert run.largest(variable) < 1e-3


def oblique(name):
    """Along the diagonal: sound, or a P and an S wave."""
    phase = "sin(2 * pi * (x + y - sqrt(2) * {} * t))"
    p, s = phase.format(3), phase.format(1.5)
    if name == "acoustic":
        state = {"pressure": f"6 * sqrt(2) * {p}", "velocity_x": p, "velocity_y": p}
    else:
        # mu = 4.5 and lambda = 9.
        state = {
            "velocity_x": f"{p} + {s}",
            "velocity_y": f"{p} - {s}",
            "stress_xx": f"-(9 * {p} + 6 * {s}) / sqrt(2)",
            "stress_yy": f"-(9 * {p} - 6 * {s}) / sqrt(2)",
            "stress_xy": f"-3 * {p} / sqrt(2)",
        }
    return {
        "constants": {"n": 32},
        "equation": {"name": name},
        "fields": WAVES["sound" if name == "acoustic" else "p"][1],
        "domain": box("n", "n", patch=8),
        "initial": state,
        "boundary": {"all": "periodic"},
        "time": {"end": 0.05},
        "exact": state,
    }


@pytest.mark.parametrize("name", ["acoustic", "elastic"])
@pytest.mark.parametrize(
    ("order", "limiter", "least"),
    [(1, "mc", 0.9), (2, "mc", 1.85), (5, "mc", 4.6), (5, "none", 4.6)],
)
@pytest.mark.slow
def test_oblique_waves_converge_at_the_design_order(solve, name, order, limiter, least):
    scheme = {"order": order, "limiter": limiter, "cfl": 0.9 if order < 5 else 0.15}
    assert solve.order(changed(oblique(name), scheme=scheme), 32, "velocity_x") > least


@pytest.mark.parametrize("order", [2, 5])
def test_sound_in_a_graded_medium_converges_at_second_order(solve, order):
    # With one impedance throughout, a wave is not reflected. It reaches x after log(1 + x).
    wave = "sin(9 * (log(1 + x) - t))"
    state = {"pressure": wave, "velocity_x": wave}
    case = {
        "constants": {"n": 64},
        "equation": {"name": "acoustic"},
        "fields": {"density": "1 / (1 + x)", "sound_speed": "1 + x"},
        "domain": box("n", patch=8),
        "initial": state,
        "boundary": {"all": state},
        "time": {"end": 0.5},
        "exact": state,
    }
    assert solve.order(case, 64, "pressure", f"scheme.order={order}") > 1.85


def test_the_product_alone_gives_a_general_solver_the_same_waves(solve):
    assert solve.order(oblique("elastic"), 32, "stress_xy", "scheme.riemann=rusanov") > 1.85


def test_sound_crosses_level_jumps_at_second_order_and_conserves(solve):
    case = changed(oblique("acoustic"), refinement={"levels": 1, "region": "x < 0.25 && y < 0.5"})
    assert solve.order(case, 32, "pressure") > 1.8
    assert solve(case).drift("pressure") < 1e-13


ROUGH = "sin(1e4 * x^2 + 3e4 * x * y^2 + 1e3 * y)"
ABOVE = "y > 0.6 + 0.2 * sin(9 * x)"
HARSH_MEDIA = {
    "air on water": {"density": f"{ABOVE} ? 1e-3 : 1", "sound_speed": f"{ABOVE} ? 0.2 : 1"},
    "foam": {"density": f"10^{ROUGH}", "sound_speed": f"1.5 + {ROUGH}"},
    "water on rock": {
        "density": f"{ABOVE} ? 1 : 2.7",
        "p_speed": f"{ABOVE} ? 0.25 : 1",
        "s_speed": f"{ABOVE} ? 0 : 0.57",
    },
}


@pytest.mark.parametrize("medium", HARSH_MEDIA)
@pytest.mark.parametrize(("order", "levels"), [(2, 0), (2, 1), (5, 0)])
@pytest.mark.slow
def test_waves_lose_energy_in_harsh_media_even_without_a_limiter(solve, medium, order, levels):
    fields = HARSH_MEDIA[medium]
    case = {
        "equation": {"name": "elastic" if "s_speed" in fields else "acoustic"},
        "fields": fields,
        "domain": box(32, 32, patch=8),
        "scheme": {"order": order, "limiter": "none"},
        "initial": {"velocity_x": "exp(-((x - 0.4)^2 + (y - 0.4)^2) / 0.01)"},
        "boundary": {"all": "wall", "y_upper": "free_surface"},
        "refinement": {"levels": levels, "region": "x < 0.5"},
        "time": {"steps": 8000},
    }
    run = solve(case)
    first, last = (
        sum(run.field("density") * run.field(f"velocity_{axis}", frame) ** 2 for axis in "xy").sum()
        for frame in (0, -1)
    )
    assert last < first


@pytest.mark.exhaustive
@pytest.mark.parametrize(("scheme", "bound"), [({}, 0.01), ({"limiter": "mc"}, 0.15)])
def test_an_explosion_radiates_the_exact_p_wave(solve, scheme, bound):
    width = 0.1
    places = {"axis": [0.6375, 0.0125, 0.0125], "aside": [0.4375, 0.3625, 0.2875]}
    case = {
        "equation": {"name": "elastic"},
        "fields": SOLID,
        "domain": box(56, 56, 56, upper=[1.4] * 3, patch=8),
        "scheme": scheme,
        # The source lies on three planes of symmetry, so this octant gets an eighth of it.
        "boundary": {"all": "absorbing"} | {f"{axis}_lower": "wall" for axis in "xyz"},
        "point_source": [
            {
                "at": [0, 0, 0],
                "moment": {"xx": 1 / 8, "yy": 1 / 8, "zz": 1 / 8},
                "rate": f"exp(-((t - 0.25) / {width})^2)",
            }
        ],
        "time": {"end": 0.6},
        "output": {"probe": [{"name": k, "at": at} for k, at in places.items()], "fields": False},
    }
    run = solve(case)
    for name, at in places.items():
        trace, r = run.table(f"probe_{name}"), np.linalg.norm(at)
        late = (trace["t"] - 0.25 - r / 3) / width
        radial = np.exp(-(late**2)) * (1 / r**2 - 2 * late / width / (3 * r)) / (4 * np.pi * 2 * 9)
        exact = radial * at[0] / r
        assert abs(trace["velocity_x"] - exact).max() < bound * abs(exact).max()


def sources_at(*places):
    return {
        "equation": {"name": "acoustic"},
        "fields": {"density": 1, "sound_speed": 1},
        "domain": box(32, 32, patch=8),
        "boundary": {"all": "wall", "y_lower": "periodic", "y_upper": "periodic"},
        "point_source": [
            {"at": at, "amplitude": {"pressure": 3}, "rate": "2 * t"} for at in places
        ],
        "refinement": {"levels": 1, "region": "x < 0.2"},
        "time": {"end": 0.1},
    }


@pytest.mark.slow
def test_a_source_on_a_face_vertex_jump_or_boundary_is_counted_once(solve):
    places = [[0.5, 0.3], [0.75, 0.75], [0.25, 0.5], [0.25, 0], [1, 1], [0.26, 0.51], [0.25, 0.5]]
    run = solve.assert_split_is_invisible(sources_at(*places), 5)
    assert run.summary["totals"]["pressure"]["final"] == pytest.approx(7 * 3 * 0.1**2, rel=1e-12)


def test_a_source_is_centred_on_its_place(solve):
    pressure = solve(sources_at([0.6137, 0.4421]), "time.steps=1").field("pressure")
    centres = (np.arange(64) + 0.5) / 64
    found = [pressure.sum(1) @ centres, pressure.sum(0) @ centres] / pressure.sum()
    assert found == pytest.approx([0.6137, 0.4421], abs=2e-4)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"at": [2, 0]}, "outside the domain, where x goes from 0 to 1"),
        ({"moment": {"xy": 1}}, "needs an equation with a stress tensor"),
        ({"amplitude": {"presure": 1}}, "did you mean 'pressure'"),
        ({"rate": "x"}, "is a function of t alone"),
    ],
)
def test_a_wrong_source_is_refused(host, keys, message):
    case = sources_at([0, 0])
    case["point_source"][0] |= keys
    assert message in host(case, status=2).stderr


@pytest.mark.exhaustive
def test_an_adaptive_earthquake_does_not_depend_on_the_split(solve):
    case = {
        "equation": {"name": "elastic"},
        "fields": SOLID | {"s_speed": "y > 0.8 ? 0 : 1.5 - 0.3 * y"},
        "domain": box(32, 32, patch=8),
        "boundary": {"all": "absorbing", "y_upper": "free_surface"},
        "point_source": [{"at": [0.5, 0.5], "moment": {"xy": 1}, "rate": "t * exp(-t / 0.01)"}],
        "refinement": {"levels": 2, "variable": "velocity_x"},
        "time": {"end": 0.15},
        "output": {"maxima": ["velocity", "stress_xy"]},
    }
    run = solve.assert_split_is_invisible(case, 50)
    assert run.summary["regrids"] > 3
    # Water bears no shear, and the seismologists' moment lowers the stress.
    assert (run.field("stress_xy")[:, 108:] == 0).all()
    assert run.summary["totals"]["stress_xy"]["final"] < 0


def quake(depth, **sections):
    """A shear under y = 0, and a receiver above it."""
    case = {
        "equation": {"name": "elastic"},
        "fields": {"density": 2.7, "p_speed": 3, "s_speed": 1.7},
        "domain": box(192, 192, lower=[-3, -3], upper=[3, 3], patch=8),
        "boundary": {"all": "absorbing"},
        "point_source": [
            {"at": [0, -depth], "moment": {"xy": 1}, "rate": "exp(-((t - 0.7) / 0.2)^2)"}
        ],
        "time": {"end": 2.2},
        "output": {"fields": False, "probe": [{"name": "p", "at": [0.265625, 0.765625]}]},
    }
    return changed(case, **sections)


SEA = {"density": "y > 0 ? 1 : 2.7", "p_speed": "y > 0 ? 1 : 3", "s_speed": "y > 0 ? 0 : 1.7"}


@pytest.mark.parametrize(
    ("method", "depth"),
    of_which(product(["fv", "fd", "rkdg", "aderdg"], [0, 0.01]), ("fv", 0.01)),
)
def test_a_shear_under_the_sea_floor_leaves_the_water_calm(solve, method, depth):
    cells = {"cells": [48, 48]} if "dg" in method else {}
    run = solve(quake(depth, fields=SEA, scheme={"method": method}, domain=cells))
    assert abs(run.table("probe_p")["velocity_y"]).max() < 0.01


def test_a_shear_in_a_fluid_is_refused(host):
    assert "a fluid bears no shear" in host(quake(-0.01, fields=SEA), status=2).stderr


def test_a_shear_on_a_free_surface_radiates_nothing(solve):
    case = quake(-3, boundary={"y_upper": "free_surface"}, time={"end": 1})
    assert solve(case).largest("velocity_y") < 1e-12


@pytest.mark.parametrize("beyond", [1, 9])
def test_a_source_at_a_side_or_a_jump_keeps_its_centre_and_its_medium(solve, beyond):
    case = changed(
        sources_at([0.497, 0.4421], [0.997, 0.4421]),
        fields={"density": f"x < 0.5 ? 1 : {beyond}"},
        boundary={"x_upper": "absorbing"},
        time={"step": 1e-9, "steps": 1},
    )
    halves = solve(case).field("pressure").reshape(2, 32, 64).sum(2)
    centres = ((np.arange(64) + 0.5) / 64).reshape(2, 32)
    assert (halves * centres).sum() / halves.sum() == pytest.approx(0.747, abs=1e-4)
    assert (halves[0].sum() == pytest.approx(halves[1].sum(), rel=1e-6, abs=0)) == (beyond > 1)


@pytest.mark.parametrize(
    ("name", "given", "method"),
    of_which(
        (
            (name, given, method)
            for name, load in (("acoustic", "pressure"), ("elastic", "stress_xx"))
            for given in (load, "velocity_x")
            for method in ("fv", "rkdg", "aderdg", "fd")
        ),
        ("acoustic", "pressure", "fv"),
        ("elastic", "velocity_x", "fv"),
    ),
)
def test_a_side_holds_the_one_value_that_it_is_given(solve, name, given, method):
    speeds = {"sound_speed": 1} if name == "acoustic" else {"p_speed": 1, "s_speed": 0.5}
    case = {
        "equation": {"name": name},
        "fields": {"density": 3} | speeds,
        "domain": box(256),
        "scheme": {"method": method},
        "boundary": {"x_lower": {given: "exp(-((t - x - 0.4) / 0.1)^2)"}, "x_upper": "absorbing"},
        "time": {"end": 0.9},
        "exact": {given: "exp(-((t - x - 0.4) / 0.1)^2)"},
    }
    assert solve(case).error(given, "linf") < 0.02
    if method == "fd":  # Without the signal's slope in the ghost cells, 0.01.
        assert solve(case, "time.end=0.33").error(given, "linf") < 3e-4


@pytest.mark.exhaustive
@pytest.mark.parametrize("top", ["absorbing", "free_surface"])
def test_oblique_waves_leave_finite_differences_without_ringing(solve, top):
    case = {
        "equation": {"name": "elastic"},
        "fields": {"density": 3, "p_speed": 1, "s_speed": 0.5},
        "domain": box(96, 96),
        "scheme": {"method": "fd"},
        "initial": {"velocity_x": "exp(-((x - 0.4)^2 + (y - 0.55)^2) / 0.01)"},
        "boundary": {"all": "absorbing", "y_upper": top},
        "time": {"end": 30},
    }
    assert solve(case).largest("velocity_x") < 1e-5


@pytest.mark.exhaustive
def test_finite_differences_look_for_fronts_alike_with_any_side_start_or_restart(solve):
    case = {
        "equation": {"name": "acoustic"},
        "fields": {"density": 1, "sound_speed": 1},
        "domain": box(256),
        "scheme": {"method": "fd"},
        "boundary": {"x_lower": "absorbing", "x_upper": "absorbing"},
        "time": {"end": 3},
    }
    pulse = changed(case, initial={"pressure": "exp(-((x - 0.5) / 0.05)^2)"})
    solve.assert_split_is_invisible(pulse, 400)
    late = {"x_lower": {"pressure": "t > 5 ? (t - 5)^2 : 0"}, "x_upper": "wall"}
    struck = changed(case, initial={"velocity_x": 1}, boundary=late)
    assert "ring at a jump" in solve(struck, status=3).stderr
    driven = {"x_lower": {"pressure": "(t - 100)^2.5"}}
    run = solve(changed(case, boundary=driven, time={"start": 100, "end": 100.5}))
    assert run.field("pressure")[0] == pytest.approx((0.5 - 1 / 512) ** 2.5, rel=1e-4)
