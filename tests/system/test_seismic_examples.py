"""The seismic examples, on coarse meshes and for their first moments."""

import subprocess
import sys

import numpy as np
import pytest

from earthquakes import frames_of
from harness import ROOT, hugoniot, optional_module

pytestmark = pytest.mark.slow

FOLDER = ROOT / "examples" / "seismic"


def coarsely(solve, name, finest, end, *settings):
    sizes = [f"constants.finest={finest}"] if finest else []
    return solve(FOLDER / f"{name}.toml", "scheme.order=3", f"time.end={end}", *sizes, *settings)


def test_loh1(solve):
    run = coarsely(solve, "loh1", 1500, 1)
    near, far = run.table("probe_4"), run.table("probe_6")
    peak = abs(near["velocity_x"]).max()
    # So coarse a mesh misses the peaks, but not the reference solution's displacement after 1 s.
    for axis in "xy":
        assert 0.005 * near[f"velocity_{axis}"].sum() == pytest.approx(0.604, rel=0.06)
    # No wave goes 10 km in a second.
    assert abs(far["velocity_x"]).max() < 1e-3 * peak


def test_tpv5(solve):
    run = coarsely(solve, "tpv5", 1500, 0.8)
    centre, end = run.table("fault_probe_0_7.5"), run.table("fault_probe_12_7.5")
    assert centre["slip_path"][-1] > 0.4
    assert abs(centre["traction_x"][-1]) == pytest.approx(0.525 * 120e6, rel=1e-3)
    assert end["slip_path"][-1] == 0


def test_loh3_has_three_mechanisms():
    settings = ["--set", "constants.finest=4000", "--set", "scheme.order=3"]
    report = hugoniot("check", FOLDER / "loh3.toml", *settings).stdout
    assert "3 mechanisms keep Q within 2.1%" in report


@pytest.mark.parametrize("name", ["tpv102", "tpv104"])
def test_the_push_starts_a_rupture_with_rate_and_state_friction(solve, name):
    run = coarsely(solve, name, 1500, 1.3)
    centre, far = (run.table(f"fault_probe_{at}")[-1] for at in ("0_7.5", "9_7.5"))
    if name == "tpv102":
        assert centre["rupture_time"] == pytest.approx(0.5711, abs=0.02)
    assert centre["slip_strike"] > 0.1
    assert np.isnan(far["rupture_time"])


def test_tpv27_is_forced_to_break_in_the_right_lateral_sense(solve):
    run = coarsely(solve, "tpv27", 2500, 0.6)
    x, _, z = run.summary["tetrahedra"]["fault_probes"]["-5_10"]
    front = np.hypot(x + 5000, z - 10000) / (0.7 * 3464)
    centre = run.table("fault_probe_-5_10")[-1]
    assert centre["rupture_time"] == pytest.approx(0.2276 + front, abs=0.03)
    assert centre["slip_strike"] == pytest.approx(-centre["slip_path"], rel=0.01)


def test_tpv12_slips_down_its_dip(solve, tmp_path):
    gmsh = optional_module("gmsh")
    gmsh.initialize(["gmsh", "-v", "0", "-setnumber", "finest", "1500"], interruptible=False)
    gmsh.open(str(FOLDER / "tpv12.geo"))
    gmsh.model.mesh.generate(3)
    gmsh.write(str(tmp_path / "tpv12.msh"))
    gmsh.finalize()
    run = coarsely(solve, "tpv12", None, 1.2, f"domain.mesh={tmp_path / 'tpv12.msh'}")
    trace = run.table("fault_probe_0_7.5")
    ratio = trace["traction_dip"][0] / trace["traction_normal"][0]
    assert ratio == pytest.approx(30.475 / 55.425, rel=1e-3)
    assert trace["rupture_time"][-1] == pytest.approx(0.8831, abs=0.1)
    assert trace["slip_dip"][-1] < -1


def test_the_valley_shakes_more_than_the_ridge(solve, tmp_path):
    optional_module("gmsh")
    script = [sys.executable, FOLDER / "valley_inputs.py", "--finest", "900"]
    subprocess.run(script, cwd=tmp_path, check=True)
    run = solve(
        (FOLDER / "valley.toml").read_text(),
        "scheme.order=3",
        "time.end=8",
        "boundary.all.layer=2000",
    )
    valley, ridge = (run.table(f"probe_{name}") for name in ("BASIN", "RIDGE"))
    peak = np.hypot(valley["velocity_x"], valley["velocity_y"]).max()
    assert peak > 1.3 * np.hypot(ridge["velocity_x"], ridge["velocity_y"]).max()
    *_, last = frames_of(run.folder / "surface.vtkhdf")
    nearest = np.hypot(*(last["at"][:, :2] - [571_580, 4_193_330]).T).argmin()
    assert last["pgv"][nearest] == pytest.approx(peak, rel=0.15)
