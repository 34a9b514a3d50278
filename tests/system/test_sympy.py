"""Equations from SymPy."""

import os
import runpy
import subprocess
import sys

import numpy as np
import pytest

from cases import blast
from harness import ROOT, box, of_which

hg = pytest.importorskip("hugoniot", reason="the package is not built; ./dev test does that")
sp = pytest.importorskip("sympy")
symbolic = pytest.importorskip("hugoniot.symbolic")
Equation, named = symbolic.Equation, symbolic.named

pytestmark = pytest.mark.filterwarnings("error")
EXAMPLE = ROOT / "examples" / "python" / "sympy_euler.py"
euler = runpy.run_path(str(EXAMPLE))["euler"]
u, v, w, x, y, t = sp.symbols("u v w x y t")
h, g = sp.symbols("h g", positive=True)


@pytest.mark.parametrize(
    ("cells", "method", "riemann"),
    of_which(
        [((32, 32), "fv", "hll"), ((16,) * 3, "fv", "rusanov"), ((16, 16), "rkdg", "rusanov")],
        ((32, 32), "fv", "hll"),
    ),
)
@pytest.mark.slow
def test_euler_matches_the_built_in_one(solve, cells, method, riemann):
    case = hg.Case(**blast(*cells), scheme={"method": method, "riemann": riemann})
    case = case.changed(equation={"gamma": 1.3}, compute={"device": solve.device})
    built_in = case.run()
    own = case.changed(equation=euler(len(cells))).changed(equation={"gamma": 1.3}).run()
    assert own.variables == built_in.variables
    assert own.time == pytest.approx(built_in.time, rel=1e-13)
    for name in own.variables:
        assert np.allclose(own.grid(name), built_in.grid(name), rtol=0, atol=1e-12), name


@pytest.mark.slow
def test_a_header_is_legible_shares_its_work_and_is_the_same_in_every_process():
    header = euler(3).header
    assert header.count("sqrt(") == header.count("1 / density") == 1
    assert "const Real wave_speed = sqrt(gamma * inverse_density * pressure);" in header
    assert max(map(len, header.splitlines())) <= 100
    program = f"import runpy; print(runpy.run_path({str(EXAMPLE)!r})['euler'](3).header, end='')"
    other = os.environ | {"PYTHONHASHSEED": "7"}
    assert subprocess.check_output([sys.executable, "-c", program], env=other, text=True) == header


@pytest.mark.slow
def test_every_kind_of_term_converges_to_a_manufactured_solution(solve):
    """With names that C++ has taken, and SymPy's own notation for functions."""
    new, medium, double = sp.Function("new")(x, t), sp.Symbol("flux"), sp.Symbol("double")
    flux = sp.Piecewise((new**2 / 2, new > -9), (0, True)) + sp.exp(new / 4) / sp.sqrt(3 + new) ** 3
    product = medium * new.diff(x) + double * new * sp.Derivative(medium, x) + sp.tanh(new)
    exact, field = 1 + sp.sin(2 * sp.pi * (x - t)) / 3, 2 + sp.cos(2 * sp.pi * x)
    given = {new: exact, medium: field, double: 0.25}
    smooth = flux.replace(sp.Piecewise, lambda first, _: first[0])
    forcing = exact.diff(t) + smooth.subs(given).diff(x) + product.xreplace(given).doit()
    equation = Equation(
        dim=1,
        unknowns=[new],
        fields=[medium],
        parameters={double: 1},
        flux={new: flux},
        product={new: product},
        source={new: forcing},
        diagnostics={"slope": sp.Derivative(new * medium, x)},
    )
    case = hg.Case(
        equation={"file": equation, "double": 0.25},
        fields={medium: field},
        domain=box(32, patch=16),
        scheme={"method": "fd"},
        initial={new: named("wave", exact)},
        exact={new: exact, "slope": (exact * field).diff(x)},
        boundary={"all": "periodic"},
        time={"end": 0.3},
        output={"diagnostics": True},
        compute={"device": solve.device},
    )
    coarse, fine = (case.changed(domain={"cells": [n]}).run().summary["errors"] for n in (32, 64))
    for name in ("new", "slope"):
        assert np.log2(coarse[name]["l2"] / fine[name]["l2"]) > 3.7


@pytest.mark.parametrize(
    ("method", "order"), of_which([("fv", 2), ("fd", 4), ("rkdg", 3)], ("rkdg", 3))
)
@pytest.mark.slow
def test_diagnostics_are_exact_for_a_ramp_on_any_level_and_rank(solve, tmp_path, method, order):
    equation = Equation(
        dim=2,
        unknowns=[u],
        flux={u: [u, 0]},
        diagnostics={"slope": symbolic.gradient(u, 2), "square": u**2},
    )
    ramp = "2 * (x - t) - 3 * y"
    hg.Case(
        equation=equation,
        domain=box(48, 48, patch=8),
        scheme={"method": method, "order": order},
        initial={"u": ramp},
        boundary={"all": {"u": ramp}},
        refinement={"levels": 1, "region": "hypot(x - 0.4, y - 0.6) < 0.03"},
        time={"steps": 3},
        output={"diagnostics": True, "maxima": ["u"], "probe": [{"name": "p", "at": [0.5, 0.5]}]},
    ).save(tmp_path / "ramp.toml")
    result = hg.Result(solve(tmp_path / "ramp.toml", ranks=2).folder)
    assert np.allclose(result.grid("square"), result.grid("u") ** 2)
    for name, slope in [("slope_x", 2), ("slope_y", -3)]:
        assert np.allclose([*result.summary["extrema"][name].values()], slope, rtol=1e-9)
        assert np.allclose(result.grid(name), slope, rtol=1e-9)
    assert list(result.probe("p")) == ["t", "u"]
    if method == "fv":
        refused = solve(tmp_path / "ramp.toml", "compute.residency=offload", status=2)
        assert "output.diagnostics: needs a state that stays on the device" in refused.stderr


@pytest.mark.slow
def test_the_speeds_of_elastic_and_magnetic_waves_are_derived():
    rho, mu, lam, gamma, energy = sp.symbols("rho mu lam gamma energy", positive=True)
    stress, velocity = symbolic.tensor("stress", 2, symmetric=True), symbolic.vector("velocity")
    slopes, delta = symbolic.gradient(velocity), symbolic.delta()
    elastic = Equation(
        dim=3,
        unknowns=[stress, velocity],
        fields=[rho, mu, lam],
        source={
            stress: lam * slopes["kk"] * delta["ij"] + mu * (slopes["ij"] + slopes["ji"]),
            velocity: symbolic.gradient(stress)["jij"] / rho,
        },
    )
    assert "is_linear = true" in elastic.header
    assert 'symmetric_tensor("stress"), hugoniot::vector("velocity")' in " ".join(
        elastic.header.split()
    )
    assert "State source" not in elastic.header

    m, b = symbolic.vector("momentum"), symbolic.vector("magnetic")
    flow, magnetic = named("flow", m / rho), b["i"] * b["i"] / 2
    p = named("p", (gamma - 1) * (energy - m["i"] * flow["i"] / 2 - magnetic), positive=True)
    flux = {
        rho: m,
        m: m["i"] * flow["j"] - b["i"] * b["j"] + (p + magnetic) * delta["ij"],
        b: b["i"] * flow["j"] - flow["i"] * b["j"],
        energy: (energy + p + magnetic) * flow - (b["i"] * flow["i"]) * b,
    }
    # The check of the eigenvalues holds the fast wave to within a factor 2, or warns.
    mhd = Equation(
        dim=1,
        unknowns=[rho, m, b, energy],
        primitives=[rho, flow, b, p],
        parameters={gamma: 2},
        flux=flux,
    )
    assert "wave_speeds" in mhd.header


def test_a_wall_reflects_light_once_a_field_is_axial():
    e, b = symbolic.vector("E"), symbolic.vector("B")
    maxwell = {"dim": 1, "unknowns": [e, b], "flux": sp.Matrix([0, b[2], -b[1], 0, -e[2], e[1]])}
    pulse = sp.sech(30 * (x - 0.5))
    sections = {
        "domain": box(512),
        "initial": {e: [0, pulse, "0"], b: [0, 0, pulse]},
        "boundary": {"all": "wall"},
        "time": {"end": 1},
    }
    with pytest.raises(hg.InputError, match="a wall reverses"):
        hg.Case(equation=Equation(**maxwell), **sections)
    result = hg.Case(equation=Equation(**maxwell, axial=[e]), **sections).run()
    assert np.abs(result.grid(e[1]) + result.grid(e[1], frame=0)).max() < 0.02


def test_tensors_follow_einsteins_convention():
    rng = np.random.default_rng(2)
    a, b = rng.integers(-9, 9, (3, 3, 3)), rng.integers(-9, 9, (3, 3))
    A, B = symbolic.Tensor(a), symbolic.Tensor(b)
    found = (A["kil"] * B["lj"] - 2 * A["jki"]).over("kij") + A * B["mm"]
    expected = np.einsum("kil,lj->kij", a, b) - 2 * np.einsum("jki->kij", a) + a * np.trace(b)
    assert np.array_equal(found.components, expected)
    for wrong, message in [
        (lambda: A["ij"], "rank 3"),
        (lambda: A * B, "needs indices"),
        (lambda: B["ij"] + B["ik"], "cannot add"),
        (lambda: B["ij"] + 1, "cannot add a scalar"),
        (lambda: B["ij"] * symbolic.vector("v", 2)["j"], "with one range"),
    ]:
        with pytest.raises(hg.InputError, match=message):
            wrong()


WATER = {"unknowns": [h, u], "parameters": {g: 9.81}, "flux": {h: h * u, u: u**2 / 2 + g * h}}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"unknowns": [u, v], "flux": {u: v, v: -u}}, "not hyperbolic"),
        ({"unknowns": [u, v], "flux": {u: v, v: u**3 / 3 - u}, "speed": 9}, "complex wave speed"),
        ({"dim": 2, "unknowns": [u, v], "flux": {u: [v, 0], v: [0, u]}, "speed": 1}, "oblique"),
        (WATER | {"speed": u + sp.sqrt(g * h)}, r"speed: along x it is .* but a wave has"),
        ({"unknowns": [u, v, w], "flux": {u: u + v, v: u + w, w: v + 3 * w}}, "give a bound"),
        ({"unknowns": [u], "flux": {u: u * v}}, "flux: v is no unknown"),
        ({"unknowns": [u], "flux": {v: u}}, "flux: v is not among the unknowns"),
        ({"unknowns": [u], "flux": {u: u * x}}, "a field may vary in space"),
        ({"unknowns": [u], "flux": {u: "print(1)"}}, "expected a number or a SymPy expression"),
        ({"unknowns": [u], "flux": {u: sp.besselj(0, u)}}, "besselj is not available"),
        ({"dim": 2, "unknowns": [u], "flux": {u: u}}, "one for each of 2 axes"),
        ({"unknowns": [u], "product": {u: sp.Derivative(u, x) ** 2}}, "not linear"),
        ({"unknowns": [u], "source": {u: sp.Derivative(u, x, 2)}}, "only first derivatives"),
        ({"unknowns": [sp.Symbol('u"); x("')]}, "is no name"),
        ({"unknowns": [u], "source": {u: sp.Function("u")(x, t - 1)}}, "only x, y, z and t"),
        ({"unknowns": [u, u]}, "used twice"),
        ({"unknowns": sp.symbols("q:65")}, "at most 64"),
        (WATER | {"primitives": [h, named("square", u**2)]}, "no single way"),
        (WATER | {"states": {v: (0, 1)}}, "states: v is not among"),
    ],
)
def test_a_wrong_equation_gets_a_message(arguments, message):
    with pytest.raises(hg.InputError, match=message):
        Equation(**{"dim": 1} | arguments)


def test_doubtful_equations_get_warnings_and_states_limit_the_check():
    with pytest.warns(UserWarning, match="weakly hyperbolic"):
        Equation(dim=1, unknowns=[h, u], flux={h: u, u: u**2 / h})
    with pytest.warns(UserWarning, match="times that of the fastest wave"):
        Equation(dim=1, speed=100, **WATER)
    traffic = {"dim": 1, "unknowns": [u], "flux": {u: u * (1 - u)}, "speed": 1}
    with pytest.raises(hg.InputError, match="states="):
        Equation(**traffic)
    assert "max_speed" in Equation(**traffic, states={u: (0, 1)}).header
    with pytest.raises(hg.InputError, match="made with dim=1"):
        hg.Case(**blast(8, 8)).changed(equation=Equation(dim=1, **WATER))
