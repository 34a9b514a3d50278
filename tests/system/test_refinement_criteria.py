"""Where an adaptive mesh puts its patches."""

import numpy as np
import pytest

from cases import adaptive_blast, blast, blob, without_refinement
from harness import AXES, ROOT, box, changed

EXAMPLES = ROOT / "examples" / "euler"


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
@pytest.mark.slow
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
    settings = ["refinement.variable=density", "refinement.every=4", "constants.size=0.01"]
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


@pytest.mark.slow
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


@pytest.mark.parametrize(
    ("changes", "fragments"),
    [
        (
            {"refinement": {"variable": "presure"}},
            ["refinement.variable", "did you mean 'pressure'"],
        ),
        ({"refinement": {"level": 2}}, ["refinement.level", "did you mean 'levels'"]),
        ({"refinement": {"levels": 21}}, ["refinement.levels", "from 0 to 20"]),
        (
            {"refinement": {"levels": 20}, "domain": {"cells": [2048, 64]}},
            ["268435456 patches along x"],
        ),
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
