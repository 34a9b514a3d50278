"""Waves and ruptures on tetrahedra, against exact solutions and invariants."""

from itertools import product

import numpy as np
import pytest

from earthquakes import GRADED, QUAKE, WAVES, column, frames_of, pulse, rock, sliding, tables
from harness import ROOT, box, changed, of_which
from restarts import LATEST


@pytest.mark.parametrize(
    ("order", "stepping"),
    of_which(product(range(2, 8), ["global", "local"]), (3, "local"), (5, "global")),
)
@pytest.mark.slow
def test_plane_waves_converge_at_the_design_order(solve, order, stepping):
    case = changed(WAVES, scheme={"order": order}, time={"stepping": stepping}, domain=GRADED)
    runs = [solve(case, f"constants.n={n}") for n in (4, 8)]
    assert (len(runs[1].summary["tetrahedra"]["clusters"]) > 1) == (stepping == "local")
    assert np.log2(runs[0].error("velocity_x") / runs[1].error("velocity_x")) > order - 0.3
    assert max(runs[1].drift(name) for name in runs[1].summary["totals"]) < 1e-13


@pytest.mark.parametrize(
    ("stress", "velocity", "speed", "beyond"),
    [("xx", "x", 2, (3, 1, 0.5)), ("xy", "y", 1, (3, 4, 2)), ("xx", "x", 2, (0.5, 1, 0))],
    ids=["p", "s", "into a fluid"],
)
def test_a_jump_of_the_medium_reflects_and_passes_a_pulse(solve, stress, velocity, speed, beyond):
    far_speed = beyond[1] if stress == "xx" else beyond[2]
    reflected = (speed - beyond[0] * far_speed) / (speed + beyond[0] * far_speed)
    coming = pulse(f"x - 0.5 - {speed} * t")
    back = f"{reflected} * " + pulse(f"1.5 - x - {speed} * t")
    on = f"{1 + reflected} * " + pulse(f"(x - 1) * {speed / far_speed} + 0.5 - {speed} * t")
    fields = zip(["density", "p_speed", "s_speed"], [1, 2, 1], beyond, strict=True)
    case = column(
        fields={name: f"x < 1 ? {near} : {far}" for name, near, far in fields},
        initial={f"velocity_{velocity}": coming, f"stress_{stress}": f"-{speed} * {coming}"},
        time={"end": 0.8 / speed},
        exact={f"velocity_{velocity}": f"x < 1 ? {coming} + {back} : {on}"},
    )
    assert solve(case).error(f"velocity_{velocity}") < 2e-4


@pytest.mark.parametrize(("kind", "reflected"), [("free_surface", 1), ("absorbing", 0)])
def test_a_boundary_returns_a_pulse_or_takes_it(solve, kind, reflected):
    coming = pulse("x - 1.5 - t")
    case = column(
        boundary={"x_upper": kind},
        initial={"velocity_z": coming, "stress_xz": f"-{coming}"},
        exact={"velocity_z": f"{coming} + {reflected} * {pulse('2.5 - x - t')}"},
    )
    assert solve(case).error("velocity_z") < 5e-5


def test_running_maxima_hold_the_peak_of_a_pulse_and_its_double_at_the_surface(solve):
    coming = "-" + pulse("x - 1.5 - t")
    line = {"name": "l", "from": [1.5, 0.02, 0.01], "to": [2, 0.02, 0.01], "points": 5}
    case = column(
        boundary={"x_upper": "free_surface"},
        initial={"velocity_z": coming, "stress_xz": f"-({coming})"},
        output={"maxima": ["velocity", "stress_xz"], "surface": True, "line": [line]},
    )
    run = solve(changed(case, output={"probe": [{"name": "a", "at": [1.95, 0.02, 0.01]}]}))
    found = run.table("line_l")
    t = np.linspace(0, 0.9, 9001)[:, None]
    there, back = (np.exp(-((s / 0.1) ** 2)) for s in (found["x"] - 1.5 - t, 2.5 - found["x"] - t))
    assert found["max_velocity"] == pytest.approx((there + back).max(axis=0), abs=2e-3)
    assert found["max_stress_xz"] == pytest.approx((there - back).max(axis=0), abs=2e-3)
    assert found["max_velocity"][-1] == pytest.approx(-run.table("probe_a")["velocity_z"].min())
    assert run.largest("max_velocity") == pytest.approx(2, abs=2e-3)
    first, *_, last = frames_of(run.folder / "surface.vtkhdf")
    assert first["max_velocity"] == pytest.approx(0, abs=1e-6)
    assert last["max_velocity"] == pytest.approx(2, abs=2e-3)
    assert last["density"] == pytest.approx(1)


def test_running_maxima_need_an_output_that_a_restart_keeps(host):
    case = rock(output={"maxima": ["velocity"]}, checkpoint={})
    assert "set output.surface or output.fields" in host(case, status=2).stderr
    restart = ["--restart", host(case, "output.surface=true").folder / "checkpoint_5.h5"]
    refused = host(case, "output.fields=true", "time.steps=6", options=restart, status=2)
    assert "the set of outputs with running maxima is fields.vtkhdf" in refused.stderr


@pytest.mark.parametrize("at", [[0.5, 0.5, 0.5], [0.3, 0.25, 0.25], [0.41, 0.33, 0.7], [1, 1, 1]])
def test_a_point_source_is_counted_once(solve, at):
    source = {"at": at, "amplitude": {"velocity_y": 3}, "rate": "t"}
    case = rock(domain={"size": "0.1 + x"}) | {"time": {"end": 0.2}, "point_source": [source]}
    summary = solve(case, ranks=2).summary
    assert summary["totals"]["velocity_y"]["final"] == pytest.approx(0.06)
    assert list(summary["earthquake"]) == ["kinetic_energy"]


@pytest.mark.exhaustive
def test_an_explosion_radiates_as_it_should(solve):
    """The far and the near field of a moment whose rate is a Gaussian."""
    source = {"at": [0, 0, 0], "moment": {"xx": 1, "yy": 1, "zz": 1}, "rate": pulse("t - 0.3")}
    case = rock(
        domain=box(2, 2, 2, mesh="box", lower=[-1] * 3, size="0.03 + 0.2 * sqrt(x^2 + y^2 + z^2)"),
        scheme={"order": 4},
        output={"probe": [{"name": "a", "at": [0.3, 0.4, 0]}], "probe_every": 0.01},
    )
    trace = solve(case | {"time": {"end": 0.7}, "point_source": [source]}).table("probe_a")
    late = trace["t"] - 0.3 - 0.5 / 2
    rate = np.exp(-((late / 0.1) ** 2))
    outwards = (rate / 0.5**2 - 200 * late * rate / (2 * 0.5)) / (4 * np.pi * 4)
    assert trace["velocity_y"] == pytest.approx(0.8 * outwards, abs=0.01 * outwards.max())


def test_ranks_and_restarts_change_no_bit(solve):
    whole = solve.assert_split_is_invisible(QUAKE, 5)
    assert len(whole.summary["tetrahedra"]["clusters"]) >= 4
    assert whole.table("fault_probe_a")["slip_path"][-1] > 0
    broken = solve(QUAKE, "time.steps=4", "checkpoint.every_steps=4", ranks=7)
    solve(QUAKE, "checkpoint.every_steps=4", into=broken.folder, options=LATEST, ranks=2)
    assert broken.outcome() == whole.outcome()
    assert tables(broken) == tables(whole)


def constants_of(run):
    """Each element's centre, cluster and rank."""
    frame = next(frames_of(run.folder / "fields.vtkhdf"))
    return frame["at"], frame["cluster"], frame["rank"]


def test_a_cut_along_a_fault_changes_no_bit(host):
    case = changed(sliding(), time={"end": 0.02}, output={"fields": True})
    whole, cut = host(case), host(case, ranks=2)
    at, _, rank = constants_of(cut)
    assert set(rank[(at[:, 1] > 0.98) & (at[:, 1] < 1.02)]) == {0, 1}
    assert cut.outcome() == whole.outcome()
    assert tables(cut) == tables(whole)


@pytest.mark.slow
def test_five_clusters_converge_with_frames_between_their_steps(host):
    case = changed(
        WAVES,
        domain={"size": "0.04 / n + 3 * sqrt((x - 0.25)^2 + (y - 0.25)^2 + (z - 0.25)^2)"},
        time={"stepping": "local"},
        output={"every": 0.047},
    )
    coarse, fine = host(case, "constants.n=4", ranks=3), host(case, "constants.n=8")
    assert len(coarse.summary["tetrahedra"]["clusters"]) >= 5
    assert np.log2(coarse.error("velocity_x") / fine.error("velocity_x")) > 2.7


def test_a_rank_may_lack_the_first_of_five_clusters(host):
    case = rock(
        domain={"cells": [4, 4, 4]},
        fields={"p_speed": "z < y && y < x && x < 0.25 ? 40 : 2"},
        initial={"velocity_x": "x * y + z"},
        output={"fields": True, "every": 0.047},
        time={"steps": 20},
    )
    split = host(case, ranks=3)
    _, cluster, rank = constants_of(split)
    assert cluster.max() >= 4
    assert len(set(rank[cluster == 0])) < 3
    assert split.outcome() == host(case).outcome()


def test_a_fixed_step_and_the_frames_bound_the_clusters(host):
    case = rock(domain={"size": "0.05 + x"}, time={"steps": 1})
    long, short = (host(case, f"time.step={step}").summary for step in (2e-5, 1e-5))
    assert long["tetrahedra"]["clusters"] == short["tetrahedra"]["clusters"]
    assert long["tetrahedra"]["clusters"][0] > 0
    assert long["time"] == pytest.approx(2 * short["time"])
    assert long["time"] > 8e-5
    assert host(case, "time.step=2e-5", "output.every=5e-5").summary["time"] == pytest.approx(4e-5)


def test_a_long_step_does_not_miss_a_short_pulse(host):
    source = {"at": [0.9, 0.4, 0.6], "amplitude": {"velocity_y": 1}, "rate": "t < 1e-5 ? 1e5 : 0"}
    case = rock(domain={"size": "0.05 + x"}, time={"step": 1e-5}) | {"point_source": [source]}
    assert host(case).summary["totals"]["velocity_y"]["final"] == pytest.approx(1)


def test_a_rate_that_is_not_finite_stops_all_ranks(host):
    source = {"at": [0.1, 0.1, 0.2], "moment": {"xy": 1}, "rate": "sqrt(0.01 - t)"}
    run = host(rock() | {"point_source": [source]}, ranks=2, status=3)
    assert "the rate of point source 1 is" in run.summary["message"]


def test_ranks_without_elements_take_part(host):
    case = rock(domain={"cells": [1, 1, 1]}, initial={"velocity_x": "x * y"})
    assert host(case, ranks=3).outcome() == host(case).outcome()


@pytest.mark.slow
def test_single_precision_agrees(solve):
    single, double = (solve(QUAKE, f"compute.precision={name}") for name in ("f32", "f64"))
    for name in ("velocity_x", "stress_xy"):
        assert single.largest(name) == pytest.approx(double.largest(name), rel=1e-4)


@pytest.mark.parametrize(("name", "steps"), [("loh1", 6), ("tpv5", 3)])
@pytest.mark.parametrize(
    "each",
    of_which([("cuda",), ("hip",), ("openmp",), ("sycl",)], ("cuda",), ("hip",)),
    indirect=True,
)
def test_an_example_agrees_with_the_host(each, host, name, steps):
    path = ROOT / "examples" / "seismic" / f"{name}.toml"
    runs = [on(path, "compute.precision=f64", f"time.steps={steps}") for on in (each, host)]
    for unknown in runs[0].summary["totals"]:
        assert runs[0].largest(unknown) == pytest.approx(runs[1].largest(unknown), rel=1e-10)


@pytest.mark.parametrize("order", of_which([(n,) for n in range(2, 8)], (3,)))
def test_the_default_step_is_stable_in_a_closed_and_rough_medium(solve, order):
    case = rock(
        domain={"cells": [1, 1, 1], "size": "0.05 + x + y + z"},
        fields={"density": "1.5 + sin(99 * x * y)", "s_speed": "0.8 + 0.8 * sin(77 * (y + z))"},
        scheme={"order": order},
        initial={"velocity_x": "sin(1e4 * (x * y + z))"},
        time={"steps": 2000},
    )
    assert solve(case).largest("velocity_x") < 3


def test_a_step_that_is_too_long_is_refused(host):
    case = rock(initial={"velocity_x": "x"}, time={"step": 0.1, "steps": 5000})
    assert "above the stability limit" in host(case, status=2).stderr
    line = {"name": "a", "from": [0, 0.3, 0.4], "to": [1, 0.3, 0.4]}
    case = changed(case, output={"line": [line]})
    probing = host(case, status=3, env={"HUGONIOT_PROBE_STABILITY": "1"})
    assert "ceased to be finite" in probing.summary["message"]
    of_last_frame = probing.table("line_a")
    assert of_last_frame["velocity_x"] == pytest.approx(of_last_frame["x"], abs=1e-6)


def test_a_closed_run_that_is_long_enough_for_waves_to_grow_is_refused(host):
    case = rock(scheme={"order": 7}, time={"steps": 100_000})
    assert "use scheme.order = 4" in host(case, status=2).stderr


def test_a_brief_source_and_a_small_charge_have_their_true_amounts(solve):
    case = rock(
        initial={"velocity_x": "(x - 0.3)^2 + (y - 0.5)^2 + (z - 0.6)^2 < 0.02^2"},
        boundary={"all": "periodic"},
    )
    brief = "exp(-((t - 0.01) / 1e-5)^2) / (1e-5 * sqrt(pi))"
    case["point_source"] = [{"at": [0.2, 0.3, 0.4], "amplitude": {"velocity_y": 1}, "rate": brief}]
    totals = solve(case).summary["totals"]
    assert totals["velocity_x"]["initial"] == pytest.approx(4 / 3 * np.pi * 0.02**3, rel=0.02)
    assert totals["velocity_y"]["final"] == pytest.approx(1, rel=1e-3)


def test_a_shear_on_the_sea_floor_stays_in_the_rock(solve):
    case = rock(
        fields={"s_speed": "z > 0.5 ? 0 : 1"},
        output={"probe": [{"name": "sea", "at": [0.4, 0.3, 0.51]}]},
    )
    case["point_source"] = [{"at": [0.4, 0.3, 0.5], "moment": {"xy": 1}, "rate": 1}]
    assert (solve(case).table("probe_sea")["stress_xy"] == 0).all()
    case["point_source"][0]["at"][2] = 0.6
    assert "a fluid bears no shear" in solve(case, status=2).stderr


def test_vtk_reads_the_volume_the_surface_and_the_fault(host):
    case = changed(QUAKE, initial={"velocity_x": "x + 2 * y * z"}, checkpoint={"every_steps": 5})
    run = host(case, ranks=2)
    kinds = [("fields", "Volume", 1), ("surface", "Area", 1), ("fault", "Area", 0.75)]
    before = {name: list(frames_of(run.folder / f"{name}.vtkhdf")) for name, _, _ in kinds}
    host(case, into=run.folder, options=["--restart", run.folder / "checkpoint_5.h5"])
    for name, measure, size in kinds:
        frames = list(frames_of(run.folder / f"{name}.vtkhdf"))
        assert len(frames) > 3
        np.testing.assert_equal(frames, before[name])
        assert frames[-1][measure].sum() == pytest.approx(size)
        x, y, z = frames[0]["at"].T
        vector = "slip" if name == "fault" else "velocity"
        components = [frames[-1][f"{vector}_{axis}"] for axis in "xyz"]
        np.testing.assert_equal(frames[-1][vector].T, components)
        if name == "fault":
            assert frames[0]["traction_y"] == pytest.approx(-np.ones_like(x))
            assert frames[-1]["slip_x"][abs(x - 0.5) < 0.05].min() > 0
        else:
            assert frames[0]["velocity_x"] == pytest.approx(x + 2 * y * z, abs=1e-6)
            assert frames[-1]["density"] == pytest.approx(np.where(z < 0.5, 1, 2))
