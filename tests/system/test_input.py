"""Bad input is refused with its place and cause, and ordinary variations are accepted."""

import pytest

from cases import blast, scalar, sod
from conftest import device_list
from harness import changed, hugoniot, toml_text

GOOD = """\
[constants]
jump = 0.5
[equation]
name = "euler"
gamma = 1.4
[domain]
lower = [0]
upper = [1]
cells = [64]
[scheme]
cfl = 0.9
[initial]
density = "x < jump ? 1 : 0.125"
pressure = 1
[boundary]
all = "outflow"
[time]
end = 0.1
"""


def assert_refused(run, *fragments):
    assert run.stderr.count("error: ") == 1
    assert not run.folder.exists()
    for fragment in fragments:
        assert fragment in run.stderr


@pytest.mark.parametrize(
    ("old", "new", "fragments"),
    [
        ("cfl =", "clf =", ["input.toml:11: scheme.clf", "did you mean 'cfl'"]),
        ("gamma =", "Gamma =", [":5: equation.Gamma", "did you mean 'gamma'"]),
        ("name =", "nmae =", [":4: equation.nmae", "did you mean 'name'"]),
        ("pressure =", "presure =", [":14: initial.presure", "did you mean 'pressure'"]),
        ("end =", "end_time =", [":18: time.end_time", "did you mean 'end'"]),
        ("[scheme]", "[shceme]", [":10: shceme", "unknown section", "'scheme'"]),
        ("end = 0.1", "end = 0.1\ncfl = 0.5", [":19: time.cfl", "belongs in [scheme]"]),
        ("cfl = 0.9", "cfl = 0.9\ncfl = 0.5", ["input.toml:12", "cfl", "redefine"]),
        ("cfl = 0.9", "cfl = 0.4x", ["input.toml:11", "cfl = 0.4x"]),
        ("cfl = 0.9", 'cfl = "0.4x"', [":11: scheme.cfl", "character 4"]),
        ("cfl = 0.9", "cfl = -0.4", [":11: scheme.cfl", "positive"]),
        ("cfl = 0.9", "cfl = 1.5", [":11: scheme.cfl", "at most 1"]),
        ("cfl = 0.9", "cfl = nan", [":11: scheme.cfl", "finite"]),
        ("cfl = 0.9", "cfl = true", [":11: scheme.cfl", "expected a number"]),
        ("cfl = 0.9", "order = 3", [":11: scheme.order", "1, 2 or 5"]),
        ("cfl = 0.9", 'riemann = "hlcc"', [":11: scheme.riemann", "did you mean 'hllc'"]),
        ('"euler"', '"eular"', [":4: equation.name", "did you mean 'euler'"]),
        ("gamma = 1.4", "gamma = 1", [":5: equation.gamma", "above 1"]),
        ("gamma = 1.4", "acceleration = [0, 1]", ["equation.acceleration", "needs 1 number"]),
        ("x < jump", "x < jmup", [":13: initial.density", "did you mean 'jump'"]),
        ("x < jump", "y < jump", [":13: initial.density", "no coordinate y"]),
        ("x < jump", "(x < jump", [":13: initial.density", "expected ')'"]),
        ("jump = 0.5", 'jump = "2 * jump"', [":2: constants.jump", "in terms of itself"]),
        ("jump = 0.5", 'jump = "x"', [":2: constants.jump", "cannot depend on x"]),
        ("jump = 0.5", "jump = 0.5\npi = 3", [":3: constants.pi", "already has a meaning"]),
        ("pressure = 1\n", "", [":12: initial", "'pressure' is missing"]),
        ("pressure = 1", "pressure = 1\nenergy = 1", [":15: initial.energy", "cannot be mixed"]),
        ("upper = [1]", "upper = [0]", [":8: domain.upper", "above lower"]),
        ("upper = [1]", "upper = [1, 1]", [":8: domain.upper", "list of 1"]),
        ("[64]", "[64.5]", [":9: domain.cells", "whole number"]),
        ("[64]", "[64]\npatch = 24", [":10: domain.patch", "16 or 32"]),
        ("[time]\nend = 0.1\n", "", ["input.toml", "[time] is missing"]),
        ('all = "outflow"', 'x_lower = "wall"', [":15: boundary", "'x_upper'"]),
        ('"outflow"', '"wall"\nx_upper = "periodic"', [":17", "x_lower must be too"]),
        ('"outflow"', '"wall"\ny_upper = "wall"', [":17", "no such side"]),
        ('"outflow"', '[{ where = "t < 1", kind = "wall" }]', [":16", "without 'where'"]),
        ('"outflow"', '[{ kind = "wall" }, { kind = "outflow" }]', ["all[1]", "never apply"]),
        ("end = 0.1", "end = 0.1\n[output]\nevery = 1e-9", [":20", "limit of 100000"]),
        ("end = 0.1", 'end = 0.1\n[output]\nimages = ["densty"]', [":20", "'density'"]),
        (
            "end = 0.1",
            'end = 0.1\n[[output.probe]]\nname = "a"\nat = [1.5]',
            [":21: output.probe[0].at", "from 0 to 1"],
        ),
        (
            "end = 0.1",
            'end = 0.1\n[[output.probe]]\nname = "../a"\nat = [0.5]',
            [":20: output.probe[0].name", "slash"],
        ),
    ],
)
def test_a_mistake_in_the_file(host, old, new, fragments):
    assert old in GOOD
    assert_refused(host(GOOD.replace(old, new), status=2), *fragments)


@pytest.mark.parametrize(
    ("setting", "fragments"),
    [
        ("scheme.oder=1", ["--set scheme.oder", "did you mean 'order'"]),
        ("constants.jmp=1", ["--set constants.jmp", "did you mean 'jump'"]),
        ("scheme.cfl=fast", ["--set scheme.cfl", "unknown name 'fast'"]),
        ("boundary.x_lower=[]", ["at least one rule"]),
        ("time.step=1e-300", ["1e+299 steps"]),
        ("cfl=1", ["section.key=VALUE"]),
        ("scheme.cfl", ["section.key=VALUE"]),
        ("domain.cells[3]=8", ["no such place"]),
        ("scheme.cfl=0.5\norder = 1", ["--set scheme.cfl"]),
        ("compute.device_memory=1 kB", ["needs", "only 0.977 KiB"]),
        ("compute.device_memory=8 apples", ["8 GiB"]),
    ],
)
def test_a_mistake_in_a_setting(host, setting, fragments):
    assert_refused(host(GOOD, setting, status=2), *fragments)


def test_cells_that_no_patch_divides(host):
    assert_refused(host(blast(257, 257), status=2), "domain.cells", "[256, 256]")


@pytest.mark.parametrize("cells", [40_000, 2**30])
def test_a_case_that_does_not_fit(solve, cells):
    assert_refused(
        solve(blast(cells, cells, cells), status=2), "domain.cells", "needs", "available"
    )


def test_a_shape_that_hits_no_cell(host):
    run = host(blast(48, 32), "constants.size=0", status=2)
    assert_refused(run, "initial.add[0].shape", "hits no cell")


def test_a_shape_that_cancels(host):
    add = [{"variable": "u", "total": 1, "shape": "sin(2 * pi * x)"}]
    assert_refused(host(changed(scalar(), initial={"add": add}), status=2), "shape", "cancel")


def test_nothing_sets_the_step(host):
    assert_refused(host(scalar("0", "0") | {"time": {"steps": 3}}, status=2), "time", "'step'")


def test_dots_in_comments_and_expressions_are_not_keys(host):
    pieces = "".join(f"x < 0.{k:02} ? 1.5 : " for k in range(1, 50))
    text = "# " + ". " * 100 + "it's\n" + toml_text(scalar(initial=pieces + "1.5"))
    assert host(text).summary["extrema"]["u"] == {"min": 1.5, "max": 1.5}


def test_an_absent_device(host):
    if not any(line.startswith("cuda: unavailable") for line in device_list()):
        pytest.skip("this machine has a GPU")
    assert_refused(host(GOOD, "compute.device=cuda", status=2), "compute.device", "unavailable")


def test_no_compiler(host, tmp_path):
    env = {"PATH": str(tmp_path), "HUGONIOT_CACHE": str(tmp_path / "cache")}
    assert_refused(host(GOOD, status=2, env=env), "no C++ compiler", "g++")


@pytest.mark.parametrize(
    ("change", "fragment"),
    [
        ({"equation": {"flux_x": ["u", "u"]}}, "one expression for each unknown"),
        ({"equation": {"flux_x": ["x * u"]}}, "cannot depend on x"),
        ({"equation": {"flux_y": ["u"]}}, "no y axis"),
        ({"equation": {"unknowns": ["u;"]}}, "letters, digits"),
        ({"equation": {"unknowns": ["t"]}}, "reserved"),
        ({"equation": {"flux_x": ['u); system("id"']}}, "expected an operator"),
        ({"initial": {"u": "u"}}, "cannot depend on the unknowns"),
        ({"boundary": {"all": "wall"}}, "a wall reverses"),
    ],
)
def test_a_mistake_with_an_inline_equation(host, change, fragment):
    assert_refused(host(changed(scalar(), **change), status=2), fragment)


PAST_A_LIMIT = {
    "1 MiB": GOOD + "#" * 2**20,
    "key is nested deeper than the limit of 64": "a." * 300_000 + "a = 1",
    "maximum nested value depth": "a = " + "[" * 100_000,
    "expression is nested deeper": GOOD.replace("x < jump", "(" * 1000),
    "100000 characters": GOOD.replace("x < jump", "1+" * 100_000),
    "limit of 64": toml_text(scalar(unknowns=[f"u{k}" for k in range(65)])),
    "refer to one another deeper": GOOD
    + "[definitions]\n"
    + "".join(f'd{k} = "d{k + 1}"\n' for k in range(900)),
}


@pytest.mark.parametrize("fragment", PAST_A_LIMIT)
def test_input_past_a_limit(host, fragment):
    assert_refused(host(PAST_A_LIMIT[fragment], status=2), fragment)


@pytest.mark.parametrize(
    ("arguments", "fragment"),
    [
        (["run", "absent.toml"], "cannot read absent.toml: No such file"),
        (["run", "."], "Is a directory"),
        (["rnu"], "did you mean 'run'"),
        (["run"], "CASE is required"),
        (["examples", "sodd"], "did you mean 'sod'"),
    ],
)
def test_a_mistake_on_the_command_line(arguments, fragment):
    process = hugoniot(*arguments)
    assert process.returncode == 2
    assert fragment in process.stderr


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + GOOD.replace("\n", "\r\n"),
        GOOD.replace("[64]", "[64.0]").replace("[1]", "[1.0]").replace("= 1\n", "= 1.0\n"),
        GOOD.replace("euler", "Euler").replace("outflow", "OUTFLOW"),
        GOOD.replace("[64]", "64").replace("[0]", "0").replace("[1]", '"2 * jump"'),
        GOOD.replace("pressure = 1", 'energy = "1 * (1 / (1.4 - 1))"'),
    ],
    ids=["bom and crlf", "whole floats", "letter case", "no lists in 1d", "unknowns"],
)
def test_ordinary_variations_give_the_same_run(host, text):
    assert host(text).summary["checksum"] == host(GOOD).summary["checksum"]


def test_settings_are_toml_or_else_text(host):
    case = changed(sod(), domain={"cells": [128]}, scheme={"riemann": "hll"}, time={"end": 0.05})
    expected = host(case).summary["checksum"]
    for cells in ["domain.cells=[ 128 ]", "domain.cells[0]=2^7"]:
        run = host(sod(), cells, "scheme.riemann=hll", "time.end=1/20")
        assert run.summary["checksum"] == expected


def test_definitions_that_double_at_every_level_stay_small(host):
    definitions = {"d0": "x"} | {f"d{k + 1}": f"(d{k} + d{k}) / 2" for k in range(50)}
    case = changed(scalar(initial="d50"), definitions=definitions, time={"end": 0})
    assert host(case).summary["totals"]["u"]["initial"] == 0.5
