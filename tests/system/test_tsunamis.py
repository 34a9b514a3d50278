"""Tsunamis: faults, a moving sea floor, the globe, and hazard maps."""

import numpy as np
import pytest

from harness import changed, of_which, optional_module
from seas import (
    DEGREE,
    GRAVITY,
    RADIUS,
    assert_balance_closes,
    centres,
    hazard_of,
    map_of,
    on_globe,
    save_netcdf,
    until,
    water,
)

# Okada's (1985) table 2, whose fault strikes along x and has a corner of its lower edge at (0, 0).
TANK = water([-4.125, -4.125], [7.875, 7.875], [48, 48], -1)
BURIED = {"at": [1.5, 0], "reference": "bottom", "depth": 4, "length": 3, "width": 2, "strike": 90}
POINT = {"at": [0, 0], "reference": "centroid", "length": 1e-3, "width": 1e-3}
KINDS = [{"rake": 0, "slip": 1}, {"rake": 90, "slip": 1}, {"rake": 0, "slip": 0, "opening": 1}]


def uplift_of(solver, case, *seafloor):
    return solver(case | {"seafloor": list(seafloor)}).field("bed") - case["fields"]["bed"]


@pytest.mark.parametrize(
    ("fault", "cell", "published"),
    [
        (BURIED | {"dip": 70}, (24, 28), [-2.747e-3, -3.564e-2, 3.214e-3]),
        (BURIED | {"dip": 90}, (16, 16), [0, 0, -1.606e-2]),
        (BURIED | {"dip": 90, "reference": "top"}, (16, 16), [0, 0, -7.740e-3]),
        (BURIED | POINT | {"dip": 70}, (24, 28), [-7.420e-10, -2.532e-9, -2.007e-10]),
    ],
)
def test_the_uplift_is_okadas_to_four_figures(host, fault, cell, published):
    found = [uplift_of(host, TANK, fault | kind)[cell] for kind in KINDS]
    assert [float(f"{value:.3e}") for value in found] == pytest.approx(
        published, rel=1e-9, abs=1e-15
    )


OCEAN = water([-4e5, -4e5], [4e5, 4e5], [32, 32], -4000)
THRUST = {
    "depth": 3e4,
    "length": 2e5,
    "width": 8e4,
    "strike": 30,
    "dip": 15,
    "rake": 100,
    "slip": 5,
}


def subfault_rows(along=4, down=2):
    """The centroids of THRUST's parts, in km, which break one after another."""
    strike, dip = THRUST["strike"] * DEGREE, THRUST["dip"] * DEGREE
    for i, j in np.ndindex(along, down):
        ahead, slant = ((i + 0.5) / along - 0.5) * 200, (j + 0.5) / down * 80
        x = ahead * np.sin(strike) + slant * np.cos(dip) * np.cos(strike)
        y = ahead * np.cos(strike) - slant * np.cos(dip) * np.sin(strike)
        yield x, y, 30 + slant * np.sin(dip), 200 / along, 80 / down, 30, 15, 100, 500, 10 * i, 20


HEADINGS = (
    "x (km),y (km),Depth (km),length (km),width (km),strike,dip,rake,slip (cm),t_rup,rise time"
)


def table_of(solver, rows, headings=HEADINGS, separator=","):
    lines = [headings, *(",".join(map(str, row)) for row in rows)]
    (solver.folder / "fault.csv").write_text("\n".join(lines).replace(",", separator))
    return {"subfaults": "fault.csv", "reference": "centroid"}


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_subfaults_add_up_to_their_fault_in_their_own_times(host, separator):
    parts = table_of(host, subfault_rows(), separator=separator)
    whole = uplift_of(host, OCEAN, THRUST | {"at": [0, 0]})
    assert uplift_of(host, until(OCEAN, 50), parts) == pytest.approx(whole, abs=1e-4)
    early = uplift_of(host, until(OCEAN, 50 * 6 / 32), parts)
    first = table_of(host, [row for row in subfault_rows() if row[9] == 0])
    assert early == pytest.approx(
        uplift_of(host, until(OCEAN, 50), first) * 50 * 6 / 32 / 20, abs=1e-4
    )


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"depth": 20, "length": 200, "width": 80}, "lengths and depths are in metres"),
        ({"at": [-36, -172]}, "the longitude comes first"),
        ({"at": [100, -36]}, "lies far outside the domain"),
        ({"depth": -2e4}, "positive downwards"),
        ({"dip": 110}, "from 0 to 90"),
    ],
)
def test_a_mistaken_fault_is_refused(host, changes, words):
    case = on_globe(water([170, -44], [186, -28], [16, 16], -4000))
    assert (
        words in host(case | {"seafloor": [THRUST | {"at": [178, -36]} | changes]}, status=2).stderr
    )


def test_a_table_whose_depths_lack_their_unit_is_refused(host):
    parts = table_of(host, subfault_rows(), HEADINGS.replace("Depth (km)", "depth"))
    assert "depths seem to be in km" in host(OCEAN | {"seafloor": [parts]}, status=2).stderr


def hump(x, y):
    return np.exp(-(x**2 + y**2) / 1e10)


@pytest.mark.parametrize("kind", ["type 1", "type 3", "netcdf"])
def test_a_file_moves_the_bed_in_time_and_keeps_the_volume(host, kind):
    x, y = (each[8:24, 8:24] for each in centres(OCEAN))
    maps = [(10, 0.25), (30, 2), (50, 1)]
    if kind == "type 1":
        rows = [
            np.c_[t + 0 * x.ravel(), x.ravel(), y.ravel(), h * hump(x, y).ravel()] for t, h in maps
        ]
        np.savetxt(host.folder / "uplift", np.vstack(rows))
    elif kind == "type 3":
        header = f"16 mx\n16 my\n3 mt\n{x.min()} xlower\n{y.min()} ylower\n"
        header += "10 t0\n25e3 dx\n25e3 dy\n20 dt"
        rows = np.vstack([h * hump(x, y).T[::-1] for _, h in maps])
        np.savetxt(host.folder / "uplift", rows, header=header, comments="")
    else:
        axes = {"time": ([10, 30, 50], "s"), "y": (y[0], "m"), "x": (x[:, 0], "m")}
        save_netcdf(host.folder / "uplift", axes, [h * hump(x, y).T for _, h in maps])
    for end, height in [(9, 0), (10, 0.25), (20, 1.125), (200, 1)]:
        run = host(until(OCEAN, end) | {"seafloor": [{"file": "uplift"}]})
        assert run.field("bed") + 4000 == pytest.approx(np.pad(height * hump(x, y), 8), abs=1e-9)
        assert run.drift("depth") < 1e-15 * run.summary["totals"]["depth"]["initial"]


def test_a_slide_makes_the_waves_of_linear_theory(solve):
    """Tinti's solution, for a bump that starts abruptly at half the speed of the waves."""
    bump = {
        name: f"1e-3 * exp(-(x - {way} * t)^2 / 400)"
        for name, way in (("a", 5), ("b", 10), ("c", -10))
    }
    case = until(water([-600], [600], [1200], -10, gravity=10), 30) | {
        "definitions": bump,
        "seafloor": [{"displacement": "a"}],
        "exact": {"surface": "-a / 3 + b / 2 - c / 6"},
    }
    run = solve(case)
    # The bed moves between steps, so the waves, of 5e-4, come half a step late.
    assert run.error("surface", "linf") < 2e-5
    assert_balance_closes(run)


def test_the_bed_is_left_alone_once_a_slide_has_stopped(host):
    case = until(OCEAN, 3000) | {"seafloor": [{"displacement": "min(t, 100) / 100 * (x < 0)"}]}
    run = host(case, options=["--profile"])
    moves = next(line for line in run.stdout.splitlines() if "sea floor" in line)
    assert 16 <= int(moves.split()[3]) <= 17 < run.summary["steps"]


ROUGH = (
    "-4000 + 2500 * sin(x * 7.3) * sin(y * 9.1 + x) * sin(x * y)"
    " + 5000 * exp(-(x - 170)^2 - (y + 44)^2)"
)


@pytest.mark.parametrize("order", of_which([(1,), (2,), (5,)], (2,)))
def test_the_sea_rests_over_a_rough_floor_and_noise_does_not_grow(solve, order):
    case = on_globe(until(water([160, -60], [192, -28], [32, 32], ROUGH), 2e5))
    case = case | {"scheme": {"order": order}, "constants": {"noise": 0}}
    case["initial"] = {"surface": "noise * sin(x * y * 1e3)"}
    assert solve(case).largest("velocity_x") < 1e-12
    case["output"] = {"history": {"squares": "(depth > 0) * surface^2"}}
    squares = solve(case, "constants.noise=1e-3").table("history")["squares"]
    assert squares[-1] < 0.01 * squares[0]


def test_a_rough_floor_does_not_damp_a_long_wave(solve):
    """The floor varies from cell to cell, so a long wave sees only its harmonic mean."""
    case = until(water([0], [4e6], [200], "-4000 + 600 * sin(x * pi / 2.5e4)"), 1.4e4) | {
        "initial": {"surface": "exp(-((x - 2e6) / 4e5)^2)"},
        "boundary": {"all": "periodic"},
    }
    rough, flat = solve(case), solve(case, "fields.bed=-3955 + 0 * sin(x * pi / 2.5e4)")
    assert rough.largest("surface") == pytest.approx(flat.largest("surface"), rel=0.015)


def test_a_wave_spreads_along_great_circles(solve):
    case = on_globe(until(water([150, -75], [230, -25], [160, 96], -4000, coriolis=False), 1e4))
    source = "exp(-((x - 190)^2 * cos(50 * pi / 180)^2 + (y + 50)^2) / 4)"
    run = solve(case | {"seafloor": [{"displacement": source}], "output": {"hazard": True}})
    lon, lat = np.multiply(centres(case), DEGREE)
    cosine = np.cos(lat) * np.cos(50 * DEGREE) * np.cos(lon - 190 * DEGREE) - np.sin(lat) * np.sin(
        50 * DEGREE
    )
    distance = RADIUS * np.arccos(cosine)
    ring = abs(distance - 1.6e6) < 2e5
    lead = distance / np.sqrt(GRAVITY * 4000) - map_of(run, "arrival_time")
    assert np.ptp(lead[ring]) < 0.04 * 8000
    heights = (map_of(run, "max_rise") * np.sqrt(distance))[ring]
    assert np.ptp(heights) < 0.2 * heights.mean()


def test_a_current_on_the_globe_is_in_geostrophic_balance(solve):
    """Williamson's second test."""
    level = f"-({RADIUS} * 7.292115e-5 * 20 + 200) * sin(y * pi / 180)^2 / {GRAVITY}"
    case = on_globe(until(water([0, -60], [360, 60], [16, "n"], -3000), 86400))
    steady = {"surface": level, "velocity_x": "20 * cos(y * pi / 180)"}
    case |= {"initial": steady, "exact": steady}
    case["boundary"] = {"all": "wall", "x_lower": "periodic", "x_upper": "periodic"}
    assert solve.order(case | {"constants": {"n": 96}}, 96, "velocity_x") > 1.8


def test_a_current_turns_clockwise_in_the_north_with_the_inertial_period(solve):
    case = until(water([0, 0], [8e6, 8e6], [8, 8], -1, coriolis=1e-4), np.pi / 2e-4)
    case |= {"initial": {"surface": 0, "velocity_x": 0.1}, "boundary": {"all": "periodic"}}
    run = solve(case)
    assert run.field("velocity_y") == pytest.approx(-0.1, rel=1e-3)
    assert run.largest("velocity_x") < 4e-4


COAST = until(
    water([0, 0], [64e3, 32e3], [32, 16], "(x - 56e3) / 400 + 2 * cos(y / 3e3)"), 3000
) | {
    "seafloor": [
        {"at": [14e3, 16e3], "depth": 3e3, "length": 2e4, "width": 8e3, "strike": 0}
        | {"dip": 20, "rake": 90, "slip": 6, "rise_time": 40}
    ],
    "boundary": {"all": "absorbing"},
    "output": {"hazard": True, "fields": False},
}
PASSING = {"levels": 2, "zone": [{"max_level": 0}, {"where": "t < 2500", "max_level": 2}]}


def test_hazard_maps_hold_what_probes_have_seen(solve):
    places = {"sea": [31.25e3, 17.25e3], "beach": [56.75e3, 9.25e3], "hill": [63.25e3, 1.25e3]}
    probes = [{"name": name, "at": at} for name, at in places.items()]
    run = solve(changed(COAST, domain={"cells": [128, 64]}, output={"probe": probes}))
    maps = hazard_of(run)
    for name, (x, y) in places.items():
        found, seen = maps.sel(x=x, y=y), run.table(f"probe_{name}")
        wet = seen[seen["depth"] > 0.01]
        if name == "hill":
            assert np.isnan([found[band] for band in maps if band != "bed"]).all()
            continue
        speed = np.hypot(wet["velocity_x"], wet["velocity_y"])
        assert found["max_surface"] == pytest.approx(wet["surface"].max(), rel=1e-6)
        assert found["max_depth"] == pytest.approx(wet["depth"].max(), rel=1e-6)
        assert found["max_speed"] == pytest.approx(speed.max(), rel=1e-6)
        assert found["max_momentum_flux"] == pytest.approx(
            (wet["depth"] * speed**2).max(), rel=1e-6
        )
        arrival = wet["t"][abs(wet["depth"] - seen["depth"][0]) > 0.01][0]
        assert found["arrival_time"] == pytest.approx(arrival, rel=1e-6)
    flooded = maps["max_surface"].where(maps["max_rise"] == maps["max_depth"])
    assert run.summary["hazard"]["run_up"] == flooded.max() > 0.5
    assert run.summary["hazard"]["flooded_area"] == flooded.count() * 500**2


@pytest.mark.exhaustive
def test_hazard_maps_keep_the_finest_cells_that_a_place_has_had(solve):
    fine = solve(changed(COAST, domain={"cells": [128, 64]}))
    zoned = solve.assert_split_is_invisible(COAST | {"refinement": PASSING}, 20)
    assert zoned.summary["patches_by_level"][2] == 0
    assert zoned.summary["hazard"]["run_up"] == pytest.approx(
        fine.summary["hazard"]["run_up"], rel=0.1
    )
    assert_balance_closes(zoned)
    expected, found = hazard_of(fine)["max_rise"], hazard_of(zoned)["max_rise"]
    assert abs(found - expected).mean() < 0.05 * expected.mean()
    assert (found.isnull() != expected.isnull()).sum() < 10
    for other in ("run 3", "run 4"):
        zoned.folder = solve.folder / other
        assert hazard_of(zoned)["max_rise"].equals(found)


@pytest.mark.parametrize("is_globe", [False, True])
def test_gdal_places_the_maps(host, is_globe):
    case = water([170, -44], [202, -28], [16, 8], "x - 200 + y / 100") | {
        "output": {"hazard": True}
    }
    run = host(on_globe(case) if is_globe else changed(case, domain={"crs": "EPSG:32611"}))
    rasterio = optional_module("rasterio")
    for name, band in ((f"{run.folder}/hazard.tif", 7), (f"netcdf:{run.folder}/hazard.nc:bed", 1)):
        with rasterio.open(name) as file:
            assert file.crs.to_epsg() == (4326 if is_globe else 32611)
            assert file.bounds == pytest.approx((170, -44, 202, -28))
            assert file.read(band)[file.index(181, -31)] == pytest.approx(-19.31)


def test_a_picture_shows_the_wave_about_sea_level_over_shaded_land(host):
    case = water([0, 0], [32, 32], [32, 32], "x < 24 ? -10 : 2000 + 500 * abs(y - 16)")
    case |= {
        "initial": {"surface": "0.1 * ((x < 8) - (x > 16))"},
        "output": {"images": ["surface"]},
    }
    pixels = optional_module("matplotlib.image").imread(host(case).folder / "surface_0000.png")
    crest, still, trough, sunny = (pixels[48 + 600, 120 + 96 + 192 * n, :3] for n in range(4))
    assert crest[0] > 3 * crest[2]
    assert trough[2] > 3 * trough[0]
    assert still.min() > 0.9
    assert sunny.sum() > 1.1 * pixels[48 + 168, 120 + 672, :3].sum()


@pytest.mark.slow
def test_a_jump_that_lasts_only_the_rounding_of_its_time_is_one_move(host):
    case = until(water([0], [8], [8], -10), 2)
    run = host(case | {"seafloor": [{"displacement": "1 + sign(t - 1)"}]})
    assert run.field("surface") == pytest.approx(2)


def test_a_zone_with_the_longitudes_of_another_turn_is_refused(host):
    case = on_globe(water([170, 0], [-150, 40], [8, 8], -4000))
    case["refinement"] = {"levels": 1, "zone": [{"where": "abs(x + 156) < 1", "min_level": 1}]}
    assert "x is from 170 to 210" in host(case, status=2).stderr
