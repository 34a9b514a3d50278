"""Adaptive meshes: accuracy, conservation and symmetry."""

import numpy as np
import pytest

from cases import adaptive_blast, blast, blob, smooth_wave, sod, without_refinement
from exact_riemann import density_averages
from harness import AXES, ROOT, box, changed

EXAMPLES = ROOT / "examples" / "euler"


@pytest.mark.parametrize("cells", [(16, 8), (8, 8, 8)])
@pytest.mark.slow
def test_refining_everything_gives_the_bits_of_the_uniform_mesh(solve, cells):
    case = changed(blast(*cells), refinement={"levels": 2, "region": 1}, time={"steps": 10})
    adaptive, uniform = solve(case), solve(without_refinement(case, 4))
    assert adaptive.summary["patches_by_level"][:2] == [0, 0]
    assert np.array_equal(adaptive.field("energy"), uniform.field("energy"))
    assert adaptive.summary["totals"] == uniform.summary["totals"]


@pytest.mark.parametrize(
    ("dim", "cells", "region"),
    [
        (2, 64, "x < 0.5 && y < 0.5"),
        (2, 64, "abs(mod(x - t, 1) - 0.5) + abs(y - 0.5) < 0.2"),
        (3, 32, "x < 0.5 && y < 0.5 && z < 0.5"),
    ],
    ids=["fixed", "moving", "3d"],
)
@pytest.mark.slow
def test_a_smooth_wave_stays_second_order_across_level_jumps(solve, dim, cells, region):
    runs = [
        solve(smooth_wave(dim, region), f"domain.cells={[n] * dim}") for n in (cells, 2 * cells)
    ]
    assert all(runs[0].summary["patches_by_level"])
    coarse, fine = (run.summary["errors"]["density"] for run in runs)
    assert np.log2(coarse["l1"] / fine["l1"]) > 1.9
    # The limiter clips the crests on a uniform mesh too.
    assert np.log2(coarse["linf"] / fine["linf"]) > 1.3


@pytest.mark.parametrize(
    ("name", "line", "settings", "exact"),
    [
        # The radius is xi (E t^2 / density)^(1 / (dim + 2)), with Sedov's xi for gamma = 1.4.
        ("sedov_2d", "axis", [], 1.004 * 0.1 ** (2 / 4)),
        pytest.param(
            "sedov_3d",
            "diagonal",
            ["refinement.levels=1"],
            1.033 * 0.01 ** (2 / 5),
            marks=pytest.mark.exhaustive,
        ),
    ],
)
@pytest.mark.slow
def test_sedovs_shock_radius(solve, name, line, settings, exact):
    table = solve(EXAMPLES / f"{name}.toml", "output.fields=false", *settings).table(f"line_{line}")
    radius = np.sqrt(sum(table[axis] ** 2 for axis in AXES if axis in table.dtype.names))
    outside = slice(None, table["density"].argmax() - 1, -1)
    halfway = (1 + table["density"].max()) / 2
    assert np.interp(halfway, table["density"][outside], radius[outside]) == pytest.approx(
        exact, rel=0.02
    )


def test_sods_tube_is_nearly_as_exact_as_on_the_finest_mesh(solve):
    domain = box(64, 8, upper=[1, 1 / 8], patch=8)
    case = changed(sod(), domain=domain, refinement={"levels": 3, "variable": "density"})
    exact = density_averages((1, 0, 1), (0.125, 0, 0.1), 0.2, 512)
    adaptive, uniform = solve(case), solve(without_refinement(case, 8))
    assert adaptive.summary["cells"] < 0.5 * uniform.summary["cells"]

    def error(run, finest):
        """Against the exact average over each cell."""
        total = 0
        for level, first, density in run.patches("density"):
            size = 1 << finest - level
            averages = exact.reshape(-1, size).mean(axis=1)[first[0] : first[0] + 8]
            total += abs(density - averages[:, None]).sum() * size**2
        return total

    assert error(adaptive, 3) < 1.3 * error(uniform, 0)


def test_a_bump_is_nearly_as_exact_as_on_the_finest_mesh(solve):
    adaptive, uniform = solve(blob()), solve(without_refinement(blob(), 4))
    assert adaptive.summary["cells"] < 0.5 * uniform.summary["cells"]
    for norm, error in adaptive.summary["errors"]["u"].items():
        assert error < 1.3 * uniform.summary["errors"]["u"][norm]


@pytest.mark.parametrize("cells", [(32, 32), (16, 16, 16)])
@pytest.mark.slow
def test_a_sharp_ball_crosses_level_jumps_with_no_new_extremum(solve, cells):
    ball = " + ".join(f"({axis} - 0.3)^2" for axis in AXES[: len(cells)])
    case = blob() | {
        "equation": {"name": "advection", "velocity": [1, 0, 0][: len(cells)]},
        "domain": box(*cells, patch=4),
        "initial": {"u": f"{ball} < 0.05 ? 1 - ({ball})^2 / 0.05^2 : 0"},
        "refinement": {"levels": 1, "region": "x > 0.51 && y < 0.37"},
        "scheme": {"order": 1},
        "output": {"every": 0.05},
    }
    run = solve(case)
    for frame in range(len(run.times())):
        assert -1e-15 < run.field("u", frame).min() <= run.field("u", frame).max() < 1 + 1e-15


def assert_conserved(run):
    totals = run.summary["totals"]
    scale = max(totals["density"]["initial"], totals["energy"]["initial"])
    for name in totals:
        assert run.drift(name) < 1e-12 * (
            totals[name]["initial"] if "momentum" not in name else scale
        )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cells", "patch", "order"),
    [
        ((32, 32), 8, 2),
        ((32, 32), 8, 1),
        pytest.param((8, 8, 8), 4, 2, marks=pytest.mark.exhaustive),
    ],
)
def test_totals_hold_over_1000_steps_with_three_moving_levels(solve, cells, patch, order):
    # The shocks cross the level jumps of the region, where only flux correction keeps the totals.
    region = "(x - 0.7 * sin(9 * t))^2 + (y - 0.7 * cos(9 * t))^2" + " + z^2" * (len(cells) == 3)
    case = adaptive_blast(*cells, patch=patch) | {
        "refinement": {"levels": 3, "region": f"{region} < 0.15^2"}
    }
    case = changed(
        case,
        constants={"size": 0.4},
        boundary={"all": "periodic"},
        scheme={"order": order},
        time={"steps": 1000},
    )
    run = solve(changed(case, initial={"velocity_x": 0.3}))
    assert run.summary["regrids"] > 50
    assert all(run.summary["patches_by_level"][1:])
    assert_conserved(run)


@pytest.mark.parametrize(
    "refinement",
    [{"variable": "pressure"}, {"region": "x + y > 0.5 - 4 * t"}],
    ids=["shock", "region"],
)
def test_sedov_into_near_vacuum_stays_positive_while_regridding_every_step(solve, refinement):
    case = adaptive_blast(32, 32) | {"refinement": {"levels": 2, "every": 1} | refinement}
    run = solve(changed(case, constants={"ambient": 1e-10}, time={"steps": 300}))
    assert run.summary["repairs"]["first_order"] > 0
    assert run.summary["regrids"] > 5
    assert run.summary["extrema"]["pressure"]["min"] > 0
    assert (
        max(
            run.drift(name) / run.summary["totals"][name]["initial"]
            for name in ("density", "energy")
        )
        < 1e-12
    )


def test_refining_cells_whose_linear_profile_has_a_negative_pressure(solve):
    # The momentum is linear and the energy is limited, so that children of the slopes alone would
    # have more kinetic energy than energy.
    initial = {"density": 1, "velocity_x": "20 * x", "pressure": 1e-4, "add": []}
    refinement = {"levels": 2, "region": "t > 0", "every": 1}
    case = changed(
        blast(16, 16), initial=initial, refinement=refinement, time={"steps": 3, "step": 1e-9}
    )
    run = solve(case)
    assert run.summary["patches_by_level"] == [0, 0, 64]
    assert run.summary["extrema"]["pressure"]["min"] > 0
    assert max(run.drift("density"), run.drift("energy") / 250) < 1e-12


@pytest.mark.slow
def test_the_implosion_keeps_its_diagonal_symmetry_on_3_ranks(solve):
    inside = "x + y < 0.1501"
    initial = {"density": f"{inside} ? 0.125 : 1", "pressure": f"{inside} ? 0.14 : 1", "add": []}
    domain = box(32, 32, upper=[0.3, 0.3])
    case = changed(adaptive_blast(32, 32), domain=domain, initial=initial, time={"steps": 200})
    run = solve(case, "refinement.variable=density", ranks=3)
    assert run.summary["regrids"] > 10
    assert np.array_equal(run.field("level"), run.field("level").T)
    assert np.array_equal(run.field("density"), run.field("density").T)
    assert np.array_equal(run.field("momentum_x"), run.field("momentum_y").T)


@pytest.mark.exhaustive
def test_rayleigh_taylor_keeps_its_mirror_symmetry_on_3_ranks(solve):
    settings = ["domain.cells=[16, 48]", "domain.patch=8", "time.steps=200"]
    refinement = ["refinement.levels=2", "refinement.variable=velocity_y", "refinement.every=4"]
    run = solve(EXAMPLES / "rayleigh_taylor.toml", *settings, *refinement, ranks=3)
    assert run.summary["regrids"] > 0
    assert np.array_equal(run.field("level"), run.field("level")[::-1])
    assert np.array_equal(run.field("density"), run.field("density")[::-1])
    assert np.array_equal(run.field("momentum_x"), -run.field("momentum_x")[::-1])


@pytest.mark.exhaustive
def test_a_3d_blast_keeps_every_mirror_symmetry_and_gives_one_result(solve):
    case = changed(
        blast(8, 8, 8, patch=4),
        refinement={"levels": 3, "variable": "pressure", "refine_above": 0.7},
        time={"steps": 100},
    )
    first = solve(case)
    assert first.summary["regrids"] > 2
    density = first.field("density")
    for mirrored in (density[::-1], density[:, ::-1], density[:, :, ::-1], density.swapaxes(0, 1)):
        assert np.array_equal(density, mirrored)
    for threads in range(1, 10 if solve.device == "cuda" else 2):
        assert (
            solve(case, f"compute.threads={threads}", "output.fields=false").outcome()
            == first.outcome()
        )


def test_a_prescribed_boundary_feeds_a_shock_into_the_mesh(solve):
    settings = [
        "domain.cells=[96, 24]",
        "domain.patch=8",
        "refinement.levels=1",
        "refinement.variable=density",
    ]
    density = solve(EXAMPLES / "double_mach.toml", *settings).field("density")
    assert (density[:, -1] > 4.7).sum() / 48 == pytest.approx(1 / 6 + 5 / 3**0.5, abs=0.04)


@pytest.mark.slow
def test_single_precision_follows_double(solve):
    double, single = (
        solve(adaptive_blast(32, 32), f"compute.precision={p}") for p in ("f64", "f32")
    )
    assert abs(single.field("density") - double.field("density")).mean() < 1e-4
    assert single.drift("energy") < 1e-6


def test_host_and_gpu_give_the_same_bits(host, gpu):
    for case in (adaptive_blast(32, 32), adaptive_blast(16, 16, 16, levels=1)):
        case = changed(case, constants={"ambient": 1e-8})
        assert host(case).outcome() == gpu(case).outcome()
