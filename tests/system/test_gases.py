"""Viscosity, magnetic fields, tracers, and order 5 on the gases."""

import numpy as np
import pytest

from cases import adaptive_blast, shock_tube
from harness import ROOT, box, changed, of_which


def periodic(name, state, *cells, **equation):
    return {
        "constants": {"n": 32},
        "equation": {"name": name} | equation,
        "domain": box(*cells, patch=8),
        "initial": state,
        "boundary": {"all": "periodic"},
    }


def shear_wave(dim):
    """Along the diagonal, so that every mixed derivative counts; too weak to heat the gas."""
    phase = " + ".join("xyz"[:dim])
    wave = f"1e-5 * sin(2 * pi * ({phase})) * exp(-0.5 * {dim} * (2 * pi)^2 * t)"
    state = {"density": 1, "pressure": 1, "velocity_x": wave, "velocity_y": f"-{wave}"}
    case = periodic("navier_stokes", state, *["n"] * dim, viscosity=0.5)
    return case | {"time": {"end": 0.01}, "exact": {"velocity_x": wave}}


@pytest.mark.parametrize(("dim", "cells"), [(2, 32), (3, 16)])
@pytest.mark.slow
def test_a_shear_wave_decays_at_second_order(solve, dim, cells):
    assert solve.order(shear_wave(dim), cells, "velocity_x") > 1.85


@pytest.mark.slow
def test_viscous_terms_cross_level_jumps_at_second_order(solve):
    case = changed(shear_wave(2), refinement={"levels": 1, "region": "x < 0.25 && y < 0.5"})
    assert solve.order(case, 32, "velocity_x") > 1.8


def test_beckers_viscous_shock_stands_still(solve):
    # At a Prandtl number of 3/4 the total enthalpy is constant, and x is known as a function of u.
    ahead, behind, viscosity = 2 * 1.4**0.5, 0.75 * 1.4**0.5, 0.05
    u = behind + (ahead - behind) / (1 + np.exp(np.linspace(-32, 32, 20001)))
    length = 4 / 3 * viscosity / ahead * 2 * 1.4 / 2.4 / (ahead - behind)
    x = length * (ahead * np.log(ahead - u) - behind * np.log(u - behind))
    np.savetxt(solve.folder / "u.txt", np.unique(np.c_[x, u].round(14), axis=0))
    pressure = f"{ahead} / u * (1 + ({ahead}^2 - u^2) / 7)"
    state = {"density": f"{ahead} / u", "velocity_x": "u", "pressure": pressure}
    case = periodic("navier_stokes", state, "n", viscosity=viscosity, prandtl=0.75) | {
        "fields": {"u": {"file": "u.txt"}},
        "boundary": {"all": state},
        "time": {"end": 0.2},
        "exact": {"velocity_x": "u"},
    }
    case["domain"] |= {"lower": [-0.4], "upper": [0.25]}
    assert solve.order(case, 64, "velocity_x") > 1.8


def test_couette_flow_between_walls_heats_as_it_should(solve):
    walls = {
        "y_lower": "no_slip",
        "y_upper": {"kind": "isothermal", "velocity_x": 1, "temperature": 1},
    }
    case = changed(
        periodic("navier_stokes", {"density": 1, "pressure": 1}, 8, 32, viscosity=0.5, prandtl=0.7),
        boundary=walls,
        time={"end": 8},
    )
    run = solve(case)
    y = (np.arange(32) + 0.5) / 32
    assert run.field("velocity_x")[0] == pytest.approx(y, abs=1e-4)
    temperature = run.field("pressure")[0] / run.field("density")[0]
    assert temperature == pytest.approx(1 + 0.7 / 7 * (1 - y**2), abs=2e-4)
    assert run.drift("density") < 1e-12


def viscous_blast(*cells, levels):
    return changed(
        adaptive_blast(*cells, levels=levels),
        constants={"size": 0.3},
        equation={"name": "navier_stokes", "viscosity": 0.004},
        boundary={"x_lower": "no_slip", "y_lower": "periodic", "y_upper": "periodic"},
    )


@pytest.mark.parametrize(
    "cells", [(32, 32), pytest.param((32, 16, 16), marks=pytest.mark.exhaustive)]
)
@pytest.mark.slow
def test_a_viscous_blast_conserves_and_does_not_depend_on_the_split(solve, cells):
    moving = {"velocity_x": "0.3 * sin(pi * y)", "velocity_y": "0.2 * x"}
    case = changed(viscous_blast(*cells, levels=1), initial=moving, time={"steps": 30})
    case["refinement"] = {"levels": 1, "region": "x < -0.6 + 4 * t && y < -0.5"}
    run = solve.assert_split_is_invisible(case, 20)
    assert min(run.summary["patches_by_level"]) > 0
    assert max(run.drift("density"), run.drift("energy")) < 1e-12


@pytest.mark.slow
def test_viscous_terms_do_not_depend_on_the_patch_size(solve):
    case = changed(viscous_blast(40, 40, levels=0), time={"steps": 100})
    assert len({solve(case, f"domain.patch={p}").summary["checksum"] for p in (8, 20)}) == 1


@pytest.mark.parametrize(("order", "least"), [(1, 0.85), (2, 1.85)])
@pytest.mark.slow
def test_an_alfven_wave_converges_along_the_diagonal(solve, order, least):
    turn = "(2 * pi * (x + y - sqrt(2) * t))"
    across, up = f"0.1 * sin{turn} / sqrt(2)", f"0.1 * cos{turn}"
    state = {"density": 1, "pressure": 0.1, "magnetic_z": up, "velocity_z": f"-{up}"}
    state |= {"magnetic_x": f"sqrt(0.5) - {across}", "magnetic_y": f"sqrt(0.5) + {across}"}
    state |= {"velocity_x": across, "velocity_y": f"-{across}"}
    case = periodic("mhd", state, "n", "n") | {"time": {"end": 0.2}, "exact": state}
    assert solve.order(case, 32, "magnetic_z", f"scheme.order={order}") > least


def test_a_conductor_keeps_the_field_that_threads_it_and_reflects_an_alfven_wave(solve):
    state = {"density": 1, "pressure": 1, "magnetic_x": 1}
    state["velocity_y"] = "1e-4 * sin(pi * x) * cos(pi * t)"
    state["magnetic_y"] = "1e-4 * cos(pi * x) * sin(pi * t)"
    case = periodic("mhd", state, "n") | {"boundary": {"all": "conducting"}}
    case |= {"time": {"end": 0.7}, "exact": state}
    assert solve.order(case, 32, "velocity_y") > 1.8
    run = solve(case)
    assert run.error("magnetic_x") < 1e-14
    assert max(run.drift("density"), run.drift("energy")) < 1e-13


def test_an_alfven_wave_converges_at_fifth_order_in_one_dimension(solve):
    turn = "(2 * pi * (x - t))"
    state = {"density": 1, "pressure": 0.1, "magnetic_x": 1}
    for axis, wave in [("y", f"0.1 * sin{turn}"), ("z", f"0.1 * cos{turn}")]:
        state |= {f"magnetic_{axis}": wave, f"velocity_{axis}": f"-{wave}"}
    case = periodic("mhd", state, "n") | {"time": {"end": 0.2}, "exact": state}
    assert solve.order(case, 32, "magnetic_z", "scheme.order=5", "scheme.cfl=0.1") > 4.6


@pytest.mark.slow
def test_hlld_keeps_a_standing_rotational_discontinuity_and_a_contact_sharp(solve):
    turned = {"y": "x < 0.25", "z": "x > 0.25"}
    state = {"density": "1 + (x > 0.75) * contact", "pressure": 1, "magnetic_x": 1}
    state |= {"velocity_x": "1 - contact"}
    for axis, side in turned.items():
        state |= {
            f"{name}_{axis}": f"(1 - contact) * ({side})" for name in ("magnetic", "velocity")
        }
    case = periodic("mhd", state, 64, 8) | {"time": {"end": 0.1}, "exact": state}
    case["boundary"] |= {"x_lower": "outflow", "x_upper": "outflow"}
    for contact in (0, 1):
        run = solve(changed(case, constants={"contact": contact}))
        assert max(run.error(name, "linf") for name in ("density", "magnetic_y")) < 1e-12


def test_cleaning_removes_a_divergence(solve):
    state = {
        "density": 1,
        "pressure": 6,
        "magnetic_x": "0.1 * exp(-((x - 0.5)^2 + (y - 0.5)^2) / 0.01)",
    }
    run = solve(periodic("mhd", state, 64, 64) | {"time": {"end": 1}})

    def divergence(frame):
        parts = [run.field(f"magnetic_{name}", frame) for name in "xy"]
        return abs(
            sum(np.roll(b, 1, axis) - np.roll(b, -1, axis) for axis, b in enumerate(parts))
        ).max()

    assert divergence(-1) < 0.01 * divergence(0)


@pytest.mark.slow
def test_an_adaptive_magnetised_blast_conserves_and_does_not_depend_on_the_split(solve):
    case = changed(
        adaptive_blast(32, 32),
        equation={"name": "mhd"},
        initial={"magnetic_x": 0.7, "magnetic_y": 0.7},
        boundary={"all": "periodic"},
    )
    run = solve.assert_split_is_invisible(case, 30)
    assert run.summary["regrids"] > 2
    assert max(run.drift(name) for name in run.summary["totals"] if name != "psi") < 1e-12


@pytest.mark.slow
def test_tracers_follow_the_gas_and_leave_it_as_it_is(solve):
    plain = adaptive_blast(32, 32)
    marked = changed(
        plain, equation={"tracers": ["dye", "all"]}, initial={"dye": "x > 0.25", "all": 1}
    )
    run = solve(marked)
    assert run.field("density") == pytest.approx(solve(plain).field("density"), rel=1e-9)
    assert run.field("all") == pytest.approx(1, abs=1e-12)
    assert run.drift("density_dye") < 1e-13
    assert abs(run.field("dye") - 0.5).max() < 0.51
    assert abs(run.field("dye") - run.field("dye", 0)).max() > 0.9


@pytest.mark.parametrize("tracers", [["pressure"], ["a", "a"], ["a b"], 2])
def test_a_tracer_needs_a_name_of_its_own(host, tracers):
    case = changed(adaptive_blast(32, 32), equation={"tracers": tracers})
    assert "name" in host(case, status=2).stderr


def test_order_5_has_that_order_in_one_dimension_and_order_3_in_time(solve):
    # With gamma = 3 the invariants u + c and u - c each obey Burgers' equation.
    waves = {"w0": "1"} | {
        f"w{n + 1}": f"1 + 0.1 * sin(2 * pi * (x - w{n} * t))" for n in range(16)
    }
    c = "((w16 + 1) / 2)"
    state = {"density": c, "velocity_x": "(w16 - 1) / 2", "pressure": f"{c}^3 / 3"}
    case = periodic("euler", state, "n", gamma=3) | {
        "definitions": waves,
        "scheme": {"order": 5},
        "time": {"end": 0.2},
        "exact": {"density": c},
    }
    assert solve.order(case, 64, "density", "scheme.cfl=0.1") > 4.6
    assert 2.9 < solve.order(case, 256, "density") < 3.3


@pytest.mark.slow
def test_order_5_keeps_its_order_for_a_nonlinear_flow_in_two_dimensions(solve):
    bump = "exp((1 - (x - t)^2 - y^2) / 2)"
    density = f"(1 - 0.4 * 25 / (8 * 1.4 * pi^2) * {bump}^2)^2.5"
    state = {"density": density, "pressure": f"({density})^1.4"}
    state |= {
        "velocity_x": f"1 - 2.5 / pi * y * {bump}",
        "velocity_y": f"2.5 / pi * (x - t) * {bump}",
    }
    case = periodic("euler", state, "n", "n") | {
        "time": {"end": 0.5},
        "exact": {"density": density},
    }
    case["domain"] |= {"lower": [-7, -7], "upper": [7, 7]}
    assert solve.order(case, 128, "density", "scheme.order=5") > 4.5


def test_order_5_gets_through_a_near_vacuum_and_a_strong_shock(solve):
    for left, right, end in [
        ((1, -3.5, 0.4), (1, 3.5, 0.4), 0.1),
        ((1, 0, 1e3), (1, 0, 0.01), 0.012),
    ]:
        run = solve(shock_tube(left, right, end), "scheme.order=5")
        assert run.summary["extrema"]["pressure"]["min"] > 0
        assert run.summary["extrema"]["density"]["max"] < 6.3


@pytest.mark.exhaustive
def test_an_adaptive_blast_at_order_5_is_repaired_conserves_and_ignores_the_split(solve):
    case = changed(
        adaptive_blast(32, 32),
        constants={"ambient": 1e-8},
        scheme={"order": 5},
        initial={"velocity_x": "2 * sign(x)"},
    )
    run = solve.assert_split_is_invisible(case, 30)
    assert run.summary["repairs"]["first_order"] > 0
    assert max(run.drift("density"), run.drift("energy")) < 1e-12


def test_order_5_keeps_a_flow_symmetric_to_the_bit(solve):
    path = ROOT / "examples" / "euler" / "sedov_2d.toml"
    settings = ["scheme.order=5", "domain.cells=[32, 32]", "domain.patch=8", "time.steps=60"]
    density = solve(path, *settings, "refinement.levels=2", "constants.radius=0.06").field(
        "density"
    )
    assert (density == density.T).all()
    assert (density == density[::-1]).all()


def test_refinement_at_order_5_needs_room_for_its_ghost_cells(host):
    case = changed(adaptive_blast(32, 32, patch=4), scheme={"order": 5})
    assert "domain.patch: must be a whole number from 6" in host(case, status=2).stderr


@pytest.mark.parametrize(
    ("name", "order"),
    of_which([("euler", 2), ("euler", 5), ("mhd", 2), ("isothermal", 2)], ("euler", 2)),
)
def test_greshos_vortex_keeps_its_energy_at_mach_one_hundredth(solve, name, order):
    in_ring = "12.5 * r^2 + 4 * (1 - 5 * r + log(5 * r))"
    rise = f"r < 0.2 ? 12.5 * r^2 : r < 0.4 ? {in_ring} : 4 * log(2) - 2"
    flow = {"velocity_x": "-turning * (y - 0.5)", "velocity_y": "turning * (x - 0.5)"}
    is_isothermal = name == "isothermal"
    gas = (
        {"density": "1 + rise / 1e4"}
        if is_isothermal
        else {"density": 1, "pressure": "1e4 / 1.4 + rise"}
    )
    case = periodic(name, flow | gas, 32, 32) | {
        "definitions": {
            "r": "hypot(x - 0.5, y - 0.5)",
            "rise": rise,
            "turning": "r < 0.2 ? 5 : r < 0.4 ? 2 / r - 5 : 0",
        },
        "time": {"end": "0.4 * pi"},
        "output": {"history": {"kinetic": "density * (velocity_x^2 + velocity_y^2)"}},
    }
    fields = {"fields": {"sound_speed": 100}} if is_isothermal else {}
    kinetic = solve(case | fields, f"scheme.order={order}").table("history")["kinetic"]
    assert 0.84 < kinetic[-1] / kinetic[0] < 1


@pytest.mark.parametrize(("mach", "speed"), [(1.2, 1.42), (3, 3.55), (3, 0.3), (10, 11.8)])
def test_order_5_is_quiet_behind_a_shock(solve, mach, speed):
    compression, inflow = 6 * mach**2 / (mach**2 + 5), mach * 1.4**0.5
    sides = {
        "density": (compression, 1),
        "velocity_x": (speed - inflow / compression, speed - inflow),
        "pressure": (1 + 7 / 6 * (mach**2 - 1), 1),
    }
    initial = {name: f"x < 0.2 ? {left} : {right}" for name, (left, right) in sides.items()}
    case = periodic("euler", initial, 400) | {
        "boundary": {"all": "outflow"},
        "time": {"end": 0.6 / speed},
    }
    behind = solve(case, "scheme.order=5").field("density")[285:314]
    assert abs(behind - compression).max() < (0.01 if speed < 1 else 1.5e-3) * (compression - 1)
