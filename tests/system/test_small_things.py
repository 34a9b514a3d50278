"""What is briefer than a step or smaller than a cell delivers its true amount."""

from itertools import product

import numpy as np
import pytest

from earthquakes import rock
from harness import AXES, box, changed, of_which

# Nearly each compiles kernels of its own; test_properties.py has the quick sample.
pytestmark = pytest.mark.slow

SCHEMES = {
    "fv 1": {"order": 1},
    "fv 2": {},
    "fv 5": {"order": 5},
    "fd": {"method": "fd"},
    "rkdg": {"method": "rkdg", "order": 3},
    "aderdg": {"method": "aderdg", "order": 3},
}
# The schemes that get through a front.
FOR_FRONTS = [name for name in SCHEMES if name != "fd"]
# Each has the integral 1.
PULSES = {
    "gauss": "exp(-((t - 0.1) / w)^2) / (w * sqrt(pi))",
    "box": "0.1 < t < 0.1 + w ? 1 / w : 0",
    "decay": "t > 0.1 ? exp((0.1 - t) / w) / w : 0",
    "hat": "max(0, 1 - abs(t - 0.1) / w) / w",
}
ANY_PULSE = " + ".join(f"(kind == {n} ? ({pulse}) : 0)" for n, pulse in enumerate(PULSES.values()))


def gain(run, unknown):
    totals = run.summary["totals"][unknown]
    return totals["final"] - totals["initial"]


def on_cells(scheme, *cells):
    """With about that many cells or nodes."""
    nodes = 3 if "dg" in scheme else 1
    return {"scheme": SCHEMES[scheme], "domain": box(*(-(-n // nodes) for n in cells))}


def driven(scheme, how):
    """Sound, whose pressure gains the integral of the pulse."""
    case = on_cells(scheme, 64) | {
        "constants": {"kind": 0, "w": 1e-3},
        "definitions": {"pulse": ANY_PULSE},
        "equation": {"name": "acoustic"},
        "fields": {"density": 1, "sound_speed": 1},
        "boundary": {"all": "wall"},
        "time": {"end": 0.4},
    }
    if how == "boundary":
        return changed(case, boundary={"x_lower": {"kind": "incoming", "pressure": "pulse"}})
    if how == "point source":
        return case | {
            "point_source": [{"at": [0.5], "amplitude": {"pressure": 1}, "rate": "pulse"}]
        }
    del case["fields"]
    law = {
        "unknowns": ["pressure"],
        "flux_x": ["pressure"],
        "speed_x": 1,
        "source": ["2 * x * pulse"],
    }
    return case | {"equation": law, "initial": {"pressure": 0}, "boundary": {"all": "periodic"}}


@pytest.mark.parametrize(
    ("scheme", "how"),
    of_which(
        [*product(FOR_FRONTS, ["boundary", "source"]), *product(SCHEMES, ["point source"])],
        ("fv 2", "point source"),
        ("fv 2", "boundary"),
        ("fv 1", "boundary"),
    ),
)
def test_a_brief_pulse_delivers_its_amount(solve, scheme, how):
    for kind, width in product(range(len(PULSES)), [1e-6, 4e-3]):
        steps = ["time.step=0.003"] if kind % 2 else []
        run = solve(driven(scheme, how), f"constants.kind={kind}", f"constants.w={width}", *steps)
        assert gain(run, "pressure") == pytest.approx(1, abs=1e-3), (kind, width)


@pytest.mark.exhaustive
def test_finite_differences_stop_at_the_front_of_a_brief_source(solve):
    box_pulse = changed(driven("fd", "source"), constants={"kind": 1, "w": 1e-6})
    assert "finite differences ring" in solve(box_pulse, "time.step=0.003", status=3).stderr


HEATED = """
#include <hugoniot/equation.hpp>
template <int Dim, class Real>
struct Equation {
  using State = hugoniot::Vector<Real, 1>;
  static constexpr hugoniot::Variable unknowns[] = {hugoniot::scalar("u")};
  Real from = 0;
  void parameters(auto& declare) { declare("from", from); }
  State flux(const State& q, int) const { return q; }
  Real max_speed(const State&, int) const { return 1; }
  State source(const State&, const hugoniot::Point<Dim>& x, double t) const {
    return {Real(fabs(x[0] - 0.5) < 0.125 && t >= from && t < from + 1e-5 ? 4e5 : 0)};
  }
};
"""


@pytest.mark.parametrize("start", [0, 0.123])
def test_a_brief_source_in_a_header_delivers_its_amount(solve, start):
    (solve.folder / "heated.hpp").write_text(HEATED)
    case = on_cells("fv 2", 64) | {
        "equation": {"file": "heated.hpp", "from": start},
        "initial": {"u": 0},
        "boundary": {"all": "periodic"},
        "time": {"end": 0.4},
    }
    assert gain(solve(case), "u") == pytest.approx(1, abs=1e-3)


def test_a_brief_source_leaves_no_false_wave_and_does_not_depend_on_the_split(solve):
    case = changed(driven("fv 2", "point source"), domain={"patch": 64})
    run = solve.assert_split_is_invisible(changed(case, domain={"patch": 16}), 20)
    assert run.summary["extrema"]["pressure"]["min"] > -0.1


def test_resolved_forcing_keeps_the_fixed_steps(solve):
    case = changed(driven("fv 2", "point source"), constants={"w": 0.05}, time={"step": 0.002})
    assert solve(case).summary["steps"] == 200


def test_a_spike_in_a_series_and_a_brief_rule_are_followed(solve):
    rows = [(0, 0), (0.2, 0), (0.2001, 1e4), (0.2002, 0), (1, 0)]
    np.savetxt(solve.folder / "spike.txt", rows)
    rules = [
        {"where": f"t < {until}", "kind": "incoming", "pressure": value}
        for until, value in [(0.1, 0), (0.10001, 1e5), (9, "spike")]
    ]
    case = changed(
        driven("fv 2", "boundary"),
        boundary={"x_lower": rules},
        series={"spike": {"file": "spike.txt"}},
    )
    del case["definitions"], case["constants"]
    assert gain(solve(case), "pressure") == pytest.approx(2, rel=1e-3)


def charge(scheme, dim):
    """A ball, a cube and a Gaussian of pressure, by the constant `kind`."""
    square = " + ".join(f"({axis} - c)^2" for axis in AXES[:dim])
    reach = ", ".join(f"abs({axis} - c)" for axis in AXES[:dim])
    shapes = (
        f"kind == 0 ? {square} < r^2 : kind == 1 ? max({reach}, 0) < r : exp(-({square}) / r^2)"
    )
    return on_cells(scheme, *[32 if dim < 3 else 16] * dim) | {
        "constants": {"kind": 0, "r": 0.02, "c": 0.5},
        "equation": {"name": "euler"},
        "initial": {"density": 1, "pressure": f"1 + 1 / r^{dim} * ({shapes})"},
        "boundary": {"all": "wall"},
        "time": {"steps": 0},
    }


@pytest.mark.parametrize(("scheme", "dim"), of_which(product(SCHEMES, [1, 2, 3]), ("fv 2", 2)))
def test_a_small_charge_has_its_energy(solve, scheme, dim):
    volumes = [[2, np.pi, 4 / 3 * np.pi][dim - 1], 2**dim, np.pi ** (dim / 2)]
    for kind, (radius, centre) in product(range(3), [(3e-4, 0.51), (0.02, 0.5), (0.07, 0.493)]):
        constants = {"kind": kind, "r": radius, "c": centre}
        totals = solve(changed(charge(scheme, dim), constants=constants)).summary["totals"]
        assert 0.4 * totals["energy"]["initial"] - 1 == pytest.approx(volumes[kind], rel=0.02), (
            constants
        )


def test_a_charge_is_mirrored_and_does_not_depend_on_the_ranks(solve):
    case = changed(charge("fv 2", 2), domain={"patch": 8}, time={"steps": 4}, constants={"r": 0.07})
    energy = solve.assert_split_is_invisible(case, 2).field("energy")
    for image in (energy.T, energy[::-1], energy[:, ::-1]):
        assert np.array_equal(energy, image)


@pytest.mark.parametrize("levels", [0, pytest.param(2, marks=pytest.mark.exhaustive)])
def test_an_addition_keeps_the_place_of_a_shape_within_a_cell(solve, levels):
    case = changed(
        charge("fv 2", 2), domain={"patch": 8}, refinement={"levels": levels, "variable": "density"}
    )
    disc = "hypot(x - 0.5, y - 0.51) < 0.002"
    case["initial"] = {
        "density": 1,
        "pressure": 0.4,
        "add": [{"variable": "energy", "total": 1, "shape": disc}],
    }
    energy = solve(case).field("energy") - 1
    assert energy.mean() == pytest.approx(1, rel=1e-12)
    assert energy[: len(energy) // 2].mean() == pytest.approx(1, rel=1e-12)


@pytest.mark.parametrize("depth", ["1 - bed", "x <= 0.33 ? 1 : 0.5"])
def test_a_lake_rests_over_a_step_within_a_cell(solve, depth):
    case = {
        "equation": {"name": "shallow_water"},
        "fields": {"bed": "x > 0.33 ? 0.5 : 0"},
        "domain": box(64),
        "initial": {"depth": depth},
        "boundary": {"all": "wall"},
        "time": {"steps": 20},
    }
    assert solve(case).largest("velocity_x") < 1e-13


def inlet(scheme, dim, **values):
    """A supersonic jet of the radius r, which brings 0.8 of mass for each unit of its area."""
    square = " + ".join(f"({axis} - c)^2" for axis in AXES[1:dim])
    jet = {"where": f"{square} < r^2", "density": 2, "velocity_x": 2, "pressure": 2} | values
    return on_cells(scheme, *[32 if dim < 3 else 16] * dim) | {
        "constants": {"r": 0.012, "c": 0.5},
        "equation": {"name": "euler"},
        "initial": {"density": 1, "pressure": 1},
        "boundary": {"all": "wall", "x_lower": [jet]},
        "time": {"end": 0.2},
    }


@pytest.mark.parametrize(("scheme", "dim"), of_which(product(FOR_FRONTS, [2, 3]), ("fv 2", 2)))
def test_a_narrow_inlet_passes_its_share(solve, scheme, dim):
    for cells, centre in product([0.3, 0.77, 1.3, 6.4], [0.5, 0.515]):
        radius = cells / (64 if dim < 3 else 32)
        run = solve(changed(inlet(scheme, dim), constants={"r": radius, "c": centre}))
        area = 2 * radius if dim == 2 else np.pi * radius**2
        assert gain(run, "density") == pytest.approx(0.8 * area, rel=0.03), (cells, centre)


def test_an_inlet_has_its_profile_and_does_not_depend_on_the_split(solve):
    case = inlet("fv 2", 2, velocity_x="2 + 3 * (1 - ((y - c) / r)^2)")
    run = solve.assert_split_is_invisible(changed(case, domain={"patch": 8}), 5)
    assert gain(run, "density") == pytest.approx(1.6 * 0.024, rel=0.01)
    assert np.array_equal(run.field("density"), run.field("density")[:, ::-1])


@pytest.mark.parametrize(
    "scheme",
    [
        "fv 2",
        *(
            pytest.param(each, marks=pytest.mark.exhaustive)
            for each in SCHEMES
            if each not in ("fv 2", "fd")
        ),
    ],
)
def test_a_narrow_inline_source_delivers_its_amount(solve, scheme):
    shape = "kind == 0 ? abs(x - 0.51) < w && t < 0.3 : exp(-((x - 0.51) / w)^2)"
    case = changed(
        driven(scheme, "source"),
        definitions={"pulse": f"({shape}) / w"},
        equation={"source": ["pulse"]},
    )
    for (kind, amount), width in product(enumerate([0.6, 0.4 * np.pi**0.5]), [1e-4, 0.01]):
        run = solve(changed(case, constants={"kind": kind, "w": width}))
        assert gain(run, "pressure") == pytest.approx(amount, rel=0.01), (kind, width)


def test_a_gaussian_in_space_and_time_delivers_its_amount(solve):
    bell = "exp(-(((x - 0.5) / w)^2 + ((t - 0.2) / 0.03)^2) / 2) / (2 * pi * w * 0.03)"
    case = changed(
        driven("fv 2", "source"), definitions={"pulse": bell}, equation={"source": ["pulse"]}
    )
    assert gain(solve(case), "pressure") == pytest.approx(1, rel=0.01)


@pytest.mark.exhaustive
@pytest.mark.parametrize("reach", [2, 0.9])
def test_a_sheet_across_many_cells_delivers_its_amount(solve, reach):
    law = {"unknowns": ["u"], "flux_x": ["u"], "flux_y": [0], "flux_z": [0]}
    case = {
        "constants": {"reach": reach},
        "equation": law | {"source": ["(abs(x - 0.51) < 1e-3 && max(y, z) < reach) / 2e-3"]},
        "domain": box(8, 160, 160, patch=8),
        "initial": {"u": 0},
        "boundary": {"all": "periodic"},
        "time": {"end": 0.01},
    }
    assert gain(solve(case), "u") == pytest.approx(0.01 * min(reach, 1) ** 2, rel=0.03)


def test_a_small_source_with_a_profile_delivers_its_amount(solve):
    dome = {"pulse": "abs(x - 0.51) < w ? 0.75 * (1 - ((x - 0.51) / w)^2) / w : 0"}
    case = changed(driven("fv 2", "source"), definitions=dome, equation={"source": ["pulse"]})
    assert gain(solve(case), "pressure") == pytest.approx(0.4, rel=0.01)


def test_bounds_hold_for_a_function_whose_operand_leaves_its_domain(solve):
    # Interval arithmetic takes x - x for a range about 0.
    dome = {"pulse": "acosh(1.0001 + x - x) < 0.02 && abs(x - 0.51) < w ? 0.5 / w : 0"}
    case = changed(driven("fv 2", "source"), definitions=dome, equation={"source": ["pulse"]})
    assert gain(solve(case), "pressure") == pytest.approx(0.4, rel=0.01)


def test_a_layer_that_the_cells_would_miss_or_magnify_is_refused(host):
    crack = {"density": "abs(x - at) < w ? 1 : 8", "sound_speed": 1}
    case = changed(driven("fv 2", "boundary"), constants={"at": 0.5}, fields=crack)
    for at in (0.5, 32.5 / 64):
        assert (
            "the field 'density' has a layer" in host(case, f"constants.at={at}", status=2).stderr
        )
    assert host(case, "constants.w=0.02").summary["extrema"]["density"]["min"] == 1
    sink = {"source": ["pulse + (abs(x - 0.503) < w ? -1000 * pressure : 0)"]}
    assert (
        "the source has a layer"
        in host(changed(driven("fv 2", "source"), equation=sink), status=2).stderr
    )


@pytest.mark.parametrize("shape", ["(abs(s) < 0.5) / w", "exp(-pi * s^2) / w"])
def test_a_moving_source_is_refused_unless_the_cells_resolve_it(host, shape):
    moving = {"pulse": shape, "s": "(x - 0.3 - t / 2) / w"}
    case = changed(driven("fv 2", "source"), definitions=moving, equation={"source": ["pulse"]})
    assert "the moving source has a layer" in host(case, status=2).stderr
    assert gain(host(case, "constants.w=0.03"), "pressure") == pytest.approx(0.4, rel=0.03)


def test_a_moving_inlet_is_refused_if_it_is_narrow(host):
    case = inlet("fv 2", 2, where="abs(y - c - t) < r")
    assert "the moving inlet has a layer" in host(case, "constants.r=0.002", status=2).stderr


@pytest.mark.parametrize("centre", ["0.5", "32.5 / 64"])
def test_a_narrow_source_in_a_header_is_refused(host, centre):
    narrow = HEATED.replace("0.5) < 0.125", f"{centre}) < 1e-4").replace("from + 1e-5", "1")
    (host.folder / "heated.hpp").write_text(narrow)
    case = driven("fv 2", "source") | {"equation": {"file": "heated.hpp"}, "initial": {"u": 0}}
    assert "the source has a layer" in host(case, status=2).stderr


def test_a_train_of_too_many_pulses_is_refused(host):
    train = {"pulse": "(0.3e-6 < mod(t, 1e-6) < 0.3001e-6) * 1e4"}
    case = changed(driven("fv 2", "point source"), definitions=train)
    assert "too many brief pulses" in host(case, status=2).stderr


# Each names the time more than once, so that its bounds are loose, and has the integral 1.
WAVELETS = {
    "brune": "t / 0.01 * exp(-t / 0.1)",
    "ricker and gauss": "(2 - 2 * (20 * t - 6)^2) * exp(-(20 * t - 6)^2) * 20 / sqrt(pi)",
    "logistic": "50 * exp(-50 * (t - 0.4)) / (1 + exp(-50 * (t - 0.4)))^2",
    "rational": "2 * 1e-4 * t / (1e-4 + t * t)^2",
}


@pytest.mark.parametrize("wavelet", WAVELETS)
@pytest.mark.parametrize("end", [3, 9, 100])
def test_a_wavelet_on_tetrahedra_delivers_its_impulse_however_long_the_run(host, wavelet, end):
    case = rock(domain={"cells": [1, 1, 1]}) | {"time": {"end": end}}
    source = {"at": [0.4, 0.3, 0.6], "amplitude": {"velocity_x": 1}, "rate": WAVELETS[wavelet]}
    assert gain(host(case | {"point_source": [source]}), "velocity_x") == pytest.approx(1, rel=1e-4)


def test_a_switch_that_is_no_jump_keeps_the_order(solve):
    wave = "sin(2 * pi * mod(x - 0.3 - t, 1) + 1)"
    case = {
        "constants": {"n": 16},
        "equation": {"name": "advection"},
        "domain": box("n"),
        "scheme": {"method": "rkdg", "order": 4},
        "initial": {"u": wave},
        "boundary": {"all": "periodic"},
        "time": {"end": 0.1},
        "exact": {"u": wave},
    }
    assert solve.order(case, 16, "u") > 3.7


def test_a_point_source_beside_a_side_leaves_no_negative_amount(solve):
    case = {
        "equation": {"name": "advection"},
        "domain": box(64),
        "initial": {"u": 0},
        "boundary": {"all": "outflow", "x_lower": {"u": 0}},
        "point_source": [{"at": [0.002], "amplitude": {"u": 1}, "rate": "1"}],
        "time": {"steps": 2},
    }
    assert solve(case).summary["extrema"]["u"]["min"] >= 0


@pytest.mark.parametrize(
    ("scheme", "width"), of_which([*product(FOR_FRONTS, [1e-5, 4e-3]), ("fd", 1e-5)])
)
def test_a_brief_jet_brings_its_mass(solve, scheme, width):
    jet = {"where": "abs(y - c) < r && 0.05 < t < 0.05 + w"}
    run = solve(changed(inlet(scheme, 2, **jet), constants={"w": width}))
    assert gain(run, "density") == pytest.approx(4 * 0.024 * width, rel=2e-3)


def test_a_rule_that_holds_nowhere_is_refused(host):
    assert "holds nowhere on x_lower" in host(inlet("fv 2", 2), "constants.c=2", status=2).stderr


def test_diffusion_takes_prescribed_values_at_the_sides(solve):
    law = {"unknowns": ["u"], "flux_x": [0], "speed_x": 0, "gradient_flux_x": ["-dx_u"]}
    exact = "1 + 2 * x + a * sin(pi * x) * exp(-pi^2 * t)"
    case = {
        "constants": {"n": 16, "a": 1},
        "equation": law | {"diffusivity": 1},
        "domain": box("n", patch=8),
        "initial": {"u": exact},
        "boundary": {"x_lower": {"u": 1}, "x_upper": {"u": 3}},
        "time": {"end": 0.1},
        "exact": {"u": exact},
    }
    assert solve(case, "constants.a=0").error("u", "linf") < 1e-14
    assert solve.order(case, 16, "u") > 1.9
