"""An offloaded run is the resident one to the bit, whatever its batches and budget."""

import pytest

from cases import (
    BUMP,
    GAS,
    SEA,
    adaptive_blast,
    blast,
    blast_on_elements,
    blob,
    by,
    observed,
    pulse,
    sod,
)
from harness import assert_same_files, box, changed, hugoniot, of_which

OFFLOAD = "compute.residency=offload"
NOTHING_KEPT = [OFFLOAD, "compute.keep_on_device=false"]
REPAIRED = adaptive_blast(32, 32) | {
    "constants": {"ambient": 1e-10, "size": 0.15},
    "refinement": {"levels": 2, "region": "x + y > 0.6 - 9 * t"},
}
CASES = {
    "repairs": observed(REPAIRED),
    "order 1": changed(adaptive_blast(24, 16), boundary={"all": "periodic"}, scheme={"order": 1}),
    "3d": changed(
        adaptive_blast(8, 8, 12, patch=4),
        constants={"size": 0.3},
        boundary={"all": "periodic"},
        time={"steps": 20},
    ),
    "viscous": GAS,
    "sea": SEA,
    "inflow": changed(
        sod(), boundary={"x_lower": {"density": 1, "velocity_x": "3 * sin(20 * t)", "pressure": 1}}
    ),
}


def budget_for(resident, share):
    """Of its memory, without the 2 MiB each that output and probes get if there is no budget."""
    buffers = (2 if list(resident.folder.glob("probe_*")) else 1) << 21
    return int(share * (resident.summary["memory_bytes"] - buffers))


def assert_same(run, resident):
    assert run.summary["residency"] == "offload"
    assert run.outcome() == resident.outcome()
    for path in resident.folder.glob("*.csv"):
        assert run.text(path.name) == path.read_text()


@pytest.mark.parametrize("name", CASES)
@pytest.mark.slow
def test_batches_change_no_bit(solve, name):
    resident = solve(CASES[name])
    assert resident.summary["residency"] == "resident"
    for batch, queues, ranks in [(1, 1, 1), (7, 3, 1), ("auto", "auto", 3)]:
        settings = [f"compute.batch={batch}", f"compute.queues={queues}"]
        run = solve(CASES[name], *NOTHING_KEPT, *settings, ranks=ranks)
        assert_same(run, resident)
        assert run.summary["offload"]["patches_on_device"] == 0


@pytest.mark.parametrize("name", ["repairs", "viscous", "sea"])
@pytest.mark.parametrize(("share", "ranks"), [(0.7, 1), (0.45, 2)])
@pytest.mark.slow
def test_what_fits_stays_on_the_device_and_the_budget_holds(solve, name, share, ranks):
    resident = solve(CASES[name])
    budget = budget_for(resident, share)
    run = solve(CASES[name], OFFLOAD, f"compute.device_memory={budget}", ranks=ranks)
    assert_same(run, resident)
    assert 0 < run.summary["offload"]["patches_on_device"] < sum(run.summary["patches_by_level"])
    assert run.summary["memory_bytes"] <= budget


WATCHED = {"maxima": ["pressure"], "probe": [{"name": "a", "at": [0.31, 0.77]}]}
HIGH_ORDER = {
    "rkdg": by("rkdg", 4, changed(blast_on_elements(2), time={"steps": 40})),
    "aderdg": by("aderdg", 4, changed(blast_on_elements(2), time={"steps": 40})),
    "aderdg in a medium": by(
        "aderdg",
        4,
        pulse(
            domain=box(32, 32, patch=4),
            boundary={"x_lower": {"kind": "prescribed", "pressure": "t * t * y"}},
            time={"steps": 8},
            output=WATCHED,
        ),
    ),
    "fd": by(
        "fd", 4, changed(blob(64, 1), definitions={"bump": f"({BUMP})^4"}, time={"steps": 20})
    ),
}


@pytest.mark.parametrize("name", of_which([(name,) for name in HIGH_ORDER], ("aderdg",), ("fd",)))
@pytest.mark.slow
def test_a_high_order_method_is_offloaded_with_its_own_bits(solve, name):
    case = changed(HIGH_ORDER[name], checkpoint={"every_steps": 4})
    resident = solve(case)
    variable = next(iter(resident.summary["totals"]))
    budget = f"compute.device_memory={budget_for(resident, 0.55)}"
    restart = ["--restart", resident.folder / "checkpoint_4.h5"]
    partly = solve(case, OFFLOAD, budget, "compute.queues=1", "compute.batch=2")
    assert (
        0 < partly.summary["offload"]["patches_on_device"] < sum(partly.summary["patches_by_level"])
    )
    for run in (partly, solve(case, *NOTHING_KEPT, "compute.batch=3", ranks=2)):
        assert_same(run, resident)
        assert (run.field(variable) == resident.field(variable)).all()
    assert solve(case, *NOTHING_KEPT, options=restart).outcome() == resident.outcome()


@pytest.mark.slow
def test_a_back_end_offloads_with_its_own_bits(each):
    resident = each(SEA)
    budget = f"compute.device_memory={budget_for(resident, 0.4)}"
    assert_same(each(SEA, OFFLOAD, budget, ranks=2), resident)


def test_only_batches_travel_and_steps_allocate_nothing(solve):
    state = 64 * 64 * 4 * 8

    def per_step(*settings, cells=64):
        case = changed(blast(cells, cells), output={"fields": False})
        runs = [solve(case, *settings, f"time.steps={steps}").summary for steps in (10, 20)]
        assert runs[1]["offload"]["allocations_in_steps"] == 0
        ways = ["bytes_to_device", "bytes_to_host"]
        return [(runs[1]["offload"][way] - runs[0]["offload"][way]) / 10 / state for way in ways]

    # The second stage also reads the step's first state.
    up, down = per_step(*NOTHING_KEPT, "compute.batch=64")
    assert 3 < up < 3.2
    assert down == 2
    # If all patches stay on the device, only the clock travels, whatever the size of the mesh.
    up, down = per_step(OFFLOAD)
    assert up == per_step(OFFLOAD, cells=32)[0]
    assert down == 0


@pytest.mark.parametrize("ranks", [1, 2])
def test_long_runs_of_patches_that_skip_the_gather_change_no_bit(solve, ranks):
    """Batches of 1 MiB, on a mesh that grows, with repairs."""
    case = changed(REPAIRED, domain={"cells": [128, 128]}, time={"steps": 12})
    assert_same(solve(case, *NOTHING_KEPT, "compute.batch=512", ranks=ranks), solve(case))


def test_kept_patches_stay_through_regrids(solve):
    run = solve(CASES["order 1"], OFFLOAD, "output.fields=false").summary
    assert run["regrids"] > 3
    assert run["offload"]["bytes_to_host"] == 0


def test_a_family_that_is_partly_kept_is_coarsened(solve):
    case = changed(blast(48, 48), refinement={"levels": 1, "region": "t == 0"}, time={"steps": 6})
    resident = solve(case)
    assert resident.summary["patches_by_level"] == [36, 0]
    kept = []
    for budget in ["700 kB", "750 kB", "800 kB"]:
        settings = [OFFLOAD, f"compute.device_memory={budget}"]
        kept.append(solve(case, *settings, "time.steps=0").summary["offload"]["patches_on_device"])
        assert_same(solve(case, *settings), resident)
    assert any(count % 4 for count in kept)


@pytest.mark.parametrize("kernel", ["patchwise", "graph"])
def test_a_flavour_is_offloaded_with_its_temporaries_in_the_budget(solve, kernel):
    temporaries = "aos" if kernel == "patchwise" else "soa"
    case = changed(GAS, compute={"kernel": kernel, "temporaries": temporaries})
    assert_same(solve(case, *NOTHING_KEPT, "compute.batch=5"), solve(case))
    # An eighth of it would not hold one patch's for each queue.
    budget = 4 << 20
    run = solve(case, OFFLOAD, f"compute.device_memory={budget}", "compute.queues=2")
    assert run.summary["memory_bytes"] <= budget


@pytest.mark.parametrize("ranks", [1, 2])
def test_the_host_takes_the_skeleton(solve, ranks):
    """The case has no function that rounds differently on another device."""
    resident = solve(REPAIRED)
    run = solve(REPAIRED, *NOTHING_KEPT, "compute.skeleton=host", "compute.batch=9", ranks=ranks)
    assert_same(run, resident)
    on_host = run.summary["offload"]["patches_computed_on_host"]
    assert 0 < on_host < sum(run.summary["patches_by_level"])


def test_a_restart_may_change_the_residency(solve):
    case = changed(SEA, checkpoint={"every_steps": 25})
    resident = solve(case)
    budget = f"compute.device_memory={budget_for(resident, 0.7)}"
    offloaded = solve(case, OFFLOAD, budget)
    for source, settings in [(resident, [OFFLOAD, budget]), (offloaded, [])]:
        restart = ["--restart", source.folder / "checkpoint_25.h5"]
        assert solve(case, *settings, options=restart).outcome() == resident.outcome()


def test_fields_and_images_are_those_of_a_resident_run(solve):
    resident = solve(CASES["repairs"])
    budget = f"compute.device_memory={budget_for(resident, 0.6)}"
    assert_same_files(solve(CASES["repairs"], OFFLOAD, budget), resident)


@pytest.mark.parametrize(("region", "ranks"), [("t > 0", 1), ("t > 0", 2), ("1", 1)])
@pytest.mark.slow
def test_auto_offloads_a_mesh_that_outgrows_the_device(each, region, ranks):
    case = changed(
        adaptive_blast(64, 64),
        refinement={"levels": 3, "region": region, "every": 2},
        time={"steps": 8},
        output={"fields": False},
    )
    budget = "compute.device_memory=10 MiB"
    if "cpu" in each(case, "time.steps=0").summary["hardware"] or each.device == "host":
        # It would make no room.
        assert each(case, budget, ranks=ranks, status=2 if region == "1" else 4)
        return
    run = each(case, budget, ranks=ranks)
    assert_same(run, each(case))
    assert run.stderr.count("so the host keeps the state") == 1
    assert run.summary["memory_bytes"] <= 10 << 20


@pytest.mark.parametrize(
    "case",
    [
        changed(blast(48, 32), initial={"pressure": "x > 0.96 && y > 0.95 ? sqrt(-1) : 1"}),
        changed(sod(), boundary={"x_upper": {"density": 0.125, "pressure": "0.1 - t"}}),
        changed(sod(), time={"step": 0.003}),
    ],
    ids=["cell", "ghost", "step"],
)
def test_a_failure_reads_the_same(solve, case):
    run, resident = solve(case, *NOTHING_KEPT, "compute.batch=3", status=3), solve(case, status=3)
    assert run.summary["message"] == resident.summary["message"]
    assert run.summary["checksum"] == resident.summary["checksum"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (["device_memory=50 kB"], "that is for 1 batch of 1 patch at a time"),
        (["device_memory=4 MiB", "batch=1000", "queues=2"], "for 2 batches of 1000 patches"),
        (["host_memory=1 MiB"], "only 1 MiB is available under compute.host_memory"),
        (["batch=0"], "compute.batch"),
        (["queues=many"], 'it may also be "auto"'),
    ],
)
def test_what_cannot_be_offloaded_is_refused(host, settings, message):
    run = host(blast(256, 256), OFFLOAD, *(f"compute.{each}" for each in settings), status=2)
    assert message in run.stderr
    assert not run.folder.exists()


def test_a_mesh_that_outgrows_the_host_too_stops_with_a_checkpoint(host):
    case = changed(adaptive_blast(64, 64), refinement={"levels": 3, "region": "t > 0", "every": 2})
    run = host(case, OFFLOAD, "compute.device_memory=6 MiB", "compute.host_memory=20 MiB", status=4)
    assert "under compute.host_memory" in run.summary["message"]
    assert list(run.folder.glob("checkpoint_*.h5"))


def test_check_names_the_residency(host):
    arguments = host.arguments(sod(), [OFFLOAD], "unused")
    assert "residency: offload" in hugoniot("check", arguments[1], *arguments[4:]).stdout
