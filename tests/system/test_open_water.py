"""The sides of shallow water that are open to a sea or a river, and the volume through them."""

import numpy as np
import pytest

from drawn_waters import G, assert_balance_closes
from harness import box, changed, of_which

# Nearly each compiles kernels of its own; test_properties.py has the quick sample.
pytestmark = pytest.mark.slow


def river(**sections):
    """In uniform flow."""
    case = {
        "constants": {"fall": 0.02, "q": 0.1, "n": 0.04, "normal": "(q * n / sqrt(fall))^0.6"},
        "equation": {"name": "shallow_water", "manning": "n"},
        "fields": {"bed": "-fall * x"},
        "domain": box(100, upper=[3000], patch=4),
        "initial": {"depth": "normal", "discharge_x": "q"},
        "boundary": {"x_lower": {"depth": "normal", "discharge_x": "q"}, "x_upper": "outflow"},
        "time": {"end": 20000},
        "output": {"maxima": ["velocity"]},
    }
    return changed(case, **sections)


def assert_uniform(run, tolerance):
    constants = run.summary["constants"]
    assert run.field("depth") == pytest.approx(constants["normal"], rel=tolerance)
    assert run.field("discharge_x") == pytest.approx(constants["q"], rel=tolerance)


def entered(run, side):
    return run.summary["totals"]["depth"]["entered"][side]


@pytest.mark.parametrize(("fall", "q"), [(0.001, 2), (0.02, 0.1), (0.05, 0.005)])
def test_a_prescribed_inflow_delivers_its_discharge_and_stays_uniform(solve, fall, q):
    run = solve(river(constants={"fall": fall, "q": q}))
    assert_uniform(run, 1e-9)
    assert entered(run, "x_lower") == pytest.approx(q * 20000, rel=1e-12)
    assert_balance_closes(run)


@pytest.mark.parametrize(
    "outlet", ["normal_depth", {"kind": "stage", "surface": "normal - 3000 * fall"}], ids=str
)
def test_a_dry_channel_fills_to_its_normal_depth(solve, outlet):
    case = river(
        constants={"fall": 0.001, "q": 2},
        initial={"depth": 0, "discharge_x": 0},
        boundary={"x_lower": {"kind": "discharge", "total": "q"}, "x_upper": outlet},
    )
    run = solve(case)
    assert_uniform(run, 1e-4)
    assert entered(run, "x_lower") == pytest.approx(2 * 20000, rel=1e-12)
    assert_balance_closes(run)


@pytest.mark.exhaustive
def valley(**sections):
    """A flood comes down a dry valley, through a stretch whose ends cut faces."""
    inlet = {"where": "203 < y < 391", "kind": "discharge", "total": "min(t, 60)"}
    case = river(
        fields={"bed": "-0.004 * x + 3 * ((y - 300) / 100)^2"},
        domain=box(32, 32, upper=[600, 600]),
        initial={"depth": 0, "discharge_x": 0},
        boundary={"all": "wall", "x_lower": [inlet], "x_upper": "normal_depth"},
        time={"end": 2400},
    )
    return changed(case, **sections)


@pytest.mark.exhaustive
def test_a_flood_passes_down_a_valley_with_its_exact_volume(solve):
    run = solve.assert_split_is_invisible(valley(), 300)
    assert entered(run, "x_lower") == pytest.approx(60 * (2400 - 30), rel=1e-4)
    assert run.field("discharge_x")[16].sum() * 600 / 32 == pytest.approx(60, rel=0.01)
    assert entered(run, "y_lower") == 0
    assert_balance_closes(run)


@pytest.mark.parametrize(
    "settings",
    of_which(
        [
            (("refinement.levels=1", "refinement.region=y > 300"),),
            (("compute.residency=offload",),),
            (("compute.residency=stream", "time.step=0.5"),),
            (("scheme.order=1",),),
            (("scheme.order=5",),),
        ],
        (("refinement.levels=1", "refinement.region=y > 300"),),
    ),
    ids=str,
)
def test_the_balance_closes_with_other_features(solve, settings):
    run = solve(valley(time={"end": 900}), *settings)
    assert entered(run, "x_lower") == pytest.approx(60 * (900 - 30), rel=1e-3)
    assert entered(run, "x_upper") < 0
    assert_balance_closes(run)


def test_a_tide_fills_a_short_bay_to_its_stage(solve):
    case = river(
        fields={"bed": "-10 + x / 500"},
        boundary={"x_lower": {"kind": "stage", "surface": "t / 20000"}, "x_upper": "wall"},
    )
    case["initial"] = {"surface": 0}
    run = solve(case)
    assert run.field("surface") == pytest.approx(1, abs=0.02)
    assert_balance_closes(run)


def sea(**sections):
    case = {
        "constants": {"hills": 12, "level": 0},
        "equation": {"name": "shallow_water"},
        "fields": {"bed": "level - 20 + hills * sin(x / 90) * cos(y / 70)"},
        "domain": box(32, 32, upper=[1000, 1000], patch=4),
        "boundary": {"all": "outflow"},
        "time": {"end": 600},
        "output": {"maxima": ["velocity"]},
    }
    return changed(case, **sections)


@pytest.mark.parametrize("level", [0, 731.5])
def test_a_hump_leaves_over_an_uneven_bed(solve, level):
    hump = "level + 0.1 * exp(-((x - 400)^2 + (y - 600)^2) / 80^2)"
    run = solve(sea(constants={"level": level}, initial={"surface": hump}))
    assert run.field("surface") == pytest.approx(level, abs=1e-4)
    assert_balance_closes(run)


def test_an_uplift_that_touches_a_side_leaves_a_flat_sea(solve):
    ridge = "0.02 * exp(-((x - 500) / 150)^2)"
    case = sea(constants={"hills": 0}, initial={"surface": ridge}, boundary={"all": "absorbing"})
    run = solve(case, f"time.end={10 * 1000 / np.sqrt(20 * G)}")
    assert run.largest("surface") < 1e-4


@pytest.mark.parametrize(
    ("sections", "cause"),
    [
        ({"equation": {"manning": 0}}, "without friction there is no normal depth"),
        ({"fields": {"bed": 0}}, "the bed does not fall towards x_upper"),
        ({"scheme": {"method": "rkdg"}}, 'a discharge needs method = "fv"'),
        ({"boundary": {"x_lower": {"kind": "discharge", "total": "y"}}}, "cannot depend on the"),
        (
            {"boundary": {"x_lower": [{"where": "y < 99 + t", "kind": "discharge", "total": 1}]}},
            "cannot move",
        ),
    ],
)
def test_a_side_that_cannot_hold_is_refused(host, sections, cause):
    assert cause in host(valley(**sections), status=2).stderr


def ocean(level=0, **sections):
    """A wave of 1 cm goes once around a sea that is 4 km deep."""
    wave = "level + 0.01 * exp(-((x - 5e5) / 5e4)^2)"
    case = {
        "constants": {"level": level},
        "equation": {"name": "shallow_water"},
        "fields": {"bed": "level - 4000"},
        "domain": box(512, upper=[1e6]),
        "initial": {"surface": wave},
        "boundary": {"all": "periodic"},
        "time": {"end": "1e6 / sqrt(9.81 * 4000)"},
        "compute": {"precision": "f32"},
        "exact": {"surface": wave},
    }
    return changed(case, **sections)


@pytest.mark.exhaustive
@pytest.mark.parametrize("level", [0, 4000.3])
def test_a_low_wave_crosses_a_deep_sea_in_f32(solve, level):
    run = solve.assert_split_is_invisible(ocean(level), 100)
    assert run.error("surface", "linf") < 0.01 * 0.01
    assert run.summary["packing"]["bytes_per_cell"] == 12
    assert not run.stderr


@pytest.mark.exhaustive
def test_a_low_wave_in_f32_reaches_a_refined_coast_as_in_f64(solve):
    case = ocean(
        fields={"bed": "-4000 + 4100 * (x / 1e6)^4 + 70 * sin(y / 3e4)"},
        domain=box(32, 32, upper=[1e6, 1e6], patch=4),
        boundary={"all": "wall"},
        refinement={"levels": 1, "region": "abs(x - 5e5 - 100 * t) < 1e5"},
        time={"end": 2500},
    )
    single, double = solve.assert_split_is_invisible(case, 20), solve(case, "compute.precision=f64")
    wet = double.field("depth") > 0
    assert (single.field("depth") > 0).tolist() == wet.tolist()
    assert single.field("surface")[wet] == pytest.approx(double.field("surface")[wet], abs=1e-5)


def test_elements_in_f32_refuse_a_wave_that_the_depth_would_round_away(host):
    run = host(ocean(scheme={"method": "rkdg"}), status=2)
    assert 'set compute.precision = "f64"' in run.stderr


@pytest.mark.parametrize(
    ("bed", "initial", "level"),
    [
        ("-100 + exp(-(x / 400)^2)", {"depth": 100}, 0),
        (0, {"depth": "0.3 + exp(-((x - 1500) / 600)^2)"}, 0.302),
        (-1, {"surface": "0.1 + 0.08 * sin(pi * x / 300)"}, 0.1),
    ],
    ids=["uplift", "hump", "waves"],
)
def test_open_water_settles_at_the_level_that_it_was_disturbed_from(solve, bed, initial, level):
    case = river(equation={"manning": 0}, fields={"bed": bed})
    run = solve(case | {"initial": initial, "boundary": {"all": "outflow"}})
    assert run.field("surface") == pytest.approx(level, abs=0.01)


def test_a_prescribed_inflow_that_varies_towards_the_side_keeps_the_order(solve):
    exact = {"depth": "1 / (1 + t)", "discharge_x": "(x + 0.1) / (1 + t)^2"}
    case = river(equation={"manning": 0}, fields={"bed": 0}, domain=box("cells"), time={"end": 1})
    case |= {"constants": {"cells": 0}, "initial": exact, "exact": exact}
    errors = [
        solve(case | {"boundary": {"all": exact}}, f"constants.cells={n}").error("depth")
        for n in (64, 128)
    ]
    assert errors[1] < 0.3 * errors[0]


@pytest.mark.parametrize("outlet", ["outflow", "normal_depth"])
def test_a_river_finds_its_normal_depth_on_a_rough_bed(solve, outlet):
    case = river(
        constants={"fall": 0.0003, "q": 1.5},
        fields={"bed": "round(100 * (0.04 * sin(x^2) - fall * x)) / 100 - (2910 < x < 2940)"},
        initial={"depth": 0, "discharge_x": 0},
        boundary={"x_lower": {"kind": "discharge", "total": "q"}, "x_upper": outlet},
    )
    run = solve(case)
    assert run.field("depth")[:90].mean() == pytest.approx(run.summary["constants"]["normal"], 0.05)


def test_a_tide_beside_an_absorbing_side_is_refused(host):
    case = sea(initial={"surface": 0}, boundary={"x_lower": {"kind": "stage", "surface": "sin(t)"}})
    assert "would pour round the corner" in host(case, status=2).stderr


def test_a_low_wave_in_f32_is_kept_at_any_altitude_and_beside_a_lake(solve):
    sea = "level + 0.0002 * exp(-((x - 20000) / 5000)^2)"
    case = {
        "constants": {"level": 3000},
        "equation": {"name": "shallow_water"},
        "fields": {"bed": "level + (x < 90000 ? -4000 : x < 95000 ? 500 : 200)"},
        "domain": box(512, upper=[100_000]),
        "initial": {"surface": f"x < 95000 ? {sea} : level + 250"},
        "boundary": {"all": "wall"},
        "time": {"end": 150},
        "compute": {"precision": "f32"},
        "output": {
            "maxima": ["surface"],
            "line": [{"name": "l", "from": [40_000], "to": [41_000], "points": 1}],
        },
    }
    assert solve(case).table("line_l")["max_surface"] - 3000 == pytest.approx(1e-4, rel=0.01)
