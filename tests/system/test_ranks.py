"""Runs under mpirun: one result for any ranks, and failures that end the whole job."""

import re
import subprocess

import numpy as np
import pytest

from cases import GAUGES, adaptive_blast, blast, observed, scalar, sod
from harness import ROOT, assert_same_files, changed, hugoniot, launcher


@pytest.mark.parametrize(
    "case",
    [
        changed(adaptive_blast(32, 32, levels=3), time={"steps": 150}),
        changed(adaptive_blast(24, 16), boundary={"all": "periodic"}, scheme={"order": 1}),
        changed(
            adaptive_blast(8, 8, 12, patch=4),
            constants={"size": 0.3},
            boundary={"all": "periodic"},
            time={"steps": 30},
        ),
        adaptive_blast(32, 32)
        | {
            "constants": {"ambient": 1e-10, "size": 0.15},
            "refinement": {"levels": 2, "region": "x + y > 0.6 - 9 * t"},
        },
        blast(24, 16, 16),
        pytest.param(blast(64), marks=pytest.mark.exhaustive),
    ],
    ids=["2d", "order 1", "3d", "repairs", "uniform", "1d"],
)
@pytest.mark.slow
def test_one_result_for_1_2_3_and_7_ranks(solve, case):
    serial = solve(observed(case))
    assert serial.summary["regrids"] > 0 or "refinement" not in case
    assert serial.summary["repairs"]["first_order"] > 0 or case["constants"]["ambient"] == 0.1
    assert len(serial.table("probe_vertex")) == serial.summary["steps"] + 1
    for ranks in (2, 3, 7):
        run = solve(observed(case), ranks=ranks)
        assert_same_files(serial, run)
        assert run.summary["ranks"] == ranks
        assert run.stdout.count("finished") == 1


@pytest.mark.slow
def test_patches_migrate_to_keep_the_ranks_even(solve):
    run = solve(adaptive_blast(32, 32, levels=3), "time.steps=150", ranks=3)
    for frame in (0, -1):
        counts = np.bincount([patch.flat[0] for *_, patch in run.patches("rank", frame)])
        assert len(counts) == 3
        # A family of four stays together.
        assert abs(counts - counts.mean()).max() <= 4
    assert (run.field("rank", 0) != run.field("rank", -1)).any()


@pytest.mark.slow
def test_a_probe_has_the_value_of_the_cell_around_it_on_any_level(solve):
    run = solve(observed(adaptive_blast(32, 32)), ranks=4)
    pressure = run.field("pressure")
    for name, at in GAUGES.items():
        cell = tuple(min(int((x + 1) * 64), 127) for x in at)
        assert run.table(f"probe_{name}")["pressure"][-1] == pressure[cell]


@pytest.mark.slow
def test_a_blocking_exchange_gives_the_same_bits(solve):
    case = adaptive_blast(64, 64)
    assert solve(case, "compute.overlap=false", ranks=2).outcome() == solve(case, ranks=2).outcome()


def test_only_the_hosts_messages_are_never_staged(solve):
    run = solve(blast(32, 32), ranks=2, env={"HUGONIOT_GPU_AWARE_MPI": "0"})
    assert run.summary["messages"]["staged"] == (solve.device != "host")
    assert run.outcome() == solve(blast(32, 32)).outcome()


def test_a_rank_sends_one_message_to_each_neighbour_in_each_stage(host):
    run = host(changed(blast(32, 32), time={"steps": 10}), ranks=4)
    # A quadrant has two neighbours, each with 16 cells of 4 unknowns; stages send 2 and 1 layers.
    assert run.summary["messages"]["count"] == 10 * 2 * 2
    assert run.summary["messages"]["bytes"] == 10 * 2 * (2 + 1) * 16 * 4 * 8


@pytest.mark.exhaustive
def test_two_patches_on_five_ranks_refine_coarsen_and_restart(solve):
    refinement = {"levels": 2, "region": "t > 0.05 && t < 0.15", "every": 1}
    case = observed(
        changed(blast(16, 8), refinement=refinement, time={"steps": 60}, output={"every": 0.1})
    )
    serial = solve(case)
    assert serial.summary["patches_by_level"] == [2, 0, 0]
    assert serial.summary["regrids"] == 4
    first = solve(changed(case, checkpoint={"every_steps": 10}), ranks=5)
    assert_same_files(serial, first)
    options = ["--restart", first.folder / "checkpoint_10.h5"]
    assert_same_files(serial, solve(case, ranks=5, into=first.folder, options=options))


def test_only_the_outer_ranks_have_a_boundary(solve):
    inflow = {"density": 1, "velocity_x": "sin(9 * t)", "pressure": 1}
    boundary = {"all": "periodic", "x_lower": inflow, "x_upper": "outflow"}
    case = observed(changed(blast(24, 8), boundary=boundary))
    assert_same_files(solve(case), solve(case, ranks=3))


@pytest.mark.slow
def test_one_rank_compiles_for_all(host, tmp_path):
    compiler = tmp_path / "counting"
    compiler.write_text(
        f'#!/bin/sh\necho "$OMPI_COMM_WORLD_RANK" >> "{tmp_path}/calls"\nexec c++ "$@"\n'
    )
    compiler.chmod(0o755)
    host(
        sod(),
        ranks=3,
        env={"HUGONIOT_CXX": str(compiler), "HUGONIOT_CACHE": str(tmp_path / "cache")},
    )
    assert set((tmp_path / "calls").read_text().split()) == {"0"}


def test_ranks_share_the_cores_between_them(host):
    env = {"OMP_NUM_THREADS": ""}
    threads = [
        int(re.search(r"(\d+) thread", host(sod(), ranks=ranks, env=env).summary["hardware"])[1])
        for ranks in (1, 2)
    ]
    assert threads[1] == max(threads[0] // 2, 1)


@pytest.mark.slow
def test_a_nan_on_the_last_rank_stops_all_and_says_where(solve):
    case = changed(
        scalar(source=["t > 0.055 && x > 0.99 ? sqrt(-1) : 0"]),
        domain={"patch": 16},
        time={"step": 0.01},
    )
    run = solve(case, ranks=4, status=3)
    assert run.stderr.count("error: ") == 1
    assert "x = 0.9921875 (level 0, rank 3)" in run.summary["message"]
    assert (
        run.summary["message"].replace("rank 3", "rank 0")
        == solve(case, status=3).summary["message"]
    )


def test_a_missing_case_ends_the_job_with_the_cause(tmp_path):
    process = hugoniot("run", tmp_path / "absent.toml", ranks=4)
    assert process.returncode == 2
    assert process.stderr.count("error: ") == 1
    assert "rank 0 and 3 more: cannot read" in process.stderr


def test_a_case_that_one_rank_cannot_read_ends_the_job_with_that_rank(host):
    command = [*launcher(2), *host.command(sod(), into=host.folder / "out")]
    command += [
        ":",
        "-np",
        "1",
        *host.command(host.folder / "absent.toml", into=host.folder / "out"),
    ]
    process = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
    assert process.returncode == 2
    assert "rank 2: cannot read" in process.stderr


def test_a_folder_that_cannot_be_written_ends_the_job(host):
    (host.folder / "file").touch()
    assert (
        "rank 0: cannot create"
        in host(sod(), ranks=3, into=host.folder / "file" / "out", status=2).stderr
    )


def unit_test_on_ranks(name):
    program = ROOT / "build" / "unit_tests"
    if not program.exists():
        pytest.skip("the unit tests are not built")
    command = [
        *launcher(4),
        program,
        "--gtest_also_run_disabled_tests",
        "--gtest_color=no",
        f"--gtest_filter=*{name}",
    ]
    return subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)


@pytest.mark.slow
def test_a_failure_that_the_other_ranks_never_hear_of_ends_the_job():
    process = unit_test_on_ranks("OneRankFailsWhileTheOthersWait")
    assert process.returncode == 1
    assert "error: rank 2: out of the blue" in process.stderr


def test_the_calling_program_may_own_mpi():
    process = unit_test_on_ranks("TheCallerStartsAndEndsMpi")
    assert process.returncode == 0, process.stderr
    assert process.stdout.count("[  PASSED  ] 1 test") == 4
