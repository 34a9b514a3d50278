"""Einstein's equations: waves, punctures, horizons and their tables, on coarse meshes."""

import tomllib

import numpy as np
import pytest

from harness import ROOT, changed, hugoniot

pytestmark = pytest.mark.slow


def example(name, reach, levels, **sections):
    """In a smaller domain, whose coarsest patches reach from the origin to its sides."""
    case = tomllib.loads((ROOT / "examples" / "relativity" / f"{name}.toml").read_text())
    lower = [-reach if each < 0 else 0 for each in case["domain"]["lower"]]
    cells = [16 if each < 0 else 8 for each in lower]
    domain = {"lower": lower, "upper": [reach] * 3, "cells": cells, "patch": 8}
    case = changed(case, domain=domain, refinement={"levels": levels})
    return changed(changed(case, relativity={"wave_radii": []}), **sections)


def test_the_built_in_header_is_that_of_its_source():
    einstein = pytest.importorskip("hugoniot.einstein")
    assert einstein.equation().header == (ROOT / "equations" / "einstein.hpp").read_text()


def plane_wave(first):
    """It runs along x, and has both polarisations."""
    plus, cross = "1e-7 * sin(2 * pi * (x - t))", "2e-7 * cos(2 * pi * (x - t))"
    wave = {
        "g_yy": f"1 + {plus}",
        "g_zz": f"1 - {plus}",
        "g_yz": cross,
        "At_yy": f"pi * {cross} / 2",
        "At_zz": f"-pi * {cross} / 2",
        "At_yz": f"-2 * pi * {plus}",
    }
    # On the positive x axis, theta points along -z and phi along y. On the negative one, the wave
    # comes in, and psi4 is blind to it.
    psi4 = {"psi4_re": f"4 * pi^2 * {plus}", "psi4_im": f"-4 * pi^2 * {cross}"}
    return {
        "constants": {"n": 16},
        "equation": {"name": "einstein"},
        "domain": {"lower": [first, 1, 0], "upper": [first + 1, 2, 1], "cells": ["n", 8, 8]},
        "initial": wave,
        "exact": wave | (psi4 if first > 0 else dict.fromkeys(psi4, 0)),
        "boundary": {"all": "periodic"},
        "time": {"end": 0.5},
        "output": {"fields": False, "diagnostics": True},
    }


def test_a_gravitational_wave_converges_and_psi4_is_its_outgoing_part(solve):
    assert solve.order(plane_wave(1000), 16, "g_yz") > 3.8
    for first in (1000, -1000):
        run = solve(plane_wave(first), "constants.n=32")
        assert max(run.error(name, "linf") for name in ("psi4_re", "psi4_im")) < 1e-8


@pytest.mark.exhaustive
def test_a_binarys_data_have_their_masses_and_meet_the_constraints(solve):
    # With the same zones, each cell of the second mesh is half as wide.
    case = example("binary", 64, 7, time={"end": 0}, relativity={"finest_radius": 4})
    coarse, fine = solve(case), solve(case, "domain.cells=[32, 32, 16]", "refinement.levels=7")
    assert fine.summary["adm_mass"] == pytest.approx(0.984618, abs=1e-5)
    assert [each["mass"] for each in fine.summary["horizons"]] == pytest.approx([0.5] * 2, 1e-4)
    assert [each["x"] for each in fine.summary["horizons"]] == pytest.approx([3, -3], abs=2e-3)
    for name in ("hamiltonian", "momentum"):
        assert fine.table("constraints")[name] < coarse.table("constraints")[name] / 6


def test_a_horizon_has_the_spin_of_its_puncture(solve):
    spin = [0.1, -0.2, 0.3]
    case = example("spinning", 8, 3, time={"end": 0}, boundary={"z_lower": "radiative"})
    case = changed(case, domain={"lower": [-8] * 3, "cells": [16] * 3}, refinement={"levels": 4})
    (found,) = solve(case | {"puncture": [{"at": [0.3, 0.1, 0], "mass": 1, "spin": spin}]}).summary[
        "horizons"
    ]
    assert [found[f"spin_{axis}"] * found["mass"] ** 2 for axis in "xyz"] == pytest.approx(
        spin, 1e-3
    )


@pytest.mark.parametrize(("distance", "holes"), [(1.3, [3]), (1.7, [1, 2])])
def test_a_common_horizon_exists_within_the_known_distance(solve, distance, holes):
    """For two unit masses at rest, that is 1.532."""
    punctures = [{"at": [0, 0, side * distance / 2], "mass": 1} for side in (1, -1)]
    case = example("head_on", 8, 4, time={"end": 0}) | {"puncture": punctures}
    assert solve(case).table("horizons")["hole"].tolist() == holes


@pytest.mark.exhaustive
def test_a_puncture_settles_to_the_trumpet(solve):
    run = solve(example("trumpet", 32, 5, time={"end": 20}))
    assert np.abs(run.table("horizons")["mass"] - 1).max() < 0.005
    axis = run.table("line_axis")
    areal_radius = axis["x"] * np.sqrt(axis["g_yy"]) / axis["W"]
    # That of the stationary 1+log slice (Hannam et al. 2008).
    assert np.interp(2, areal_radius, axis["lapse"]) == pytest.approx(0.376, abs=0.02)


@pytest.mark.exhaustive
def test_two_holes_that_collide_merge_and_radiate_in_the_mode_2_0(solve):
    punctures = [{"at": [0, 0, side * 0.6], "mass": 0.5} for side in (1, -1)]
    case = example("head_on", 16, 5, time={"end": 12}, relativity={"wave_radii": [6]})
    run = solve(case | {"puncture": punctures})
    assert run.table("horizons")["hole"][[0, 1, -1]].tolist() == [1, 2, 3]
    assert run.summary["horizons"][0]["mass"] == pytest.approx(1, 0.01)
    psi4 = run.table("psi4_r6")
    assert np.abs(psi4["re_2_0"]).max() > max(1e-3, 20 * np.abs(psi4["re_2_2"]).max())
    assert run.table("strain_r6")["energy"][-1] == run.summary["radiated_energy"]["6"] > 0


def test_ranks_and_restarts_give_the_same_tables_as_the_mesh_follows(solve):
    punctures = [{"at": [1.65, 0, 0], "mass": 1, "momentum": [-0.5, 0, 0]}]
    case = example(
        "trumpet",
        16,
        3,
        domain={"lower": [-16, 0, 0], "cells": [16, 8, 8]},
        boundary={"x_lower": "radiative"},
        relativity={"every": 0.5, "wave_radii": [5]},
        time={"end": 3.2},
        checkpoint={"every_steps": 3},
    ) | {"puncture": punctures}
    whole = solve(case)
    assert whole.summary["regrids"] > 0
    assert whole.table("punctures")["x_1"][-1] < 1.55
    restart = ["--restart", whole.folder / "checkpoint_3.h5"]
    for other in (solve(case, ranks=3), solve(case, options=restart, ranks=2)):
        assert other.outcome() == whole.outcome()
        for table in ("punctures", "horizons", "constraints", "psi4_r5", "strain_r5"):
            assert other.text(f"{table}.csv") == whole.text(f"{table}.csv"), table
    finer = solve(case, "refinement.levels=4", "time.end=2.2", options=restart)
    assert finer.summary["patches_by_level"][4] > 0
    heavier = case | {"puncture": [punctures[0] | {"mass": 1.2}]}
    for other in (changed(case, relativity={"every": 1}), heavier):
        assert "cannot change that" in solve(other, options=restart, status=2).stderr
    assert solve(whole.folder / "case.toml", "time.steps=1").summary["steps"] == 1


@pytest.mark.exhaustive
def test_a_run_fails_before_a_side_spoils_a_hole(host):
    case = example("trumpet", 4, 1, time={"end": 20}, boundary={"x_lower": "radiative"})
    case = changed(case, domain={"lower": [-4, 0, 0], "cells": [16, 8, 8]})
    run = host(case | {"puncture": [{"at": [0, 0, 0], "mass": 1, "momentum": [1, 0, 0]}]}, status=3)
    assert "within 3 masses" in run.stderr
    assert 0.7 < run.table("punctures")["x_1"][-1] <= 1


def test_the_masses_set_the_defaults(tmp_path):
    case = (ROOT / "examples" / "relativity" / "trumpet.toml").read_text()
    steps = []
    for scale in (1, 10):
        scaled = case.replace("mass = 1", f"mass = {scale}").replace("128", str(128 * scale))
        (tmp_path / "case.toml").write_text(scaled.replace("[16, 16, 16]", "[8, 8, 8]"))
        plan = hugoniot("check", tmp_path / "case.toml", "--set", "compute.device=host").stdout
        steps.append(float(plan.split("first time step:")[1]) / scale)
    assert steps[1] == pytest.approx(steps[0], 1e-6)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("equation.name=euler", "equation.name"),
        ("refinement.levels=1", "cannot resolve a puncture"),
        ("boundary.x_lower=wall", "no puncture is this one's image"),
        ("equation.eta=2", "give it in [fields]"),
        ("initial.lapse=1", "the punctures set the initial state"),
        ('initial.add={variable="g_xx",total=1}', "the punctures set the initial state"),
        ("relativity.every=2", "at most twice the least mass"),
        ("relativity.wave_radii=[20]", "must fit the domain"),
        ("domain.upper=[4,16,16]", "at least 4 masses"),
    ],
)
def test_what_would_go_wrong_is_refused(host, setting, message):
    assert message in host(example("binary", 16, 5), setting, status=2).stderr


def test_a_spin_that_a_wall_does_not_mirror_is_named(host):
    punctures = [{"at": [0, 0, 0], "mass": 1, "spin": [0.1, 0, 0]}]
    case = example("spinning", 16, 5) | {"puncture": punctures}
    assert "spin only about z" in host(case, status=2).stderr


def test_a_metric_whose_determinant_is_not_1_is_refused(host):
    assert "algebraic constraints" in host(plane_wave(1), "initial.g_xx=2", status=2).stderr


def test_python_reads_the_tables_and_draws_the_plane_of_the_orbit():
    hg = pytest.importorskip("hugoniot")
    case = example("trumpet", 32, 5, time={"end": 0}, output={"fields": True})
    result = hg.Case(**changed(case, compute={"device": "host"})).run()
    assert result.table("horizons")["mass"] == pytest.approx([1], 1e-3)
    for z, shown in ((None, "z = 0.0625"), (1.3, "z = 1.3125"), (32, "z = 31.9375")):
        assert result.plot("W", result.folder / "w.png", z=z).get_title().endswith(shown)
    with pytest.raises(hg.InputError, match="outside the domain"):
        result.plot("W", result.folder / "w.png", z=-1)
    with pytest.raises(hg.InputError, match="horizons"):
        result.table("horizon")
