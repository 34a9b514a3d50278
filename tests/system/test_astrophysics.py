"""The examples of docs/astrophysics.md."""

import numpy as np
import pytest

from harness import ROOT

pytestmark = pytest.mark.slow

EXAMPLES = ROOT / "examples" / "astrophysics"


@pytest.mark.parametrize(
    ("example", "lines"), [("sedov_r", ["radius"]), ("sedov_rz", ["axis", "equator"])]
)
def test_sedovs_shock_has_its_exact_radius_and_the_energy_is_kept(solve, example, lines):
    run = solve(EXAMPLES / f"{example}.toml")
    for name in lines:
        line = run.table(f"line_{name}")
        radius = line["y" if name == "axis" else "x"][line["density"].argmax()]
        assert radius == pytest.approx(1.0328 * 0.05**0.4, rel=0.01)
    energy = run.table("history")["energy"]
    assert energy[0] == pytest.approx(1, rel=2e-5)
    assert np.ptp(energy) < 1e-12


@pytest.mark.exhaustive
def test_a_keplerian_disc_keeps_its_density_for_100_orbits(solve):
    run = solve(EXAMPLES / "disc.toml")
    assert run.largest("max_change") < 1e-4
    assert np.ptp(run.table("history")["angular_momentum"]) < 1e-12


@pytest.mark.exhaustive
@pytest.mark.parametrize("aspect", [0.02, 0.005])
def test_a_disc_keeps_its_density_on_cells_wider_than_its_scale_height(solve, aspect):
    run = solve(EXAMPLES / "disc.toml", f"constants.aspect={aspect}")
    assert run.largest("max_change") < 1e-4


def test_bondis_accretion_has_its_exact_rate(solve):
    history = solve(EXAMPLES / "bondi.toml").table("history")
    assert history["rate"][history["t"] > 150] == pytest.approx(4 * np.pi * 0.625, rel=0.01)


def wake_offsets(solve, radii, *settings):
    """How far the crest lies from Ogilvie and Lubow's wake, across it and in scale heights."""
    lines = ", ".join(f'{{ name = "{r}", from = [{r}, "-pi"], to = [{r}, "pi"] }}' for r in radii)
    run = solve(EXAMPLES / "planet.toml", f"output.line=[{lines}]", *settings)
    offsets = []
    for r in radii:
        ring = run.table(f"line_{r}")
        crest = ring["y"][ring["wake"].argmax()] - run.summary["time"]
        exact = -np.sign(r - 1) * 2 / (3 * 0.05) * (r**1.5 - 1.5 * np.log(r) - 1)
        slope = abs(r**1.5 - 1) / 0.05
        along_ring = r * abs((crest - exact + np.pi) % (2 * np.pi) - np.pi)
        offsets.append(along_ring / np.hypot(1, slope) / (0.05 * r))
    return offsets


@pytest.mark.exhaustive
def test_a_planets_wake_has_its_linear_shape_on_a_coarse_mesh(solve):
    settings = ["domain.cells=[96, 256]", "time.end=9"]
    assert max(wake_offsets(solve, [0.75, 0.85, 1.2, 1.3], *settings)) < 1


def test_a_planets_wake_has_its_linear_shape(gpu):
    radii = [0.6, 0.7, 0.8, 0.9, 1.1, 1.25, 1.5, 1.75, 2.0]
    assert max(wake_offsets(gpu, radii)) < 1


@pytest.mark.exhaustive
def test_a_cooling_jet_builds_a_denser_shell_than_any_adiabatic_shock(solve):
    run = solve(EXAMPLES / "jet.toml", "refinement.levels=1", "time.end=1.5")
    history = run.table("history")
    assert history["jet_mass"][-1] == pytest.approx(np.pi * 10 * 1.5, rel=0.02)
    assert history["radiated_power"][-1] > 0.1 * np.pi * 10**3 / 2
    assert run.summary["extrema"]["density"]["max"] > 8
    assert run.summary["patches_by_level"][0] > 0


def torus(**sides):
    """A ring of constant angular momentum and entropy, in a thin gas that falls."""
    return {
        "definitions": {
            "body": "(18 * max(1 / x - 0.5 / x^2 - 4 / 9, 0))^1.5",
            "inside": "body > 1e-4",
        },
        "equation": {"name": "euler", "gamma": "5 / 3", "potential": "-1 / x"},
        "domain": {"coordinates": "cylindrical", "spacing": "log", "cells": 64}
        | {"lower": 0.4, "upper": 4},
        "initial": {
            "density": "inside ? body : 1e-4",
            "pressure": "inside ? body^(5 / 3) / 45 : 2e-5 / x",
            "velocity_z": "inside ? 1 / x : 0",
        },
        "boundary": sides,
        "time": {"end": "6 * pi"},
        "output": {"derived": {"entropy": "45 * pressure / density^(5 / 3)"}},
    }


def test_the_cold_surface_of_a_torus_keeps_its_entropy(solve):
    extrema = solve(torus(x_lower="outflow", x_upper="wall")).summary["extrema"]
    assert extrema["entropy"]["min"] > 0.95
    assert extrema["density"]["max"] == pytest.approx(1, rel=0.01)


def test_an_open_side_does_not_flood_a_potential_well(solve):
    mass = solve(torus(all="outflow")).summary["totals"]["density"]
    assert mass["final"] < 1.001 * mass["initial"]


def test_parkers_wind_has_the_density_of_its_base(solve):
    """The sonic point is at r = 3, and the Mach number at the base is 0.1005."""
    case = {
        "equation": {"name": "isothermal", "potential": "-6 / x"},
        "fields": {"sound_speed": 1},
        "domain": {"coordinates": "spherical", "spacing": "log", "cells": 128}
        | {"lower": 1, "upper": 20},
        "initial": {"density": "x^-4"},
        "boundary": {"x_lower": {"density": 1, "velocity_x": 0.1005}, "x_upper": "outflow"},
        "time": {"end": 60},
        "output": {"history": {"rate": "momentum_x / 19"}},
    }
    rate = solve(case).table("history")["rate"][-1]
    assert rate == pytest.approx(4 * np.pi * 0.1005, rel=0.01)
