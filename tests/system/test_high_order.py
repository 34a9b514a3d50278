"""Discontinuous Galerkin and finite differences on smooth solutions."""

import tomllib
from itertools import product

import numpy as np
import pytest

from cases import GALERKIN, by, pulse, scalar
from harness import AXES, ROOT, box, changed, of_which

SCHEMES = [("rkdg", 4), ("aderdg", 4), ("fd", 4)]
KEEP_ORDER_AT_JUMPS = [("aderdg", 3, 3), ("fd", 4, 2)]
VORTEX = changed(
    tomllib.loads((ROOT / "examples" / "euler" / "vortex.toml").read_text()),
    domain={"patch": 4},
    time={"end": 0.5},
    output={"images": []},
)


def resolution(method, elements):
    """As many values along an axis as elements of order 4 have."""
    return 4 * elements if method == "fd" else elements


@pytest.mark.parametrize(
    ("method", "order"), of_which([*product(GALERKIN, range(2, 7)), ("fd", 4)], *SCHEMES)
)
@pytest.mark.slow
def test_the_vortex_converges_at_the_design_order(solve, method, order):
    case = by(method, order, VORTEX)
    cells = resolution(method, 128 if order == 2 else 48)
    assert solve.order(case, cells, "density") == pytest.approx(order, abs=0.3)


@pytest.mark.exhaustive
@pytest.mark.parametrize("method", GALERKIN)
def test_the_error_keeps_falling_to_order_9(solve, method):
    errors = [solve(by(method, order, VORTEX)).error("density") for order in range(5, 10)]
    assert max(np.divide(errors[1:], errors[:-1])) < 0.4


@pytest.mark.parametrize("method", GALERKIN)
@pytest.mark.slow
def test_the_limiter_leaves_the_vortex_alone(solve, method):
    run = solve(by(method, 4, VORTEX), "output.every=0.05")
    assert not any(run.field("limited", frame).any() for frame in range(11))
    assert run.drift("energy") < 1e-12 * run.summary["totals"]["energy"]["initial"]


@pytest.mark.slow
def test_noise_that_crosses_level_jumps_obliquely_decays_with_differences(solve):
    case = scalar(initial="1 + 1e-9 * sin(1e5 * (x * x + 3 * x * y + 7 * y))", flux_y=["u"]) | {
        "domain": box(24, 24, patch=6),
        "refinement": {"levels": 2, "region": "abs(x - y) < 0.01"},
        "time": {"steps": 500},
        "exact": {"u": 1},
    }
    assert solve(by("fd", 4, case)).error("u", "l2") < 5e-10


def plane_waves(dim):
    """A P and an S wave along the diagonal, in a solid with mu = 4.5 and lambda = 9."""
    along = np.ones(dim) / np.sqrt(dim)
    across = np.array([1, -1, 0][:dim]) / np.sqrt(2)
    phase = f"sin(2 * pi * ({' + '.join(AXES[:dim])} - sqrt({dim}) * {{}} * t))"

    def waves(p, s):
        return f"{p:.17g} * {phase.format(3)} + {s:.17g} * {phase.format(1.5)}"

    state = {f"velocity_{AXES[i]}": waves(along[i], across[i]) for i in range(dim)}
    for i, j in product(range(dim), repeat=2):
        if i <= j:
            state[f"stress_{AXES[i]}{AXES[j]}"] = waves(
                -3 * ((i == j) + along[i] * along[j]),
                -3 * (along[i] * across[j] + along[j] * across[i]),
            )
    return {
        "constants": {"n": 8},
        "equation": {"name": "elastic"},
        "fields": {"density": 2, "p_speed": 3, "s_speed": 1.5},
        "domain": box(*["n"] * dim, patch=2),
        "initial": state,
        "boundary": {"all": "periodic"},
        "time": {"end": 0.1},
        "exact": state,
    }


def waves_by(method, order, dim):
    return changed(by(method, order, plane_waves(dim)), domain={"patch": resolution(method, 2)})


@pytest.mark.parametrize(
    ("method", "order", "dim"),
    of_which(
        [*product(GALERKIN, range(2, 7), [2, 3]), ("fd", 4, 2), ("fd", 4, 3)], ("aderdg", 3, 3)
    ),
)
@pytest.mark.slow
def test_elastic_waves_converge_at_the_design_order(solve, method, order, dim):
    cells = resolution(method, 16 if order == 2 else 8)
    found = solve.order(waves_by(method, order, dim), cells, "velocity_x")
    assert found == pytest.approx(order, abs=0.3)


@pytest.mark.parametrize(
    ("method", "order", "dim"),
    of_which(
        [
            *product(GALERKIN, range(2, 7), [2]),
            ("fd", 4, 2),
            *product(GALERKIN, [3], [3]),
            ("fd", 4, 3),
        ],
        *KEEP_ORDER_AT_JUMPS,
    ),
)
@pytest.mark.slow
def test_elastic_waves_cross_level_jumps(solve, method, order, dim):
    region = " && ".join(f"{axis} < 0.5" for axis in AXES[:dim])
    cells = resolution(method, 4 if dim == 3 else 8)
    case = changed(
        waves_by(method, order, dim),
        constants={"n": cells},
        refinement={"levels": 1, "region": region},
    )
    loss = 0.1 if (method, order, dim) in KEEP_ORDER_AT_JUMPS else 1
    assert solve.order(case, cells, "velocity_x") > order - loss
    assert min(solve.assert_split_is_invisible(case, 3).summary["patches_by_level"]) > 0


@pytest.mark.parametrize(
    ("method", "order", "dim"),
    of_which(
        [*product(GALERKIN, range(2, 10), [1, 2, 3]), *product(["fd"], [4], [1, 2, 3])],
        ("rkdg", 9, 1),
        ("aderdg", 2, 2),
    ),
)
def test_noise_does_not_grow_in_ten_thousand_default_steps(solve, method, order, dim):
    mixed = " + ".join(f"{n + 1}e4 * (x + {axis}^2)^2" for n, axis in enumerate(AXES[:dim]))
    cells = resolution(method, [16, 6, 3][dim - 1])
    case = {
        "equation": {"name": "advection", "velocity": [1] * dim},
        "domain": box(*[cells] * dim, patch=cells),
        "initial": {"u": f"sin({mixed})"},
        "boundary": {"all": "periodic"},
        "time": {"steps": 10_000},
        "exact": {"u": 0},
    }
    case = by(method, order, case, limiter="none")
    start = solve(case, "time.steps=1").error("u", "l2")
    for velocity in {(1, 1, 1)[:dim], (1, 0, 0)[:dim]}:
        assert solve(case, f"equation.velocity={list(velocity)}").error("u", "l2") < start


@pytest.mark.parametrize(
    ("order", "is_linear", "dim"),
    of_which(
        [*product(range(4, 10), [True, False], [1]), *product([4, 5, 6], [True, False], [2])],
        (7, False, 1),
    ),
)
def test_no_wave_grows_with_ader(solve, order, is_linear, dim):
    """Those that one sweep alone would amplify have about as many radians an element as nodes."""
    axes = AXES[:dim]
    terms = {f"flux_{axis}": ["u"] for axis in axes} | {f"speed_{axis}": 1 for axis in axes}
    case = {
        "constants": {"k": 1},
        "equation": {"unknowns": ["u"], "is_linear": is_linear} | terms,
        "domain": box(*[4] * dim, patch=4),
        "initial": {"u": f"sin(2 * pi * k * ({' + '.join(axes)}) + 1)"},
        "boundary": {"all": "periodic"},
        "time": {"steps": 5000},
        "exact": {"u": 0},
    }
    case = by("aderdg", order, case, limiter="none")
    for waves in range(1, order - 1):
        early, late = (
            solve(case, f"constants.k={waves}", f"time.steps={steps}").error("u", "l2")
            for steps in (1000, 5000)
        )
        assert late < (1 + 1e-5) * early


@pytest.mark.parametrize("time_order", [1, 2, 3])
@pytest.mark.parametrize("dissipation", [0, 0.1, 1])
def test_finite_differences_are_stable_at_a_lower_order_in_time(solve, time_order, dissipation):
    case = by("fd", 4, scalar(initial="sin(1e4 * x^2)"), time_order=time_order) | {
        "time": {"steps": 10_000},
        "exact": {"u": 0},
    }
    start = solve(case, "time.steps=1").error("u", "l2")
    assert solve(case, f"scheme.dissipation={dissipation}").error("u", "l2") < start


@pytest.mark.parametrize("time_order", [1, 2])
def test_finite_differences_damp_a_wave_at_their_low_order_in_time(solve, time_order):
    case = by("fd", 4, scalar(), time_order=time_order) | {"exact": {"u": 0}}
    assert 0.7 < solve(case, "time.end=2").error("u", "l2") < np.sqrt(0.5)
    coarse, middle, fine = (
        solve(case, f"time.step={0.25 / steps}").field("u") for steps in (4096, 8192, 16384)
    )
    found = np.log2(abs(coarse - middle).max() / abs(middle - fine).max())
    assert found == pytest.approx(time_order, abs=0.3)


def forced():
    """A nonlinear flux, a product, a source and a field, with values that enter at the sides."""
    exact = {"u": "2 + sin(3 * x - t)"}
    case = scalar(
        flux="u^2 / 2",
        speed="abs(u) + drift",
        product_x=["drift * dx_u"],
        source=["cos(3 * x - t) * (3 * (u + drift) - 1)"],
    )
    return changed(
        case,
        constants={"n": 8},
        fields={"drift": "1 + x^2"},
        domain=box("n", patch=4),
        initial=exact,
        boundary={"all": exact},
        exact=exact,
    )


@pytest.mark.parametrize(("method", "order"), of_which(SCHEMES, ("aderdg", 4), ("fd", 4)))
@pytest.mark.slow
def test_all_terms_together_keep_the_order(solve, method, order):
    assert solve.order(by(method, order, forced()), resolution(method, 8), "u") > order - 0.3


@pytest.mark.parametrize(("time_order"), [3, 4])
def test_finite_differences_have_the_order_in_time_that_is_asked_for(solve, time_order):
    case = changed(by("fd", 4, forced(), time_order=time_order), constants={"n": 16})
    coarse, middle, fine = (
        solve(case, f"time.step={0.25 / steps}").field("u") for steps in (256, 512, 1024)
    )
    found = np.log2(abs(coarse - middle).max() / abs(middle - fine).max())
    assert found == pytest.approx(time_order, abs=0.3)


def test_probes_lines_and_fields_evaluate_the_polynomial(solve):
    line = {"name": "all", "from": [0], "to": [1], "points": 101}
    output = {"probe": [{"name": "a", "at": [0.3137]}], "line": [line], "images": ["u"]}
    run = solve(changed(by("aderdg", 4, forced()), output=output), "constants.n=16")
    probe, line = run.table("probe_a"), run.table("line_all")
    assert probe["u"] == pytest.approx(2 + np.sin(3 * 0.3137 - probe["t"]), abs=1e-5)
    assert line["u"] == pytest.approx(2 + np.sin(3 * line["x"] - 0.25), abs=1e-5)
    centres = (np.arange(64) + 0.5) / 64
    assert run.field("u") == pytest.approx(2 + np.sin(3 * centres - 0.25), abs=1e-5)
    assert (run.summary["cells"], run.summary["nodes"]) == (16, 64)


@pytest.mark.exhaustive
@pytest.mark.parametrize("method", GALERKIN)
def test_an_alfven_wave_converges_at_the_design_order(solve, method):
    state = {"density": 1, "pressure": 0.1, "magnetic_x": 1}
    for axis, turn in [("y", "sin"), ("z", "cos")]:
        wave = f"0.1 * {turn}(2 * pi * (x - t))"
        state |= {f"magnetic_{axis}": wave, f"velocity_{axis}": f"-{wave}"}
    case = {
        "constants": {"n": 8},
        "equation": {"name": "mhd"},
        "domain": box("n", patch=4),
        "initial": state,
        "boundary": {"all": "periodic"},
        "time": {"end": 0.2},
        "exact": state,
    }
    assert solve.order(by(method, 4, case), 8, "magnetic_z") == pytest.approx(4, abs=0.3)


@pytest.mark.parametrize(("method", "order"), of_which(SCHEMES[:2], ("aderdg", 4)))
def test_a_material_jump_reflects_and_a_free_surface_doubles(solve, method, order):
    case = pulse(boundary={"x_upper": "free_surface"}, output={"maxima": ["velocity"]})
    run = solve(by(method, order, case), "time.end=0.45")
    assert run.field("velocity_x").min() == pytest.approx(-1.25 / 3.25, rel=2e-3)
    assert run.field("velocity_x").max() == pytest.approx(2 / 3.25, rel=2e-3)
    run = solve(by(method, order, case), "time.end=0.7")
    assert run.field("max_velocity")[-1] == pytest.approx(4 / 3.25, rel=2e-3)


@pytest.mark.parametrize(
    ("method", "bound"),
    of_which([("rkdg", 1e-5), ("aderdg", 3e-3), ("fd", 2e-3)], ("aderdg", 3e-3)),
)
def test_a_point_source_radiates_its_signal(solve, method, bound):
    place = 179.5 / 256
    signal = "exp(-((t - 0.25) / 0.06)^2)"
    case = pulse(
        fields={"density": 1, "sound_speed": 1},
        domain={"cells": [resolution(method, 64)]},
        initial={"pressure": 0, "velocity_x": 0},
        time={"end": 0.7},
        output={"probe": [{"name": "a", "at": [place]}]},
    ) | {"point_source": [{"at": [0.41], "amplitude": {"pressure": 2}, "rate": signal}]}
    trace = solve(by(method, 4, case)).table("probe_a")
    late = trace["t"] - 0.25 - (place - 0.41)
    assert trace["pressure"] == pytest.approx(np.exp(-((late / 0.06) ** 2)), abs=bound)


@pytest.mark.exhaustive
@pytest.mark.parametrize("cells_in", [104.5, 104.75, 105])
def test_a_point_source_leaves_no_sawtooth_in_finite_differences(solve, cells_in):
    signal = "exp(-((t - 0.25) / 0.06)^2)"
    case = pulse(
        fields={"density": 1, "sound_speed": 1},
        domain={"cells": [256]},
        initial={"pressure": 0, "velocity_x": 0},
        time={"end": 0.225},
    ) | {"point_source": [{"at": [cells_in / 256], "amplitude": {"pressure": 2}, "rate": signal}]}
    distance = np.abs(np.arange(256) + 0.5 - cells_in)
    exact = np.exp(-(((0.025 + distance / 256) / 0.06) ** 2))
    error = solve(by("fd", 4, case)).field("pressure") - exact
    assert np.abs(error[distance > 5]).max() < 2e-3


@pytest.mark.parametrize(
    ("method", "sections", "message"),
    [
        ("rkdg", {"scheme": {"order": 10}}, "from 2 to 9"),
        ("fd", {"scheme": {"order": 2}}, "of order 4"),
        ("fd", {"scheme": {"dissipation": 2}}, "from 0 to 1"),
        ("rkdg", {"scheme": {"time_order": 2}}, 'needs method = "fd"'),
        (
            "rkdg",
            {"compute": {"skeleton": "host", "residency": "offload"}},
            "computes only on the device",
        ),
        ("fd", {"compute": {"residency": "stream"}}, "cannot be streamed"),
        ("aderdg", {"compute": {"mantissa_bits": 20}}, "no packed storage"),
        ("aderdg", {"compute": {"kernel": "graph"}}, "has only the kernels"),
        ("aderdg", {"equation": {"name": "navier_stokes", "viscosity": 1}}, "no gradient fluxes"),
        ("aderdg", {"scheme": {"form": "split"}}, 'needs method = "rkdg"'),
    ],
)
def test_what_a_method_cannot_do_is_refused(host, method, sections, message):
    assert message in host(changed(by(method, 4, VORTEX), **sections), status=2).stderr
