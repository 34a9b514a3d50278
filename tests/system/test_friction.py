"""Faults and their friction laws, against exact solutions and invariants."""

import numpy as np
import pytest

from earthquakes import QUAKE, frames_of, friction, pulse, rock, sliding
from harness import changed, optional_module

# That of both sides of `sliding`'s fault together.
IMPEDANCE = 0.75


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.slow
def test_a_fault_weakens_as_the_exact_solution_does(solve, side):
    stress = {"yy": -1, "xy": 0.8 * 0.7, "yz": 0.6 * 0.7}
    trace = solve(sliding(stress=stress, cohesion=0.05, towards=[0, side, 0])).table(
        "fault_probe_a"
    )
    impedance, excess, weakening = 0.75, 0.05, 0.2 / 0.02
    weakest = impedance / weakening * np.log(1 + 0.02 * weakening / excess)
    early = excess / weakening * np.expm1(weakening / impedance * np.minimum(trace["t"], weakest))
    slip = early + np.maximum(trace["t"] - weakest, 0) * 0.25 / impedance
    assert trace["slip_path"] == pytest.approx(slip, abs=2e-5)
    assert trace["slip_z"] == pytest.approx(side * 0.6 * slip, abs=2e-5)
    x, y, z = (side * trace[f"traction_{axis}"][-1] for axis in "xyz")
    assert np.hypot(x, z) == pytest.approx(0.05 - 0.4 * y, rel=1e-12)
    assert (x, y) == pytest.approx((0.8 * 0.45, -1), abs=1e-4)
    rate = np.hypot(trace["slip_rate_x"], trace["slip_rate_z"])
    assert rate[-1] == pytest.approx(0.25 / impedance, rel=1e-3)
    assert trace["peak_slip_rate"] == pytest.approx(np.maximum.accumulate(rate))
    assert 0 < trace["rupture_time"][-1] < trace["t"][1]


def test_a_fault_that_holds_lets_waves_pass(solve):
    wave = {"velocity_x": pulse("y - 0.7"), "velocity_y": pulse("y - 1.2")}
    case = changed(sliding(static_friction=100, stress={"yy": -10}), initial=wave)
    run = solve(case)
    welded = solve({key: case[key] for key in case.keys() - {"fault", "output"}})
    assert run.largest("stress_xy") == pytest.approx(welded.largest("stress_xy"), rel=1e-12)
    assert np.isnan(run.table("fault_probe_a")["rupture_time"]).all()


def with_law(**keys):
    return sliding() | {"fault": {"main": keys}, "time": {"end": 0.4}}


def integrated(state, rates, times):
    """By Runge and Kutta's rule of order 4."""
    states = [state]
    for t, h in zip(times, np.diff(times), strict=False):
        a = rates(t, states[-1])
        b = rates(t + h / 2, states[-1] + h / 2 * a)
        c = rates(t + h / 2, states[-1] + h / 2 * b)
        states.append(states[-1] + h / 6 * (a + 2 * b + 2 * c + rates(t + h, states[-1] + h * c)))
    return np.array(states)


@pytest.mark.parametrize("law", ["ageing", "slip", "strong_weakening"])
def test_rate_and_state_friction_follows_its_equations_under_a_growing_load(solve, law):
    a, b, length, slow = 0.01, 0.015, 0.004, 1e-6
    weak = {"weak_friction": 0.3, "weakening_rate": 0.1} if law == "strong_weakening" else {}
    stress = {"yy": -1, "xy": "0.6 + min(2 * t, 0.2) * (1 + 0 * x)"}
    case = with_law(
        law=law, a=a, b=b, critical_slip=length, initial_rate=slow, stress=stress, **weak
    )
    trace = solve(case).table("fault_probe_a")

    def psi_for(rate, coefficient):
        return a * np.log(2 * slow / rate * np.sinh(coefficient / a))

    def rates(t, state):
        low, high = -30.0, 2.0
        for _ in range(40):
            rate = np.exp((low + high) / 2)
            total = IMPEDANCE * rate + a * np.arcsinh(rate / (2 * slow) * np.exp(state[1] / a))
            low, high = (
                (low, np.log(rate)) if total > 0.6 + min(2 * t, 0.2) else (np.log(rate), high)
            )
        if law == "ageing":
            return np.array([rate, b / length * (slow * np.exp((0.6 - state[1]) / b) - rate)])
        steady = 0.6 - (b - a) * np.log(rate / slow)
        steady = 0.3 + (steady - 0.3) / (1 + (rate / 0.1) ** 8) ** 0.125 if weak else steady
        return np.array([rate, -rate / length * (state[1] - psi_for(rate, steady))])

    times = np.linspace(0, 0.4, 401)
    slip, psi = integrated(np.array([0, psi_for(slow, 0.6)]), rates, times).T
    assert slip[-1] > 10 * length
    assert trace["slip_x"] == pytest.approx(np.interp(trace["t"], times, slip), abs=3e-4 * slip[-1])
    found = trace["state"][-1]
    found = 0.6 + b * np.log(slow * found / length) if law == "ageing" else found
    assert found == pytest.approx(psi[-1], abs=1e-4)


def test_a_forced_rupture_begins_on_time(solve):
    case = sliding(
        stress={"yy": -1, "xy": 0.5}, critical_slip=1e9, forced_time=0.1, forced_duration=0.2
    )
    trace = solve(case).table("fault_probe_a")
    # The strength falls by 1 in a unit of time, and meets the load at t = 0.2.
    late = np.maximum(trace["t"] - 0.2, 0)
    slip = np.where(late < 0.1, late**2 / 2, 0.1 * late - 0.005) / IMPEDANCE
    assert trace["slip_x"] == pytest.approx(slip, abs=5e-6)


VISCOUS = """#include <hugoniot/friction.hpp>
struct Law {
  double viscosity = hugoniot::no_default;
  void parameters(auto& declare) { declare("viscosity", viscosity, hugoniot::Above{0}); }
  double strength(const hugoniot::Contact& at) const { return viscosity * at.rate * at.rate; }
};
"""


def test_a_users_law_is_one_header(solve, tmp_path):
    (tmp_path / "viscous.hpp").write_text(VISCOUS)
    case = with_law(file="viscous.hpp", viscosity="2 * density", stress={"xy": 4 + IMPEDANCE})
    run = solve(case)
    assert run.table("fault_probe_a")["slip_x"][-1] == pytest.approx(0.4, rel=1e-4)
    # All of the stress drop radiates, since a plane fault leaves no static field.
    area, found = 0.05**2, run.summary["earthquake"]
    assert found["frictional_work"] == pytest.approx(area * 4 * 0.4, rel=1e-4)
    waves = found["kinetic_energy"] + found["strain_energy"]
    assert waves == pytest.approx(area * IMPEDANCE * 0.4, rel=0.01)
    assert found["radiated_energy"] == pytest.approx(area * IMPEDANCE * 0.4 / 2, rel=5e-3)
    assert found["moment"] == pytest.approx(area * 1.5 * 0.4, rel=1e-4)
    assert run.table("moment_rate")["moment_rate"][1:] == pytest.approx(area * 1.5, rel=5e-3)
    assert "viscosity must be positive" in solve(case, "fault.main.viscosity=0", status=2).stderr
    (tmp_path / "viscous.hpp").write_text(VISCOUS.replace("strength", "friction"))
    assert "a law needs `double strength" in solve(case, status=2).stderr


def test_the_moment_rate_adds_up_to_the_moment_over_several_clusters(host):
    run = host(changed(QUAKE, output={"fields": False}))
    table = run.table("moment_rate")
    moment = run.summary["earthquake"]["moment"]
    assert np.diff(table["t"]) @ table["moment_rate"][1:] == pytest.approx(moment, rel=1e-9)
    assert run.summary["earthquake"]["magnitude"] == pytest.approx((np.log10(moment) - 9.1) / 1.5)


@pytest.mark.parametrize(("z_axis", "towards"), [("up", 1), ("up", -1), ("down", 1)])
def test_a_positive_stress_along_the_strike_drives_left_lateral_slip(host, z_axis, towards):
    stress = {"normal": -1, "strike": 0.8 * 0.7, "dip": 0.6 * 0.7}
    case = changed(sliding(stress=stress, towards=[0, towards, 0]), domain={"z_axis": z_axis})
    last = host(case, "time.end=0.05").table("fault_probe_a")[-1]
    up = np.array([0, 0, 1 if z_axis == "up" else -1])
    slip = np.array([last[f"slip_{axis}"] for axis in "xyz"])
    # Seen across the fault, the far side moves to the left. The positive side rises.
    assert slip @ np.cross(up, [0, towards, 0]) == pytest.approx(0.8 * last["slip_path"], rel=1e-3)
    assert slip @ up == pytest.approx(0.6 * last["slip_path"], rel=1e-3)
    assert [last["slip_strike"], last["slip_dip"]] == pytest.approx(
        np.array([0.8, 0.6]) * last["slip_path"], rel=1e-3
    )
    assert last["traction_normal"] == pytest.approx(-1, abs=2e-3)


def test_rate_and_state_friction_without_a_shear_is_refused(host):
    case = with_law(law="slip", a=0.01, b=0.015, critical_slip=0.004, stress={"yy": -1})
    assert "the law has no initial state" in host(case, status=2).stderr
    assert "did you mean 'ageing'" in host(case, "fault.main.law=aging", status=2).stderr


def test_a_restart_continues_a_table_that_has_fewer_columns(host):
    case = changed(sliding(), checkpoint={"every_steps": 3}) | {"time": {"steps": 6}}
    run = host(case)
    file = run.folder / "fault_probe_a.csv"
    shorter = "".join(",".join(row.split(",")[:13]) + "\n" for row in file.read_text().split())
    file.write_text(shorter)
    host(case, into=run.folder, options=["--restart", run.folder / "checkpoint_3.h5"])
    assert file.read_text() == shorter


def roughness(frame):
    """The relative distance of each cell's slip from a quadratic fit around it."""
    places, slip = frame["at"][:, [0, 2]], frame["slip_dip"]
    found = []
    for n in np.flatnonzero((abs(places[:, 0]) < 3500) & (abs(places[:, 1] + 3000) < 1500)):
        near = np.hypot(*(places - places[n]).T) < 1500
        u, v = (places[near] - places[n]).T / 1500
        basis = np.array([u**0, u, v, u * u, u * v, v * v]).T
        found.append(slip[n] / np.linalg.lstsq(basis, slip[near])[0][0] - 1)
    return np.abs(found).max()


@pytest.mark.slow
def test_slip_on_a_coarse_dipping_fault_is_smooth_and_stays_so(solve, tmp_path):
    gmsh = optional_module("gmsh")
    gmsh.initialize(["gmsh", "-v", "0"], interruptible=False)
    shapes = gmsh.model.occ
    fault = shapes.addRectangle(-6000, -7500, 0, 12000, 7500)
    shapes.rotate([(2, fault)], 0, 0, 0, 1, 0, 0, np.pi / 3)
    volume = shapes.addBox(-15000, -15000, -15000, 30000, 30000, 15000)
    _, (_, faults) = shapes.fragment([(3, volume)], [(2, fault)])
    shapes.synchronize()
    top = gmsh.model.getEntitiesInBoundingBox(-2e4, -2e4, -1, 2e4, 2e4, 1, 2)
    for name, entities in (("main", faults), ("top", top), ("rock", gmsh.model.getEntities(3))):
        gmsh.model.addPhysicalGroup(entities[0][0], [tag for _, tag in entities], name=name)
    gmsh.model.mesh.setSize(gmsh.model.getEntities(0), 15000)
    gmsh.model.mesh.setSize(gmsh.model.getBoundary(faults, recursive=True), 1500)
    gmsh.model.mesh.generate(3)
    gmsh.write(str(tmp_path / "dipping.msh"))
    gmsh.finalize()
    stress = {"normal": "-8500 * depth", "dip": "-8500 * depth * 0.55"}
    forced = {"forced_time": "hypot(x, depth - 5000) / 2500", "forced_duration": 0.2}
    law = friction(static_friction=0.76, dynamic_friction=0.448, critical_slip=0.2, stress=stress)
    case = rock(
        fields={"density": 2700, "p_speed": 5716, "s_speed": 3300},
        scheme={"order": 4},
        fault={"main": law | forced},
        output={"every": 5, "subdivisions": 3},
    ) | {
        "domain": {"mesh": "dipping.msh"},
        "boundary": {"top": "free_surface", "all": "absorbing"},
        "time": {"end": 15},
    }
    _, _, earlier, last = frames_of(solve(case).folder / "fault.vtkhdf")
    assert last["slip_dip"].min() < -0.9
    assert roughness(last) < min(0.03, 1.05 * roughness(earlier))
