"""Balance, volume and shores (P11, P12), and exact solutions."""

import numpy as np
import pytest

from harness import ROOT, box, changed

G = 9.81


def lake(**refinement):
    """Still water over a rough bed, with an island and a shelf at half the dry depth."""
    rough = "0.1 * sin(23 * x) * cos(17 * y) + 1.6 * exp(-((x - 0.4)^2 + (y - 0.55)^2) / 0.03)"
    return {
        "equation": {"name": "shallow_water", "sea_level": 1, "manning": 0.02},
        "fields": {"bed": f"x > 0.77 && y < 0.31 ? 1 - 5e-7 : {rough}"},
        "domain": box(32, 32, patch=8),
        "initial": {"surface": 1},
        "boundary": {"all": "wall", "x_lower": "absorbing"},
        "refinement": {"levels": 2, "region": "hypot(x - 9 * t, y - 0.45) < 0.1"} | refinement,
        "time": {"end": 0.12},
    }


def bowl(cells):
    """Thacker's planar surface, which circles in a paraboloid."""
    return {
        "constants": {"n": cells, "w": f"sqrt(2 * {G} * 0.1)"},
        "definitions": {"plane": "0.05 * (2 * x * cos(w * t) + 2 * y * sin(w * t) - 0.5)"},
        "equation": {"name": "shallow_water"},
        "fields": {"bed": "0.1 * (x^2 + y^2 - 1)"},
        "domain": box("n", "n", lower=[-2, -2], upper=[2, 2], patch=8),
        "initial": {"surface": "plane", "velocity_y": "0.5 * w"},
        "boundary": {"all": "wall"},
        "time": {"end": "2 * pi / w"},
        "exact": {"depth": "max(0, plane - bed)"},
    }


def channel(**sections):
    case = {
        "constants": {"n": 256},
        "equation": {"name": "shallow_water"},
        "fields": {"bed": -1},
        "domain": box("n", upper=[100], patch=32),
        "initial": {"surface": 0},
        "boundary": {"all": "periodic"},
    }
    return changed(case, **sections)


def assert_at_rest(run):
    depth, bed = run.field("depth"), run.field("bed")
    assert abs(depth - np.maximum(1 - bed, 0)).max() < 1e-12
    assert (depth[bed > 1] == 0).all()
    assert (bed > 1).any()
    assert max(run.largest("discharge_x"), run.largest("discharge_y")) < 1e-12


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    "scheme",
    [
        pytest.param({"order": 1, "riemann": "rusanov"}, marks=pytest.mark.exhaustive),
        {"order": 2},
        {"order": 5},
    ],
)
def test_a_lake_stays_at_rest_and_keeps_its_volume_while_regridding(solve, scheme):
    run = solve(changed(lake(), scheme=scheme))
    assert run.summary["regrids"] > 2
    assert_at_rest(run)
    assert run.drift("depth") < 1e-13
    wet = run.field("depth") > 1e-6
    assert (run.field("level")[1:][wet[1:] != wet[:-1]] == 2).all()


@pytest.mark.exhaustive
def test_a_shore_that_is_forced_to_regrid_keeps_the_surface_and_reports_the_volume(solve):
    run = solve.assert_split_is_invisible(changed(lake(edges="any"), time={"end": 0.06}), 30)
    assert_at_rest(run)
    total = run.summary["totals"]["depth"]
    assert abs(total["by_regrids"]) > 1e-7
    assert total["final"] - total["initial"] == pytest.approx(total["by_regrids"], abs=1e-13)


def test_a_coarse_cell_holds_the_mean_of_its_finest_samples(solve):
    run = solve(lake(edges="any"))
    x, y = np.meshgrid(*[(np.arange(128) + 0.5) / 128] * 2, indexing="ij")
    hill = 1.6 * np.exp(-((x - 0.4) ** 2 + (y - 0.55) ** 2) / 0.03)
    fine = np.where((x > 0.77) & (y < 0.31), 1 - 5e-7, 0.1 * np.sin(23 * x) * np.cos(17 * y) + hill)
    assert min(run.summary["patches_by_level"]) > 0
    for level, (i, j), bed in run.patches("bed"):
        width = 4 >> level
        part = fine[i * width : (i + 8) * width, j * width : (j + 8) * width]
        assert bed == pytest.approx(part.reshape(8, width, 8, width).mean((1, 3)), abs=1e-14)


@pytest.mark.exhaustive
def test_an_islet_between_the_coarse_centres_is_found(solve):
    islet = {"bed": "hypot(x - 0.5, y - 0.5) < 0.008 ? 1.2 : 0"}
    run = solve(changed(lake(), fields=islet))
    assert (run.field("depth", 0) == 0).sum() == 4
    assert_at_rest(run)


def test_thackers_bowl_converges_and_no_depth_is_negative(solve):
    runs = [solve(changed(bowl(n), output={"every": 0.2})) for n in (48, 96)]
    assert runs[1].error("depth") < 0.4 * runs[0].error("depth") < 3e-4
    assert all(runs[1].field("depth", n).min() == 0 for n in range(len(runs[1].times())))


@pytest.mark.exhaustive
def test_a_sloshing_bowl_keeps_its_volume_on_three_moving_levels(solve):
    moving = {"levels": 2, "variable": "surface"}
    case = changed(bowl(32), refinement=moving, output={"maxima": ["depth"]})
    run = solve.assert_split_is_invisible(case | {"time": {"steps": 1000}}, 700)
    assert run.summary["regrids"] > 20
    assert run.drift("depth") < 1e-12 * run.summary["totals"]["depth"]["initial"]
    assert (run.field("max_depth") >= run.field("depth")).all()
    assert (run.field("max_depth") > 0.05).sum() > 1.5 * (run.field("depth") > 0.05).sum()


@pytest.mark.parametrize("order", [1, 2, 5])
@pytest.mark.slow
def test_ritters_dam_break_converges(solve, order):
    path = ROOT / "examples" / "shallow_water" / "dam_break.toml"
    settings = [f"scheme.order={order}", "domain.patch=32"]
    runs = [solve(path, f"domain.cells=[{n}]", *settings) for n in (128, 512)]
    assert runs[1].error("depth") < 0.45 * runs[0].error("depth") < 6e-3
    assert runs[1].summary["extrema"]["depth"]["min"] == 0


@pytest.mark.parametrize(("order", "least"), [(1, 0.85), (2, 1.9), (5, 4.6)])
def test_a_simple_wave_converges_at_the_design_order(solve, order, least):
    # The celerity is constant along x = x0 + (3 c - 2) t, which iteration solves.
    waves = {"c0": "1"} | {
        f"c{n + 1}": f"1 + 0.05 * sin(2 * pi * (x - (3 * c{n} - 2) * t) / 100)" for n in range(14)
    }
    case = channel(
        definitions=waves,
        equation={"gravity": 1},
        scheme={"order": order, "cfl": 0.9 if order < 5 else 0.1},
        initial={"surface": "c14^2 - 1", "velocity_x": "2 * (c14 - 1)"},
        time={"end": 15},
        exact={"depth": "c14^2"},
    )
    assert solve.order(case, 64, "depth") > least


def test_flow_over_a_smooth_bump_converges_at_second_order(solve):
    depth = "(1 - 0.2 * exp(-((x - 50) / 10)^2))"
    case = channel(
        fields={"bed": f"-{depth} - 1 / (2 * {G} * {depth}^2)"},
        time={"end": 5},
        exact={"discharge_x": 1},
    )
    case["initial"] = {"depth": depth, "discharge_x": 1}
    assert solve.order(case, 128, "discharge_x") > 1.9


def test_a_bore_on_a_flat_bed_conserves_momentum(solve):
    run = solve(channel(initial={"surface": "x < 30", "velocity_x": 1}, time={"end": 20}))
    assert run.drift("discharge_x") < 1e-12 * run.summary["totals"]["discharge_x"]["initial"]


@pytest.mark.parametrize("depth", [2, 1e-4])
def test_friction_follows_mannings_law_and_never_reverses_the_flow(solve, depth):
    case = channel(
        constants={"h": depth},
        equation={"manning": 0.05},
        initial={"surface": "h - 1", "velocity_x": 3},
        time={"end": 30},
    )
    speed = solve(case).summary["extrema"]["velocity_x"]["min"]
    exact = 3 / (1 + 3 * 30 * G * 0.05**2 / depth ** (4 / 3))
    assert speed == pytest.approx(exact, rel=2e-3) if depth > 1 else 0 < speed < 1e-3


@pytest.mark.slow
def test_a_wave_comes_in_and_leaves_again(solve):
    pulse = {"kind": "incoming", "surface": "0.01 * exp(-((t - 8) / 2)^2)"}
    case = channel(
        constants={"n": 512},
        boundary={"all": "wall", "x_lower": [pulse | {"where": "t < 20"}, {"kind": "absorbing"}]},
        time={"end": 85},
        output={"probe": [{"name": "gauge", "at": [20]}]},
    )
    run = solve(case)
    gauge = run.table("probe_gauge")
    assert gauge["surface"].max() == pytest.approx(0.01, rel=0.01)
    assert gauge["t"][gauge["surface"].argmax()] == pytest.approx(8 + 20 / G**0.5 / 1.015, abs=0.15)
    assert run.largest("surface") < 1e-5


def test_three_dimensions_are_refused(host):
    case = channel(time={"end": 1}) | {"domain": box(8, 8, 8)}
    assert "needs a 1D or 2D domain" in host(case, status=2).stderr
