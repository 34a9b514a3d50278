"""Many levels, where the user wants them: zones, the tolerance, and fields on deep meshes."""

import numpy as np
import pytest

from cases import blob
from harness import box, changed

HARBOUR = "hypot(x - 9.3e5, y - 4e5) < 2e3"


def level_at(run, point, frame=-1, size=1e6):
    """The level of the patch at a point of a square domain."""
    base = int(run.summary["constants"]["n"])
    for level, first, values in run.patches("level", frame):
        within = np.array(point) / size * (base << level) - first
        if ((within >= 0) & (within < len(values))).all():
            return level
    raise AssertionError(point)


def ocean(**sections):
    """A hump 1 m high in an ocean, with a coast in the east."""
    case = {
        "constants": {"n": 32, "hump": 1},
        "equation": {"name": "shallow_water"},
        "fields": {"bed": "-4000 + 4300 * (x / 1e6)^2 + 30 * sin(y / 3e4)"},
        "domain": box("n", "n", upper=[1e6, 1e6], patch=8),
        "initial": {"surface": "hump * exp(-((x - 3e5)^2 + (y - 5e5)^2) / 4e4^2)"},
        "boundary": {"all": "wall"},
        "time": {"end": 300},
    }
    return changed(case, **sections)


def test_a_harbour_is_refined_and_the_rest_of_the_coast_is_not(solve):
    zone = [{"where": "hypot(x - 9.645e5, y - 4e5) < 2e3", "min_level": 5}]
    run = solve(ocean(constants={"hump": 0}, refinement={"levels": 5, "zone": zone}))
    assert level_at(run, [9.645e5, 4e5]) == 5
    assert level_at(run, [9.645e5, 9e5]) <= 1
    assert run.largest("discharge_x") < 1e-9


def test_zones_bound_the_levels_that_a_wave_and_a_coast_get(solve):
    zone = [{"max_level": 1}, {"where": "y < 2e5", "max_level": 3}]
    refinement = {"levels": 4, "variable": "surface", "tolerance": 0.01, "edges": "finest"}
    run = solve(ocean(refinement=refinement | {"zone": zone}))
    assert level_at(run, [3e5, 5.5e5]) == 1
    assert level_at(run, [9.645e5, 9e5]) == 1
    assert level_at(run, [9.645e5, 1e5]) == 3
    assert run.summary["patches_by_level"][4] == 0


def test_a_zone_holds_for_its_time_alone(solve):
    zone = [{"where": f"{HARBOUR} && t > 100 && t < 200", "min_level": 5}]
    case = ocean(constants={"hump": 0}, refinement={"levels": 5, "zone": zone})
    run = solve(changed(case, time={"end": 600}, output={"every": 101}))
    assert [level_at(run, [9.3e5, 4e5], frame) for frame in (1, 3, -1)] == [5, 0, 0]
    assert run.largest("discharge_x") < 1e-9


@pytest.mark.parametrize("stepping", ["global", "local"])
def test_a_zone_begins_on_time_after_another_has_ended(solve, stepping):
    zone = [
        {"where": f"{HARBOUR} && t < 20", "min_level": 5},
        {"where": "hypot(x - 2e5, y - 7e5) < 2e3 && t > 1000", "min_level": 5},
    ]
    case = ocean(constants={"hump": 0}, refinement={"levels": 5, "zone": zone})
    case["time"] = {"stepping": stepping}
    assert [level_at(solve(case, f"time.end={end}"), [2e5, 7e5]) for end in (999, 1001)] == [0, 5]


def test_a_small_and_brief_zone_is_found_and_steps_locally(solve):
    zone = [{"where": "hypot(x - 6e5, y - 4e5) < 20 && t > 30 && t < 31", "min_level": 8}]
    case = ocean(constants={"hump": 0}, refinement={"levels": 8, "zone": zone})
    run = solve(changed(case, time={"end": 30.5}))
    assert (level_at(run, [6e5, 4e5]), run.summary["stepping"]) == (8, "local")


@pytest.mark.exhaustive
@pytest.mark.parametrize("end", [150, 600])
def test_regrids_of_a_shore_at_rest_leave_no_marks_in_the_maxima(solve, end):
    zone = [{"where": "hypot(x - 9.645e5, y - 4e5) < 2e3 && t > 100 && t < 200", "min_level": 5}]
    case = ocean(constants={"hump": 0}, refinement={"levels": 5, "zone": zone})
    run = solve(changed(case, time={"end": end}, output={"maxima": ["surface", "depth"]}))
    assert run.summary["regrids"] > 0
    for name in ("surface", "depth"):
        pairs = zip(run.patches(name), run.patches(f"max_{name}"), strict=True)
        assert max(abs(now[2] - highest[2]).max() for now, highest in pairs) < 1e-9


@pytest.mark.slow
def test_the_tolerance_follows_a_low_wave_beside_a_high_coast(solve):
    gauge = {"probe": [{"name": "far", "at": [7e5, 5e5]}]}
    case = ocean(constants={"hump": 0.1}, time={"end": 2600}, output=gauge)
    case["refinement"] = {"levels": 3, "variable": "surface", "tolerance": 1e-3, "edges": "any"}
    run, finest = solve(case), solve(case, "refinement.levels=0", "constants.n=256")
    peak, exact = (each.table("probe_far")["surface"].max() for each in (run, finest))
    assert peak == pytest.approx(exact, rel=0.02)
    assert level_at(run, [9.9e5, 5e5]) < 3


def test_the_value_at_rest_is_the_background(solve):
    case = changed(
        blob(), initial={"u": "5 + bump"}, refinement={"tolerance": 0.01}, time={"end": 0.1}
    )
    levels = solve(case).summary["patches_by_level"]
    assert levels[0] + levels[1] > 0
    assert levels == solve(case, "refinement.rest=5").summary["patches_by_level"]
    assert solve(case, "refinement.rest=0").summary["patches_by_level"][:2] == [0, 0]


def deep_ocean(folder, where):
    """A rough raster, and a pier that only the finest of 14 levels resolves."""
    np.save(folder / "bed.npy", -3000 + 500 * np.random.default_rng(3).random((65, 65)))
    raster = {"file": str(folder / "bed.npy")}
    return ocean(
        constants={"n": 16, "hump": 0},
        fields={"floor": raster, "bed": "floor + 1000 * (hypot(x - 6e5, y - 4e5) < 20)"},
        refinement={"levels": 14, "zone": [{"where": where, "min_level": 14}]},
        time={"end": 0.5},
        output={"probe": [{"name": "pier", "at": [6e5, 4e5]}], "every": 0.25},
    )


@pytest.mark.slow
def test_fourteen_levels_come_and_go_over_a_rough_bed_and_leave_the_sea_at_rest(solve):
    case = deep_ocean(solve.folder, "hypot(x - 6e5 - 400 * t, y - 4e5) < 30 && t < 0.3")
    run = solve(case)
    volume = run.summary["totals"]["depth"]
    assert level_at(run, [6e5, 4e5], 0) == 14 > level_at(run, [6e5, 4e5])
    assert run.largest("surface") < 1e-10
    assert abs(volume["final"] / volume["initial"] - 1) < 1e-14
    beds = np.array([bed for level, _, bed in run.patches("bed", 0) if level == 14])
    assert np.ptp(beds) == pytest.approx(1000, abs=10)


@pytest.mark.exhaustive
def test_a_deep_mesh_has_the_same_bits_on_other_ranks_and_after_a_restart(solve):
    case = deep_ocean(solve.folder, "hypot(x - 6.1e5 - 400 * t, y - 4e5) < 30")
    case = changed(case, initial={"surface": "1e-3 * x / 1e3"}, time={"end": 1})
    assert solve.assert_split_is_invisible(case, 2).summary["regrids"] > 2


@pytest.mark.parametrize(
    ("refinement", "message"),
    [
        ({"zone": [{"where": "x < 1"}]}, "needs a 'min_level', a 'max_level' or both"),
        ({"zone": [{"min_level": 3}]}, "is above refinement.levels, which is 2"),
        ({"zone": [{"min_level": 2, "max_level": 1}]}, "is below min_level"),
        ({"zone": [{"max_level": 1}]}, "says nothing of where to refine"),
        ({"zone": [{"min_levl": 1}]}, "min_level"),
        ({"tolerance": 0.1}, "needs a 'variable'"),
        ({"variable": "surface", "rest": 0}, "'tolerance'"),
    ],
)
def test_a_mistake_is_refused(host, refinement, message):
    assert message in host(ocean(refinement={"levels": 2} | refinement), status=2).stderr
