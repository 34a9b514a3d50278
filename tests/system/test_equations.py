"""Equations that users write, inline and in headers."""

import math
import re

import numpy as np
import pytest

from cases import scalar
from harness import ROOT, box, changed

EXAMPLE = ROOT / "examples" / "custom" / "isothermal.toml"
SMALL = ["domain.cells=[32, 32]", "time.end=0.5", "output.images=[]"]

DECAY = """\
#include <algorithm>
#include <cmath>
#include <hugoniot/equation.hpp>
#include "parts/speed.hpp"

template <int Dim, class Real>
struct Equation {
  using State = hugoniot::Vector<Real, 1>;
  static constexpr hugoniot::Variable unknowns[] = {hugoniot::non_negative("u")};
  Real decay = 0;
  void parameters(auto& declare) { declare("decay", decay); }
  State flux(const State& q, int) const { return {speed * q[0]}; }
  Real max_speed(const State&, int) const { return std::max(std::abs(speed), 0 * M_PI); }
  State source(const State& q, const hugoniot::Point<Dim>&, double) const { return -decay * q; }
  State reflect(const State&, int) const { return {0}; }
  bool admissible(const State& q) const { return q[0] < 10; }
};
"""


def header_case(folder, text=DECAY, speed=1.0):
    folder = folder / 'my "équations" $(dir)'
    (folder / "parts").mkdir(parents=True, exist_ok=True)
    (folder / "parts" / "speed.hpp").write_text(f"constexpr double speed = {speed};")
    (folder / "decay.hpp").write_bytes(text.encode())
    return scalar(initial="1") | {"equation": {"file": f"{folder.name}/decay.hpp"}}


def test_an_inline_system_matches_its_header(solve):
    header = solve(EXAMPLE, *SMALL)
    inline = {
        "constants": {"c": 1},
        "definitions": {"p": "c^2 * density", "u": "m_x / density", "v": "m_y / density"},
        "equation": {
            "unknowns": ["density", "m_x", "m_y"],
            "positive": ["density"],
            "flux_x": ["m_x", "u * m_x + p", "u * m_y"],
            "flux_y": ["m_y", "v * m_x", "v * m_y + p"],
            "speed_x": "abs(u) + c",
            "speed_y": "abs(v) + c",
        },
        "domain": box(32, 32, lower=[-1, -1]),
        "initial": {"density": "hypot(x - 0.3, y - 0.1) < 0.25 ? 4 : 1"},
        "boundary": {"all": "wall"},
        "time": {"end": 0.5},
        "output": {"every": 0.25},
    }
    assert abs(solve(inline).field("m_y") - header.field("momentum_y")).max() < 1e-12
    assert header.drift("density") < 1e-12


def test_an_inline_unknown_can_be_held_positive(solve):
    # A staircase, whose stiffness no derivative shows.
    case = changed(
        scalar(initial="1", source=["-100 * 2^floor(log2(abs(u))) * sign(u)"]),
        scheme={"order": 1},
        time={"end": 0.07},
    )
    assert solve(case, "equation.positive=u").summary["extrema"]["u"]["min"] > 0
    run = solve(case, "equation.non_negative=u", "initial.u=x-0.5", status=3)
    assert "u is negative" in run.stderr


@pytest.mark.slow
def test_the_largest_system(solve):
    names = [f"u{k}" for k in range(64)]
    fluxes = [f"{1 - k / 32} * u{k}" for k in range(64)]
    case = {
        "equation": {"unknowns": names, "speed_x": 1, "speed_y": 1}
        | {"flux_x": fluxes, "flux_y": fluxes},
        "domain": box(16, 16),
        "initial": dict.fromkeys(names, "sin(2 * pi * (x + y))"),
        "boundary": {"all": "periodic"},
        "time": {"end": 0.1},
    }
    run = solve(case)
    # These two move at opposite velocities, from data that a half turn negates.
    assert abs(run.field("u1") + run.field("u63")[::-1, ::-1]).max() < 1e-13
    assert abs(run.field("u1") - run.field("u63")).max() > 1


def test_compiled_functions_are_the_mathematical_ones(solve):
    plain = "sin cos tan asin acos atan sinh cosh tanh asinh atanh exp log log2 log10 sqrt cbrt erf"
    functions = {f"{name}(x)": getattr(math, name) for name in [*plain.split(), "erfc"]} | {
        "acosh(1 + x) + ln(x)": lambda x: math.acosh(1 + x) + math.log(x),
        "atan2(x, -2) + hypot(x, 2)": lambda x: math.atan2(x, -2) + math.hypot(x, 2),
        "floor(9 * x) * ceil(x) + round(x)": lambda x: math.floor(9 * x) + round(x),
        "sign(x - 0.5) * abs(-x) + mod(-x, 0.3)": lambda x: math.copysign(x, x - 0.5) + -x % 0.3,
        "x^-3 + x^7 + pow(x, 0.3) - 2^x": lambda x: x**-3 + x**7 + x**0.3 - 2**x,
        "min(x, 0.4, 0.7) + max(x, 1/2)": lambda x: min(x, 0.4) + max(x, 0.5),
        "0.2 < x <= 0.6 || !(x < 0.9) && x != 2": lambda x: 0.2 < x <= 0.6 or x >= 0.9,
    }
    fields = {f"f{k}": text for k, text in enumerate(functions)}
    # Fields are taken at the centres, also where they jump.
    case = scalar(flux_x=[" + ".join(fields)]) | {"fields": fields}
    run = solve(case, "time.end=0", "scheme.order=1")
    for name, function in zip(fields, functions.values(), strict=True):
        expected = [float(function(x)) for x in (np.arange(64) + 0.5) / 64]
        assert run.field(name) == pytest.approx(expected, rel=1e-14, abs=1e-15), fields[name]


@pytest.mark.parametrize("precision", ["f64", "f32"])
@pytest.mark.slow
def test_a_header_with_its_own_includes_source_and_wall(solve, precision):
    case = header_case(solve.folder, "\ufeff" + DECAY.replace("\n", "\r\n"))
    case = changed(case, equation={"decay": 2}, compute={"precision": precision})
    assert solve(case).field("u") == pytest.approx(math.exp(-0.5), rel=1e-3)
    emptied = solve(case, "boundary.all=wall").field("u")
    assert emptied[0] < 1e-3
    assert emptied[40] == pytest.approx(math.exp(-0.5), rel=1e-3)


def test_a_step_that_first_order_cannot_mend_is_halved(solve):
    unlimited = DECAY.replace(
        "  State source(", "  static constexpr bool source_is_mild = true;\n  State source("
    )
    run = solve(header_case(solve.folder, unlimited), "equation.decay=120", "scheme.order=1")
    assert run.summary["repairs"]["shortened"] > 0
    assert run.summary["time"] == 0.25
    assert 0 <= run.summary["extrema"]["u"]["min"] < 1e-20


def test_a_rejected_step_leaves_no_trace_in_the_maxima(solve):
    rising = DECAY.replace("-decay * q", "{decay * (1 - q[0])}").replace("< 10;", "< 1.2;")
    rising = rising.replace(
        "  Real decay", "  static constexpr bool source_is_mild = true;\n  Real decay"
    )
    output = {"maxima": ["u"], "probe": [{"name": "a", "at": [0.5]}]}
    case = changed(header_case(solve.folder, rising), initial={"u": 0}, output=output)
    run = solve(case, "equation.decay=120", "scheme.order=1")
    assert run.summary["repairs"]["shortened"] > 0
    assert run.largest("max_u") == run.table("probe_a")["u"].max() < 1.2


def test_the_equations_own_test_of_admissibility(solve):
    run = solve(header_case(solve.folder), "equation.decay=-20", status=3)
    assert "admissible() rejects it" in run.stderr
    assert "halving the step 12 times" in run.stderr
    assert run.summary["time"] == pytest.approx(math.log(10) / 20, rel=0.02)


@pytest.mark.slow
def test_a_change_in_an_included_file_is_compiled(host):
    steps = [host(header_case(host.folder, speed=speed)).summary["steps"] for speed in (1.0, 2.0)]
    assert steps == [18, 36]


@pytest.mark.parametrize(
    ("old", "new", "pattern"),
    [
        ("speed * q[0]", "sped * q[0]", r"decay\.hpp:12:\d+: error: .sped."),
        ("{ return q[0] < 10; }", "{ }", r"decay\.hpp:16:\d+: error: no return"),
        ("const hugoniot::Point<Dim>&, double", "double", r"decay\.hpp:14:.*source"),
        ("Real decay = 0", "int decay = 0", "a parameter must be a Real"),
        ("Real max_speed", "Real maxspeed", "no member named .max_speed."),
        ("struct Equation", "struct Decay", r"must define Equation<Dim, Real>"),
        ("Vector<Real, 1>", "Vector<Real, 2>", "as many components as State"),
        ('non_negative("u")', 'scalar("u,v")', "letters, digits"),
        ("parts/speed.hpp", "parts/sped.hpp", r"decay\.hpp:4:\d+: fatal error: parts/sped"),
    ],
)
def test_a_mistake_in_a_header_is_reported_at_its_line(host, old, new, pattern):
    run = host(header_case(host.folder, DECAY.replace(old, new)), status=2)
    assert "input.toml:2: equation.file" in run.stderr
    assert re.search(pattern, run.stderr), run.stderr
    assert not run.folder.exists()
