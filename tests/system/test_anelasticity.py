"""Attenuation, plasticity and absorbing layers on tetrahedra."""

import re

import numpy as np
import pytest

from earthquakes import QUAKE, column, frames_of, rock, tables
from harness import changed, hugoniot, toml_text

BAND = {"band": [0.1, 10], "reference_frequency": 2}


@pytest.mark.parametrize(("axis", "speed", "quality"), [("x", 2, 30), ("y", 1, 15)], ids=["p", "s"])
@pytest.mark.slow
def test_a_pulse_meets_its_quality_and_its_speed_across_the_band(solve, axis, speed, quality):
    case = column(
        fields={"q_p": 30, "q_s": "15 * s_speed"},
        attenuation=BAND,
        initial={f"velocity_{axis}": f"exp(-((x - 0.3) / {0.03 * speed})^2)"},
        output={
            "probe": [{"name": n, "at": [x, 0.02, 0.01]} for n, x in (("a", 0.7), ("b", 1.2))],
            "probe_every": 0.002,
        },
        time={"end": 2.4 / speed},
    )
    run = solve(case)
    frequencies = np.array([1.5, 2, 3, 5, 8])
    # Both traces end equally long after the pulse.
    near, far = (
        np.exp(-2j * np.pi * np.outer(frequencies, trace["t"])) @ trace[f"velocity_{axis}"]
        for trace in (run.table("probe_a")[: -250 // speed], run.table("probe_b"))
    )
    travel = 2 * np.pi * frequencies * 0.5 / speed
    slowness = (travel + 1j * np.log(far / near * np.exp(1j * travel))) / travel / speed
    modulus = slowness**-2
    assert modulus.real / modulus.imag == pytest.approx(quality, rel=0.05)
    assert 1 / slowness[1].real == pytest.approx(speed, rel=5e-4)


@pytest.mark.slow
def test_a_moment_and_an_initial_stress_do_not_relax(solve):
    source = {"at": [0.4, 0.45, 0.55], "moment": {"xy": 1, "zz": 2}, "duration": 0.1}
    case = rock(fields={"q_p": 10, "q_s": 8}, attenuation=BAND, boundary={"all": "periodic"})
    case["initial"] = {"stress_xx": 3}
    totals = solve(case | {"point_source": [source], "time": {"end": 0.5}}).summary["totals"]
    assert [totals[f"stress_{n}"]["final"] for n in ("xy", "zz", "xx")] == pytest.approx(
        [-1, -2, 3], abs=1e-6
    )


@pytest.mark.parametrize("band", [[1, 2], [0.15, 15], [0.01, 100]])
@pytest.mark.slow
def test_the_default_mechanisms_keep_q_within_5_percent(tmp_path, band):
    case = rock(fields={"q_p": "x < 0.5 ? 5 : 5000", "q_s": "q_p"}, attenuation={"band": band})
    (tmp_path / "case.toml").write_text(toml_text(case))
    count, error = re.search(
        r"(\d) mechanisms? keeps? Q within (.*)%", hugoniot("check", tmp_path / "case.toml").stdout
    ).groups()
    assert float(error) <= 5
    assert int(count) <= 2 + np.log10(band[1] / band[0])


def test_noise_decays_with_the_lowest_quality_and_mechanisms_faster_than_the_step(solve):
    case = rock(
        domain={"cells": [1, 1, 1], "size": "0.05 + x + y + z"},
        fields={"q_p": 5, "q_s": 5},
        attenuation={"band": [10, 1000]},
        initial={"velocity_x": "sin(1e4 * (x * y + z))"},
        time={"steps": 500},
    )
    assert solve(case).largest("velocity_x") < 1


@pytest.mark.parametrize(
    ("sections", "message"),
    [
        ({"fields": {"q_p": 50, "q_s": 25}}, "needs [attenuation]"),
        ({"attenuation": BAND}, "q_p"),
        ({"fields": {"q_p": 50, "q_s": 0}, "attenuation": BAND}, "at least 5"),
        ({"fields": {"q_p": 500, "q_s": 25}, "attenuation": BAND}, "would gain energy"),
        ({"fields": {"q_p": 50, "q_s": 25}, "attenuation": {"band": [1e-9, 1e9]}}, "narrow"),
    ],
)
def test_a_mistake_in_the_attenuation_is_named(host, sections, message):
    assert message in host(rock(**sections), status=2).stderr


PLASTIC = {"cohesion": 0.1, "friction": 0.75, "relaxation_time": 0.2}


def test_a_stress_beyond_the_yield_stress_relaxes_to_it(solve):
    prestress = {"xx": -1, "yy": -1, "zz": -1, "xy": 0.3}
    case = rock(
        plasticity=PLASTIC | {"stress": prestress},
        boundary={"all": "periodic"},
        initial={"stress_xy": 0.7},
        output={"fields": True, "variables": ["plastic_strain", "stress"]},
    )
    run = solve(case | {"time": {"end": 0.3}})
    # The yield stress is 0.1 cos(phi) + sin(phi) = 0.68.
    flowed = (1 - 0.68) * -np.expm1(-0.3 / 0.2)
    *_, last = frames_of(run.folder / "fields.vtkhdf")
    assert last["stress_xy"] == pytest.approx(0.7 - flowed, abs=1e-9)
    assert last["stress_xx"] == pytest.approx(0, abs=1e-9)
    assert last["plastic_strain"] == pytest.approx(flowed, abs=1e-9)
    assert "velocity_x" not in last
    assert run.summary["earthquake"]["plastic_moment"] == pytest.approx(flowed)
    beyond = solve(case, "plasticity.stress.xy=0.7", status=2)
    assert "would flow from the start" in beyond.stderr


@pytest.mark.slow
def test_noise_decays_in_a_layered_medium_with_absorbing_layers(solve):
    case = rock(
        domain={"cells": [4, 4, 4]},
        fields={"p_speed": "z < 0.25 ? 1.5 : 2", "s_speed": "z < 0.25 ? 0.2 : 1"},
        boundary={"all": {"kind": "absorbing", "layer": 0.3}, "z_lower": "free_surface"},
        initial={"velocity_x": "sin(1e4 * (x * y + z))"},
    )
    early, late = (solve(case | {"time": {"end": end}}).summary["earthquake"] for end in (3, 30))
    assert late["kinetic_energy"] < 0.01 * early["kinetic_energy"]
    probed = changed(case, output={"probe": [{"name": "a", "at": [0.2, 0.5, 0]}]})
    assert "an absorbing layer reaches the probe 'a'" in solve(probed, status=2).stderr
    # A layer fills the elements that it touches.
    assert "reaches" in solve(probed, "boundary.all.layer=0.05", status=2).stderr


EVERYTHING = changed(
    QUAKE,
    fields={"q_p": "40 + 10 * depth", "q_s": 20},
    attenuation=BAND,
    plasticity=PLASTIC
    | {"cohesion": 0.02, "friction": 0.72, "stress": {"xx": -1, "yy": -1, "zz": -1, "xy": 0.6}},
    boundary={"x_lower": {"kind": "absorbing", "layer": 0.2}},
    output={"ground_motion": True},
) | {
    "fault": {
        "main": {"law": "ageing", "a": 0.01, "b": 0.015, "critical_slip": 0.004}
        | {"stress": {"yy": -1, "xy": "0.6 + min(20 * t, 0.4) * (abs(x - 0.6) < 0.1)"}}
    }
}
EVERYTHING["domain"] = EVERYTHING["domain"] | {"planes": {"main": {"y": 0.5, "where": "x > 0.5"}}}
EVERYTHING["output"]["fault_probe"] = [{"name": "a", "at": [0.55, 0.5, 0.5]}]


@pytest.mark.slow
def test_ranks_and_restarts_change_no_bit_with_all_the_physics(solve):
    case = changed(EVERYTHING, checkpoint={"every_steps": 5})
    whole, split = solve(case), solve(case, ranks=3)
    solve(case, into=split.folder, options=["--restart", split.folder / "checkpoint_5.h5"], ranks=2)
    assert split.outcome() == whole.outcome()
    assert split.summary["earthquake"] == whole.summary["earthquake"]
    assert whole.summary["earthquake"]["plastic_moment"] > 0
    assert tables(split) == tables(whole)
    ours, theirs = (list(frames_of(run.folder / "surface.vtkhdf"))[-1] for run in (split, whole))
    for name in ("pga", "pgd", "displacement", "plastic_strain"):
        assert np.array_equal(ours[name], theirs[name])
    restart = ["--restart", whole.folder / "checkpoint_5.h5"]
    refused = solve(case, "fault.main.law=slip", options=restart, status=2)
    assert "friction laws with a state" in refused.stderr


def test_a_back_end_gives_the_hosts_result_with_all_the_physics(each, host):
    case = changed(EVERYTHING, time={"steps": 3})
    run, wanted = each(case), host(case)
    assert run.summary["earthquake"] == pytest.approx(wanted.summary["earthquake"], rel=1e-10)
    for name, found in wanted.summary["extrema"].items():
        assert run.summary["extrema"][name] == pytest.approx(found, rel=1e-10)
    for name in ("slip_x", "traction_y"):
        found = run.table("fault_probe_a")[name]
        assert found == pytest.approx(wanted.table("fault_probe_a")[name], rel=1e-10)
