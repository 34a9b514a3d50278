"""What a case adds to any equation: sources, a potential, and tables."""

import numpy as np
import pytest

from curved_cases import relative_drifts
from harness import ROOT, box, changed, of_which

GAS = {
    "equation": {"name": "euler"},
    "domain": box(16),
    "initial": {"density": 2, "pressure": 1},
    "boundary": {"all": "periodic"},
    "time": {"end": 1},
}


@pytest.mark.parametrize("rate", [1, 1e7])
def test_a_cooling_gas_follows_its_exact_course_at_the_step_of_its_waves(solve, rate):
    case = changed(
        GAS,
        constants={"rate": rate},
        definitions={"temperature": "pressure / density"},
        source={"energy": "-rate * density * (temperature - 0.25) / 0.4"},
        exact={"pressure": "0.5 + 0.5 * exp(-rate * t)"},
    )
    run = solve(case)
    assert run.error("pressure", "linf") < 1e-4
    assert run.summary["steps"] <= 20


@pytest.mark.slow
@pytest.mark.parametrize(
    ("method", "order"), of_which([("fv", 2), ("fv", 5), ("rkdg", 3)], ("fv", 2), ("rkdg", 3))
)
def test_a_source_adds_to_gravity(solve, method, order):
    case = changed(
        GAS,
        equation={"acceleration": [3]},
        scheme={"method": method, "order": order},
        source={"momentum_x": "-density * 2", "energy": "-momentum_x * 2"},
        exact={"velocity_x": "t", "pressure": 1},
    )
    run = solve(case)
    assert run.error("velocity_x", "linf") < 1e-12
    assert run.error("pressure", "linf") < 1e-6


@pytest.mark.slow
def test_a_source_adds_to_an_inline_one_and_is_averaged_where_it_is_narrow(solve):
    case = GAS | {
        "equation": {"unknowns": ["u"], "flux_x": ["u"], "source": [1]},
        "source": {"u": "abs(x - 0.51) < 0.002 ? 1000 : 0"},
        "initial": {"u": 0},
    }
    assert solve(case).drift("u") == pytest.approx(5, rel=1e-3)


@pytest.mark.slow
def test_rain_on_shallow_water_may_use_its_variables_and_fields(solve):
    case = GAS | {
        "equation": {"name": "shallow_water"},
        "fields": {"bed": -1, "share": 0.5},
        "source": {"depth": "share * (surface - bed)"},
        "initial": {"surface": 0},
        "exact": {"depth": "exp(t / 2)"},
    }
    assert solve(case).error("depth") < 1e-4


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (
            {"source": {"pressure": 1}},
            "the rate of change of an unknown: density, momentum_x, energy",
        ),
        ({"source": {"enrgy": 1}}, "did you mean 'energy'"),
        ({"source": {"energy": "dx_density"}}, "cannot depend on a derivative"),
        ({"constants": {"density": 1}, "source": {"energy": "density"}}, "also constants.density"),
        ({"initial": {"pressure": "density"}}, "cannot depend on the unknowns"),
        ({"equation": {"potential": "x"}}, "x is periodic, but the potential differs by 1"),
        (
            {"equation": {"potential": "log(x)"}, "boundary": {"all": "wall"}},
            "is not finite at x =",
        ),
        ({"equation": {"potential": 0}, "scheme": {"method": "rkdg"}}, 'needs method = "fv"'),
        ({"equation": {"name": "advection", "potential": 0}}, "is for a gas"),
    ],
)
def test_a_mistaken_source_or_potential_is_refused(host, changes, message):
    assert message in host(changed(GAS, **changes), status=2).stderr


def atmosphere(name):
    """An isothermal one around a point mass, whose density falls by e^8."""
    case = {
        "constants": {"n": 64},
        "equation": {"name": name, "potential": "-1 / x"},
        "domain": {
            "coordinates": "spherical",
            "lower": [1],
            "upper": [5],
            "cells": ["n"],
            "spacing": ["log"],
        },
        "initial": {"density": "exp(10 / x - 10)"},
        "boundary": {"all": "wall"},
        "time": {"end": 30},
        "exact": {"density": "exp(10 / x - 10)"},
    }
    if name == "isothermal":
        return changed(case, fields={"sound_speed": "sqrt(0.1)"})
    history = {"mass": "density", "energy": "energy - density / x"}
    return changed(case, initial={"pressure": "exp(10 / x - 10) / 10"}, output={"history": history})


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", ["euler", "mhd", "isothermal"])
def test_an_atmosphere_in_a_potential_stays_at_rest(solve, name):
    case = atmosphere(name)
    run = solve(case, "constants.n=256")
    assert run.largest("velocity_x") < 1e-3
    assert run.drift("density") < 1e-14 * run.summary["totals"]["density"]["final"]
    assert name == "isothermal" or relative_drifts(run)["energy"] < 1e-13
    assert solve.order(case, 64, "density") > 1.8


@pytest.mark.slow
def test_a_magnetised_atmosphere_between_walls_keeps_its_mass_and_energy(solve):
    case = {
        "equation": {"name": "mhd", "acceleration": [0, -1]},
        "domain": box(16, 16),
        "initial": {"density": "1 + (y > 0.5)", "pressure": "3 - y - max(y - 0.5, 0)"}
        | {"velocity_y": "0.2 * sin(2 * pi * x) * sin(pi * y)", "magnetic_x": 0.1},
        "boundary": {"all": "periodic", "y_lower": "wall", "y_upper": "wall"},
        "time": {"end": 1},
        "output": {"history": {"mass": "density", "energy": "energy + density * y"}},
    }
    assert max(relative_drifts(solve(case)).values()) < 1e-13


@pytest.mark.slow
def test_a_potential_may_vary_in_time(solve):
    """An atmosphere that is carried along with its potential."""
    density = "exp(-cos(2 * pi * (x - t / 2)) / 2)"
    case = changed(
        GAS,
        constants={"n": 64},
        equation={"potential": "cos(2 * pi * (x - t / 2)) / 2"},
        domain={"cells": ["n"]},
        initial={"density": density, "pressure": density, "velocity_x": 0.5},
        exact={"density": density},
    )
    assert solve.order(case, 64, "density") > 1.85


@pytest.mark.slow
def test_the_isothermal_gas_has_the_exact_shock(solve):
    """Streams that meet at 1.5 sound speeds stop behind shocks of Mach number 2."""
    case = {
        "equation": {"name": "isothermal"},
        "fields": {"sound_speed": 1},
        "domain": box(256),
        "initial": {"density": 1, "velocity_x": "x < 0.5 ? 1.5 : -1.5"},
        "boundary": {"all": "outflow"},
        "time": {"end": 0.5},
        "exact": {"density": "abs(x - 0.5) < t / 2 ? 4 : 1"},
    }
    assert solve(case).error("density") < 0.02


def with_table(host, text, expression, status=0, **keys):
    """The values of an expression of the table `f` along x."""
    (host.folder / "table.txt").write_text(text)
    line = {"name": "all", "from": [0], "to": [1]}
    case = changed(GAS, tables={"f": {"file": "table.txt"} | keys}, time={"end": 0})
    run = host(changed(case, output={"derived": {"v": expression}, "line": [line]}), status=status)
    return run.stderr if status else (run.table("line_all")["x"], run.table("line_all")["v"])


def test_a_table_interpolates_as_it_is_told(host):
    x, v = with_table(host, "A power law\n\nT;rate\n100,0;1e6\n0,01;1e-6\n1;1\n", "f(x)", log=True)
    assert v == pytest.approx(x**3, rel=1e-13)
    for outside, exact in [
        ("nearest", np.clip(x, 0.25, 0.5)),
        ("extend", x),
        ("zero", x * (abs(x - 0.375) < 0.125)),
    ]:
        assert with_table(host, "0.25 0.25\n0.5 0.5\n", "f(x)", outside=outside)[
            1
        ] == pytest.approx(exact)
    assert np.isnan(with_table(host, "0.25 0.25\n0.5 0.5\n", "f(x)")[1]).sum() == 12


def test_a_table_of_three_variables_may_have_its_rows_in_any_order(host):
    nodes = [(a, b, c) for b in (3, 0, 1) for a in (0, 1) for c in (-1, 2)]
    rows = "".join(f"9,{a},{a * b + c},{b},{c}\n" for a, b, c in nodes)
    x, v = with_table(
        host, "n,a,value,b,c\n" + rows, "f(x, density, -x)", columns=["a", "b", "c", "value"]
    )
    assert v == pytest.approx(x)


def test_the_column_with_a_tables_name_is_its_value(host):
    x, v = with_table(host, "F,place\n0,0\n3,1\n", "f(x)")
    assert v == pytest.approx(3 * x)


@pytest.mark.parametrize(
    ("text", "keys", "message"),
    [
        ("0 0 1\n0 1 2\n1 0 3\n", {}, "a row for each of the 4 combinations"),
        ("0 1\n1 2\n1 3\n", {}, "table.txt:3: an earlier row has another value"),
        ("1 0\n2 1\n", {"log": True}, "a value is 0, which has no logarithm"),
        ("1 2 3 4 5\n2 3 4 5 6\n", {}, "choose them with 'columns'"),
        ("0 0 1\n0 1 2\n1 0 3\n1 1 4\n", {}, "f takes 2 arguments, not 1"),
    ],
)
def test_a_mistaken_table_is_refused(host, text, keys, message):
    assert message in with_table(host, text, "f(x)", status=2, **keys)


@pytest.mark.slow
def test_a_run_that_leaves_its_table_says_so(solve):
    (solve.folder / "table.txt").write_text("0.4 1\n1 1\n")
    case = changed(
        GAS, tables={"f": {"file": "table.txt"}}, source={"energy": "-f(pressure / density)"}
    )
    assert "tables.f covers only 0.4 to 1" in solve(case, status=3).stderr


HEADER = """#include <hugoniot/table.hpp>
template <int Dim, class Real>
struct Equation {
  using State = hugoniot::Vector<Real, 1>;
  static constexpr hugoniot::Variable unknowns[] = {hugoniot::scalar("u")};
  hugoniot::Table<1> law;
  Real factor = 1;
  void parameters(auto& declare) {
    declare("law", law);
    declare("factor", factor);
  }
  State flux(const State& q, int) const { return {factor * law(q[0])}; }
  Real max_speed(const State&, int) const { return 2 * factor; }
};
"""


@pytest.mark.slow
def test_a_header_and_an_inline_flux_look_up_a_table(solve):
    (solve.folder / "table.txt").write_text("-5 -10\n5 10\n")
    (solve.folder / "law.hpp").write_text(HEADER)
    wave = {"u": "sin(2 * pi * (x - t))"}
    case = GAS | {"domain": box(128), "scheme": {"order": 1}, "initial": wave, "exact": wave}
    header = case | {"equation": {"file": "law.hpp", "factor": 0.5}}
    assert "[tables] needs law" in solve(header, status=2).stderr
    inline = case | {"equation": {"unknowns": ["u"], "flux_x": ["law(u) / 2"], "speed_x": 1}}
    plain = solve(changed(inline, equation={"flux_x": ["u"]})).error("u")
    for each in (header, inline):
        run = solve(each | {"tables": {"law": {"file": "table.txt"}}})
        assert run.error("u") == pytest.approx(plain, rel=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["advection", "burgers"])
def test_a_source_takes_a_scalar_beyond_the_values_that_the_case_gives(solve, name):
    case = GAS | {"equation": {"name": name}, "initial": {"u": 0}, "source": {"u": "2 * t"}}
    assert solve(case | {"exact": {"u": "t^2"}}).error("u", "linf") < 1e-12


@pytest.mark.slow
def test_a_source_burns_one_of_two_fractions(solve):
    fuel = "0.5 + sin(2 * pi * (x - t)) / 4"
    case = changed(
        GAS,
        equation={"tracers": ["fuel", "rest"]},
        domain={"cells": [64]},
        initial={"velocity_x": 1, "fuel": fuel, "rest": f"1 - ({fuel})"},
        source={"density_fuel": "-3 * density_fuel"},
        exact={"fuel": f"({fuel}) * exp(-3 * t)", "rest": f"1 - ({fuel})"},
    )
    run = solve(case)
    assert run.error("fuel") < 1e-4
    assert run.error("rest") < 2e-3


@pytest.mark.slow
def test_a_brief_potential_gives_its_whole_kick(solve):
    pulse = "exp(-((t - 0.5) / 0.0003)^2) / (0.0003 * sqrt(pi))"
    case = changed(
        GAS,
        equation={"potential": f"0.001 * {pulse} * sin(2 * pi * x)"},
        domain={"cells": [64]},
        time={"end": 0.502},
        exact={"velocity_x": "-0.002 * pi * cos(2 * pi * x)"},
    )
    assert solve(case).error("velocity_x") < 0.01 * 0.002 * np.pi


@pytest.mark.slow
def test_a_cold_gas_falls_freely_onto_a_point_mass(solve):
    case = GAS | {
        "equation": {"name": "euler", "potential": "-1 / x"},
        "domain": {"coordinates": "spherical", "spacing": "log", "cells": 64}
        | {"lower": 0.1, "upper": 2},
        "initial": {"density": 1, "pressure": 1e-8},
        "boundary": {"all": "outflow"},
        "time": {"end": 0.5},
    }
    # The gas at the inner side has fallen from r = 0.745.
    fastest = np.sqrt(2 / 0.1024 - 2 / 0.745)
    assert solve(case).summary["extrema"]["velocity_x"]["min"] == pytest.approx(-fastest, rel=0.02)


def test_a_series_that_a_potential_outlasts_is_refused_at_once(host):
    (host.folder / "mass.txt").write_text("0 1\n0.5 2\n")
    case = changed(
        GAS,
        series={"mass": {"file": "mass.txt"}},
        equation={"potential": "mass * sin(2 * pi * x)"},
    )
    assert "its rows go from t = 0 to 0.5" in host(case, status=2).stderr


@pytest.mark.slow
def test_a_source_adds_to_an_equation_of_second_order(solve):
    case = GAS | {
        "equation": {"file": str(ROOT / "examples" / "custom" / "scalar_wave.hpp")},
        "domain": box(16, 16),
        "initial": {"u": 1, "p": 0},
    }
    swinging = case | {"source": {"p": "-u"}, "exact": {"u": "cos(t)"}}
    assert solve(swinging).error("u", "linf") < 1e-6
    stiff = case | {"source": {"p": "-1e4 * (p - 1)"}, "exact": {"p": 1}}
    assert solve(stiff, "time.end=0.02").error("p", "linf") < 1e-12
    narrow = case | {"source": {"p": "abs(x - 0.51) < 0.002 ? 1000 : 0"}}
    assert "cannot average a source" in solve(narrow, status=2).stderr
