"""Einstein's equations, which the engine carries as it does any other."""

import numpy as np
import pytest

from harness import box, of_which

hg = pytest.importorskip("hugoniot", reason="the package is not built; ./dev test does that")
sp = pytest.importorskip("sympy")
ccz4 = pytest.importorskip("hugoniot.ccz4")
symbolic = pytest.importorskip("hugoniot.symbolic")

pytestmark = pytest.mark.filterwarnings("error")
x, y, z, t = sp.symbols("x y z t")
# With the cells or elements that resolve the gauge wave.
SCHEMES = {"fd": (4, 32), "rkdg": (4, 8), "fv": (2, 64)}
PUNCTURE_GAUGE = {"slicing": "1+log", "shift": "gamma_driver"}


def on_cube(solve, dim, method, cells, state, **gauge):
    return hg.Case(
        equation=ccz4.equation(dim, **gauge),
        constants={"amplitude": 0.1},
        fields={"K0": 0},
        domain=box(*[cells] * dim),
        scheme={"method": method, "order": SCHEMES[method][0], "limiter": "none"},
        initial=state,
        exact=state | {"hamiltonian": 0, "momentum_x": 0},
        boundary={"all": "periodic"},
        time={"end": 1},
        output={"diagnostics": True, "fields": False},
        compute={"device": solve.device},
    )


def gauge_wave(dim):
    """Flat space in wavy coordinates, along the diagonal. It has the period 1 / sqrt(dim)."""
    amplitude = sp.Symbol("amplitude")
    direction = symbolic.Tensor([1] * dim + [0] * (3 - dim))
    dent = symbolic.named(
        "dent", amplitude * sp.sin(2 * sp.pi * (sum([x, y, z][:dim]) - sp.sqrt(dim) * t))
    )
    metric = symbolic.delta()["ij"] - dent / dim * direction["i"] * direction["j"]
    return ccz4.state(sp.sqrt(1 - dent), metric=metric)


def largest_error(result, norm="linf"):
    return max(
        each[norm]
        for name, each in result.summary["errors"].items()
        if name not in ("hamiltonian", "momentum_x")
    )


@pytest.mark.parametrize(
    ("method", "dim"), of_which([(m, dim) for m in SCHEMES for dim in (1, 2)], ("fd", 1))
)
@pytest.mark.slow
def test_flat_space_stays_and_the_gauge_wave_converges_and_is_bounded(solve, method, dim):
    order, cells = SCHEMES[method]
    case = on_cube(solve, dim, method, cells, gauge_wave(dim))
    case = case.changed(time={"end": dim**-0.5})
    flat = case.changed(constants={"amplitude": 0}).run()
    assert max(each["linf"] for each in flat.summary["errors"].values()) < 1e-14

    coarse, fine = case.run(), case.changed(domain={"cells": [2 * cells] * dim}).run()
    assert np.log2(largest_error(coarse, "l2") / largest_error(fine, "l2")) > order - 0.3
    hamiltonians = [each.summary["errors"]["hamiltonian"]["l2"] for each in (coarse, fine)]
    # An element's derivatives are of one order less.
    assert np.log2(hamiltonians[0] / hamiltonians[1]) > order - 0.3 - (method == "rkdg")

    late = case.changed(time={"end": 10 * dim**-0.5}).run()
    assert largest_error(late) < 12 * largest_error(coarse)


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("method", "dim", "cells", "shift"),
    [
        ("fd", 1, 32, "frozen"),
        ("fd", 3, 8, "frozen"),
        ("fd", 3, 8, "gamma_driver"),
        ("rkdg", 3, 2, "frozen"),
        ("fv", 3, 8, "frozen"),
    ],
)
def test_noise_does_not_grow_exponentially(solve, method, dim, cells, shift):
    rng, size = np.random.default_rng(3), 1e-9
    shape = [cells * (4 if method == "rkdg" else 1)] * dim
    flat = ccz4.state()
    noisy = {name: float(value) + size * rng.uniform(-1, 1, shape) for name, value in flat.items()}
    if shift == "frozen":
        # It is then given, and not evolved. Noise in it would drive the constraints for ever.
        noisy |= {name: 0 for name in flat if name.startswith(("beta_", "B_"))}
    errors = []
    case = on_cube(solve, dim, method, cells, flat, shift=shift)
    case = case.changed(initial=noisy, time={"end": 40})
    with case.start() as run:
        for time in (0, 10, 20, 40):
            run.advance_to(time)
            errors.append(run.state().summary["errors"])
    for name in ("hamiltonian", "momentum_x"):
        assert errors[-1][name]["l2"] < errors[0][name]["l2"]
    # A mean K or Theta makes the lapse drift like a power of the time.
    growth = [max(each[name]["l2"] for name in flat) for each in errors]
    assert growth[3] < 4.5 * growth[2] < 20 * growth[1]
    assert growth[3] < (10 if dim == 1 else 1e4) * size


@pytest.mark.exhaustive
@pytest.mark.parametrize("parameter", ["kappa_1", "relaxation"])
def test_strong_damping_shortens_the_step(solve, parameter):
    """Uniform constraints decay at rates that are far above that of the waves."""
    state = ccz4.state() | {"Theta": 1e-6, "g_xx": 1 + 1e-6}
    case = on_cube(solve, 1, "fd", 16, state).changed(time={"end": 0.1})
    summary = case.changed(equation={parameter: 2000}).run().summary
    assert summary["steps"] > 200
    name, settled = {"kappa_1": ("Theta", 0), "relaxation": ("g_yy", 1 - 1e-6 / 3)}[parameter]
    assert summary["extrema"][name]["max"] == pytest.approx(settled, abs=1e-11)


@pytest.mark.exhaustive
def test_flat_space_stays_under_a_shift_that_varies(solve):
    stretch = 1 + sp.cos(2 * sp.pi * x) / 5
    state = ccz4.state(shift=(0.3 / stretch, 0, 0), metric=sp.diag(stretch**2, 1, 1))
    case = on_cube(solve, 1, "fd", 64, state).changed(time={"end": 0.5})
    coarse, fine = case.run(), case.changed(domain={"cells": [128]}).run()
    assert np.log2(largest_error(coarse) / largest_error(fine)) > 3.7


@pytest.mark.exhaustive
@pytest.mark.parametrize("method", ["fd", pytest.param("rkdg", marks=pytest.mark.exhaustive)])
def test_cells_in_simd_lanes_have_the_bits_of_single_ones(host, tmp_path, method):
    case = on_cube(host, 2, method, 16, gauge_wave(2)).changed(
        domain={"patch": 8 if method == "fd" else 2},
        refinement={"levels": 1, "region": "x + y < 0.2"},
        time={"steps": 3},
        output={"diagnostics": False},
        exact=None,
    )
    header = ccz4.equation(2).header
    assert "is_branch_free = true" in header
    (tmp_path / "plain.hpp").write_text(
        header.replace("is_branch_free = true", "is_branch_free = false")
    )
    plain = case.changed(equation={"file": tmp_path / "plain.hpp"})
    assert case.run().summary["checksum"] == plain.run().summary["checksum"]


@pytest.mark.exhaustive
@pytest.mark.parametrize("gauge", [{}, PUNCTURE_GAUGE])
def test_a_spinning_black_hole_is_a_solution(solve, gauge):
    """In Kerr and Schild's coordinates, where every term counts; K0 and b keep the gauge."""
    named, spin = symbolic.named, 0.6
    middle = named("middle", (x**2 + y**2 + z**2 - spin**2) / 2)
    r = named("r", sp.sqrt(middle + sp.sqrt(middle**2 + spin**2 * z**2)))
    depth = named("depth", 2 * r**3 / (r**4 + spin**2 * z**2))
    null = named(
        "null",
        [(r * x + spin * y) / (r**2 + spin**2), (r * y - spin * x) / (r**2 + spin**2), z / r],
    )
    metric = symbolic.delta()["ij"] + depth * null["i"] * null["j"]
    state = ccz4.state(1 / sp.sqrt(1 + depth), depth / (1 + depth) * null, metric)
    along = {
        name: sum(state[f"beta_{k}"] * state[name.format(k)] for k in "xyz")
        for name in ("A_{}", "B_{}x", "B_{}y", "B_{}z")
    }
    steady = state["K"] - along["A_{}"] / (2 if gauge else sp.exp(state["ln_alpha"]))
    state |= {f"b_{i}": -along["B_{}" + i] / 0.75 for i in "xyz"} if gauge else {}
    step = 1e-7
    case = on_cube(solve, 3, "fd", 16, ccz4.state(), **gauge).changed(
        domain={"lower": [1.5, 1, 0.5], "upper": [2, 1.5, 1]},
        fields={"K0": steady},
        initial=state,
        exact=state,
        boundary={"all": state},
        time={"steps": 1, "step": step},
        output={"fields": True},
    )
    rates = []
    for cells in (16, 32):
        result = case.changed(domain={"cells": [cells] * 3}).run()
        # Beyond the boundary, a field is not continued; and only b need not be steady.
        change = [
            result.grid(name) - result.grid(name, frame=0) for name in state if name[:2] != "b_"
        ]
        inner = slice(cells // 4, -cells // 4)
        rates.append(np.abs(np.array(change)[:, inner, inner, inner]).max() / step)
        for name in ("hamiltonian", "momentum_x"):
            assert np.abs(result.grid(name, frame=0)).max() < 1e-5
    assert rates[1] < rates[0] / 8 < 1e-5
