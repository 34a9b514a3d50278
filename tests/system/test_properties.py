"""No ordinary case ends as finished with a wrong answer. `--draws` sets their number."""

import itertools
import zlib

import numpy as np
import pytest

import drawn_waters
from drawn_cases import FAMILIES, Setting
from harness import Run, hugoniot, of_which, toml_text

SCHEMES = [("fv", 1), ("fv", 2), ("fv", 5), ("fd", 4), ("rkdg", 3), ("aderdg", 4)]
MESHES = [(1, 0), (2, 0), (2, 1)]
SETTINGS = [Setting(*scheme, *mesh) for scheme, mesh in itertools.product(SCHEMES, MESHES)]
SETTINGS.append(Setting("fv", 2, 3))


def can_run(family, setting):
    """As far as docs/support.md says."""
    if (family == "solid" and setting.dim != 2) or (family == "lake" and setting.dim == 3):
        return False
    if setting.method == "fd":
        return family in ("advection", "burgers", "sound", "inline_sound", "solid")
    return setting.method == "fv" or not (
        family == "viscous_gas" or (family == "lake" and setting.levels)
    )


QUICK = [
    ("gas", Setting("fv", 2, 1)),
    ("cubic", Setting("fv", 2, 1)),
    ("inline_sound", Setting("fv", 2, 1)),
    ("advection", Setting("fv", 2, 2, 1)),
    ("sound", Setting("aderdg", 4, 1)),
    ("sound", Setting("fd", 4, 1)),
]


def may_decline(family, setting):
    """Finite differences bear no jumps, and only a header tells elements about a medium."""
    return setting.method == "fd" or family == "inline_sound"


@pytest.mark.parametrize(
    ("family", "setting"),
    of_which((each for each in itertools.product(FAMILIES, SETTINGS) if can_run(*each)), *QUICK),
    ids=str,
)
def test_a_drawn_case_keeps_its_invariants(solve, pytestconfig, family, setting):
    for draw in range(pytestconfig.option.draws):
        random = np.random.default_rng([zlib.crc32(f"{family} {setting}".encode()), draw])
        case, check = FAMILIES[family](setting, random)
        folder = solve.new_folder()
        run = Run(hugoniot(*solve.arguments(case, [], folder)), folder)
        if run.status in (2, 3) and may_decline(family, setting):
            assert '"fv"' in run.stderr or '"acoustic"' in run.stderr, toml_text(case) + run.stderr
            continue
        assert run.status == 0, toml_text(case) + run.stderr
        try:
            check(run)
        except AssertionError as error:
            error.add_note(f"draw {draw}:\n{toml_text(case)}")
            raise


WATER_MESHES = [(1, ""), (2, ""), (2, "finest"), (2, "any")]


@pytest.mark.parametrize(
    ("family", "dim", "edges"),
    of_which(
        ((family, *mesh) for family in drawn_waters.FAMILIES for mesh in WATER_MESHES),
        ("release", 2, ""),
        ("lake", 2, "any"),
        ("ripple", 1, ""),
    ),
)
@pytest.mark.slow
def test_water_on_rough_terrain_keeps_its_invariants(solve, pytestconfig, family, dim, edges):
    for draw in range(pytestconfig.option.draws):
        random = np.random.default_rng([zlib.crc32(f"{family} {dim} {edges}".encode()), draw])
        case, check = drawn_waters.FAMILIES[family](random, dim, edges)
        try:
            check(solve(case))
        except AssertionError as error:
            error.add_note(f"draw {draw}:\n{toml_text(case)}")
            raise
