"""With a fixed step, a streamed run is the resident one to the bit, whatever its plan."""

import os
import re
import signal
import subprocess

import pytest

from cases import BUMP, GAS, SEA, WIDE_STENCIL, blast, observed, sod, uniform
from harness import ROOT, assert_same_files, box, changed, hugoniot
from restarts import file_size_limit

STREAM = "compute.residency=stream"
HEAT = ROOT / "examples" / "stencil" / "heat_7.toml"
REPAIRED = changed(
    observed(blast(96, 64)),
    constants={"ambient": 1e-10, "size": 0.2},
    time={"step": 8e-4, "steps": 14},
)
CASES = {
    "repairs": REPAIRED,
    "viscous": changed(uniform(GAS), domain={"cells": [16, 96, 24]}, time={"step": 1e-3}),
    "sea": changed(uniform(SEA), domain={"cells": [160, 40]}, time={"step": 1e-3, "steps": 9}),
    "stencil": WIDE_STENCIL,
}
UNITS = {"KiB": 2**10, "MiB": 2**20}


def tight(solve, case, *settings, ranks=1):
    """A device budget a little above the least that the refusal of a smaller one names."""
    refusal = solve(case, STREAM, *settings, "compute.device_memory=1 kB", ranks=ranks, status=2)
    count, unit = re.search(r"needs ([\d.]+) (\w+) .* thinnest slab", refusal.stderr).groups()
    return int(1.3 * float(count) * UNITS[unit])


def assert_same(run, resident):
    assert run.summary["residency"] == "stream"
    assert run.outcome() == resident.outcome()
    for path in resident.folder.glob("*.csv"):
        assert run.text(path.name) == path.read_text()


def on_disk(solve, host_memory):
    return [f"compute.scratch={solve.folder / 'scratch'}", f"compute.host_memory={host_memory}"]


@pytest.mark.parametrize("name", CASES)
@pytest.mark.slow
def test_no_plan_changes_a_bit(solve, name):
    case = CASES[name]
    resident = solve(case)
    assert (resident.summary["repairs"]["first_order"] > 0) == (name == "repairs")
    assert_same(solve(case, STREAM), resident)
    for steps, keeps, ranks in [(4, "true", 1), (3, "true", 3), (2, "false", 1)]:
        settings = [f"compute.steps_per_pass={steps}", f"compute.keep_on_device={keeps}"]
        budget = tight(solve, case, *settings, ranks=ranks)
        run = solve(case, STREAM, *settings, f"compute.device_memory={budget}", ranks=ranks)
        assert_same(run, resident)
        assert run.summary["stream"]["steps_per_pass"] == steps
        assert run.summary["stream"]["tiles"] > 1 or ranks > 1
        assert run.summary["memory_bytes"] <= budget


@pytest.mark.slow
def test_a_back_end_streams_from_a_disk_with_its_own_bits(each):
    case = changed(WIDE_STENCIL, domain={"cells": [64, 64, 64]})
    budget = f"compute.device_memory={tight(each, case, 'compute.steps_per_pass=3')}"
    run = each(case, STREAM, "compute.steps_per_pass=3", budget, *on_disk(each, "6 MiB"))
    assert run.summary["stream"]["on_disk"]
    assert_same(run, each(case))


@pytest.mark.slow
def test_repairs_files_and_restarts_stream_from_a_disk(solve):
    case = changed(REPAIRED, domain={"cells": [256, 256]}, checkpoint={"every_steps": 5})
    case = changed(case, time={"step": 2.5e-4})
    resident = solve(case)
    assert resident.summary["repairs"]["first_order"] > 0
    settings = [STREAM, "compute.device_memory=1 MiB", *on_disk(solve, "3 MiB")]
    streamed = solve(case, *settings)
    assert streamed.summary["stream"]["on_disk"]
    assert_same_files(streamed, resident)
    for source, more, ranks in [(resident, settings, 2), (streamed, [], 1)]:
        restart = ["--restart", source.folder / "checkpoint_5.h5"]
        assert solve(case, *more, options=restart, ranks=ranks).outcome() == resident.outcome()
    assert list((solve.folder / "scratch").iterdir()) == []


@pytest.mark.slow
def test_a_packed_line_streams_with_its_inflow(solve):
    case = changed(
        sod(),
        domain={"cells": [4096]},
        boundary={"x_lower": {"density": 1, "velocity_x": "200 * t", "pressure": 1}},
        time={"step": 5e-5, "steps": 40},
        compute={"mantissa_bits": 36},
    )
    run = solve(case, STREAM, "compute.steps_per_pass=21", "compute.device_memory=128 kB")
    assert run.summary["stream"]["slab_thickness"] < 1024
    assert_same(run, solve(case))


@pytest.mark.slow
def test_cleaning_that_follows_the_fastest_wave_keeps_its_bits_with_a_step_a_pass(solve):
    case = {
        "equation": {"name": "mhd"},
        "domain": box(32, 32, patch=8),
        "scheme": {"order": 1},
        "initial": {"density": 1, "pressure": f"1 + {BUMP}", "magnetic_x": "x", "magnetic_y": 1},
        "boundary": {"all": "periodic"},
        "time": {"step": 2e-3, "steps": 5},
    }
    run = solve(case, STREAM, "compute.steps_per_pass=5")
    assert_same(run, solve(case))
    assert "a pass takes one" in run.stderr


@pytest.mark.slow
def test_no_cell_is_sent_twice_but_those_parked_between_tiles(solve):
    state = 128**3 * 8
    settings = [STREAM, "time.steps=30", "compute.steps_per_pass=15", "output.fields=false"]
    whole = solve(HEAT, *settings, "compute.device_memory=80 MiB").summary["stream"]
    assert (whole["tiles"], whole["passes"]) == (1, 2)
    assert whole["bytes_to_device"] == whole["bytes_to_host"] == 2 * state
    tiled = solve(HEAT, *settings, "compute.device_memory=6 MiB", *on_disk(solve, "20 MiB"))
    tiled = tiled.summary["stream"]
    assert tiled["bytes_from_disk"] == tiled["bytes_to_disk"] == 2 * state
    # A row of patches, of both states.
    parked = (tiled["tiles"] - 1) * 2 * state / 8
    assert tiled["bytes_to_device"] == tiled["bytes_to_host"] == 2 * (state + parked) > 2 * state


@pytest.mark.slow
def test_checkpoints_count_in_the_plan_and_probes_cut_no_pass(host):
    probes = [{"name": f"p{n}", "at": [n / 100, 0.5]} for n in range(100)]
    case = changed(REPAIRED, constants={"ambient": 1}, output={"probe": probes})
    settings = [STREAM, "time.steps=60", "compute.device_memory=2 MiB"]
    run = host(case, *settings, "compute.steps_per_pass=20")
    assert run.summary["stream"]["passes"] == 3
    assert_same(run, host(case, "time.steps=60"))
    assert (
        host(case, *settings, "checkpoint.every_steps=2").summary["stream"]["steps_per_pass"] <= 2
    )


def test_a_rank_is_budgeted_for_its_patches_and_not_for_their_box(host):
    """The second of three has both ends of the domain."""
    settings = [
        "constants.n=256",
        "time.steps=0",
        "output.fields=false",
        "compute.steps_per_pass=4",
    ]
    budgets = ["compute.host_memory=220 MiB", "compute.device_memory=16 MiB"]
    assert not host(HEAT, STREAM, *settings, *budgets, ranks=3).summary["stream"]["on_disk"]


@pytest.mark.slow
def test_the_host_budget_holds_as_peak_memory_shows(host):
    def peak(*settings):
        command = host.command(HEAT, STREAM, "time.steps=2", *settings, into=host.new_folder())
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
        assert status == 0
        return usage.ru_maxrss * 1024

    settings = [*on_disk(host, "48 MiB"), "checkpoint.every_steps=2"]
    # The first compiles.
    of_runtimes = [peak("constants.n=16", *settings) for _ in range(2)][1]
    assert peak("constants.n=256", *settings) - of_runtimes < 48 << 20


def test_an_adaptive_step_is_held_checked_and_shortened(solve):
    case = changed(blast(64, 64), constants={"size": 0.15}, time={"steps": 1000, "end": 0.1})
    run = solve(case, STREAM, "compute.steps_per_pass=8")
    assert run.summary["stream"]["repeated_passes"] > 0
    assert 0.7 < run.summary["largest_courant"] <= 1
    assert run.drift("energy") < 1e-13
    resident = solve(case)
    assert run.summary["time"] == resident.summary["time"]
    assert abs(run.field("density") - resident.field("density")).mean() < 2e-3
    assert_same(solve(case, STREAM, "compute.steps_per_pass=1"), resident)


@pytest.mark.parametrize("ranks", [1, 2])
@pytest.mark.slow
def test_a_failure_reads_the_same(solve, ranks):
    failing = {"x_upper": {"density": 0.125, "pressure": "0.1 - 10 * t"}}
    case = changed(sod(), boundary=failing, time={"step": 7e-4})
    run = solve(case, STREAM, "compute.steps_per_pass=8", ranks=ranks, status=3)
    resident = solve(case, ranks=ranks, status=3)
    assert run.summary["message"] == resident.summary["message"]
    assert run.outcome() == resident.outcome()


def test_auto_streams_a_fixed_step_and_advises_it_for_an_adaptive_one(solve):
    settings = ["compute.device_memory=2 MiB", *on_disk(solve, "3 MiB"), "output.fields=false"]
    case = changed(blast(256, 256), time={"steps": 4})
    run = solve(case, *settings, "time.step=1e-3")
    assert_same(run, solve(case, "time.step=1e-3"))
    assert "so the state is streamed" in run.stderr
    assert 'compute.residency = "stream" may make room' in solve(case, *settings, status=2).stderr


@pytest.mark.slow
def test_auto_streams_a_state_that_only_its_messages_keep_from_fitting(host):
    settings = ["time.steps=2", "output.fields=false"]
    refusal = host(
        HEAT,
        *settings,
        "compute.residency=resident",
        "compute.device_memory=16 MiB",
        ranks=2,
        status=2,
    )
    without_messages = float(re.search(r"needs ([\d.]+) MiB", refusal.stderr)[1])
    run = host(HEAT, *settings, f"compute.device_memory={without_messages + 0.1} MiB", ranks=2)
    assert_same(run, host(HEAT, *settings))


def test_check_prints_the_plan_and_its_speed(host):
    settings = [STREAM, "compute.steps_per_pass=7", "compute.device_memory=6 MiB"]
    arguments = host.arguments(HEAT, [*settings, *on_disk(host, "20 MiB")], "unused")
    printed = hugoniot("check", HEAT, *arguments[4:]).stdout
    assert "residency: stream" in printed
    assert re.search(r"7 steps a pass from the disk, .* along z and \d tiles along y", printed)
    assert float(re.search(r"predicted speed: (\S+) M", printed)[1]) > 0


@pytest.mark.slow
def test_a_kill_leaves_no_scratch_file_and_a_checkpoint_that_resumes(host):
    settings = [STREAM, *on_disk(host, "20 MiB"), "output.fields=false", "time.steps=400"]
    folder = host.new_folder()
    process = host.start(HEAT, *settings, "checkpoint.every_steps=20", into=folder)
    while not (folder / "checkpoint_20.h5").exists():
        assert process.poll() is None
    process.send_signal(signal.SIGKILL)
    process.communicate()
    assert list((host.folder / "scratch").iterdir()) == []
    resumed = host(HEAT, *settings, into=folder, options=["--restart", "latest"])
    assert resumed.outcome() == host(HEAT, "time.steps=400").outcome()


def test_a_full_disk_is_refused_before_the_run(host):
    run = host(
        HEAT, STREAM, *on_disk(host, "20 MiB"), preexec_fn=file_size_limit(4 << 20), status=2
    )
    assert re.search(r"the scratch folder .*scratch has no room for another [\d.]+ MiB", run.stderr)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (["compute.host_memory=20 MiB"], "name a folder for the state in compute.scratch"),
        (
            ["compute.host_memory=20 MiB", "compute.scratch=/dev/null/scratch"],
            "cannot write into the scratch folder /dev/null/scratch",
        ),
        (["compute.device_memory=5 MiB", "compute.steps_per_pass=99"], "with 99 steps a pass"),
        (["compute.scratch=~/scratch"], "only a shell expands ~"),
        (["compute.steps_per_pass=257"], "compute.steps_per_pass"),
        (["refinement.levels=1"], 'with [refinement], use "offload"'),
    ],
)
def test_what_cannot_be_streamed_is_refused(host, settings, message):
    run = host(HEAT, STREAM, *settings, status=2)
    assert message in run.stderr
    assert not run.folder.exists()
