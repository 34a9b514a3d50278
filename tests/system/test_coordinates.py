"""Finite volumes in curved coordinates, and with logarithmic spacing."""

import numpy as np
import pytest

from curved_cases import MESHES, relative_drifts, stirred_gas
from harness import ROOT, box, changed, of_which

VOLUMES = {"r": np.pi, "r, z": 2 * np.pi, "disc": np.pi, "cylinder": np.pi, "globe": 4 * np.pi}
VOLUMES |= dict.fromkeys(["spherical r", "r, theta", "ball"], 4 / 3 * np.pi)
VOLUMES |= {"ring": np.pi * 15 / 16, "log r, theta": np.pi * 21 / 16, "shell": np.pi * 7 / 6}
CURVED = [(name,) for name in VOLUMES]
SEVERAL_AXES = [name for name in VOLUMES if len(MESHES[name].cells) > 1]
REFINED = {"levels": 2, "variable": "pressure", "refine_above": 0.3}
ISOTHERMAL = str(ROOT / "examples" / "custom" / "isothermal.hpp")


def assert_conserves(run):
    assert max(relative_drifts(run).values()) < 1e-13
    assert run.summary["totals"]["density"]["final"] == pytest.approx(
        run.table("history")["mass"][-1]
    )


@pytest.mark.parametrize(
    "name", of_which(CURVED, ("spherical r",), ("r, z",), ("disc",), ("ball",))
)
def test_a_gas_keeps_its_totals_and_stays_at_rest(solve, name):
    case = stirred_gas(MESHES[name])
    stirred = solve(case)
    assert_conserves(stirred)
    assert stirred.table("history")["volume"] == pytest.approx(VOLUMES[name], rel=1e-14)
    assert stirred.summary["repairs"] == {"first_order": 0, "shortened": 0}
    still = solve(case, "constants.stir=0")
    assert still.largest("velocity_x") == 0
    assert len(set(still.summary["extrema"]["pressure"].values())) == 1


@pytest.mark.parametrize("name", of_which([("disc",), ("r, theta",), ("globe",)], ("disc",)))
def test_narrow_cells_do_not_collapse_the_step(solve, name):
    case = changed(stirred_gas(MESHES[name]), constants={"stir": 0, "n": 64}, time={"end": 0.1})
    width = np.pi / 128 if name == "globe" else 1 / 64
    on_squares = 0.1 * 2 * np.sqrt(1.4 * 0.7 / 1.3) / (0.9 * width)
    assert solve(case).summary["steps"] < 3 * on_squares


VARIANTS = {
    "order 1": {"scheme": {"order": 1, "riemann": "rusanov"}, "time": {"end": 4}},
    "order 5": {"scheme": {"order": 5}},
    "viscous": {"equation": {"name": "navier_stokes", "viscosity": 0.02}},
    "gravity": {
        "equation": {"potential": "arm^2 + Z"},
        "output": {"history": {"mass": "density", "energy": "energy + density * (arm^2 + Z)"}},
    },
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "variant"),
    of_which(
        [(name, variant) for name in VOLUMES for variant in VARIANTS],
        ("r, z", "order 1"),
        ("r, theta", "viscous"),
    ),
)
def test_other_schemes_and_terms_conserve(solve, name, variant):
    run = solve(changed(stirred_gas(MESHES[name]), **VARIANTS[variant]))
    assert_conserves(run)
    assert run.summary["repairs"]["shortened"] == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "variant", "stepping"),
    of_which(
        [
            (name, *rest)
            for name in SEVERAL_AXES
            for rest in [("viscous", "local"), ("gravity", "global")]
        ],
        ("disc", "viscous", "local"),
    ),
)
def test_an_adaptive_mesh_conserves_on_any_ranks_and_across_a_restart(
    solve, name, variant, stepping
):
    mesh = MESHES[name]
    case = changed(
        changed(stirred_gas(mesh), **VARIANTS[variant]),
        domain={"patch": 8},
        refinement=REFINED | {"levels": 4 - len(mesh.cells)},
        time={"stepping": stepping, "end": 0.2},
    )
    if variant == "viscous":
        case = changed(case, equation={"viscosity": 3e-4})
    run = solve.assert_split_is_invisible(case, 4)
    assert_conserves(run)
    assert len(mesh.cells) == 3 or run.summary["regrids"] > 0


@pytest.mark.slow
def test_offloading_and_the_other_kernels_give_the_same_bits(solve):
    case = changed(stirred_gas(MESHES["disc"]), time={"end": 0.1})
    whole = solve(case)
    for settings in (["compute.residency=offload", "compute.batch=1"], ["compute.kernel=batched"]):
        other = solve(case, *settings)
        assert other.outcome() == whole.outcome()
        assert other.text("history.csv") == whole.text("history.csv")


def test_each_back_end_has_curved_coordinates(each):
    case = changed(stirred_gas(MESHES["disc"]), **VARIANTS["gravity"])
    assert_conserves(each(changed(case, time={"end": 0.1})))


def drifting_blob(name):
    """A blob of density in a uniform wind, which crosses the axis if the mesh has the angle."""
    mesh = MESHES[name]
    wind = {
        "r, z": (0, 0, 0.3),
        "disc": (0.3, 0.1, 0),
        "ring": (0.3, 0.1, 0),
        "stretched": (0.3, 0.1, 0),
    }
    u = wind.get(name, (0, 0, 0.3) if "theta" in name else (0.3, 0.1, 0.15))
    way = " + ".join(
        f"({axis} - {speed} * (t - 0.3))^2" for axis, speed in zip("XYZ", u, strict=True)
    )
    exact = {"density": f"1 + exp(-({way}) / 0.1)", "pressure": 1}
    state = exact | mesh.vector("velocity", *u)
    return mesh.case(
        equation={"name": "euler"},
        initial=state,
        boundary={"all": state},
        time={"end": 0.6},
        exact=exact,
    )


@pytest.mark.parametrize(
    "name",
    of_which([(name,) for name in [*SEVERAL_AXES, "stretched"] if name != "globe"], ("disc",)),
)
def test_a_flow_across_the_axis_has_order_2(solve, name):
    assert solve.order(drifting_blob(name), 32, "density") > 1.85


@pytest.mark.slow
def test_a_spherical_sound_wave_has_order_2(solve):
    """The equation is a non-conservative product, and the wave passes through the origin."""
    f = "exp(-(({}) / 0.15)^2)"
    ingoing, outgoing = f.format("t - 0.5 + x"), f.format("t - 0.5 - x")
    slopes = f"2 * ((t - 0.5 + x) * {ingoing} + (t - 0.5 - x) * {outgoing}) / 0.15^2"
    exact = {
        "pressure": f"2 * ((t - 0.5 + x) * {ingoing} - (t - 0.5 - x) * {outgoing}) / (0.15^2 * x)",
        "velocity_x": f"-({slopes}) / x - ({ingoing} - {outgoing}) / x^2",
    }
    case = MESHES["spherical r"].case(
        equation={"name": "acoustic"},
        fields={"density": 1, "sound_speed": 1},
        initial=exact,
        boundary={"all": exact},
        time={"end": 0.8},
        exact=exact,
    )
    assert solve.order(case, 256, "pressure") > 1.85


@pytest.mark.slow
def test_water_that_circles_the_globe_over_its_poles_has_order_2(solve):
    mesh = MESHES["globe"]
    exact = {"surface": "1 - 0.3^2 / 2 * X^2"}
    case = mesh.case(
        equation={"name": "shallow_water", "gravity": 1},
        initial=exact | mesh.vector("velocity", 0, "-0.3 * Z", "0.3 * Y"),
        time={"end": 2},
        exact=exact,
    )
    assert solve.order(case, 16, "surface") > 1.85


@pytest.mark.exhaustive
def test_a_sea_on_an_adaptive_globe_stays_at_rest_and_keeps_its_water(solve):
    case = MESHES["globe"].case(
        constants={"wave": 0},
        equation={"name": "shallow_water", "gravity": 1},
        fields={"bed": "abs(y) > 70 ? -1 : -0.5 + 0.7 * X * Y + 0.3 * Z * X^2"},
        domain={"patch": 8},
        initial={"surface": "wave * exp(-8 * ((X - 1)^2 + Y^2 + (Z - 0.5)^2))"},
        refinement={"levels": 1, "region": "abs(x - 200 * t + 90) < 30 && y > 10"},
        time={"end": 0.5},
    )
    still = solve(case)
    assert still.summary["regrids"] > 2
    assert max(still.largest("discharge_x"), still.largest("discharge_y")) < 1e-14
    assert solve(case, "constants.wave=0.1").drift("depth") < 1e-14 * 2 * np.pi


@pytest.mark.slow
def test_water_that_enters_a_map_is_counted_by_true_lengths(solve):
    case = {
        "equation": {"name": "shallow_water"},
        "domain": {
            "coordinates": "geographic",
            "lower": [10, 50],
            "upper": [10.2, 50.1],
            "cells": [32, 16],
        },
        "fields": {"bed": -20},
        "initial": {"surface": 0},
        "boundary": {"all": "wall", "y_upper": {"kind": "discharge", "total": 500}},
        "time": {"end": 600},
    }
    assert solve(case).drift("depth") == pytest.approx(500 * 600, rel=1e-9)


@pytest.mark.parametrize(
    ("name", "wall"),
    of_which(
        [("ring", "wall"), ("ring", "no_slip"), ("r, z", "wall"), ("log r, theta", "wall")],
        ("ring", "no_slip"),
    ),
)
def test_a_rigid_rotation_is_of_second_order_up_to_the_walls(solve, name, wall):
    """A cell at the wall with an error of first order would make the viscosity heat the gas."""
    mesh = MESHES[name]
    velocity = mesh.vector("velocity", "-Y", "X", 0)
    exact = {"pressure": "1 + arm^2 / 2"} | velocity
    walls = {"all": "wall"}
    if wall == "no_slip":
        turning = {"kind": wall, "velocity_x": 0, "velocity_y": "x"}
        walls = {"x_lower": turning, "x_upper": turning}
    case = mesh.case(
        equation={"name": "navier_stokes", "viscosity": 0.01, "prandtl": 1e9},
        initial=exact | {"density": 1},
        boundary=walls,
        time={"end": 0.5},
        exact=exact,
    )
    coarse, fine = (solve(case, f"constants.n={n}") for n in (32, 64))
    assert np.log2(coarse.error("pressure") / fine.error("pressure")) > 1.8
    assert np.log2(coarse.error("pressure", "linf") / fine.error("pressure", "linf")) > 1.4
    assert fine.drift("density") < 1e-13


@pytest.mark.exhaustive
def test_a_curved_wall_of_two_kinds_lets_nothing_through(solve):
    walls = {"x_upper": [{"where": "y < 2", "kind": "no_slip"}, {"kind": "wall"}]}
    run = solve(changed(stirred_gas(MESHES["ring"]), **VARIANTS["viscous"], boundary=walls))
    assert max(run.drift("density"), run.drift("energy")) < 1e-13


@pytest.mark.exhaustive
def test_a_flow_in_a_pipe_has_poiseuilles_profile(solve):
    case = {
        "equation": {"name": "navier_stokes", "viscosity": 0.1, "acceleration": [0, 0.01]},
        "domain": box(16, 4, coordinates="cylindrical"),
        "initial": {"density": 1, "pressure": 1},
        "boundary": {"all": "periodic", "x_upper": "no_slip"},
        "time": {"end": 20},
        "exact": {"velocity_y": "0.01 / 0.4 * (1 - x^2)"},
    }
    assert solve(case).error("velocity_y", "linf") < 0.002 * 0.025


@pytest.mark.slow
def test_a_force_free_field_stays_and_its_divergence_is_cleaned(solve):
    """Gold and Hoyle's flux rope, with a monopole of the strength `fault`."""
    exact = {"magnetic_y": "1 / (1 + 4 * x^2)", "magnetic_z": "2 * x / (1 + 4 * x^2)"}
    case = MESHES["r, z"].case(
        constants={"fault": 0},
        equation={"name": "mhd"},
        initial=exact
        | {"density": 1, "pressure": 1, "magnetic_x": "fault * x * exp(-(x^2 + y^2) / 0.04)"},
        boundary={"all": "periodic", "x_upper": "wall"},
        time={"end": 2},
        exact=exact,
        output={"history": {"squares": "(dx_magnetic_x + dy_magnetic_y + dz_magnetic_z)^2"}},
    )
    assert solve.order(case, 32, "magnetic_z") > 1.8
    squares = solve(case, "constants.n=32", "constants.fault=1").table("history")["squares"]
    assert squares[-1] < 1e-4 * squares[0]


@pytest.mark.slow
def test_a_cold_gas_that_swirls_on_the_axis_gets_through(solve):
    case = changed(
        stirred_gas(MESHES["r, z"]), initial={"pressure": 1e-3, "velocity_z": 1}, time={"end": 2}
    )
    drifts = relative_drifts(solve(case))
    assert max(drifts["mass"], drifts["energy"]) < 1e-13
    assert drifts["spin"] < 3e-3


@pytest.mark.slow
def test_a_users_header_and_an_inline_scalar_need_nothing_new(solve):
    mesh = MESHES["r, z"]
    gas = mesh.case(
        equation={"file": ISOTHERMAL},
        initial={"density": "1 + (hypot(x, y) < 0.3)", "momentum_z": "x"},
        boundary={"all": "wall"},
        time={"end": 0.5},
        output={"history": {"mass": "density", "spin": "x * momentum_z"}},
    )
    assert_conserves(solve(gas))
    exact = {"u": "exp(-x^2 / (0.04 * (t + 1))) / (t + 1)^1.5"}
    heat = MESHES["spherical r"].case(
        equation={"unknowns": ["u"], "flux_x": [0], "gradient_flux_x": ["-0.01 * dx_u"]},
        initial=exact,
        boundary={"all": exact},
        time={"end": 1},
        exact=exact,
    )
    assert solve.order(heat, 32, "u") > 1.9


@pytest.mark.slow
def test_a_point_source_on_the_axis_gives_its_whole_amount(solve):
    case = changed(stirred_gas(MESHES["r, z"]), constants={"stir": 0}, time={"end": 0.1})
    run = solve(case | {"point_source": [{"at": [0, 0.1], "rate": 2, "amplitude": {"energy": 1}}]})
    assert run.drift("energy") == pytest.approx(0.2, rel=1e-12)


def test_a_rounded_pi_closes_the_circle(host):
    case = stirred_gas(MESHES["disc"])
    assert host(case, "domain.upper=[1, 6.2832]").outcome() == host(case).outcome()


@pytest.mark.slow
def test_an_angle_near_a_multiple_of_pi_stays_as_it_is_typed(host):
    domain = box(16, 16, coordinates="polar") | {"lower": [0.5, 1.57], "upper": [1, 1.58]}
    run = host(PLAIN | {"domain": domain, "time": {"end": 0}})
    assert run.summary["totals"]["density"]["final"] == pytest.approx(0.375 * 0.01, rel=1e-12)


@pytest.mark.slow
def test_arrays_and_lines_follow_logarithmic_cells(host):
    centres = 1e-3 * 1e6 ** ((np.arange(16) + 0.5) / 16)
    np.save(host.folder / "density.npy", 1 / centres)
    case = PLAIN | {
        "domain": box(16, coordinates="spherical", spacing="log") | {"lower": 1e-3, "upper": 1e3},
        "initial": {"density": {"file": "density.npy"}, "pressure": 1},
        "time": {"end": 0},
        "output": {"line": [{"name": "r", "from": 1e-3, "to": 1e3}]},
    }
    line = host(case).table("line_r")
    assert line["x"] == pytest.approx(centres, rel=1e-12)
    assert line["density"] == pytest.approx(1 / centres, rel=1e-12)


PLAIN = {
    "equation": {"name": "euler"},
    "domain": box(16, 16, coordinates="polar"),
    "initial": {"density": 1, "pressure": 1},
    "boundary": {"all": "wall"},
    "time": {"end": 0.1},
}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"domain": {"upper": [1, 360]}}, "phi here, which spans at most 2 pi, in radians"),
        ({"domain": {"lower": [-1, 0]}}, "r here, which cannot be negative"),
        ({"domain": {"coordinates": "spherical", "upper": [1, 4]}}, "lies within 0 and pi"),
        ({"domain": {"coordinates": "geographic", "upper": [1, 91]}}, "within -90 and 90"),
        ({"domain": {"spacing": ["log", "uniform"]}}, "to begin above 0"),
        (
            {"domain": {"spacing": ["uniform", "log"]}},
            "the angle phi, whose spacing must be uniform",
        ),
        ({"domain": {"spacing": "log"}}, "for each of the 2 axes"),
        ({"domain": {"radius": 2}}, 'is for coordinates = "geographic"'),
        ({"domain": box(8, 8, 8, coordinates="cylindrical")}, 'take "polar"'),
        ({"boundary": {"x_lower": "outflow"}}, "has no area"),
        ({"boundary": {"x_upper": "axis"}}, "only a side at r = 0"),
        ({"domain": {"lower": [0.5, 0]}, "boundary": {"all": "periodic"}}, "x cannot be periodic"),
        ({"scheme": {"method": "rkdg"}}, 'only method = "fv"'),
        ({"equation": {"acceleration": [0, 1]}}, "must be 0 along phi"),
        ({"compute": {"residency": "stream"}}, "cannot be streamed"),
        ({"refinement": {"levels": 19, "variable": "density"}}, "over the limit of 4194304"),
    ],
)
def test_what_cannot_work_is_refused(host, changes, message):
    assert message in host(changed(PLAIN, **changes), status=2).stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("equation", "more", "message"),
    [
        ({"name": "elastic"}, {"fields": {"density": 1, "p_speed": 2, "s_speed": 1}}, "a tensor"),
        ({"name": "shallow_water"}, {}, "must compile for that dimension"),
        ({"unknowns": ["v_x", "v_y"], "flux_x": [0, 0], "flux_y": [0, 0]}, {}, "go on to v_z"),
    ],
)
def test_an_equation_that_cannot_turn_with_the_axes_is_refused(host, equation, more, message):
    case = changed(PLAIN, domain={"coordinates": "cylindrical"}) | {
        "equation": equation,
        "initial": {},
    }
    assert message in host(case | more, status=2).stderr


def test_a_restart_cannot_change_the_coordinates(host):
    case = changed(stirred_gas(MESHES["r, z"]), checkpoint={"every_steps": 5})
    restart = ["--restart", host(case).folder / "checkpoint_5.h5"]
    flat = changed(case, domain={"coordinates": "cartesian"}, boundary={"all": "wall"})
    flat |= {"initial": PLAIN["initial"], "output": {}}
    assert (
        "has cylindrical; a restart cannot change" in host(flat, options=restart, status=2).stderr
    )
