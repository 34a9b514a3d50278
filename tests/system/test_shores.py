"""Shallow water where it is thin: run-up, cliffs, films, and shores on a changing mesh."""

import zlib

import numpy as np
import pytest

from drawn_waters import energy, release
from harness import box, changed, of_which

# Nearly each compiles kernels of its own; test_properties.py has the quick sample.
pytestmark = pytest.mark.slow

G = 9.81


def coast(cells, length, bed, **sections):
    case = {
        "equation": {"name": "shallow_water"},
        "fields": {"bed": bed},
        "domain": box(*cells, upper=[length] * len(cells), patch=4),
        "boundary": {"all": "wall"},
        "output": {"maxima": ["velocity"]},
    }
    return changed(case, **sections)


@pytest.mark.parametrize("order", of_which([(1,), (2,), (5,)], (2,)))
def test_a_wave_does_not_climb_a_cliff(solve, order):
    case = coast(
        [100],
        1000,
        "x < 900 ? -10 : x < 910 ? 20 : 100",
        scheme={"order": order},
        initial={"surface": "exp(-((x - 500) / 100)^2)"},
        time={"end": 300},
    )
    assert not solve(case).field("depth")[90:].any()


@pytest.mark.parametrize("order", of_which([(1,), (2,), (5,)], (2,)))
def test_rain_runs_off_a_slope_that_has_no_hollow(solve, order):
    case = coast(
        [16],
        160,
        "-0.1 * x - 4 * (x > 50) - 9 * (x > 60) - 0.5 * (x > 70) - 7 * (x > 110)",
        equation={"manning": 0.04},
        scheme={"order": order},
        initial={"depth": 0.1},
        time={"end": 36000},
    )
    depth = solve(case).field("depth")
    assert depth[:14].sum() < 0.01 * depth.sum()


def test_the_film_that_a_wave_leaves_neither_races_nor_sets_the_step(solve):
    case = coast(
        [64, 64],
        1000,
        "-5 + 5 * ((x - 500)^2 + (y - 500)^2) / 400^2",
        initial={"surface": "0.1 * exp(-((x - 400)^2 + (y - 600)^2) / 150^2)"},
        time={"end": 2400},
    )
    run = solve(case)
    assert run.largest("max_velocity") < 3
    assert run.summary["steps"] < 3000


def test_a_solitary_wave_runs_up_as_far_as_synolakis_found(solve):
    case = coast(
        [2000],
        100,
        "max(-1, (10 - x) / 19.85)",
        constants={"k": "sqrt(0.75 * 0.019)"},
        definitions={"wave": "0.019 / cosh(k * (x - 29.85) - log(sqrt(20) + sqrt(19)))^2"},
        equation={"gravity": 1},
        initial={"surface": "wave", "velocity_x": "-wave"},
        time={"end": 80},
    )
    run = solve(case)
    assert run.field("bed")[run.field("max_velocity") > 0].max() == pytest.approx(0.09, rel=0.05)


def island(**sections):
    """A sea at rest, whose initial values name a helper field. The coarse cells miss the peak."""
    case = coast(
        [16, 16],
        3200,
        "topo",
        fields={"topo": "-100 + 110 * exp(-((x - 1050)^2 + (y - 1050)^2) / 300^2)"},
        initial={"surface": "topo < 0 ? 0 : bed"},
        time={"steps": 24},
    )
    return changed(case, **sections)


def assert_at_rest(run):
    assert abs(run.field("depth") - np.maximum(-run.field("bed"), 0)).max() < 1e-11
    assert run.largest("max_velocity") < 1e-9


def test_a_sea_over_a_helper_field_rests_on_coarse_shores(solve):
    run = solve(island(refinement={"levels": 2, "region": "x > 3000 - 200 * t", "edges": "any"}))
    assert run.summary["regrids"] > 1
    assert_at_rest(run)


@pytest.mark.parametrize("edges", ["finest", "any"])
def test_a_restart_with_more_levels_makes_no_waves(solve, edges):
    refinement = {"levels": 2, "region": "x > 3000 - 200 * t", "edges": edges}
    case = island(refinement=refinement, fields={"topo": "hypot(x, y) / 20 - 100"}, checkpoint={})
    first = solve(case, "refinement.levels=1", "time.steps=4")
    run = solve(case, options=["--restart", first.folder / "checkpoint_4.h5"])
    assert run.summary["patches_by_level"][2] > 0
    assert_at_rest(run)
    total = run.summary["totals"]["depth"]
    assert total["final"] == pytest.approx(total["initial"] + total["by_regrids"], rel=1e-13)


@pytest.mark.exhaustive
def test_a_tsunami_on_a_coast_that_is_regridded_stays_small(solve):
    case = coast(
        [32, 32],
        2e6,
        "max(-4000, 0.02 * (x - 1.5e6 - 1e5 * sin(y / 1.3e5)))",
        equation={"manning": 0.025},
        initial={"surface": "exp(-((x - 1e6)^2 + (y - 1e6)^2) / 1e5^2)"},
        boundary={"all": "absorbing"},
        refinement={"levels": 2, "variable": "surface", "edges": "any"},
        time={"end": 14400},
    )
    assert solve(case).largest("max_velocity") < 3


@pytest.mark.exhaustive
@pytest.mark.parametrize(("method", "order"), [("rkdg", 3), ("rkdg", 4), ("aderdg", 3)])
def test_elements_keep_a_lake_with_a_shore_at_rest(solve, method, order):
    case = coast(
        [16, 16],
        10,
        "-1 + 1.5 * exp(-((x - 5)^2 + (y - 5)^2) / 4) + 0.1 * sin(3 * x) * cos(2 * y)",
        scheme={"method": method, "order": order},
        initial={"surface": 0},
        time={"end": 2},
    )
    run = solve(case)
    assert run.field("limited").any()
    assert run.largest("max_velocity") < 1e-12


@pytest.mark.exhaustive
def test_a_restart_with_a_new_bed_keeps_the_surface_and_dry_land_dry(solve):
    case = coast([16], 16, "x / 8 - 1", initial={"surface": 0}, time={"steps": 2}, checkpoint={})
    restart = ["--restart", solve(case).folder / "checkpoint_2.h5"]
    run = solve(case, "fields.bed=x / 8 - 1 - 3 * (2 < x < 3 || 12 < x < 13)", options=restart)
    assert run.field("surface")[:8] == pytest.approx(0, abs=1e-14)
    assert not run.field("depth")[8:].any()
    assert run.summary["totals"]["depth"]["by_regrids"] == pytest.approx(3)


@pytest.mark.exhaustive
def test_a_thin_layer_gains_no_energy_as_it_starts_to_slide(solve):
    bed = "0.065 * (sin(1 + (4.4 * x + 3.6 * y) / 32) + sin((10 * x - 2 * y) / 32) / 2 + y / 18)"
    case = coast([48, 48], 32, bed, initial={"depth": "2e-6 + 4e-4 * (hypot(x - 21, y - 25) < 6)"})
    energies = [energy(solve(case, f"time.steps={steps}"), -1, -0.1) for steps in range(12)]
    assert max(energies[1:]) < energies[0]


@pytest.mark.parametrize("draw", [212, 670])
def test_a_sheet_gains_no_energy_as_it_slides_into_a_valley(solve, draw):
    """Two of the property test's cases, with frames in their first moments."""
    case, check = release(np.random.default_rng([zlib.crc32(b"release 1 "), draw]), 1, "")
    end = case["time"]["end"] / 4
    check(solve(case, f"time.end={end}", f"output.every={end / 10}"))
