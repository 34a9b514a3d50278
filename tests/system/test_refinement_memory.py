"""Adaptive meshes that grow and shrink within a limit on the memory."""

import os
import time

from cases import blast
from harness import ROOT, changed

EXAMPLES = ROOT / "examples" / "euler"


def growing(levels):
    refinement = {"levels": levels, "region": "t > 0", "every": 2}
    return changed(
        blast(16, 16, 16),
        refinement=refinement,
        compute={"device_memory": "64 MiB", "residency": "resident"},
        time={"steps": 8},
        output={"fields": False},
    )


def test_a_mesh_that_outgrows_the_memory_stops_with_a_checkpoint(solve):
    run = solve(growing(3), status=4)
    assert run.summary["status"] == "stopped"
    assert run.summary["memory_bytes"] < 64 << 20
    assert "4096 patches, needs" in run.summary["message"]
    assert "only 64 MiB is available under compute.device_memory" in run.stdout
    more = "compute.device_memory=1 GiB"
    resumed = solve(growing(3), more, into=run.folder, options=["--restart", "latest"])
    assert resumed.outcome() == solve(growing(3), more).outcome()


def resident_bytes(process):
    with open(f"/proc/{process.pid}/statm") as file:
        return int(file.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def test_memory_goes_back_when_the_mesh_shrinks(host):
    refinement = {"levels": 2, "region": "t == 0", "every": 2}
    output = {"fields": False, "probe": [{"name": "p", "at": [0, 0, 0]}]}
    case = changed(blast(24, 24, 24), refinement=refinement, time={"steps": 10**8}, output=output)
    with host.start(case, into=host.folder / "out") as process:
        at_first = resident_bytes(process)
        while (host.folder / "out" / "probe_p.csv").read_text().count("\n") < 10:
            assert process.poll() is None
            time.sleep(0.02)
        later = resident_bytes(process)
        process.kill()
    three_pools = 3 * 96**3 * 5 * 8
    assert at_first - later > 0.85 * three_pools


def test_an_initial_mesh_that_outgrows_the_memory_is_refused(solve):
    run = solve(growing(12), "refinement.region=1", status=2)
    assert "refinement.levels: an initial mesh of 4096 patches needs" in run.stderr
    assert not run.folder.exists()
