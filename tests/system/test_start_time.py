"""A run that starts later than t = 0."""

import numpy as np
import pytest

from cases import sod
from harness import box, changed, of_which

LATER = 1000.25


def driven(start, **sections):
    """Everything in it depends on the time since the start."""
    case = {
        "constants": {"t0": start},
        "definitions": {"s": "t - t0", "wave": "2 + sin(2 * pi * (x - s))"},
        "equation": {"name": "advection", "velocity": [1]},
        "domain": box(64, patch=8),
        "initial": {"u": "wave"},
        "source": {"u": "0.2 < s < 0.2001 ? 1e3 : 0"},
        "boundary": {"x_lower": {"u": "wave + (s > 0.2 ? 0.1 : 0)"}, "x_upper": "outflow"},
        "time": {"start": "t0", "end": "t0 + 0.5"},
        "exact": {"u": "wave + 0.1"},
        "output": {
            "every": 0.25,
            "history": {"amount": "u"},
            "probe": [{"name": "a", "at": [0.5]}],
        },
    }
    return changed(case, **sections)


VARIANTS = {
    "fv": {},
    "rkdg": {"scheme": {"method": "rkdg", "order": 3}},
    "a zone": {
        "equation": {"velocity": [1, 0]},
        "domain": box(64, 8, patch=8),
        "boundary": {"y_lower": "periodic", "y_upper": "periodic"},
        "refinement": {"levels": 2, "region": "abs(x - 0.2 - s) < 0.1"},
        "output": {"probe": [{"name": "a", "at": [0.5, 0.5]}]},
    },
}


@pytest.mark.parametrize("variant", of_which([(name,) for name in VARIANTS], ("fv",)))
def test_a_later_start_only_shifts_the_times(solve, variant):
    early, late = (solve(driven(start, **VARIANTS[variant])) for start in (0, LATER))
    assert late.error("u") < 0.01
    assert late.field("u", 0) == pytest.approx(early.field("u", 0))
    assert late.field("u") == pytest.approx(early.field("u"), abs=1e-3)
    assert late.times() == [LATER, LATER + 0.25, LATER + 0.5]
    assert late.table("probe_a")["t"][0] == late.table("history")["t"][0] == LATER
    assert late.summary["steps"] == pytest.approx(early.summary["steps"], abs=3)


@pytest.mark.exhaustive
def test_a_later_start_restarts_with_the_same_bits(solve):
    solve.assert_split_is_invisible(driven(LATER), 9)


@pytest.mark.exhaustive
def test_a_series_need_only_cover_the_run(solve):
    (solve.folder / "level.csv").write_text("t,level\n100,1\n100.1,1\n100.11,3\n101,3\n")
    case = {
        "equation": {"name": "advection", "velocity": [1]},
        "series": {"level": {"file": "level.csv"}},
        "domain": box(64),
        "initial": {"u": 1},
        "boundary": {"x_lower": {"u": "level"}, "x_upper": "outflow"},
        "time": {"start": 100, "end": 100.5},
    }
    assert solve(case).summary["totals"]["u"]["final"] == pytest.approx(1.79, abs=2e-3)
    assert "needs it at t = 99" in solve(case, "time.start=99", status=2).stderr


@pytest.mark.exhaustive
@pytest.mark.parametrize(("start", "wave"), [(5, 0.1), (6, 0)])
def test_a_sea_floor_that_moved_before_the_start_raises_no_wave(solve, start, wave):
    case = {
        "equation": {"name": "shallow_water"},
        "fields": {"bed": -1},
        "domain": box(32, 32),
        "initial": {"surface": 0},
        "seafloor": [{"displacement": "t >= 5 ? 0.1 : 0"}],
        "boundary": {"all": "wall"},
        "time": {"start": start, "end": 6.1},
    }
    run = solve(case)
    assert run.field("bed") == pytest.approx(-0.9)
    assert np.mean(run.field("surface")) == pytest.approx(wave, abs=1e-12)


@pytest.mark.parametrize(
    ("start", "message"), [(-1, "cannot be negative"), (5, "starts at 5, and cannot end at")]
)
def test_an_impossible_start_is_refused(host, start, message):
    assert message in host(sod(), f"time.start={start}", status=2).stderr
