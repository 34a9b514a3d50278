"""Floods and storm surges: rain, friction maps, levees, cross-sections, wind and air pressure."""

import numpy as np
import pytest

from harness import changed, of_which, optional_module
from seas import (
    GRAVITY,
    assert_balance_closes,
    centres,
    hazard_of,
    map_of,
    on_globe,
    save_geotiff,
    save_netcdf,
    until,
    water,
)


def dry(case, end):
    return until(case, end) | {"initial": {"depth": 0}}


@pytest.mark.parametrize("order", of_which([(2,), (5,)], (2,)))
def test_the_outflow_of_a_tilted_plane_rises_as_the_kinematic_wave(solve, order):
    rain, slope, manning, length = 50 / 3.6e6, 0.02, 0.03, 200
    case = dry(water([0], [length], [200], f"-{slope} * x", manning=manning, rain=rain), 2000)
    case |= {"boundary": {"x_lower": "wall", "x_upper": "outflow"}, "scheme": {"order": order}}
    run = solve(case)
    flows = run.table("flows")
    kinematic = np.minimum(np.sqrt(slope) / manning * (rain * flows["t"]) ** (5 / 3), rain * length)
    rising = (kinematic > 0.05 * rain * length) & (kinematic < 0.9 * rain * length)
    assert -flows["x_upper"][rising] == pytest.approx(kinematic[rising], rel=0.03)
    assert -flows["x_upper"][-1] == pytest.approx(rain * length, rel=1e-3)
    assert flows["rain"][1:] == pytest.approx(rain * length, rel=1e-9)
    assert_balance_closes(run)


def test_rain_leaves_a_plane_only_at_its_foot(solve):
    case = dry(water([0, 0], [400, 800], [16, 32], "0.01 * y", manning=0.05, rain=1e-5), 15000)
    flows = solve(case | {"boundary": {"all": "outflow"}}).table("flows")[-1]
    assert -flows["y_lower"] == pytest.approx(3.2, rel=0.005)
    assert max(abs(flows[side]) for side in ("x_lower", "x_upper", "y_upper")) < 0.005


def valley(x, y):
    height = 0.01 * x + 0.04 * abs(y - 160) + 0.3 * np.sin(x / 13) * np.cos(y / 17)
    return np.where(np.hypot(x / 600, (y - 160) / 140) < 1, height, np.nan)


def catchment(solver):
    raster = save_geotiff(solver.folder / "dem.tif", (0, 320), 5, (128, 64), valley, None)
    (solver.folder / "storm.csv").write_text("time (min),mm/h\n0,0\n5,120\n15,0\n60,0\n")
    terms = {
        "rain": "storm / 3.6e6",
        "infiltration": "(x > 300) * 5e-6",
        "manning": "0.03 + x / 1e4",
    }
    return dry(water([0, 0], [640, 320], [32, 16], raster | {"outside": "wall"}, **terms), 1500) | {
        "series": {"storm": {"file": "storm.csv", "scale": 1}},
        "boundary": {"all": "wall", "x_lower": "outflow"},
        "output": {
            "hazard": True,
            "history": {"above": "depth * (x > 320)"},
            "section": [{"name": "bridge", "line": [[320, -1], [320, 400]]}],
        },
    }


def test_rain_on_a_catchment_falls_only_within_its_walls_and_closes_the_balance(solve):
    case = changed(catchment(solve), domain={"cells": [128, 64]})
    run = solve(case)
    assert_balance_closes(run)
    is_wall = np.isnan(valley(*centres(case)))
    entered = run.summary["totals"]["depth"]["entered"]
    assert entered["rain"] == pytest.approx(0.015 * 25 * (~is_wall).sum(), rel=2e-3)
    assert -entered["x_lower"] > 0.1 * entered["rain"] < -entered["infiltration"]
    assert (run.field("depth")[is_wall] == 0).all()
    assert hazard_of(run)["bed"].count() == (~is_wall).sum()


@pytest.mark.exhaustive
@pytest.mark.parametrize("stepping", ["local", "global"])
def test_a_section_counts_what_leaves_the_land_behind_it(solve, stepping):
    """The line crosses level jumps, and points along y, so the flow to the west is negative."""
    case = changed(
        catchment(solve),
        equation={"rain": "(x > 320) * 4e-5", "infiltration": "(x > 320) * 5e-6"},
        refinement={
            "levels": 2,
            "zone": [{"where": "hypot(x - 290, y - 170) < 40", "min_level": 2}],
        },
        time={"stepping": stepping},
    )
    run = solve.assert_split_is_invisible(case, 7)
    assert_balance_closes(run)
    entered = run.summary["totals"]["depth"]["entered"]
    kept = entered["rain"] + entered["infiltration"] + run.summary["sections"]["bridge"]
    assert kept == pytest.approx(run.table("history")["above"][-1], rel=1e-11)
    assert run.table("flows")["bridge"][-1] < -0.5


@pytest.mark.exhaustive
def test_coarse_cells_neither_widen_a_wall_nor_make_a_hill_of_it(solve):
    zone = {"where": "hypot(x - 290, y - 170) < 40", "min_level": 2}
    fine = changed(catchment(solve), domain={"cells": [128, 64]}, time={"end": 300})
    adaptive = changed(fine, domain={"cells": [32, 16]}, refinement={"levels": 2, "zone": [zone]})
    uniform, refined = solve(fine), solve(adaptive)
    rains = [run.summary["totals"]["depth"]["entered"]["rain"] for run in (uniform, refined)]
    assert rains[1] == pytest.approx(rains[0], rel=2e-3)
    assert hazard_of(refined)["bed"].max() == hazard_of(uniform)["bed"].max()


@pytest.mark.exhaustive
@pytest.mark.parametrize("inflow", [50, 0])
def test_a_flood_keeps_its_arrival_when_it_is_refined_later(solve, inflow):
    """Without an inflow, the rain has brought half of the arrival's depth by then."""
    terms = {"manning": 0.03} | ({} if inflow else {"rain": 5e-6})
    case = dry(water([0, 0], [640, 160], [32, 8], f"{-2e-5 * inflow} * x", **terms), 2500)
    case["boundary"]["x_lower"] = {"kind": "discharge", "total": inflow}
    case["output"] = {"hazard": True}
    coarse = solve(case)
    refined = solve(
        case | {"refinement": {"levels": 1, "zone": [{"where": "t > 1000", "min_level": 1}]}}
    )
    for name, slack in (("arrival_time", 60), ("max_speed", 0.1)):
        assert map_of(refined, name)[8::8, 8] == pytest.approx(
            map_of(coarse, name)[4::4, 4], abs=slack
        )


@pytest.mark.slow
def test_lines_may_cross_the_seam_of_the_globe(solve):
    """The case is the same when it is turned by half of the globe."""

    def around(east):
        west = (east - 20) % 360
        case = on_globe(until(water([0, -40], [360, 40], [32, 16], -4000), 4e4))
        return solve(
            case
            | {
                "initial": {
                    "surface": f"exp(8 * (cos((x - {east + 20}) * pi / 180) - 1) - (y + 20)^2 / 99)"
                },
                "levee": [{"line": [[west, 20], [east + 20, 20]], "crest": 9}],
                "output": {
                    "section": [
                        {"name": "zonal", "line": [[west, 0], [east + 20, 0]]},
                        {"name": "meridional", "line": [[east, -40], [east, 40]]},
                    ]
                },
            }
        ).summary["sections"]

    at_seam = around(0)
    assert min(map(abs, at_seam.values())) > 1e9
    assert at_seam == pytest.approx(around(180), rel=1e-9)


@pytest.mark.parametrize(
    ("unit", "rate"), [("kg m-2 s-1", 0.01), ("mm/h", 36), ("m s**-1", 1e-5), ("mm", None)]
)
def test_rain_from_a_file_is_read_in_its_unit(host, unit, rate):
    path = host.folder / "radar.nc"
    radar = save_netcdf(
        path, {"y": ([0, 80], "m"), "x": ([0, 80], "m")}, np.full((2, 2), rate or 1)
    )
    with optional_module("netCDF4").Dataset(path, "a") as file:
        file["z"].units = unit
    case = dry(water([0, 0], [80, 80], [8, 8], 0, rain=radar), 100)
    if rate:
        assert host(case).field("depth") == pytest.approx(1e-3, rel=1e-9)
    else:
        assert "no known rate" in host(case, status=2).stderr


def test_rain_from_a_radar_follows_its_dates(host):
    axes = {
        "time": ([24, 25, 26], "hours since 2024-02-29"),
        "y": ([0, 80], "m"),
        "x": ([0, 80], "m"),
    }
    radar = save_netcdf(host.folder / "radar.nc", axes, np.ones((3, 2, 2)) * [[[0]], [[36]], [[0]]])
    rain = radar | {"scale": 1 / 3.6e6, "start": "2024-03-01 00:30"}
    case = dry(water([0, 0], [80, 80], [8, 8], 0, rain=rain), 1800)
    assert host(case).field("depth") == pytest.approx(0.0135, rel=1e-9)
    assert "covers t from -1800 to 5400" in host(case, "time.end=6000", status=2).stderr


@pytest.mark.parametrize(
    ("terms", "words"),
    [
        ({"rain": 50}, "divide mm/h by 3.6e6"),
        ({"rain": 0.003}, "divide mm/h by 3.6e6"),
        ({"air_pressure": "1013 - x"}, "multiply hPa by 100"),
        ({"infiltration": -1e-6}, "at least 0"),
        ({"manning": "42 * (x < 3)"}, "classes of land"),
        ({"manning": "0.03 + t"}, "not in time"),
        ({"coriolis": True}, "only with domain.crs"),
    ],
)
def test_mistaken_terms_are_refused(host, terms, words):
    assert words in host(water([0, 0], [8, 8], [8, 8], -1, **terms), status=2).stderr


def test_each_reach_has_the_normal_depth_of_its_own_friction(solve):
    case = dry(water([0], [4000], [200], "-0.004 * x", manning="x < 2000 ? 0.06 : 0.03"), 8000)
    case["boundary"] = {"x_lower": {"kind": "discharge", "total": 1}, "x_upper": "normal_depth"}
    depth = solve(case).field("depth")
    normal = (np.array([0.06, 0.03]) / np.sqrt(0.004)) ** 0.6
    assert depth[[0, 40, 150, 199]] == pytest.approx(normal.repeat(2), rel=0.005)


RING = [[30, 10], [52.5, 32.5], [31, 57], [12.5, 32.5], [30, 10]]
POLDER = until(water([0, 0], [64, 64], [32, 32], "-1 + 0.2 * sin(x / 5)"), 40) | {
    "constants": {"crest": 0.5},
    "levee": [{"line": RING, "crest": "crest"}],
    "initial": {"surface": "x < 8 ? 0.3 : -5"},
    "output": {
        "history": {"inside": "depth * (hypot(x - 32, y - 32) < 10)"},
        "section": [{"name": "ring", "line": RING}],
    },
}


@pytest.mark.parametrize("levels", of_which([(0,), (2,)], (0,)))
def test_a_levee_keeps_a_polder_dry_until_it_is_overtopped(solve, levels):
    case = POLDER | {"refinement": {"levels": levels, "edges": "any"}}
    held = solve(case)
    assert held.summary["sections"]["ring"] == 0
    assert held.table("history")["inside"].max() == 0
    assert held.field("depth")[-1].min() > 0
    assert solve(case, "constants.crest=-0.7").summary["sections"]["ring"] < -1


def test_water_falls_over_a_levee_from_a_file_as_over_a_weir(solve):
    (solve.folder / "levee.csv").write_text("A survey\nx;y;crest (cm)\n100;-1;50\n100;17;50\n")
    case = until(water([0, 0], [128, 16], [64, 8], -20), 300) | {
        "levee": [{"file": "levee.csv"}],
        "initial": {"surface": "x < 100 ? 1.5 : -30"},
        "boundary": {
            "all": "wall",
            "x_lower": {"kind": "stage", "surface": 1.5},
            "x_upper": "outflow",
        },
        "output": {"section": [{"name": "crest", "line": [[100, -1], [100, 17]]}]},
    }
    broad_crested = 16 * np.sqrt(GRAVITY) * (2 / 3) ** 1.5
    run = solve(case)
    assert run.table("flows")["crest"][-1] == pytest.approx(0.95 * broad_crested, rel=0.03)
    assert run.field("discharge_x")[49] == pytest.approx(broad_crested / 16, rel=0.15)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x,y,crest\n9,0,1\n9,9,1\n\n20,0,1\n20,9,1\n", "does a new line begin"),
        ("x,y,crest\n9,0,-3\n9,9,-3\n", "below the ground"),
        ("levee_id,x,y,crest\n1,9,0,1\n1,9,9,1\n2,20,9,1\n", "one has 1"),
    ],
)
def test_a_doubtful_table_of_levees_is_refused(host, text, words):
    (host.folder / "levee.csv").write_text(text)
    assert words in host(POLDER | {"levee": [{"file": "levee.csv"}]}, status=2).stderr


def test_a_lake_at_two_levels_rests_against_a_levee(solve):
    case = POLDER | {"initial": {"surface": "max(abs(x - 32), abs(y - 32)) < 18 ? -0.5 : 0.2"}}
    case["levee"] = [{"line": [[14, 14], [50, 14], [50, 50], [14, 50], [14, 14]], "crest": "crest"}]
    assert solve(case).largest("velocity_x") < 1e-13


def test_wind_and_air_pressure_tilt_a_lake_until_gravity_balances_them(solve):
    """Both rise over twenty of the lake's periods, and so raise no seiche."""
    terms = {"wind": ["-20 * sqrt(rise)"], "air_pressure": "1e5 - 500 * rise * cos(x * pi / 1e4)"}
    stress = 1.225 * (0.75 + 0.067 * 20) * 1e-3 * 20**2
    tilted = f"(500 * cos(x * pi / 1e4) - {stress} * (x - 5e3) / 20) / (1025 * {GRAVITY})"
    case = until(water([0], [1e4], [64], -20, **terms), 4e4) | {
        "definitions": {"rise": "sin(min(t / 3e4, 1) * pi / 2)^2"},
        "exact": {"surface": tilted},
    }
    # The lake tilts by 0.15, and the cells at its walls have no slope.
    assert solve(case).error("surface", "linf") < 5e-4


def land_cover(solver, table):
    (solver.folder / "roughness.csv").write_text(table)
    cover = save_geotiff(
        solver.folder / "cover.tif", (0, 64), 8, (8, 8), lambda x, y: 10 + 20 * (x // 24), None
    )
    case = water([0, 0], [64, 64], [16, 16], -1, manning="roughness(cover)")
    return case | {
        "fields": {"bed": -1, "cover": cover},
        "tables": {"roughness": {"file": "roughness.csv"}},
        "output": {"derived": {"n": "roughness(cover)"}},
    }


def test_classes_of_land_are_not_blended(host):
    rows = "10,Trees,0.1\n20,Shrubs,0.9\n30,Grass,0.03\n40,Crops,0.9\n50,Built up,0.05\n"
    run = host(land_cover(host, "class,description,n\n" + rows))
    assert np.unique(run.field("n").round(12)).tolist() == [0.03, 0.05, 0.1]


def test_a_class_that_the_table_lacks_is_refused(host):
    case = land_cover(host, "10,0.1\n20,0.9\n50,0.05\n")
    assert "classes that its table lacks: 30;" in host(case, status=2).stderr


@pytest.mark.parametrize(("unit", "pascals"), [("Pa", 1), ("hPa", 100), ("millibars", 100)])
def test_a_map_of_the_air_pressure_is_converted_to_pascals(host, unit, pascals):
    x = np.linspace(0, 64, 9)
    axes = {"y": (x, "m"), "x": (x, "m")}
    raster = save_netcdf(host.folder / "air.nc", axes, (1e5 + x + 0 * x[:, None]) / pascals)
    with optional_module("netCDF4").Dataset(host.folder / "air.nc", "a") as file:
        file["z"].units = unit
    run = host(until(water([0, 0], [64, 64], [16, 16], -1, air_pressure=raster), 0.1))
    assert run.field("velocity_x")[8] == pytest.approx(-0.1 / 1025, rel=1e-6)


@pytest.mark.parametrize(
    ("name", "text"),
    [("levee.geojson", "{}"), ("levee.csv", 'WKT,id,crest\n"LINESTRING (9 0,9 9)",1,2\n')],
)
def test_a_gis_layer_of_levees_is_refused_with_the_way_to_a_table(host, name, text):
    (host.folder / name).write_text(text)
    assert "Extract Vertices" in host(POLDER | {"levee": [{"file": name}]}, status=2).stderr
