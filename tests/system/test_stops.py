"""Wall times, signals and kills."""

import os
import random
import signal
import subprocess
import time

import numpy as np
import pytest

from cases import sod
from harness import PROGRAM, ROOT, Run, toml_text
from restarts import LATEST, assert_same_series, gauged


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
@pytest.mark.slow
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


@pytest.mark.slow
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


@pytest.mark.slow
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
@pytest.mark.slow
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


@pytest.mark.parametrize(
    "text", ["90", "1.5h", "1H 30M", "50 min", "2 days", "01:30:00", "1-00:00:00"]
)
def test_the_wall_time_is_read_as_people_write_it(host, text):
    assert host(sod(), options=["--wall-time", text]).summary["status"] == "finished"


@pytest.mark.parametrize("text", ["", "0", "-5m", "1:30", "5 months", "1h30", "soon"])
def test_an_unclear_wall_time_is_refused(host, text):
    assert "--wall-time" in host(sod(), options=["--wall-time", text], status=2).stderr


@pytest.mark.slow
def test_the_slurm_script_chains_jobs_until_the_run_has_finished(host, tmp_path):
    stand_ins = {
        "srun": '[ "$1" = --mpi=pmix ] && shift && exec "$@"',
        "sbatch": f'echo >> "{tmp_path}/jobs"; exec bash "$@"',
    }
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
