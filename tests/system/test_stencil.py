"""`method = "stencil"`, against the same sums in NumPy."""

import numpy as np
import pytest

from cases import WIDE_STENCIL, stencil
from harness import AXES, ROOT, changed

FLAT = changed(
    stencil([[0, 1], [1, 1], [-2, 3], [-1, -2], [3, 0]], 18, 12, patch=6),
    compute={"precision": "f32"},
)
KNIGHT = stencil([[2, -1, 3], [-3, 2, -1], [0, -2, -2], [1, 0, 0]], 8, 12, 12, patch=4)
LINE = stencil([[0], [1], [-3]], 40, patch=8)


def applied(case, u):
    for axis in range(u.ndim):
        periodic = case["boundary"].get(f"{AXES[axis]}_lower") == "periodic"
        widths = [(3, 3) if other == axis else (0, 0) for other in range(u.ndim)]
        u = np.pad(u, widths, mode="wrap" if periodic else "symmetric")
    return sum(
        weight
        * u[tuple(slice(3 + at, size - 3 + at) for at, size in zip(offset, u.shape, strict=True))]
        for offset, weight in zip(case["scheme"]["offsets"], case["scheme"]["weights"], strict=True)
    )


@pytest.mark.parametrize(
    "case", [WIDE_STENCIL, KNIGHT, FLAT, LINE], ids=["box", "knight", "2d", "1d"]
)
@pytest.mark.slow
def test_a_step_is_the_weighted_sum_and_a_shortened_one_its_share(solve, case):
    run = solve(case, "time.end=5.25")
    expected = run.field("u", 0)
    for _ in range(5):
        expected = applied(case, expected)
    expected += 0.25 * (applied(case, expected) - expected)
    assert run.summary["steps"] == 6
    assert solve(case, "time.end=5.25", ranks=3).outcome() == run.outcome()
    assert run.field("u") == pytest.approx(expected, rel=2e-6 if case is FLAT else 1e-14)


@pytest.mark.slow
def test_ranks_restarts_and_batches_change_no_bit(solve):
    whole = solve.assert_split_is_invisible(WIDE_STENCIL, 5)
    batches = ["compute.residency=offload", "compute.keep_on_device=false", "compute.batch=7"]
    assert solve(WIDE_STENCIL, *batches).outcome() == whole.outcome()


def test_a_back_end_has_the_hosts_bits(host, each):
    assert each(WIDE_STENCIL).summary["checksum"] == host(WIDE_STENCIL).summary["checksum"]


@pytest.mark.parametrize("name", ["heat_7", "heat_19"])
def test_an_example_damps_its_mode_as_it_should(solve, name):
    run = solve(ROOT / "examples" / "stencil" / f"{name}.toml", "constants.n=48", "time.steps=20")
    assert run.error("temperature", "linf") < 1e-14
    assert 1.1 < run.largest("temperature") < 1.4


def test_a_prescribed_boundary_keeps_a_plane_at_the_domains_edges_too(solve):
    offsets = [[1, 1], [-1, -1], [1, -1], [-1, 1]]
    case = changed(
        stencil(offsets, 12, 12, patch=6),
        scheme={"weights": [0.25] * 4},
        initial={"u": "x + 2 * y"},
        boundary={"all": {"u": "x + 2 * y"}},
        exact={"u": "x + 2 * y"},
    )
    assert solve(case).error("u", "linf") < 1e-14


def test_weights_that_amplify_a_ripple_are_refused(host):
    case = changed(LINE, scheme={"offsets": [[-1], [0], [1]], "weights": [0.6, -0.2, 0.6]})
    assert "multiplies some ripple by 1.4" in host(case, "time.steps=100", status=2).stderr


def test_a_stencil_that_overflows_fails_with_its_place(solve):
    run = solve(changed(LINE, scheme={"weights": [1e100, 0, 0]}), status=3)
    assert "in step 4" in run.stderr
    assert "at x = 0.0125 (level 0, rank 0): u is infinite" in run.stderr
    assert "The stencil may be unstable" in run.stderr


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("scheme.offsets=[[0, 4]]", "scheme.offsets[0][1]"),
        ("scheme.offsets=[[0, 1], [0, 1]]", "is given twice"),
        ("scheme.offsets=[[0, 1, 0]]", "scheme.offsets[0]"),
        ("scheme.offsets=[]", "at least one offset"),
        ("scheme.weights=[1]", "one number for each offset: 5, not 1"),
        ("scheme.order=2", 'needs method = "fv"; "stencil" does not have it'),
        ("scheme.method=fv", 'needs method = "stencil"'),
        ('equation.unknowns=["u", "v"]', "one unknown"),
        ("equation.speed_x=1", "only the name of its unknown"),
        ("refinement.levels=1", "one size of cells"),
        ("compute.kernel=graph", 'only the kernel "fused"'),
    ],
)
def test_a_bad_stencil_is_refused(host, setting, message):
    assert message in host(FLAT, setting, status=2).stderr
