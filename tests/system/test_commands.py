"""The commands other than run, the bundled examples, and the kernel cache."""

import os
import re
import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest

from cases import blast, pulse, scalar, sod
from harness import PROGRAM, ROOT, Solver, changed, hugoniot, toml_text

EXAMPLES = sorted((ROOT / "examples").glob("*/*.toml"))


def entries(cache):
    return sorted(path for path in cache.rglob("*") if path.is_file())


def saved(folder, case):
    (folder / "saved.toml").write_text(toml_text(case))
    return folder / "saved.toml"


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
@pytest.mark.slow
def test_an_example_is_bundled_and_runs(solve, path):
    in_a_whole_sentence = rf"^{path.parent.name}/{path.stem} .*\.$"
    assert re.search(in_a_whole_sentence, hugoniot("examples").stdout, re.MULTILINE)
    assert hugoniot("examples", path.stem).stdout == path.read_text()
    if path.parent.name in ("seismic", "relativity", "astrophysics", "flow"):
        return  # The tests of their fields run these.
    case = tomllib.loads(path.read_text())
    cells = [case.get("constants", {}).get(count, count) for count in case["domain"]["cells"]]
    smaller = [24] * 3 if len(cells) == 3 else [count // 4 for count in cells]
    settings = ["refinement.levels=1"] if "refinement" in case else []
    if "radius" in case.get("constants", {}) and settings:
        settings.append("constants.radius=0.06")
    if path.stem == "chile":
        settings.append("fields.bed=-4000")  # Its relief is a download.
    ranks = 4 if path.parent.name == "cluster" else 1
    run = solve(path, f"domain.cells={smaller}", *settings, ranks=ranks)
    assert run.summary["time"] == case["time"].get("end", case["time"].get("steps"))
    assert list(run.folder.glob("*_0001.png"))


@pytest.mark.slow
def test_the_double_mach_shock_keeps_its_exact_course(solve):
    run = solve(ROOT / "examples" / "euler" / "double_mach.toml", "domain.cells=[192, 48]")
    density = run.field("density")
    assert (density[:, -1] > 4.7).sum() / 48 == pytest.approx(1 / 6 + 5 / 3**0.5, abs=0.04)
    # The gas leaves through the bottom before the wedge, and is stopped on it.
    assert run.field("velocity_y")[2, 0] == pytest.approx(-4.125, abs=0.01)
    assert abs(run.field("velocity_y")[60, 0]) < 0.2


def test_check_reports_the_plan_and_writes_nothing(tmp_path):
    process = hugoniot("check", saved(tmp_path, sod()), cwd=tmp_path)
    assert "with derive, source, wave_speeds, riemann" in process.stdout
    assert "cells: 256 in 4 patches" in process.stdout
    assert re.search(r"memory: 2\.\d+ MiB", process.stdout)
    step = float(re.search(r"first time step: (\S+)", process.stdout)[1])
    assert step == pytest.approx(0.9 / 256 / 1.4**0.5, rel=1e-7)
    assert not (tmp_path / "output").exists()


@pytest.mark.parametrize(("order", "copies"), [(1, 2), (2, 3)])
@pytest.mark.slow
def test_memory_stays_within_its_copies_of_the_state(host, order, copies):
    case = changed(blast(192, 192, 192, patch=16), scheme={"order": order}, time={"steps": 1})
    planned = host(changed(case, output={"fields": False})).summary["memory_bytes"]
    command = ["run", host.folder / "input.toml", "-o", host.folder / "measured"]
    child = os.posix_spawn(PROGRAM, [PROGRAM, *command, "--set", "compute.device=host"], os.environ)
    _, status, usage = os.wait4(child, 0)
    assert status == 0
    state = 192**3 * 5 * 8
    assert copies * state < planned < 1.15 * copies * state
    assert copies * state < usage.ru_maxrss * 1024 < 1.15 * copies * state


def test_the_fields_are_stored_once(host):
    case = changed(pulse(), domain={"cells": [1 << 20], "patch": 64}, time={"steps": 1})
    per_cell = host(case, "output.fields=false").summary["memory_bytes"] / (8 << 20)
    # Three copies of two unknowns, and two fields.
    assert 3 * 2 + 2 < per_cell < 3 * 2 + 3


def test_the_cache_keeps_a_compilers_options_apart(host, tmp_path):
    case, cache = changed(scalar(), scheme={"order": 1}), tmp_path / "cache"
    counts = []
    for options in ("-O0", "-O0", "-O0 -ffp-contract=fast"):
        host(case, env={"HUGONIOT_CACHE": str(cache), "HUGONIOT_CXX": f"c++ {options}"})
        counts.append(len(entries(cache)))
    assert counts[0] == counts[1] == counts[2] / 2
    env = {"HUGONIOT_CACHE": str(cache), "HUGONIOT_CXX": "c++ -fno-such-option"}
    assert "such-option" in hugoniot("check", saved(tmp_path, case), env=env).stderr


def test_compile_serves_a_machine_without_a_compiler(solve, tmp_path):
    env = {"HUGONIOT_CACHE": str(tmp_path / "cache")}
    case = saved(tmp_path, changed(sod(), compute={"device": solve.device}))
    assert hugoniot("compile", case, env=env).returncode == 0
    compiled = entries(tmp_path / "cache")
    # Constants, parameters and the size of the mesh are not compiled in.
    settings = ["constants.density_left=2", "equation.gamma=1.5", "domain.cells=[128]"]
    run = solve(case, *settings, env=env | {"PATH": str(tmp_path)})
    assert run.summary["extrema"]["density"]["max"] == pytest.approx(2)
    assert entries(tmp_path / "cache") == compiled


def test_a_changed_expression_recompiles_only_the_program_that_holds_it(host, tmp_path):
    env = {"HUGONIOT_CACHE": str(tmp_path / "cache")}
    case = changed(scalar(), scheme={"order": 1})
    host(case, env=env)
    before = entries(tmp_path / "cache")
    host(case, "initial.u=x", env=env)
    (new,) = set(entries(tmp_path / "cache")) - set(before)
    assert b"initialise" in new.read_bytes()
    assert not any(name in new.read_bytes() for name in (b"last_stage", b"reduce_speeds", b"tally"))


@pytest.mark.slow
def test_eight_runs_share_an_empty_cache_and_mend_a_damaged_one(tmp_path):
    env = {"HUGONIOT_CACHE": str(tmp_path / "cache")}
    case = saved(tmp_path, changed(scalar(), scheme={"order": 1}, compute={"threads": 1}))

    def checksum(name):
        (tmp_path / str(name)).mkdir()
        return Solver(tmp_path / str(name), "host")(case, env=env).summary["checksum"]

    with ThreadPoolExecutor(8) as pool:
        (expected,) = set(pool.map(checksum, range(8)))
    whole = {path: path.stat().st_size for path in entries(tmp_path / "cache")}
    assert len(whole) == 5
    for path, size in whole.items():
        path.write_bytes(path.read_bytes()[: size // 2])
    assert checksum("after truncation") == expected
    assert {path: path.stat().st_size for path in entries(tmp_path / "cache")} == whole


@pytest.mark.slow
def test_a_cache_that_cannot_be_written_costs_one_warning(host, tmp_path):
    # A folder below a file cannot be made, even by root.
    case = saved(tmp_path, changed(scalar(), scheme={"order": 1}))
    env = {"HUGONIOT_CACHE": str(case / "cache")}
    run = host(case, env=env)
    assert run.stderr.count("warning: the kernel cache") == 1
    assert run.summary["checksum"] == host(case).summary["checksum"]
    assert hugoniot("compile", case, env=env).returncode == 1
