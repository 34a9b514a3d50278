"""Adaptive meshes: accuracy, conservation, symmetry, and where the patches go."""

import os
import time

import numpy as np
import pytest

from cases import adaptive_blast, blast, blob, sod
from exact_riemann import density_averages
from harness import AXES, ROOT, box, changed

EXAMPLES = ROOT / "examples" / "euler"


def without_refinement(case, factor):
    cells = [factor * count for count in case["domain"]["cells"]]
    return changed(case, domain={"cells": cells}, refinement={"levels": 0})


@pytest.mark.parametrize("cells", [(16, 8), (8, 8, 8)])
def test_refining_everything_gives_the_bits_of_the_uniform_mesh(solve, cells):
    case = changed(blast(*cells), refinement={"levels": 2, "region": 1}, time={"steps": 10})
    adaptive, uniform = solve(case), solve(without_refinement(case, 4))
    assert adaptive.summary["patches_by_level"][:2] == [0, 0]
    assert np.array_equal(adaptive.field("energy"), uniform.field("energy"))
    assert adaptive.summary["totals"] == uniform.summary["totals"]


def smooth_wave(dim, region):
    phase = " + ".join(
        f"{axis} - {speed} * t" for axis, speed in zip(AXES[:dim], [1, -0.5, 0.3], strict=False)
    )
    return {
        "definitions": {"wave": f"1 + 0.2 * sin(2 * pi * ({phase}))"},
        "equation": {"name": "euler"},
        "domain": box(*[16] * dim, patch=8),
        "initial": {"density": "wave", "pressure": 1}
        | dict(zip([f"velocity_{axis}" for axis in AXES[:dim]], [1, -0.5, 0.3], strict=False)),
        "boundary": {"all": "periodic"},
        "refinement": {"levels": 1, "region": region},
        "time": {"end": 0.3 if dim == 2 else 0.1},
        "exact": {"density": "wave"},
        "output": {"fields": False},
    }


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
        ("sedov_3d", "diagonal", ["refinement.levels=1"], 1.033 * 0.01 ** (2 / 5)),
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
    ("cells", "patch", "order"), [((32, 32), 8, 2), ((32, 32), 8, 1), ((8, 8, 8), 4, 2)]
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


def test_rayleigh_taylor_keeps_its_mirror_symmetry_on_3_ranks(solve):
    settings = ["domain.cells=[16, 48]", "domain.patch=8", "time.steps=200"]
    refinement = ["refinement.levels=2", "refinement.variable=velocity_x"]
    run = solve(EXAMPLES / "rayleigh_taylor.toml", *settings, *refinement, ranks=3)
    assert run.summary["regrids"] > 0
    assert np.array_equal(run.field("level"), run.field("level")[::-1])
    assert np.array_equal(run.field("density"), run.field("density")[::-1])
    assert np.array_equal(run.field("momentum_x"), -run.field("momentum_x")[::-1])


@pytest.mark.slow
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


@pytest.mark.parametrize("every", [1, 8])
def test_no_front_leaves_the_fine_mesh_between_regrids(solve, every):
    # At order 1 and a Courant number of 1, the edges stay sharp and move a cell each step.
    case = changed(
        blob(),
        equation={"velocity": [1, 0]},
        initial={"u": "abs(x - 0.5) < 26 / 128"},
        scheme={"order": 1, "cfl": 1},
        refinement={"every": every},
        time={"end": 75 / 128},
        output={"every": 3 / 128},
    )
    run = solve(case)
    for frame in range(len(run.times())):
        u, level = run.field("u", frame), run.field("level", frame)
        at_edge = abs(np.roll(u, 1, axis=0) - u) + abs(np.roll(u, -1, axis=0) - u) > 1e-6
        assert at_edge[:, 0].sum() == 4
        assert (level[at_edge] == 2).all()
        assert level.min() < 2


@pytest.mark.parametrize("cells", [(24, 16), (8, 12, 4)])
def test_neighbours_differ_by_one_level_at_most_even_at_corners_and_periodic_ends(solve, cells):
    corner = " + ".join(f"({axis} + 1)^2" for axis in AXES[: len(cells)])
    refinement = {"levels": 4, "region": f"{corner} < 0.05^2"}
    case = changed(
        blast(*cells, patch=4),
        refinement=refinement,
        boundary={"all": "periodic"},
        time={"steps": 5},
    )
    level = solve(changed(case, constants={"size": 0.6})).field("level")
    assert level.flat[0] == 4
    for shift in np.ndindex(*[3] * level.ndim):
        assert abs(level - np.roll(level, np.array(shift) - 1, range(level.ndim))).max() <= 1


def test_the_initial_mesh_resolves_the_initial_condition_itself(solve):
    case = changed(adaptive_blast(32, 32, levels=3), time={"steps": 0})
    # The density is uniform at first, and no coarse cell's centre lies in so small a shape.
    settings = ["refinement.variable=density", "constants.size=0.01"]
    adaptive, uniform = solve(case, *settings), solve(without_refinement(case, 8), *settings)
    assert adaptive.summary["cells"] < 0.1 * uniform.summary["cells"]
    assert np.array_equal(adaptive.field("energy"), uniform.field("energy"))


def test_the_initial_mesh_finds_what_lies_between_the_coarsest_centres(solve):
    initial = {"pressure": "hypot(x - 0.26, y - 0.13) < 0.02 ? 1000 : 1", "add": []}
    case = changed(adaptive_blast(16, 16, levels=4), initial=initial, time={"steps": 0})
    assert np.array_equal(
        solve(case).field("pressure"), solve(without_refinement(case, 16)).field("pressure")
    )
    coarse, fine = (solve(case, f"refinement.levels={n}").summary["totals"] for n in (0, 4))
    assert coarse["energy"] == pytest.approx(fine["energy"], rel=1e-3)


def test_a_run_that_never_refines_says_so(host):
    assert "no patch was ever refined" in host(blob(), "constants.height=0").stderr
    assert host(blob()).stderr == ""


def test_the_indicator_is_free_of_scale(solve):
    meshes = [
        solve(blob(), f"constants.height={height}").field("level")
        for height in (1, 2.0**-60, -(2.0**60))
    ]
    assert meshes[0].min() < meshes[0].max()
    assert np.array_equal(meshes[0], meshes[1])
    assert np.array_equal(meshes[0], meshes[2])


def test_the_thresholds_set_how_much_is_refined(host):
    cells = [
        host(blob(), f"refinement.refine_above={above}").summary["cells"]
        for above in (0.01, 0.3, 0.99)
    ]
    assert cells[0] > cells[1] > cells[2] == 32 * 32


def test_an_equation_can_bring_its_own_criterion(solve):
    header = (ROOT / "equations" / "advection.hpp").read_text().rstrip().removesuffix("};")
    (solve.folder / "mine.hpp").write_text(
        header
        + "Real refinement_indicator(const State&, const State& q, const State&, int) const {"
        "return q[0] > 0.5 ? 1 : 0; } };"
    )
    case = blob() | {
        "equation": {"file": "mine.hpp", "velocity": [1, 0.5]},
        "refinement": {"levels": 2},
    }
    run = solve(case, "constants.width=0.1")
    assert (run.field("level")[run.field("u") > 0.5] == 2).all()
    assert run.summary["patches_by_level"][0] > 0
    assert solve(case, "constants.height=0.4").summary["patches_by_level"] == [16, 0, 0]


def test_a_prescribed_boundary_feeds_a_shock_into_the_mesh(solve):
    settings = [
        "domain.cells=[96, 24]",
        "domain.patch=8",
        "refinement.levels=1",
        "refinement.variable=density",
    ]
    density = solve(EXAMPLES / "double_mach.toml", *settings).field("density")
    assert (density[:, -1] > 4.7).sum() / 48 == pytest.approx(1 / 6 + 5 / 3**0.5, abs=0.04)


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


@pytest.mark.parametrize(
    ("changes", "fragments"),
    [
        (
            {"refinement": {"variable": "presure"}},
            ["refinement.variable", "did you mean 'pressure'"],
        ),
        ({"refinement": {"level": 2}}, ["refinement.level", "did you mean 'levels'"]),
        ({"refinement": {"levels": 17}}, ["refinement.levels", "from 0 to 16"]),
        ({"refinement": {"levels": 16}, "domain": {"cells": [64, 64]}}, ["524288 patches along x"]),
        ({"refinement": {"every": 9}}, ["refinement.every", "domain.patch, which is 8"]),
        ({"refinement": {"refine_above": 1}}, ["refinement.refine_above", "never refine"]),
        ({"refinement": {"coarsen_below": 0.2}}, ["refinement.coarsen_below", "which is 0.1"]),
        ({"refinement": {"region": "density > 2"}}, ["refinement.region", "density"]),
        ({"domain": {"cells": [30, 30], "patch": 5}}, ["domain.patch", "even", "6 or 10 or 30"]),
        ({"domain": {"cells": [35, 35], "patch": 5}}, ["domain.cells", "even", "[32, 32]"]),
        ({"domain": box(64)}, ["refinement.levels", "1D"]),
        ({"checkpoint": {"every": -1}}, ["checkpoint.every", "positive"]),
        ({"checkpoint": {"keep": 0}}, ["checkpoint.keep", "from 1"]),
    ],
)
def test_a_mistake_is_refused(host, changes, fragments):
    run = host(changed(adaptive_blast(32, 32), **changes), status=2)
    for fragment in fragments:
        assert fragment in run.stderr


def test_levels_alone_are_refused(host):
    assert (
        "where to refine" in host(changed(blast(16, 16), refinement={"levels": 1}), status=2).stderr
    )


@pytest.mark.parametrize("radius", [0.004, 1e-7])
def test_a_region_within_a_cell_is_refined_and_followed(solve, radius):
    case = changed(
        adaptive_blast(16, 16),
        constants={"radius": radius},
        domain={"lower": [0, 0], "upper": [1, 1], "patch": 4},
        time={"steps": 40},
    )
    case["refinement"] = {"levels": 3, "region": "hypot(x - 0.29 - t / 2, y - 0.6) < radius"}
    run = solve(case)
    for frame, t in enumerate(run.times()):
        assert run.field("level", frame)[int(128 * (0.29 + t / 2)), int(128 * 0.6)] == 3
    assert run.field("level").min() == 0
