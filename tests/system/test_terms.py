"""Products, gradient fluxes, stiff sources and fields in equations of the user's own."""

import numpy as np
import pytest

from cases import scalar
from harness import ROOT, box, changed


def sized(case, **sections):
    return changed(case, constants={"n": 64}, domain=box("n", patch=32), **sections)


def test_a_product_that_is_a_flux_in_disguise_moves_a_shock_at_its_speed(solve):
    case = scalar("0", "abs(u)", "x < 0.3 ? 2 : 1", product_x=["u^2 * dx_u"]) | {
        "time": {"end": 0.2}
    }
    run = solve(changed(case, equation={"speed_x": "u^2"}, boundary={"all": "outflow"}))
    assert run.summary["totals"]["u"]["final"] == pytest.approx(
        run.summary["totals"]["u"]["initial"] + 0.2 * 7 / 3, rel=2e-3
    )


def test_advection_at_a_speed_that_is_a_field_converges(solve):
    # The characteristics keep x + 0.3 sin(2 pi x) / (2 pi) - t.
    wave = "sin(2 * pi * (x - t) + 0.3 * sin(2 * pi * x))"
    case = sized(
        scalar("0", "a", wave, product_x=["a * dx_u"]),
        fields={"a": "1 / (1 + 0.3 * cos(2 * pi * x))"},
        exact={"u": wave},
    )
    assert solve.order(case, 64, "u") > 1.9


def test_the_heat_equation_limits_its_own_step_and_converges(solve):
    mode = "sin(2 * pi * x) * exp(-0.4 * pi^2 * t)"
    case = sized(
        scalar("0", "0", mode, gradient_flux_x=["-0.1 * dx_u"], diffusivity=0.1), exact={"u": mode}
    )
    assert solve.order(case, 32, "u") > 1.9
    assert solve(case).summary["steps"] == np.ceil(0.25 / (0.9 / 64**2 / 0.2))


@pytest.mark.parametrize("order", [1, 2, 5])
def test_a_stiff_source_reaches_its_equilibrium(solve, order):
    case = scalar(initial="max(0, sin(2 * pi * x))", source=["-2e4 * (u - 1) * (1 + u^2)"])
    run = solve(changed(case, scheme={"order": order}, time={"end": 0.02}))
    assert run.field("u") == pytest.approx(1, abs=1e-9)


@pytest.mark.parametrize("order", [1, 2, 5])
def test_a_source_that_is_not_stiff_until_it_acts_does_not_blow_up(solve, order):
    case = scalar(initial=0, source=["t > 0.1 ? 1e4 * (1 - u^4) : 0"])
    run = solve(changed(case, scheme={"order": order}, time={"end": 0.12}))
    assert run.field("u") == pytest.approx(1, abs=1e-9)


def test_a_heat_front_enters_a_medium_that_does_not_conduct_yet(solve):
    # The travelling wave of u_t = (u^2 u_x)_x.
    front = "sqrt(max(0, t / 2 - x))"
    case = scalar("0", "0", 0, gradient_flux_x=["-u^2 * dx_u"], diffusivity="u^2")
    case = sized(case, boundary={"all": {"u": front}}, exact={"u": front}, time={"end": 1})
    assert solve(case).error("u") < 3e-3
    assert solve(changed(case, boundary={"all": {"u": 1}})).field("u") == pytest.approx(1, abs=0.01)


def test_a_diffusion_with_the_wrong_sign_is_refused(host):
    case = scalar("0", "0", "x > 0.5", gradient_flux_x=["dx_u"], diffusivity=1, source=["-u^2"])
    assert "negative diffusivity" in host(case, status=2).stderr


def test_a_fast_oscillation_stays_bounded(solve):
    equation = {"unknowns": ["u", "v"], "flux_x": ["u", "v"], "source": ["1e7 * v", "-0.1 * u"]}
    case = changed(scalar(), equation=equation, initial={"u": 1, "v": 0}, time={"end": 0.1})
    run = solve(case)
    assert np.hypot(run.field("u"), 1e4 * run.field("v")) == pytest.approx(1, abs=0.02)


def test_a_source_with_a_jump_does_not_collapse_the_step(solve):
    run = solve(scalar(initial="x > 0.5", source=["-sign(u)"]))
    assert run.summary["steps"] < 25


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"product_x": ["u"]}, "a sum of factors times derivatives"),
        ({"product_x": ["dx_u^2"]}, "a sum of factors times derivatives"),
        ({"flux_x": ["dx_u"]}, "cannot depend on a derivative"),
        ({"gradient_flux_x": ["-dx_u^3"]}, "needs a 'diffusivity'"),
        ({"diffusivity": 1}, "there is none"),
    ],
)
def test_a_wrong_term_is_refused(host, keys, message):
    assert message in host(changed(scalar(), equation=keys), status=2).stderr


def test_a_header_may_keep_using_the_name_fields(host):
    header = (ROOT / "examples" / "custom" / "isothermal.hpp").read_text()
    (host.folder / "mine.hpp").write_text(
        header.replace("  Real sound", "  int fields = 2;\n  Real sound")
    )
    case = scalar() | {"equation": {"file": "mine.hpp"}, "initial": {"density": 1}}
    assert host(case).largest("density") == 1


def tutorial_blocks():
    """The files of the tutorial, by the name in the line before each."""
    parts = (ROOT / "docs" / "tutorial.md").read_text().split("```")
    return {
        before.strip().splitlines()[-1].split("`")[1]: block.split("\n", 1)[1]
        for before, block in zip(parts[::2], parts[1::2], strict=False)
        if block.startswith(("toml", "cpp"))
    }


@pytest.mark.slow
def test_the_tutorial_runs_and_says_what_happens(solve):
    for name, text in tutorial_blocks().items():
        (solve.folder / name).write_text(text)
    jam = solve(solve.folder / "jam.toml")
    assert jam.error("cars") < 1e-3
    assert jam.largest("cars") <= 1
    pulse = solve(solve.folder / "artery.toml").table("probe_upstream")
    early = pulse["t"] < 0.14
    echo = pulse["pressure"][~early].max() / pulse["pressure"][early].max()
    assert echo == pytest.approx(0.3, abs=0.04)
    at_rest = solve(solve.folder / "artery.toml", "constants.beat=0")
    assert at_rest.largest("velocity_x") < 1e-12
