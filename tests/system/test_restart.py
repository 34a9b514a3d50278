"""Checkpoints, restarts and clean stops."""

import os
import random
import resource
import shutil
import signal
import subprocess
import time

import h5py
import numpy as np
import pytest

from cases import adaptive_blast, blob, scalar, sod
from harness import PROGRAM, ROOT, Run, changed, toml_text

PROBES = [{"name": "a", "at": [0.5, 0.5]}, {"name": "b", "at": [0.1, 0.3]}]
LATEST = ["--restart", "latest"]


def gauged(**sections):
    output = {"every": 0.01, "probe": PROBES, "images": ["density"]}
    return changed(changed(adaptive_blast(32, 32), output=output, time={"steps": 40}), **sections)


def from_step(run, step):
    return ["--restart", run.folder / f"checkpoint_{step}.h5"]


def checkpoint_steps(run):
    return sorted(int(path.stem.split("_")[1]) for path in run.folder.glob("checkpoint_*.h5"))


def file_size_limit(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def assert_same_series(one, other):
    assert one.outcome() == other.outcome()
    assert one.times() == other.times()
    for frame in range(len(one.times())):
        assert np.array_equal(one.field("energy", frame), other.field("energy", frame))
    files = [
        {
            path.name: path.read_bytes()
            for path in run.folder.iterdir()
            if path.suffix in (".csv", ".png")
        }
        for run in (one, other)
    ]
    assert files[0] == files[1]


@pytest.mark.parametrize("time_keys", [{}, {"step": 0.0037}], ids=["adaptive step", "fixed step"])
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
def test_a_checkpoint_of_3_ranks_goes_on_with_1_2_and_7(solve, case):
    unbroken = solve(case)
    saved = solve(changed(case, checkpoint={}, time={"steps": 18}), ranks=3)
    for ranks in (1, 2, 7):
        assert (
            solve(case, ranks=ranks, options=from_step(saved, 18)).outcome() == unbroken.outcome()
        )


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


def endless():
    """It has the steps of any shorter run."""
    return gauged(time={"steps": 10**8}, output={"every": 1e6})


def assert_resumes(solve, folder, ranks=1):
    stopped = Run(subprocess.CompletedProcess([], 4), folder).summary
    assert stopped["status"] == "stopped"
    assert (folder / f"checkpoint_{stopped['steps']}.h5").exists()
    steps = f"time.steps={stopped['steps'] + 9}"
    assert_same_series(
        solve(endless(), steps, into=folder, options=LATEST, ranks=ranks), solve(endless(), steps)
    )


@pytest.mark.parametrize("ranks", [1, 3])
def test_the_wall_time_stops_a_run_with_a_checkpoint(solve, ranks):
    run = solve(endless(), options=["--wall-time", "1.5s"], ranks=ranks, status=4)
    assert "unfinished" in run.stdout
    assert "wall time" in run.summary["message"]
    assert_resumes(solve, run.folder)


@pytest.mark.parametrize(
    "number", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP], ids=lambda number: number.name
)
def test_a_signal_stops_a_run_with_a_checkpoint(solve, number):
    with solve.start(endless(), into=solve.folder / "out") as process:
        process.send_signal(number)
        assert process.wait(60) == 4
    assert_resumes(solve, solve.folder / "out", ranks=2)


def test_mpirun_passes_sigusr1_on(host):
    with host.start(endless(), into=host.folder / "out", ranks=2) as process:
        process.send_signal(signal.SIGUSR1)
        assert process.wait(60) == 4
    assert_resumes(host, host.folder / "out")


def test_a_signal_during_set_up_leaves_the_earlier_run(host, tmp_path):
    run = host(sod())
    compiler = tmp_path / "interrupting"
    compiler.write_text('#!/bin/sh\ncase "$*" in *-O3*) kill -TERM $PPID;; esac\nexec c++ "$@"\n')
    compiler.chmod(0o755)
    env = {"HUGONIOT_CXX": str(compiler), "HUGONIOT_CACHE": str(tmp_path / "cache")}
    again = host(sod(), into=run.folder, options=["--overwrite"], env=env, status=-signal.SIGTERM)
    assert again.summary["status"] == "finished"


def test_a_signal_to_one_rank_stops_all_at_one_step(solve):
    with solve.start(endless(), into=solve.folder / "out", ranks=3) as process:
        os.kill(max(ranks_of(process)), signal.SIGTERM)
        assert process.wait(60) == 4
    assert_resumes(solve, solve.folder / "out")


def ranks_of(launcher):
    return [int(n) for n in os.listdir("/proc") if n.isdigit() and parent_of(n) == launcher.pid]


def parent_of(process):
    try:
        with open(f"/proc/{process}/stat") as file:
            return int(file.read().rpartition(")")[2].split()[1])
    except OSError:
        return None


@pytest.mark.parametrize(("ranks", "kills"), [(1, 12), (2, 4)])
def test_a_run_that_is_killed_at_any_moment_resumes_from_its_last_checkpoint(solve, ranks, kills):
    # Most of its time goes to writing, so the kills fall into checkpoints, frames and rows.
    case = gauged(
        output={"every": 0.004, "images": []},
        checkpoint={"every_steps": 2, "keep": 2},
        time={"steps": 10**8},
    )
    first = solve(case, "time.steps=2")
    folder, first_end = first.folder, first.summary["time"]
    delays = random.Random(3)
    for _ in range(kills):
        with solve.start(case, into=folder, options=LATEST, ranks=ranks) as process:
            time.sleep(delays.uniform(0, 0.05))
            for victim in ranks_of(process) or [process.pid]:
                os.kill(victim, signal.SIGKILL)
    steps = f"time.steps={max(int(path.stem[11:]) for path in folder.glob('checkpoint_*.h5')) + 3}"
    resumed, unbroken = solve(case, steps, into=folder, options=LATEST), solve(case, steps)
    assert resumed.outcome() == unbroken.outcome()
    assert resumed.text("probe_a.csv") == unbroken.text("probe_a.csv")
    assert np.array_equal(resumed.field("energy"), unbroken.field("energy"))
    # Only a kill within HDF5's own update of its metadata may cost the earlier frames.
    if not (folder / "earlier_fields_1.vtkhdf").exists():
        assert resumed.times() == sorted({first_end, *unbroken.times()})


def test_series_that_a_crash_has_damaged_do_not_stop_a_restart(host):
    run = host(gauged(checkpoint={}))
    for name in ("fields.vtkhdf", "probe_a.csv"):
        os.truncate(run.folder / name, 1000)
    run = host(gauged(), "time.steps=50", into=run.folder, options=LATEST)
    assert "kept as earlier_fields_1.vtkhdf" in run.stderr
    assert "probe_a.csv does not reach" in run.stderr
    assert np.array_equal(run.table("probe_a")["t"][-11:], run.table("probe_b")["t"][-11:])
    assert run.times()[-1] == run.summary["time"]


def flip(path, offset):
    data = bytearray(path.read_bytes())
    data[offset] ^= 4
    path.write_bytes(data)


def offset_of(path, part):
    if part == "header":
        return path.read_bytes().index(b'"steps": 40') + 10
    with h5py.File(path) as file:
        return file[part].id.get_offset() + file[part].nbytes // 2


@pytest.mark.parametrize(
    ("damage", "fault", "ranks"),
    [
        (lambda path: os.truncate(path, path.stat().st_size - 1), "truncated", 1),
        (lambda path: os.truncate(path, 0), "is damaged, or not a checkpoint", 1),
        (lambda path: flip(path, offset_of(path, "state")), "checksum of its state", 1),
        (lambda path: flip(path, offset_of(path, "state")), "checksum of its state", 3),
        (lambda path: flip(path, offset_of(path, "patches")), "checksum of its patches", 1),
        (lambda path: flip(path, offset_of(path, "header")), "checksum", 1),
        (lambda path: shutil.copy(path.parent / "fields.vtkhdf", path), "is not a checkpoint", 1),
        (lambda path: path.unlink(), "No such file", 1),
    ],
)
def test_a_damaged_checkpoint_is_refused_and_the_one_before_still_serves(
    host, damage, fault, ranks
):
    run = host(gauged(checkpoint={"every_steps": 20}))
    outcome = run.outcome()
    damage(run.folder / "checkpoint_40.h5")
    refused = host(gauged(), into=run.folder, options=from_step(run, 40), ranks=ranks, status=2)
    assert "checkpoint_40.h5" in refused.stderr
    assert fault in refused.stderr
    assert host(gauged(), into=run.folder, options=from_step(run, 20)).outcome() == outcome


def test_no_flipped_byte_passes_unseen(host):
    case = changed(sod(), domain={"cells": [64]}, time={"steps": 5}, output={"fields": False})
    run = host(changed(case, checkpoint={}))
    original = (run.folder / "checkpoint_5.h5").read_bytes()
    for offset in random.Random(8).sample(range(len(original)), 60):
        (host.folder / "flipped.h5").write_bytes(original)
        flip(host.folder / "flipped.h5", offset)
        command = [
            *host.command(case, into=host.new_folder()),
            "--restart",
            host.folder / "flipped.h5",
        ]
        process = subprocess.run(command, capture_output=True, text=True, check=False)
        if process.returncode == 0:
            assert Run(process, command[4]).outcome() == run.outcome()
        else:
            assert (process.returncode, "flipped.h5" in process.stderr) == (2, True), process.stderr


def test_a_checkpoint_of_a_later_format_is_refused(host):
    run = host(gauged(checkpoint={}))
    with h5py.File(run.folder / "checkpoint_40.h5", "r+") as file:
        file.attrs["hugoniot_checkpoint_version"] = [99]
    assert "has format 99" in host(gauged(), options=from_step(run, 40), status=2).stderr


def test_a_checkpoint_that_cannot_be_written_leaves_the_one_before(host):
    case = gauged(checkpoint={}, output={"fields": False, "images": []})
    run = host(case, "time.steps=20")
    limit = file_size_limit((run.folder / "checkpoint_20.h5").stat().st_size // 2)
    failed = host(case, into=run.folder, options=LATEST, preexec_fn=limit, status=1)
    assert "checkpoint_40.h5: File too large" in failed.stderr
    assert [path.name for path in run.folder.glob("checkpoint*")] == ["checkpoint_20.h5"]
    assert host(case, into=run.folder, options=LATEST).outcome() == host(case).outcome()


def test_a_checkpoint_that_several_ranks_cannot_write_ends_them_all_with_a_summary(host):
    # MPI's own files in shared memory must still fit.
    case = changed(adaptive_blast(1024, 1024), refinement={"levels": 0}, time={"steps": 1})
    case = changed(case, checkpoint={}, output={"fields": False})
    run = host(case, ranks=2, preexec_fn=file_size_limit(20 << 20), status=1)
    assert "checkpoint_1.h5: rank 0: File too large" in run.summary["message"]
    assert not list(run.folder.glob("checkpoint*"))


@pytest.mark.parametrize(
    "folder", sorted((ROOT / "tests" / "stored").iterdir()), ids=lambda path: path.name
)
def test_a_checkpoint_of_every_released_format_still_restarts(solve, folder):
    resumed = solve(folder / "case.toml", options=["--restart", folder / "checkpoint.h5"])
    unbroken = solve(folder / "case.toml")
    assert resumed.summary["patches_by_level"] == unbroken.summary["patches_by_level"]
    assert resumed.times()[0] > 0
    assert resumed.field("energy") == pytest.approx(unbroken.field("energy"), rel=1e-12)


@pytest.mark.parametrize(
    "text", ["90", "1.5h", "1H 30M", "50 min", "2 days", "01:30:00", "1-00:00:00"]
)
def test_the_wall_time_is_read_as_people_write_it(host, text):
    assert host(sod(), options=["--wall-time", text]).summary["status"] == "finished"


@pytest.mark.parametrize("text", ["", "0", "-5m", "1:30", "5 months", "1h30", "soon"])
def test_an_unclear_wall_time_is_refused(host, text):
    assert "--wall-time" in host(sod(), options=["--wall-time", text], status=2).stderr


def test_the_slurm_script_chains_jobs_until_the_run_has_finished(host, tmp_path):
    stand_ins = {"srun": 'exec "$@"', "sbatch": f'echo >> "{tmp_path}/jobs"; exec bash "$@"'}
    for name, text in stand_ins.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{text}\n")
        (tmp_path / name).chmod(0o755)
    case = gauged(time={"steps": 5}, compute={"device": "host"})
    (tmp_path / "my case.toml").write_text(toml_text(case))
    path = os.pathsep.join([str(tmp_path), os.path.dirname(PROGRAM), os.environ["PATH"]])
    script = ROOT / "examples" / "cluster" / "slurm.sh"
    # So short that each job takes one step.
    env = os.environ | {"PATH": path, "WALL_TIME": "0.001s"}
    process = subprocess.run(
        ["bash", script, "my case.toml", "my run"], cwd=tmp_path, env=env, check=True
    )
    assert (tmp_path / "jobs").read_text().count("\n") == 4
    assert_same_series(Run(process, tmp_path / "my run"), host(case))
