"""Solid bodies: their shapes, their walls, and the loads on them."""

import numpy as np
import pytest

from bodies import ball, gas, naca_0012, save_stl, volume_of
from harness import ROOT, changed, of_which

EXAMPLES = ROOT / "examples" / "flow"
DISC = {"distance": "hypot(x - 0.47, y - 0.52) - 0.21"}
BLAST = {"pressure": "hypot(x - 0.12, y - 0.15) < 0.1 ? 1000 : 0.01"}


def in_circle(equation, **sections):
    return {
        "constants": {"n": 32},
        "equation": equation,
        "domain": {"lower": [-1.05, -1.07], "upper": [1.15, 1.13], "cells": ["n", "n"], "patch": 8},
        "solid": {"distance": "1 - hypot(x, y)"},
        "boundary": {"all": "wall"},
        "time": {"end": 2},
    } | sections


def test_a_gas_that_turns_within_a_circle_converges_at_second_order(solve):
    stratified = "exp((x^2 + y^2) / 8)"
    state = {"density": stratified, "pressure": stratified}
    state |= {"velocity_x": "-y / 2", "velocity_y": "x / 2"}
    case = in_circle({"name": "euler"}, initial=state, exact=state)
    runs = [solve(case, f"constants.n={n}") for n in (32, 128)]
    assert np.log2(runs[0].error("velocity_x") / runs[1].error("velocity_x")) / 2 > 1.85
    wall = runs[1].table("surface")
    assert wall["pressure"] == pytest.approx(np.exp(1 / 8), rel=5e-4)
    assert wall["area"].sum() == pytest.approx(2 * np.pi, rel=1e-4)
    assert wall["normal_x"] == pytest.approx(-wall["x"], abs=1e-3)


def test_a_gas_at_rest_stays_so_and_takes_the_steps_of_an_empty_box(solve):
    case = gas(DISC, 32, 32) | {"time": {"end": 1}}
    run = solve(case)
    assert run.largest("velocity_x") < 1e-14
    assert abs(run.table("history")["force_x"]).max() < 1e-14
    assert run.summary["steps"] == np.ceil(2 * 32 * 1.4**0.5 / 0.9)
    assert volume_of(run) == pytest.approx(1 - np.pi * 0.21**2, rel=2e-3)


@pytest.mark.parametrize(("order", "levels"), of_which([(1, 0), (2, 0), (2, 2), (5, 1)], (2, 2)))
@pytest.mark.slow
def test_a_strong_blast_around_a_body_conserves_on_any_ranks_and_across_a_restart(
    solve, order, levels
):
    case = changed(
        gas(DISC, 32, 32, **BLAST),
        scheme={"order": order},
        refinement={"levels": levels, "variable": "density"},
    )
    case["time"] = {"end": 0.04}
    run = solve.assert_split_is_invisible(case, 10)
    for name in ("density", "energy"):
        assert run.drift(name) < 1e-13 * run.summary["totals"][name]["initial"]
    assert run.table("history")["force_x"].max() > 1
    offloaded = solve(
        case, "compute.residency=offload", "compute.keep_on_device=false", "compute.batch=7"
    )
    assert offloaded.outcome() == run.outcome()
    assert offloaded.text("surface.csv") == run.text("surface.csv")


@pytest.mark.parametrize("half_width", [0, 1e-3, 0.02])
def test_nothing_passes_a_plate_however_thin(solve, half_width):
    across = "(0.8 * x + 0.6 * y - 0.71)"
    plate = {"distance": f"abs({across}) - {half_width}"}
    case = gas(plate, 32, 32, pressure=f"{across} < 0 ? 10 + 90 * (x < 0.2) : 1") | {
        "time": {"end": 0.5}
    }
    run = solve(case)
    x, y = np.meshgrid(*[(np.arange(32) + 0.5) / 32] * 2, indexing="ij")
    behind = (0.8 * x + 0.6 * y > 0.71) & (run.field("solid") == 0)
    assert abs(run.field("pressure")[behind] - 1).max() < 1e-13
    assert run.drift("density") < 1e-14


@pytest.mark.parametrize("pressure", [1, 20])
def test_the_force_on_a_body_is_the_momentum_that_the_gas_loses(solve, pressure):
    """The disc lies across the periodic sides. A row holds the force of the step after it."""
    disc = {"distance": "hypot(min(x, 1 - x), y - 0.5) - 0.2"}
    case = gas(disc, 32, 32, velocity_x=0.5, pressure=pressure) | {
        "boundary": {"all": "periodic"},
        "time": {"steps": 60},
    }
    run = solve(case, "output.history_every=0")
    history, totals = run.table("history"), run.summary["totals"]["momentum_x"]
    impulse = history["force_x"][:-1] @ np.diff(history["t"])
    assert impulse == pytest.approx(totals["initial"] - totals["final"], rel=1e-9)
    assert volume_of(run) == pytest.approx(1 - np.pi * 0.04, rel=2e-3)


@pytest.mark.exhaustive
def test_at_order_5_a_row_holds_the_force_at_its_own_time(solve):
    case = gas(DISC, 32, 32, velocity_x=0.5) | {"boundary": {"all": "periodic"}, "time": {"end": 1}}
    run = solve(case, "scheme.order=5", "output.history_every=0")
    history, totals = run.table("history"), run.summary["totals"]["momentum_x"]
    impulse = np.trapezoid(history["force_x"], history["t"])
    assert impulse == pytest.approx(totals["initial"] - totals["final"], rel=2e-3)


@pytest.mark.slow
def test_a_viscous_gas_between_two_cylinders_has_couettes_torque(solve):
    rules = [
        {
            "where": "hypot(x, y) < 0.75",
            "kind": "isothermal",
            "temperature": 1,
            "velocity_x": "-y / 10",
            "velocity_y": "x / 10",
        },
        {"kind": "isothermal", "temperature": 1},
    ]
    turning = "(1 / (x^2 + y^2) - 1) / 30"
    state = {"velocity_x": f"-y * {turning}", "velocity_y": f"x * {turning}"}
    case = in_circle(
        {"name": "navier_stokes", "viscosity": 0.02},
        initial={"density": 1, "pressure": 1} | state,
        exact=state,
    )
    case["solid"] = {"distance": "min(1 - hypot(x, y), hypot(x, y) - 0.5)", "boundary": rules}
    runs = [solve(case, f"constants.n={n}", "time.end=4") for n in (32, 64)]
    assert np.log2(runs[0].error("velocity_x") / runs[1].error("velocity_x")) > 1.7
    wall = runs[1].table("surface")
    torques = wall["area"] * (wall["x"] * wall["traction_y"] - wall["y"] * wall["traction_x"])
    is_inner = np.hypot(wall["x"], wall["y"]) < 0.75
    for part, sign in ((is_inner, -1), (~is_inner, 1)):
        assert torques[part].sum() == pytest.approx(sign * 4 * np.pi * 0.02 / 30, rel=0.02)
    assert runs[1].drift("density") < 1e-13


SOUND = {
    "unknowns": ["p", "v_x", "v_y"],
    "flux_x": ["v_x", "p", 0],
    "flux_y": ["v_y", 0, "p"],
    "speed_x": 1,
    "speed_y": 1,
}


@pytest.mark.slow
def test_an_equation_of_ones_own_gets_its_wall_from_its_vector(solve):
    """The lowest round mode of a drum, with the series of the Bessel function."""
    terms = np.cumprod([1] + [-(3.8317059702**2) / 4 / n**2 for n in range(1, 12)])
    mode = " + ".join(f"({term}) * (x^2 + y^2)^{n}" for n, term in enumerate(terms))
    case = in_circle(SOUND, initial={"p": mode}, exact={"p": f"({mode}) * cos(3.8317059702 * t)"})
    errors = [solve(case, f"constants.n={n}").error("p") for n in (48, 192)]
    assert np.log2(errors[0] / errors[1]) / 2 > 1.8
    lopsided = changed(case, equation={"flux_x": ["4 * v_x", "p", 0], "speed_x": 2})
    assert "the same in all directions" in solve(lopsided, status=2).stderr


@pytest.mark.parametrize("binary", of_which([(True,), (False,)], (True,)))
@pytest.mark.slow
def test_a_ball_from_stl_is_that_of_its_distance(solve, binary):
    stl = save_stl(solve.folder / "Ball.STL", ball([0, 0, 0], 300), binary)
    stl |= {"scale": 1e-3, "shift": [0.5, 0.52, 0.47]}
    exact = {"distance": "sqrt((x - 0.5)^2 + (y - 0.52)^2 + (z - 0.47)^2) - 0.3"}
    runs = [
        solve(gas(each, 24, 24, 24, pressure="1 + z", velocity_x=0.5) | {"time": {"steps": 20}})
        for each in (stl, exact)
    ]
    volume = 4 / 3 * np.pi * 0.3**3
    for run in runs:
        assert 1 - volume_of(run) == pytest.approx(volume, rel=0.03)
        assert run.drift("density") < 1e-14
    forces = [run.table("history")["force_x"] for run in runs]
    assert abs(forces[0] - forces[1]).max() < 0.01 * forces[1].max()


@pytest.mark.parametrize(
    ("spoil", "words"),
    [(lambda data: data[:-70], "cut off"), (lambda data: b"solid x\nendsolid x\n", "no triangles")],
)
def test_a_damaged_stl_file_is_refused(host, spoil, words):
    solid = save_stl(host.folder / "ball.stl", ball([0.5] * 3, 0.3, 6))
    (host.folder / "ball.stl").write_bytes(spoil((host.folder / "ball.stl").read_bytes()))
    assert words in host(gas(solid, 8, 8, 8), status=2).stderr


def test_a_surface_with_a_hole_is_refused(host):
    solid = save_stl(host.folder / "ball.stl", np.delete(ball([0.5] * 3, 0.3, 6), 30, axis=0))
    assert (
        "is not closed, so it has no inside: 3 edges" in host(gas(solid, 8, 8, 8), status=2).stderr
    )


def test_an_aerofoil_reads_the_same_in_each_format(host):
    upper = naca_0012()
    lower = upper * [1, -1]

    def rows(points, separator=" "):
        return "".join(f"{x}{separator}{y}\n" for x, y in points)

    texts = [
        "NACA 0012 AIRFOILS\n" + rows([*upper[::-1], *lower[1:]]),
        "NACA 0012\n80. 80.\n\n" + rows(upper) + "\n" + rows(lower),
        "y;x\n" + rows(np.flip([*lower, *upper[-2:0:-1]], axis=1), ";"),
    ]
    solid = {"file": "foil.dat", "scale": 0.7, "angle": -10, "shift": [0.1, 0.5]}
    for text in texts:
        (host.folder / "foil.dat").write_text(text)
        area = 1 - volume_of(host(gas(solid, 128, 128)))
        assert area == pytest.approx(0.49 * 2 * np.trapezoid(upper[:, 1], upper[:, 0]), rel=0.01)


def test_a_box_keeps_its_corners_and_may_hold_the_fluid(host):
    (host.folder / "box.csv").write_text("x,y\n0.1,0.2\n0.81,0.2\n0.81,0.73\n0.1,0.73\n")
    run = host(gas({"file": "box.csv", "fluid": "inside"}, 32, 32))
    assert run.table("surface")["area"].sum() == pytest.approx(2 * (0.71 + 0.53), rel=1e-4)


def test_output_leaves_out_the_solid_and_reads_the_fluid_on_its_surface(host):
    """The initial pressure is negative within the disc."""
    case = gas(DISC, 32, 32, pressure="hypot(x - 0.47, y - 0.52) - 0.1")
    line = {"name": "cut", "from": [0, 0.52], "to": [1, 0.52], "points": 101}
    case["output"] = {"line": [line], "probe": [{"name": "nose", "at": [0.26, 0.52]}]}
    run = host(case)
    assert run.summary["extrema"]["pressure"]["min"] > 0.11
    assert run.table("probe_nose")["pressure"] == pytest.approx(0.13, abs=0.02)
    cut = run.table("line_cut")
    assert np.isnan(cut["pressure"][abs(cut["x"] - 0.47) < 0.2]).all()
    assert np.isfinite(cut["pressure"][abs(cut["x"] - 0.47) >= 0.21]).all()


@pytest.mark.parametrize(
    ("sections", "words"),
    [
        ({"solid": {"distance": "hypot(x - 5, y) - 1"}}, "lies outside the domain"),
        ({"solid": {"distance": "-1 - x"}}, "leaves no cell of fluid"),
        ({"solid": {"distance": "sqrt(x - 0.5) - 0.3"}}, "is not a number at"),
        ({"solid": {"distance": "x - t"}}, "does not move"),
        ({"solid": {"boundary": "outflow"}}, "nothing passes through a solid"),
        ({"solid": {"file": "body.stl"}}, "either a 'distance' or a 'file'"),
        ({"scheme": {"method": "rkdg"}}, 'needs method = "fv"'),
        ({"equation": {"acceleration": [0, -1]}}, "as a [source]"),
        ({"output": {"probe": [{"name": "a", "at": [0.5, 0.5]}]}}, "the probe 'a' lies within it"),
    ],
)
def test_a_solid_that_cannot_be_is_refused(host, sections, words):
    assert words in host(changed(gas(DISC, 32, 32), **sections), status=2).stderr


def test_a_restart_with_another_solid_or_none_is_refused(host):
    case = gas({"distance": "hypot(x - 0.47, y - 0.52) - radius"}, 32, 32)
    case |= {"constants": {"radius": 0.21}, "time": {"steps": 2}, "checkpoint": {"every_steps": 1}}
    restart = ["--restart", host(case).folder / "checkpoint_1.h5"]
    smaller = changed(case, constants={"radius": 0.2})
    for other in (smaller, {key: case[key] for key in case if key != "solid"}):
        assert "the solid's surface" in host(other, options=restart, status=2).stderr


@pytest.mark.exhaustive
def test_a_bow_shock_has_its_distance_and_the_pitot_pressure(solve):
    run = solve(EXAMPLES / "bow_shock.toml", "domain.patch=8")
    assert run.table("probe_nose")["pressure"][-1] == pytest.approx(12.061, rel=0.01)
    axis = run.table("line_axis")
    assert -1 - axis["x"][axis["density"] > 3.4][0] == pytest.approx(0.70, rel=0.03)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["aerofoil", "cylinder"])
def test_an_example_starts_with_the_stream_pushing_on_its_body(solve, name):
    run = solve(EXAMPLES / f"{name}.toml", "time.steps=3")
    assert run.table("history")["force_x"][-1] > 0
    assert list(run.folder.glob("*_0001.png"))
