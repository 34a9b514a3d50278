"""Equations with second derivatives: their order, sides, levels, and what is refused."""

import numpy as np
import pytest

from harness import ROOT, box, changed, of_which

WAVE = (ROOT / "examples" / "custom" / "scalar_wave.hpp").read_text()
# With a mixed derivative, and a diagnostic.
SKEW = WAVE.replace(
    "    return {q[1],", "    laplacian += d(0, 0, Dim - 1) / 2;\n    return {q[1],"
).replace("return speed + fabs", "return Real(1.25) * speed + fabs")
SKEW = SKEW.replace(
    "  State advection(",
    """  static constexpr hugoniot::Variable diagnostics[] = {hugoniot::scalar("twist")};
  hugoniot::Vector<Real, 1> diagnose(const State&, const auto& d, const auto& x) const {
    return {d(0, Dim - 1, 0) + x[0]};
  }
  State advection(""",
)
BLOB = "hypot(x - 0.45, y - 0.55) < 0.15"


def with_header(solve, text, case):
    (solve.folder / "wave.hpp").write_text(text)
    return changed(case, equation={"file": "wave.hpp"})


def plane_wave(dim, order=4):
    """Along the diagonal, against a wind."""
    squares = dim + 0.5
    wind = [0.3, -0.5, 0.1][:dim]
    phase = f"2 * pi * ({' + '.join('xyz'[:dim])} - (sqrt({squares}) + {sum(wind)}) * t)"
    exact = {"u": f"sin({phase})", "p": f"-2 * pi * sqrt({squares}) * cos({phase})"}
    return {
        "constants": {"n": 32},
        "equation": {"wind": wind},
        "domain": box(*["n"] * dim, patch=8 if order == 4 else 12),
        "scheme": {"order": order, "cfl": 0.9 if order == 4 else 0.1},
        "initial": exact,
        "exact": exact | {"twist": f"x - 4 * pi^2 * sin({phase})"},
        "boundary": {"all": "periodic"},
        "time": {"end": 0.25},
        "output": {"fields": False, "diagnostics": True},
    }


def orders(solve, case, cells):
    runs = [solve(case, f"constants.n={n}") for n in (cells, 2 * cells)]
    return [np.log2(runs[0].error(name) / runs[1].error(name)) for name in ("u", "twist")]


@pytest.mark.parametrize(
    ("dim", "order", "stepping"),
    of_which(
        [(1, 4, None), (1, 6, None)]
        + [(dim, order, way) for dim in (2, 3) for order in (4, 6) for way in ("global", "local")],
        (2, 4, "local"),
        (2, 6, "local"),
    ),
)
def test_a_wave_converges_at_the_design_order(solve, dim, order, stepping):
    case = with_header(solve, SKEW, plane_wave(dim, order))
    if stepping:
        # The same quarter is refined on both meshes, so the wave crosses all kinds of corners.
        zone = {"where": "x < 0.5 && y > 0.5" + " && z < 0.5" * (dim == 3), "min_level": 1}
        case = changed(case, refinement={"levels": 1, "zone": zone}, time={"stepping": stepping})
    of_state, of_second_derivative = orders(solve, case, 32 if order == 4 else 24)
    assert of_state > order - 0.3
    assert of_second_derivative > order - 0.8


def test_prescribed_sides_keep_the_order(solve):
    case = with_header(solve, SKEW, plane_wave(2))
    case = changed(
        case,
        boundary={"all": case["initial"]},
        refinement={"levels": 1, "zone": {"where": "x < 0.5 && y > 0.5", "min_level": 1}},
    )
    assert orders(solve, case, 32)[0] > 3.6


def pulse(dim=2, **sections):
    square = " + ".join(f"{axis}^2" for axis in "xyz"[:dim])
    case = {
        "domain": {"lower": [-1] * dim, "upper": [1] * dim, "cells": [32] * dim, "patch": 8},
        "initial": {"u": f"exp(-20 * ({square}))", "p": 0},
        "boundary": {"all": "radiative"},
        "refinement": {"levels": 2, "variable": "u", "tolerance": 0.1, "rest": 0},
        "time": {"end": 0.5, "stepping": "local"},
    }
    return changed(case, **sections)


def test_walls_are_mirrors_on_a_moving_mesh(solve):
    whole = solve(with_header(solve, WAVE, pulse()))
    quarter = pulse(
        domain={"lower": [0, -1], "upper": [1, 0], "cells": [16, 16]},
        boundary={"x_lower": "wall", "y_upper": "wall"},
    )
    part = solve(with_header(solve, WAVE, quarter))
    assert whole.summary["regrids"] > 0
    assert np.abs(part.field("u") - whole.field("u")[64:, :64]).max() < 1e-12


@pytest.mark.parametrize(("dim", "left"), of_which([(1, 1e-3), (2, 5e-3), (3, 1e-3)], (2, 5e-3)))
def test_a_pulse_leaves_through_radiative_sides(solve, dim, left):
    """In two dimensions, even the exact solution leaves a tail of 1.6e-3."""
    case = pulse(dim, time={"end": 4, "stepping": "global"}, refinement={"rest": 3})
    case = changed(case, initial={"u": f"3 + {case['initial']['u']}"}, exact={"u": 3})
    if dim == 1:
        case = changed(case, refinement={"levels": 0}, domain={"cells": [128]})
    run = solve(with_header(solve, WAVE, case))
    assert run.error("u", "linf") < left


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("order", "sides"),
    [(order, sides) for order in (4, 6) for sides in ("periodic", "radiative")],
)
def test_noise_does_not_grow_at_level_jumps_at_the_longest_step(solve, order, sides):
    case = changed(
        plane_wave(2, order),
        constants={"n": 48},
        initial={"u": "sin(1e5 * x * y + 1e4 * x) / (1 + x^2 + y^2)", "p": 0},
        scheme={"cfl": 1},
        boundary={"all": sides},
        refinement={"levels": 2, "region": f"{BLOB} || x + y < 0.1"},
        time={"stepping": "local"},
    )
    case = with_header(solve, SKEW, case)
    early, late = (solve(case, f"time.end={end}").largest("p") for end in (1, 10))
    assert late < early


def test_ranks_restarts_and_offloading_give_the_same_bits(solve):
    case = with_header(solve, WAVE, pulse(initial={"u": "exp(-30 * ((x - 0.5)^2 + y^2))"}))
    whole = solve.assert_split_is_invisible(case, 5)
    assert whole.summary["regrids"] > 2
    batches = ["compute.residency=offload", "compute.batch=5", "compute.keep_on_device=false"]
    assert solve(case, *batches).outcome() == whole.outcome()


def test_a_forcing_is_not_mistaken_for_a_fast_wave_where_the_state_is_tiny(host):
    forced = WAVE.replace("speed * speed * laplacian", "speed * speed * laplacian + 1")
    case = pulse(refinement={"levels": 0}, time={"end": 0.1}, boundary={"all": "periodic"})
    for width in (15, 30, 45, 60, 100, 200):
        run = host(
            with_header(
                host,
                forced,
                changed(case, constants={"k": width}, initial={"u": "exp(-k * (x^2 + y^2))"}),
            )
        )
        assert run.summary["totals"]["p"]["final"] == pytest.approx(0.4)


def test_each_back_end_agrees_with_the_host(each, host):
    case = pulse(boundary={"x_lower": "wall"}, time={"end": 0.2})
    here, there = (solve(with_header(solve, WAVE, case)) for solve in (host, each))
    assert np.abs(here.field("u") - there.field("u")).max() < 1e-12


@pytest.mark.parametrize(
    ("old", "new", "sections", "message"),
    [
        ("return speed + fabs", "return speed / 2 + fabs", {}, "max_speed() is 0.5"),
        ("speed * speed * lap", "-speed * speed * lap", {}, "is a sign wrong"),
        ("return {q[1],", "return {q[1] + laplacian,", {}, "Diffusion needs"),
        ("return {q[1],", "return {q[1] + d(0, 0) / 99,", {"boundary": {"all": "wall"}}, "mirror"),
        ("State advection(", "State flux(", {}, "cannot go with flux()"),
        (
            "State advection(",
            "State reflect(State q, int) const { return {q[1], q[0]}; } State advection(",
            {"boundary": {"all": "wall"}},
            "only change the signs",
        ),
        ("", "", {"initial": {"add": {"variable": "u", "total": 1}}}, "would drain"),
        ("", "", {"scheme": {"method": "fv"}}, 'which need "fd"'),
        ("", "", {"scheme": {"order": 5}}, "order 4 or 6"),
        ("", "", {"scheme": {"order": 6}}, "patch"),
        ("", "", {"boundary": {"x_lower": {"kind": "wall", "where": "y > 0"}}}, "as a whole"),
    ],
)
def test_what_would_go_wrong_is_refused(host, old, new, sections, message):
    case = with_header(host, WAVE.replace(old, new), pulse(**sections))
    assert message in host(case, status=2).stderr


def test_an_equation_from_sympy_agrees_with_the_header(host):
    sympy, symbolic = (pytest.importorskip(name) for name in ("sympy", "hugoniot.symbolic"))
    u, p = sympy.symbols("u p", real=True)
    with pytest.raises(pytest.importorskip("hugoniot").InputError, match="no derivative in space"):
        symbolic.SecondOrderEquation(
            dim=1, unknowns=[u, p], time_derivative={u: p, p: u.diff("x", 2)}, speed=1
        )
    x, y = sympy.symbols("x y")
    equation = symbolic.SecondOrderEquation(
        dim=2,
        unknowns=[u, p],
        time_derivative={u: p, p: sympy.Derivative(u, x, 2) + sympy.Derivative(u, y, 2)},
        advection=[0.25, -0.5],
        speed=[1.25, 1.5],
    )
    case = pulse(time={"end": 0.2})
    generated = host(with_header(host, equation.header, case))
    written = host(with_header(host, WAVE, case), "equation.wind=[0.25, -0.5]")
    assert np.abs(generated.field("u") - written.field("u")).max() < 1e-13
