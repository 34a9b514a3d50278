"""Restarts, and what may change across one."""

import h5py
import numpy as np
import pytest

from cases import adaptive_blast, blob, scalar, sod
from harness import ROOT, changed
from restarts import (
    LATEST,
    PROBES,
    assert_same_series,
    checkpoint_steps,
    file_size_limit,
    from_step,
    gauged,
)


@pytest.mark.parametrize("time_keys", [{}, {"step": 0.0037}], ids=["adaptive step", "fixed step"])
@pytest.mark.slow
def test_a_restart_from_any_step_changes_no_bit(solve, time_keys):
    case = changed(
        blob(),
        refinement={"every": 5},
        time={"steps": 40} | time_keys,
        output={"every": 0.05, "fields": False},
    )
    unbroken = solve(case)
    assert unbroken.summary["regrids"] > 3
    saved = solve(changed(case, checkpoint={"every_steps": 1}))
    assert saved.outcome() == unbroken.outcome()
    at_start = solve(changed(case, checkpoint={}, time={"steps": 0}))
    assert solve(case, options=from_step(at_start, 0)).outcome() == unbroken.outcome()
    for step in range(1, 41, 7 if time_keys else 1):
        assert solve(case, options=from_step(saved, step)).outcome() == unbroken.outcome(), step


@pytest.mark.parametrize(
    "case",
    [
        gauged(constants={"ambient": 1e-9}),
        changed(adaptive_blast(8, 8, 12, patch=4), constants={"size": 0.3}, time={"steps": 24}),
        changed(sod(), time={"steps": 40}, compute={"precision": "f32"}),
    ],
    ids=["2d", "3d", "1d in f32"],
)
@pytest.mark.slow
def test_a_checkpoint_of_3_ranks_goes_on_with_1_2_and_7(solve, case):
    unbroken = solve(case)
    saved = solve(changed(case, checkpoint={}, time={"steps": 18}), ranks=3)
    for ranks in (1, 2, 7):
        assert (
            solve(case, ranks=ranks, options=from_step(saved, 18)).outcome() == unbroken.outcome()
        )


@pytest.mark.slow
def test_a_checkpoint_does_not_depend_on_the_ranks(solve):
    case = gauged(checkpoint={})
    with (
        h5py.File(solve(case).folder / "checkpoint_40.h5") as one,
        h5py.File(solve(case, ranks=3).folder / "checkpoint_40.h5") as three,
    ):
        for part in ("patches", "state"):
            assert np.array_equal(one[part], three[part])
            assert one.attrs[f"{part}_checksum"] == three.attrs[f"{part}_checksum"]


def test_a_run_moves_from_the_host_to_the_gpu_and_back(host, gpu):
    case = gauged(checkpoint={})
    first = host(case, "time.steps=13")
    assert gpu(case, "time.steps=13", options=from_step(first, 13)).outcome() == first.outcome()
    second = gpu(case, "time.steps=26", ranks=2, options=from_step(first, 13))
    assert host(case, options=from_step(second, 26)).outcome() == host(case).outcome()


@pytest.mark.slow
def test_restarting_twice_leaves_the_series_of_the_unbroken_run(solve):
    case = gauged(checkpoint={"every_steps": 20})
    run = solve(case, "time.steps=30")
    solve(case, "time.steps=37", into=run.folder, options=from_step(run, 20), ranks=2)
    resumed = solve(case, into=run.folder, options=from_step(run, 20))
    assert resumed.stderr == ""
    assert len(resumed.times()) > 3
    assert_same_series(resumed, solve(case))


def test_latest_is_the_checkpoint_that_the_run_wrote_last(host):
    case = gauged(checkpoint={})
    run = host(changed(case, checkpoint={"every_steps": 10}))
    host(case, "time.steps=15", into=run.folder, options=from_step(run, 10))
    assert checkpoint_steps(run) == [10, 15, 20, 30, 40]
    assert "step 15\n" in host(case, into=run.folder, options=LATEST).stdout


def test_a_checkpoint_that_fails_does_not_make_an_abandoned_one_the_latest(host):
    case = gauged(checkpoint={"every_steps": 10})
    run = host(case)
    with open(run.folder / "checkpoint_20.h5", "rb") as abandoned:
        limit = file_size_limit(len(abandoned.read()) // 2)
    quiet = ["output.fields=false", "output.images=[]"]
    host(case, *quiet, into=run.folder, options=from_step(run, 10), preexec_fn=limit, status=1)
    assert host(case, into=run.folder, options=LATEST).stdout.splitlines()[0].endswith("step 10")


def test_a_branch_that_a_restart_has_left_stays_but_is_not_spliced_into_the_series(host):
    case = gauged(checkpoint={"every_steps": 10})
    run = host(case)
    outcome = run.outcome()
    settings = ["equation.gamma=1.2", "time.steps=15", "checkpoint.keep=1"]
    host(case, *settings, into=run.folder, options=from_step(run, 10))
    assert checkpoint_steps(run) == [15, 20, 30, 40]
    refused = host(case, into=run.folder, options=[*from_step(run, 30), "--overwrite"], status=2)
    assert "has gone back to step 10" in refused.stderr
    assert host(case, options=from_step(run, 30)).outcome() == outcome


@pytest.mark.slow
def test_an_edit_of_the_equations_header_is_named(host):
    header = (ROOT / "equations" / "advection.hpp").read_text()
    case = scalar() | {"equation": {"file": "mine.hpp", "velocity": [1]}, "checkpoint": {}}
    (host.folder / "mine.hpp").write_text(header)
    run = host(case)
    assert host(case, into=run.folder, options=LATEST).stderr == ""
    (host.folder / "mine.hpp").write_text(header + "// edited\n")
    assert "the text of equation.file was" in host(case, into=run.folder, options=LATEST).stderr


def test_a_calm_run_that_is_extended_takes_the_steps_of_its_new_end(host):
    case = changed(scalar("0", "0.001", 0, source=["cos(t)"]), time={"end": 10}, checkpoint={})
    run = host(case, "time.end=0.1")
    assert host(case, into=run.folder, options=LATEST).summary["steps"] <= 100 + 100


def test_a_later_end_continues_a_finished_run(solve):
    case = changed(
        sod(), output={"every": 0.1, "probe": [{"name": "p", "at": [0.6]}]}, checkpoint={}
    )
    run = solve(case, "time.end=0.1")
    assert_same_series(solve(case, into=run.folder, options=LATEST), solve(case))


def test_a_restart_into_a_new_folder_starts_its_series_at_the_checkpoint(host):
    first = host(gauged(checkpoint={"every_steps": 20}))
    run = host(gauged(output={"probe": PROBES[:1]}), options=from_step(first, 20))
    assert np.array_equal(run.table("probe_a"), first.table("probe_a")[20:])
    assert run.times()[0] == run.table("probe_a")["t"][0]


def test_checkpoints_follow_simulated_time_and_only_the_latest_are_kept(host):
    case = changed(
        sod(), output={"probe": [{"name": "p", "at": [0.5]}]}, checkpoint={"every": 0.06}
    )
    run = host(case)
    times = run.table("probe_p")["t"]
    assert checkpoint_steps(run) == np.searchsorted(times, [0.06, 0.12, 0.18, 0.2]).tolist()
    assert checkpoint_steps(host(case, "checkpoint.keep=2")) == checkpoint_steps(run)[-2:]
    assert run.outcome() == host(sod()).outcome()


@pytest.mark.parametrize(
    ("changes", "fragments"),
    [
        ({"domain": {"upper": [1, 2]}}, ["domain.upper is [1, 2]", "has [1, 1]"]),
        ({"domain": {"cells": [64, 32]}}, ["domain.cells is [64, 32]", "has [32, 32]"]),
        ({"domain": {"patch": 16}}, ["domain.patch is 16", "has 8"]),
        (
            {"boundary": {"all": "periodic"}},
            ["periodic axes is [true, true]", "has [false, false]"],
        ),
        ({"compute": {"precision": "f32"}}, ["precision is f32", "has f64"]),
        ({"refinement": {"levels": 1}}, ["refinement.levels is 1", "has 2"]),
        ({"time": {"steps": 10}}, ["time.steps is 10", "has 40"]),
        ({"time": {"end": 0.001}}, ["time.end is 0.001", "has t = 0.0"]),
        (
            {"output": {"probe": [PROBES[0], {"name": "b", "at": [0.3, 0.1]}]}},
            ["'b' at [0.3, 0.1]", "'b' at [0.1, 0.3]"],
        ),
    ],
)
@pytest.mark.slow
def test_a_change_that_the_state_cannot_follow_is_refused_with_both_values(
    host, changes, fragments
):
    run = host(gauged(checkpoint={}))
    before = {path: path.read_bytes() for path in run.folder.iterdir()}
    refused = host(gauged(**changes), into=run.folder, options=LATEST, status=2)
    for fragment in fragments:
        assert fragment in refused.stderr
    assert before == {path: path.read_bytes() for path in run.folder.iterdir()}


def test_another_order_of_the_unknowns_is_refused(host):
    def case(*unknowns):
        equation = {"unknowns": list(unknowns), "flux_x": list(unknowns), "speed_x": "1"}
        return sod() | {"equation": equation, "initial": {"u": "x", "v": 1}, "checkpoint": {}}

    run = host(case("u", "v"))
    refused = host(case("v", "u"), into=run.folder, options=LATEST, status=2)
    assert "unknowns is [v, u]" in refused.stderr
    assert "has [u, v]" in refused.stderr


@pytest.mark.slow
def test_any_other_change_holds_from_the_restart_on_and_is_named(host):
    run = host(gauged(checkpoint={}))
    later = gauged(
        scheme={"order": 1}, equation={"gamma": 1.5}, refinement={"levels": 3}, time={"steps": 50}
    )
    run = host(later, into=run.folder, options=LATEST)
    for change in (
        "scheme.order was 2 and is now 1",
        "gamma was 1.4 and is now 1.5",
        "levels was 2",
    ):
        assert change in run.stderr
    assert "kept as earlier_fields_1.vtkhdf" in run.stderr
    assert run.field("level").max() == 3
    assert run.drift("energy") < 1e-12


def test_a_restart_never_takes_over_another_runs_folder(host):
    one, other = host(gauged(checkpoint={})), host(gauged(checkpoint={}))
    assert "--restart latest" in host(gauged(), into=one.folder, status=2).stderr
    refused = host(gauged(), into=other.folder, options=from_step(one, 40), status=2)
    assert "holds another run" in refused.stderr
    assert "no run has left a checkpoint" in host(gauged(), options=LATEST, status=2).stderr
