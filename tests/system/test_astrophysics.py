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


def test_a_keplerian_disc_keeps_its_density_for_100_orbits(solve):
    run = solve(EXAMPLES / "disc.toml")
    assert run.largest("max_change") < 1e-4
    assert np.ptp(run.table("history")["angular_momentum"]) < 1e-12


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


def test_a_planets_wake_has_its_linear_shape_on_a_coarse_mesh(solve):
    settings = ["domain.cells=[96, 256]", "time.end=9"]
    assert max(wake_offsets(solve, [0.75, 0.85, 1.2, 1.3], *settings)) < 1


def test_a_planets_wake_has_its_linear_shape(gpu):
    radii = [0.6, 0.7, 0.8, 0.9, 1.1, 1.25, 1.5, 1.75, 2.0]
    assert max(wake_offsets(gpu, radii)) < 1


def test_a_cooling_jet_builds_a_denser_shell_than_any_adiabatic_shock(solve):
    run = solve(EXAMPLES / "jet.toml", "refinement.levels=1", "time.end=1.5")
    history = run.table("history")
    assert history["jet_mass"][-1] == pytest.approx(np.pi * 10 * 1.5, rel=0.02)
    assert history["radiated_power"][-1] > 0.1 * np.pi * 10**3 / 2
    assert run.summary["extrema"]["density"]["max"] > 8
    assert run.summary["patches_by_level"][0] > 0
