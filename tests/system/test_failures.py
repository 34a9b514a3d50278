"""Runs that start and cannot finish."""

import re
import resource

import pytest

from cases import blast, scalar, sod
from harness import Run, changed, hugoniot, toml_text


def assert_failed(run, *fragments):
    assert run.summary["status"] == "failed"
    assert run.summary["message"] in run.stderr
    for fragment in fragments:
        assert fragment in run.summary["message"]


def test_a_nan_in_one_initial_cell(solve):
    case = changed(blast(48, 32), initial={"pressure": "x > 0.96 && y > 0.95 ? sqrt(-1) : 1"})
    run = solve(case, status=3)
    assert_failed(run, "t = 0", "x = 0.97916667, y = 0.96875", "level 0, rank 0", "pressure is NaN")
    assert run.summary["steps"] == 0


def test_a_negative_initial_pressure(solve):
    run = solve(sod(), "constants.pressure_right=-1", status=3)
    assert_failed(run, "x = 0.50195312", "pressure is not positive", "pressure = -1")


@pytest.mark.parametrize(("order", "when"), [(1, 0.06), (2, 0.06), (2, 0.065)])
@pytest.mark.slow
def test_a_nan_from_the_source_stops_the_run_in_that_step(solve, order, when):
    case = changed(
        scalar(source=["abs(t - when) < 1e-4 && x > 0.99 ? sqrt(-1) : 0"]),
        constants={"when": when},
        scheme={"order": order},
        time={"step": 0.01},
        output={"fields": False, "probe": [{"name": "p", "at": [0.5]}]},
    )
    run = solve(case, status=3)
    assert_failed(run, "in step 7, from t = 0.06 to 0.07", "x = 0.9921875", "u is NaN")
    assert run.summary["steps"] == 6
    assert abs(run.summary["extrema"]["u"]["max"]) <= 1
    assert len(run.table("probe_p")) == 7


def test_an_adaptive_step_does_not_dodge_a_nan_from_the_source(solve):
    run = solve(scalar(source=["0.06 < t < 0.065 && x > 0.99 ? sqrt(-1) : 0"]), status=3)
    assert_failed(run, "u is NaN", "source is not finite")
    assert run.summary["time"] == pytest.approx(4 * 0.9 / 64)


def test_a_nan_wave_speed_is_not_swallowed(solve):
    assert_failed(solve(scalar(speed="1 + sqrt(u)"), status=3), "wave speed", "x = 0.5078125")


def test_a_prescribed_state_that_becomes_inadmissible(solve):
    case = changed(sod(), boundary={"x_upper": {"density": 0.125, "pressure": "0.1 - t"}})
    run = solve(case, status=3)
    assert_failed(run, "prescribed on x_upper", "pressure is not positive", "x = 1.0019531")
    assert run.summary["time"] == pytest.approx(0.1, abs=0.005)


@pytest.mark.parametrize("method", ["fv", "fd", "rkdg"])
@pytest.mark.slow
def test_an_unstable_fixed_step_is_refused(solve, method):
    run = solve(scalar(), "time.step=0.04", f"scheme.method={method}", status=2)
    assert "time.step = 0.04 is above the stability limit" in run.stderr
    assert not run.folder.exists()


@pytest.mark.parametrize("residency", ["resident", "stream"])
def test_a_fixed_step_that_becomes_unstable_is_not_taken(solve, residency):
    case = changed(scalar("0", "u", "1", source=[4]), compute={"residency": residency})
    run = solve(case, "time.step=0.01", status=3)
    assert_failed(run, "time.step = 0.01 is above the stability limit", "The fastest is at")
    # The speed 1 + 4 t passes 1.5625 in the fifteenth step.
    assert run.summary["steps"] == 15
    assert run.summary["largest_courant"] == pytest.approx(0.01 * 64 * 1.56)


def test_a_compiler_that_dies_is_not_the_users_mistake(host, tmp_path):
    compiler = tmp_path / "dying"
    compiler.write_text(
        '#!/bin/sh\n[ "$1" = --version ] || { echo "fatal error: Killed"; exit 1; }'
    )
    compiler.chmod(0o755)
    env = {"HUGONIOT_CXX": str(compiler), "HUGONIOT_CACHE": str(tmp_path / "empty")}
    assert "compiler failed" in host(sod(), status=1, env=env).stderr


def test_a_blow_up_ends(solve):
    run = solve(changed(scalar("0", "u", "1", source=["u^2"]), time={"end": 2}), status=3)
    assert_failed(run, "collapsed", "The fastest is at x = 0.0078125")
    assert run.stderr.count("more to the end") <= 1
    assert run.summary["time"] == pytest.approx(1, abs=0.01)


def test_a_full_disk_is_reported_and_keeps_the_earlier_fields(host, tmp_path):
    case = changed(sod(), compute={"device": "host"}, output={"every": 0.002})
    whole = host(case)
    (tmp_path / "a.toml").write_text(toml_text(case))
    process = hugoniot(
        *("run", tmp_path / "a.toml", "-o", tmp_path / "out"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000)),
    )
    assert process.returncode == 1
    assert re.search(r"cannot write .*fields.vtkhdf: File too large", process.stderr)
    run = Run(process, tmp_path / "out")
    assert_failed(run, "fields.vtkhdf")
    assert len(run.times()) > 5
    assert (run.field("density") == whole.field("density", len(run.times()) - 1)).all()
