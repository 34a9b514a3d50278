"""Gradient fluxes with discontinuous Galerkin and finite differences, and DG's split form."""

import tomllib
from itertools import product

import numpy as np
import pytest

from cases import adaptive_blast, by, scalar, sod
from harness import AXES, ROOT, box, changed, of_which

TAYLOR_GREEN = changed(
    tomllib.loads((ROOT / "examples" / "flow" / "taylor_green.toml").read_text()),
    domain={"patch": 2},
    scheme={"order": 4},
    output={"images": []},
)
SCHEMES = [*product(["rkdg"], range(2, 7)), ("fd", 4)]


def on_nodes(method, order, case):
    """The constant n then counts elements, or threes of cells."""
    cells = ["3 * n" if method == "fd" else "n"] * len(case["domain"]["cells"])
    limiter = {} if method == "fd" else {"limiter": "none"}
    return changed(
        by(method, order, case, **limiter),
        constants={"n": 4},
        domain={"cells": cells, "patch": 6 if method == "fd" else 2},
    )


def skew_diffusion(dim):
    """A wave drifts and decays, with a diffusivity tensor that is almost singular."""
    axes = AXES[:dim]
    total = " + ".join(f"d{axis}_u" for axis in axes)
    decay = 4 * np.pi**2 * (0.02 * dim**2 + 0.001 * dim)
    wave = f"sin(2 * pi * ({' + '.join(axes)} - {0.3 * dim} * t)) * exp(-{decay} * t)"
    equation = {"unknowns": ["u"]}
    for axis in axes:
        equation[f"flux_{axis}"] = ["0.3 * u"]
        equation[f"gradient_flux_{axis}"] = [f"-0.02 * ({total}) - 0.001 * d{axis}_u"]
    return {
        "equation": equation,
        "domain": box(*[8] * dim),
        "initial": {"u": wave},
        "boundary": {"all": "periodic"},
        "time": {"end": 0.1},
        "exact": {"u": wave},
    }


@pytest.mark.parametrize(
    ("method", "order", "dim"),
    of_which(
        [*((*each, 2) for each in SCHEMES), ("rkdg", 3, 3), ("fd", 4, 3)],
        ("rkdg", 3, 2),
        ("fd", 4, 2),
    ),
)
@pytest.mark.slow
def test_diffusion_keeps_the_design_order_across_level_jumps(solve, method, order, dim):
    case = on_nodes(method, order, skew_diffusion(dim))
    case["refinement"] = {"levels": 1, "region": "abs(x - 0.625) < 0.124 && abs(y - 0.5) < 0.249"}
    assert solve.order(case, 8, "u") > order - 0.3
    if method == "rkdg":
        assert solve(case).drift("u") < 1e-15


@pytest.mark.exhaustive
@pytest.mark.parametrize(("method", "order"), [*SCHEMES, ("rkdg", 9)])
@pytest.mark.parametrize("drift", [0, 3, 30])
def test_noise_decays_at_the_longest_step(solve, method, order, drift):
    case = changed(
        on_nodes(method, order, skew_diffusion(2)),
        constants={"drift": drift},
        equation={"flux_x": ["drift * u"], "flux_y": ["drift * u"]},
        scheme={"cfl": 1},
        initial={"u": "1 + 1e-9 * sin(1e5 * (x * x + 3 * x * y + 7 * y))"},
        boundary={"x_lower": {"u": 1}, "x_upper": {"u": 1}},
        refinement={"levels": 1, "region": "x < 0.4 && y < 0.4"},
    )
    run = solve(case | {"time": {"steps": 2000}, "exact": {"u": 1}})
    assert run.error("u", "l2") < 2e-10


@pytest.mark.exhaustive
@pytest.mark.parametrize(("method", "order"), [("fv", 2), ("rkdg", 4), ("fd", 4)])
def test_noise_decays_if_heat_flows_only_along_the_diagonal(solve, method, order):
    case = changed(
        by(method, order, skew_diffusion(3), cfl=1, limiter="none"),
        equation={f"flux_{axis}": ["0"] for axis in AXES}
        | {f"gradient_flux_{axis}": ["-dx_u - dy_u - dz_u"] for axis in AXES},
        initial={"u": "1 + 1e-9 * sin(1e5 * (x * x + 3 * x * y + 7 * y + x * z * z))"},
    )
    assert solve(case | {"time": {"steps": 500}, "exact": {"u": 1}}).error("u", "l2") < 7e-10


@pytest.mark.parametrize(("method", "order"), of_which(SCHEMES, ("rkdg", 4), ("fd", 4)))
def test_values_on_the_sides_hold_at_the_design_order(solve, method, order):
    """A conductivity e^x carries a source's heat to two cold sides."""
    steady = "sin(pi * x)"
    source = f"exp(x) * (pi^2 * {steady} - pi * cos(pi * x))"
    case = changed(
        scalar("0", "0", steady, gradient_flux_x=["-k * dx_u"], source=[source]),
        fields={"k": "exp(x)"},
        boundary={"all": {"u": 0}},
        exact={"u": steady},
        time={"end": 0.05},
    )
    assert solve.order(on_nodes(method, order, case), 4, "u") > order - 0.3


def couette():
    """Gas between an insulated wall, and a cold one that slides. Its own friction heats it."""
    state = {
        "density": "1 / (1 + 0.25 * 0.72 / 7 * (1 - y^2))",
        "velocity_x": "0.5 * y",
        "pressure": 1,
    }
    return {
        "equation": {"name": "navier_stokes", "viscosity": 0.05},
        "domain": box(8, 8),
        "initial": state,
        "boundary": {
            "all": "periodic",
            "y_lower": "no_slip",
            "y_upper": {"kind": "isothermal", "temperature": 1, "velocity_x": 0.5},
        },
        "time": {"end": 0.3},
        "exact": state,
    }


@pytest.mark.parametrize(("method", "order"), of_which(SCHEMES, ("rkdg", 3), ("fd", 4)))
@pytest.mark.slow
def test_couette_flow_converges_at_the_design_order(solve, method, order):
    case = on_nodes(method, order, couette())
    assert solve.order(case, 16 if order == 2 else 4, "density") > order - 0.3
    assert solve(case, "time.steps=100").drift("density") < 1e-14


@pytest.mark.parametrize(
    ("method", "order", "cells"), of_which([("fv", 2, 128), ("rkdg", 4, 32)], ("fv", 2, 128))
)
def test_a_very_cold_wall_draws_its_heat(solve, method, order, cells):
    case = {
        "equation": {"name": "navier_stokes", "viscosity": 0.005},
        "domain": box(512),
        "initial": {"density": 1, "pressure": 1},
        "boundary": {"all": "no_slip", "x_lower": {"kind": "isothermal", "temperature": 0.1}},
        "time": {"end": 0.5},
    }
    coarse = solve(by(method, order, changed(case, domain=box(cells))))
    assert coarse.drift("energy") == pytest.approx(solve(case).drift("energy"), rel=0.05)


@pytest.mark.exhaustive
@pytest.mark.parametrize("viscosity", [1e-7, 1e-5])
def test_noise_stays_small_at_a_wall_whose_layer_the_differences_do_not_resolve(solve, viscosity):
    case = changed(
        by("fd", 4, couette()),
        equation={"viscosity": viscosity},
        domain=box(24, 24),
        initial={
            "density": 1,
            "velocity_x": "0.5 * sin(pi * y)",
            "pressure": "1 + 1e-9 * sin(1e5 * (x * x + 3 * x * y + 7 * y))",
        },
        boundary={"y_upper": "no_slip"},
    )
    fixed = solve(case | {"time": {"steps": 10000}, "exact": {"velocity_y": 0}})
    assert np.ptp(fixed.field("velocity_y"), axis=0).max() < 1e-7


@pytest.mark.exhaustive
@pytest.mark.parametrize("precision", ["f64", "f32"])
def test_a_viscous_shock_tube_with_the_limiter_agrees_with_finite_volumes(solve, precision):
    case = changed(sod(), equation={"name": "navier_stokes", "viscosity": 1e-3}, time={"end": 0.1})
    fine, thicker = (
        solve(case, "domain.cells=[1152]", f"equation.viscosity={mu}")
        .field("density")
        .reshape(144, -1)
        .mean(axis=1)
        for mu in (1e-3, 2e-3)
    )
    run = solve(
        by("rkdg", 3, changed(case, domain=box(48, patch=3))), f"compute.precision={precision}"
    )
    assert abs(run.field("density") - fine).mean() < abs(thicker - fine).mean() / 3


@pytest.mark.exhaustive
def test_troubled_elements_diffuse_at_the_right_rate(solve):
    """The variance of any spreading heat grows by twice the diffusivity in unit time."""
    case = scalar("0", "0", "abs(x - 0.5) < 0.125", gradient_flux_x=["-0.01 * dx_u"])
    history = {"variance": "4 * u * (x - 0.5)^2"}
    run = solve(
        by(
            "rkdg",
            4,
            changed(case, domain=box(16), time={"end": 2e-3}, output={"history": history}),
        )
    )
    assert run.field("limited").any()
    assert np.ptp(run.table("history")["variance"]) == pytest.approx(2 * 0.01 * 2e-3, rel=0.02)


CHANNEL = {
    "equation": {"name": "navier_stokes", "viscosity": 0.004},
    "domain": box(48, 16, upper=[6, 1]),
    "initial": {"density": 1, "velocity_x": 0.2, "pressure": 1},
    "boundary": {
        "all": "no_slip",
        "x_lower": {"density": 1, "velocity_x": 0.2, "pressure": 1},
        "x_upper": {"kind": "outlet", "pressure": 1},
    },
    "time": {"end": 40},
}


@pytest.mark.exhaustive
def test_the_limiter_leaves_a_slow_viscous_channel_alone(solve):
    case = changed(CHANNEL, domain={"cells": [12, 3]})
    runs = [solve(by("rkdg", 4, case, limiter=limiter)) for limiter in ("mc", "none")]
    assert not runs[0].field("limited").any()
    assert runs[0].drift("momentum_x") == pytest.approx(runs[1].drift("momentum_x"), rel=0.02)


@pytest.mark.exhaustive
def test_differences_fail_at_the_sawtooth_of_an_inflow_that_gives_too_much(solve):
    assert "ring at a jump" in solve(by("fd", 4, CHANNEL), status=3).stderr


@pytest.mark.exhaustive
def test_differences_heat_a_cavity_by_the_work_of_its_lid(solve):
    lid = [{"where": "x > 0.125", "kind": "no_slip", "velocity_x": 0.1}, {"kind": "no_slip"}]
    case = {
        "equation": {"name": "navier_stokes", "viscosity": 4e-4},
        "domain": box(32, 32),
        "initial": {"density": 1, "pressure": 1},
        "boundary": {"all": "no_slip", "y_upper": lid},
        "time": {"end": 100},
    }
    heat = solve(case).drift("energy")
    assert solve(by("fd", 4, case)).drift("energy") == pytest.approx(heat, rel=0.1)


@pytest.mark.exhaustive
def test_elements_are_exact_where_a_conductivity_jumps_on_a_face(solve):
    steady = "x < 0.5 ? 100 * x : 49.5 + x"
    case = changed(
        scalar("0", "0", steady, gradient_flux_x=["-k * dx_u"]),
        fields={"k": "x < 0.5 ? 0.01 : 1"},
        boundary={"all": {"u": steady}},
        exact={"u": steady},
    )
    assert solve(on_nodes("rkdg", 3, case)).error("u") < 1e-12


@pytest.mark.exhaustive
@pytest.mark.parametrize("method", ["rkdg", "fd"])
def test_heat_leaves_through_a_side_at_which_nothing_conducts(solve, method):
    case = changed(
        scalar("0", "0", "sqrt(sin(pi * x))", gradient_flux_x=["-u * dx_u"], diffusivity="abs(u)"),
        boundary={"all": {"u": 0}},
    )
    runs = solve(case), solve(on_nodes(method, 4, case), "constants.n=24")
    heat = [run.summary["totals"]["u"]["final"] for run in runs]
    assert heat[1] == pytest.approx(heat[0], rel=0.01)


@pytest.mark.parametrize("dim", of_which([(2,), (3,)], (2,)))
@pytest.mark.slow
def test_a_viscous_blast_is_limited_and_conserves_on_any_ranks(solve, dim):
    case = changed(
        by("rkdg", 3, adaptive_blast(*[16 if dim == 2 else 6] * dim, levels=1, patch=2)),
        constants={"ambient": 1e-4},
        equation={"name": "navier_stokes", "viscosity": 2e-3},
        boundary={"x_upper": "no_slip"},
        time={"steps": 150},
    )
    run = solve.assert_split_is_invisible(case, 100)
    assert run.field("limited").any()
    for name in ("density", "energy"):
        assert run.drift(name) < 1e-13 * run.summary["totals"][name]["initial"]
    offloaded = ["compute.residency=offload", "compute.keep_on_device=false", "compute.batch=7"]
    assert solve(case, *offloaded).outcome() == run.outcome()


@pytest.mark.exhaustive
def test_viscous_differences_do_not_depend_on_patches_or_ranks(solve):
    case = changed(
        on_nodes("fd", 4, couette()),
        initial={"velocity_x": 0, "velocity_y": "0.1 * sin(pi * x) * sin(2 * pi * y)"},
        boundary={"x_lower": "wall", "x_upper": "no_slip", "y_upper": "no_slip"},
        constants={"n": 8},
        time={"end": 0.2},
    )
    run = solve.assert_split_is_invisible(case, 10)
    assert solve(case, "domain.patch=24").summary["checksum"] == run.summary["checksum"]
    refined = changed(case, refinement={"levels": 1, "region": "x < 0.4 && y < 0.4"})
    solve.assert_split_is_invisible(changed(refined, time={"stepping": "local"}), 10)


@pytest.mark.slow
def test_taylor_greens_energy_falls_by_its_dissipation(solve):
    """Until t = 1, a few elements resolve the vortex. The reference is van Rees's."""
    history = solve(TAYLOR_GREEN, "constants.n=4", "time.end=1").table("history")
    assert history["kinetic"][0] == pytest.approx(0.125, rel=1e-6)
    assert history["dissipation"][-1] == pytest.approx(5.188e-4, rel=0.005)
    lost = np.trapezoid(history["dissipation"], history["t"])
    assert history["kinetic"][0] - history["kinetic"][-1] == pytest.approx(lost, rel=0.05)


@pytest.mark.slow
def test_the_split_form_survives_turbulence_that_it_does_not_resolve(solve):
    case = changed(TAYLOR_GREEN, constants={"n": 4, "mach": 0.4, "reynolds": 1e9}, time={"end": 20})
    run = solve(case)
    kinetic = run.table("history")["kinetic"]
    assert kinetic.max() < 1.01 * kinetic[0]
    assert run.drift("energy") < 1e-12 * run.summary["totals"]["energy"]["initial"]


@pytest.mark.exhaustive
@pytest.mark.parametrize("order", [4, 5])
def test_the_split_form_keeps_a_contact_in_equilibrium_and_a_mirror_image(solve, order):
    case = {
        "equation": {"name": "euler"},
        "domain": box(8, 8, lower=[-1, -1], patch=2),
        "initial": {"density": "2 + cos(3 * pi * x) * sin(pi * y)", "velocity_y": 1, "pressure": 1},
        "boundary": {"all": "periodic"},
        "time": {"end": 1},
    }
    run = solve(by("rkdg", order, case, limiter="none"))
    assert abs(run.field("pressure") - 1).max() < 1e-12
    assert run.field("density") == pytest.approx(run.field("density")[::-1], abs=1e-13)


def test_a_split_form_needs_a_two_point_flux(host):
    assert "no two_point_flux" in host(by("rkdg", 4, scalar(), form="split"), status=2).stderr


def test_a_two_point_flux_that_is_not_the_flux_is_refused(host):
    header = (ROOT / "equations" / "euler.hpp").read_text()
    (host.folder / "mine.hpp").write_text(
        header.replace("return keep_flux", "return 2 * keep_flux")
    )
    case = by("rkdg", 4, sod() | {"equation": {"file": "mine.hpp"}}, limiter="none")
    assert "differs from flux()" in host(case, status=2).stderr


def test_differences_refuse_gravity_against_a_viscous_wall(host):
    case = changed(by("fd", 4, couette()), equation={"acceleration": [0, -1]})
    assert "cannot balance gravity" in host(case, status=2).stderr
