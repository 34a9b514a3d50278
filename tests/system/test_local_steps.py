"""Each level of an adaptive mesh takes its own time steps."""

import numpy as np
import pytest

from cases import GAS, SEA, adaptive_blast, blob, by, observed, pulse, smooth_wave
from harness import assert_same_files, box, changed, of_which

MIDDLE = "abs(x - 0.5) < 0.12 && abs(y - 0.5) < 0.12"


def locally(case, **time):
    return changed(case, time={"stepping": "local"} | time)


def until(case, end):
    return case | {"time": {"end": end, "stepping": "local"}}


def wave(method="fv", order=2):
    case = changed(smooth_wave(2, MIDDLE), refinement={"levels": 2}, time={"end": 0.15})
    return by(method, order, changed(case, domain={"patch": 4 if method == "aderdg" else 8}))


@pytest.mark.parametrize(
    ("method", "order", "reached"),
    of_which(
        [
            ("fv", 1, 0.8),
            ("fv", 2, 1.9),
            ("fv", 5, 2.5),
            ("fd", 4, 3.7),
            ("aderdg", 3, 2.8),
            ("aderdg", 4, 3.7),
        ],
        ("fv", 2, 1.9),
        ("fd", 4, 3.7),
        ("aderdg", 4, 3.7),
    ),
)
@pytest.mark.slow
def test_a_wave_crosses_the_levels_as_exactly_as_with_global_steps(solve, method, order, reached):
    case, cells = changed(wave(method, order), time={"end": 0.05}), 16 if method == "aderdg" else 64
    coarse, fine = (solve(locally(case), f"domain.cells={[n, n]}") for n in (cells, 2 * cells))
    plain = solve(case, f"domain.cells={[2 * cells] * 2}", "time.stepping=global")
    assert fine.summary["steps"] < 0.51 * plain.summary["steps"]
    assert np.log2(coarse.error("density") / fine.error("density")) > reached
    assert fine.error("density", "linf") < 1.2 * plain.error("density", "linf")
    for unknown in fine.summary["totals"]:
        assert fine.drift(unknown) < 1e-13 + 1.05 * plain.drift(unknown)


def test_the_default_steps_locally_where_that_saves_work(solve):
    small = changed(wave(), domain={"cells": [64, 64]}, time={"end": 0.01})
    assert solve(small).summary["stepping"] == "local"
    assert solve(small, "refinement.region=x < 0.9").summary["stepping"] == "global"
    assert solve(small, "time.steps=3").summary["stepping"] == "global"
    assert solve(small, "time.step=1e-4").summary["stepping"] == "global"


def test_a_fixed_step_is_the_shortest_and_the_steps_are_the_longest(solve):
    case = changed(wave(), domain={"cells": [64, 64]})
    run = solve(locally(case, step=4e-4, steps=5))
    assert run.summary["time"] == pytest.approx(5 * 4 * 4e-4, rel=1e-14)
    assert solve(locally(case, step=4e-4, end=0.16)).summary["steps"] == 100


def test_a_restart_keeps_the_stored_way_of_stepping(solve):
    case = changed(wave(), domain={"cells": [64, 64]}, time={"end": 0.01}, checkpoint={})
    first = solve(case, "time.steps=2")
    resumed = solve(case, options=["--restart", first.folder / "checkpoint_2.h5"])
    assert resumed.summary["stepping"] == "global"


def shelf(**sections):
    """A sea whose finest level lies in water a hundredth as deep."""
    case = {
        "equation": {"name": "shallow_water"},
        "fields": {"bed": "-1 - 99 * min(1, max(0, 8 * hypot(x - 0.5, y - 0.5) - 2))"},
        "domain": box(64, 64, patch=8),
        "initial": {"surface": "0.01 * exp(-200 * ((x - 0.1)^2 + (y - 0.5)^2))"},
        "boundary": {"all": "wall"},
        "refinement": {"levels": 4, "region": "hypot(x - 0.5, y - 0.5) < 0.01"},
        "time": {"end": 0.01},
    }
    return changed(case, **sections)


@pytest.mark.slow
def test_a_shallow_fine_level_takes_no_more_steps_than_its_waves_need(solve):
    probes = [{"name": "deep", "at": [0.1, 0.5]}, {"name": "shallow", "at": [0.5, 0.5]}]
    run = solve(locally(shelf(output={"probe": probes})))
    deep, shallow = (len(run.table(f"probe_{name}")) - 1 for name in ("deep", "shallow"))
    assert deep == run.summary["steps"]
    assert deep < shallow <= 4 * deep
    assert run.drift("depth") < 1e-12 * run.summary["totals"]["depth"]["initial"]


def coast(height):
    """The shore crosses level jumps."""
    return shelf(
        constants={"height": height},
        fields={"bed": "0.3 * (x - 0.55) + 0.02 * sin(40 * y) + 0.01 * sin(70 * x)"},
        initial={"surface": "height * exp(-100 * ((x - 0.2)^2 + (y - 0.4)^2))"},
        refinement={"levels": 2, "edges": "any", "region": MIDDLE},
        time={"end": 1.5, "stepping": "local"},
        output={"maxima": ["depth"], "every": 0.25},
    )


@pytest.mark.exhaustive
def test_a_lake_stays_at_rest_and_a_wave_on_it_keeps_its_water(solve):
    still = solve(coast(0))
    assert still.largest("discharge_x") < 1e-14
    assert abs(still.field("depth") - still.field("depth", 0)).max() < 1e-14
    run, plain = solve(coast(0.1)), solve(coast(0.1), "time.stepping=global")
    assert min(run.field("depth", n).min() for n in range(7)) >= 0
    assert run.drift("depth") < 1e-12 * run.summary["totals"]["depth"]["initial"]
    assert run.summary["steps"] < 0.7 * plain.summary["steps"]
    highest = plain.field("max_depth")
    assert abs(run.field("max_depth") - highest).mean() < 0.002 * highest.mean()


def test_no_front_escapes_within_a_coarse_step(solve):
    disc = "height * (hypot(x - t - 0.3, y - t / 2 - 0.4) < width)"
    case = changed(blob(16, 5), constants={"width": 0.02}, refinement={"every": 2})
    case = changed(case, definitions={"bump": disc})
    run, plain = solve(until(case, 0.1)), solve(case, "time.end=0.1")
    assert run.summary["steps"] < 0.5 * plain.summary["steps"]
    assert run.error("u") < 1.02 * plain.error("u")
    assert run.drift("u") < 1e-15


def test_a_charge_that_goes_off_within_a_coarse_step_is_followed(solve):
    """It makes the waves a hundred times as fast."""
    case = changed(
        adaptive_blast(32, 32, levels=3),
        initial={"add": [], "pressure": "ambient"},
        constants={"ambient": 1e-3},
        refinement={"region": "hypot(x - 0.2, y - 0.3) < size / 3"},
    )
    case["point_source"] = [
        {"at": [0.2, 0.3], "amplitude": {"energy": 300}, "rate": "t > 0.2 && t < 0.201"}
    ]
    run, plain = solve(until(case, 0.23)), solve(until(case, 0.23), "time.stepping=global")
    energy = run.summary["totals"]["energy"]
    assert energy["final"] - energy["initial"] == pytest.approx(0.3, rel=1e-3)
    assert run.drift("density") < 1e-12
    assert abs(run.field("density") - plain.field("density")).mean() < 2e-3
    assert run.summary["largest_courant"] <= 1


@pytest.mark.parametrize("order", of_which([(1,), (2,), (5,)], (2,)))
@pytest.mark.slow
def test_a_blast_is_repaired_at_level_jumps_and_conserves(solve, order):
    case = changed(adaptive_blast(32, 32, levels=3), constants={"ambient": 1e-9, "size": 0.05})
    case["refinement"] = {"levels": 3, "region": "hypot(x - 0.2, y - 0.3) < 0.06"}
    run = solve(by("fv", order, until(case, 0.2), limiter="none"))
    assert order == 1 or run.summary["repairs"]["first_order"] > 0
    assert run.summary["extrema"]["pressure"]["min"] > 0
    assert max(run.drift("density"), run.drift("energy")) < 1e-12


@pytest.mark.exhaustive
def test_sound_crosses_a_contrast_and_the_levels_with_elements(solve):
    case = pulse(domain=box(32, 16, upper=[1, 0.5], patch=4), time={"end": 0.5})
    case["refinement"] = {"levels": 2, "region": "hypot(x - 0.5, y - 0.25) < 0.02"}
    case = by("aderdg", 4, case)
    run, plain = solve(locally(case)), solve(case, "time.stepping=global")
    assert run.summary["steps"] < 0.3 * plain.summary["steps"]
    assert abs(run.field("pressure") - plain.field("pressure")).max() < 1e-4


SHOCKS = observed(changed(adaptive_blast(32, 32, levels=3), output={"maxima": ["pressure"]}))
SPLIT = {
    "shocks": SHOCKS,
    "viscous": changed(GAS, refinement={"levels": 2}),
    "sea": changed(SEA, refinement={"levels": 2, "edges": "any"}),
    "fd": changed(
        wave("fd", 4), refinement={"levels": 3, "region": "hypot(x - t, y - 0.5) < 0.02"}
    ),
    "elements": changed(by("aderdg", 4, SHOCKS), domain={"cells": [8, 8], "patch": 4}),
}


@pytest.mark.parametrize("name", of_which([(name,) for name in SPLIT], ("shocks",), ("fd",)))
@pytest.mark.slow
def test_ranks_restarts_and_offloading_give_the_same_bits(solve, name):
    case = locally(SPLIT[name], steps=4 if name == "viscous" else 16)
    whole = solve.assert_split_is_invisible(case, 3)
    assert whole.summary["stepping"] == "local"
    for ranks, memory in ((1, ["compute.keep_on_device=false"]), (2, [])):
        offloaded = solve(
            case, "compute.residency=offload", "compute.batch=7", *memory, ranks=ranks
        )
        assert offloaded.outcome() == whole.outcome()
    if name == "shocks":
        assert_same_files(whole, offloaded)


def fading_blast(**sections):
    """Its levels change their periods as it slows down."""
    case = changed(adaptive_blast(32, 32, levels=3), constants={"size": 0.05}, **sections)
    return until(case, 0.25)


CHANGING = {
    "fronts": fading_blast(),
    "fixed": fading_blast()
    | {"refinement": {"levels": 3, "region": "hypot(x - 0.2, y - 0.3) < 0.06"}},
    "pulse": by("fv", 1, fading_blast())
    | {
        "point_source": [
            {"at": [0.2, 0.3], "amplitude": {"energy": 9}, "rate": "abs(t - 0.1) < 1e-4"}
        ]
    },
}


@pytest.mark.slow
@pytest.mark.parametrize("name", CHANGING)
def test_a_restart_from_any_checkpoint_gives_the_same_bits(solve, name):
    case = changed(
        CHANGING[name], checkpoint={"every_steps": 1, "keep": 1000}, output={"fields": False}
    )
    whole = solve(case)
    steps = whole.summary["steps"]
    for step in [*range(1, 7), *range(7, steps, steps // 6)]:
        resumed = solve(
            CHANGING[name], options=["--restart", whole.folder / f"checkpoint_{step}.h5"]
        )
        assert resumed.outcome() == whole.outcome(), step


@pytest.mark.parametrize(
    ("setting", "subject"),
    [("scheme.method=rkdg", "rkdg"), ("compute.mantissa_bits=20", "a packed state")],
)
def test_what_has_no_local_steps_is_refused(host, setting, subject):
    run = host(locally(wave()), setting, status=2)
    assert subject in run.stderr
    assert 'has no local steps; use "global"' in run.stderr
