"""Derived variables, the history, and the pictures and frames that show them."""

import shutil

import numpy as np
import pytest

from curved_cases import MESHES, stirred_gas
from harness import ROOT, box, changed, of_which, optional_module
from test_field_file import meshes_of

LATEST = ["--restart", "latest"]
WAVE = {
    "constants": {"n": 32},
    "equation": {"name": "advection", "velocity": [1, 0.5]},
    "domain": box("n", "n", patch=8),
    "initial": {"u": "sin(2 * pi * x) * cos(2 * pi * y)"},
    "boundary": {"all": "periodic"},
    "time": {"end": 1},
    "output": {
        "derived": {"slope": "dx_u", "steepness": "hypot(slope, dy_u)", "clock": "t + x"},
        "history": {"squares": "u^2", "gradients": "steepness^2", "now": "t"},
        "maxima": ["steepness", "clock"],
        "probe": [{"name": "p", "at": [0.26, 0.51]}],
    },
    "exact": {"slope": "2 * pi * cos(2 * pi * (x - t)) * cos(2 * pi * (y - t / 2))"},
}


def result_of(run):
    return optional_module("hugoniot").Result(run.folder)


def pixels_of(run, name):
    return optional_module("matplotlib.image").imread(run.folder / f"{name}_0001.png")[..., :3]


@pytest.mark.parametrize(
    "scheme",
    [{}, pytest.param({"method": "rkdg", "order": 3}, marks=pytest.mark.slow)],
    ids=["fv", "rkdg"],
)
def test_a_derived_variable_is_a_variable_like_any_other(solve, scheme):
    run = solve(changed(WAVE, scheme=scheme))
    assert run.error("slope") < 0.05 * 2 * np.pi
    assert run.summary["extrema"]["max_steepness"]["max"] == pytest.approx(2 * np.pi, rel=0.05)
    assert run.field("max_clock") == pytest.approx(run.field("clock"), abs=0.02)
    probe = run.table("probe_p")
    assert probe["clock"] - probe["t"] == pytest.approx(0.26, abs=0.01)
    exact = (
        2
        * np.pi
        * np.cos(2 * np.pi * (0.26 - probe["t"]))
        * np.cos(2 * np.pi * (0.51 - probe["t"] / 2))
    )
    assert probe["slope"] == pytest.approx(exact, abs=0.7)
    history = run.table("history")
    assert history["now"] == pytest.approx(history["t"], abs=1e-15)
    assert history["squares"][0] == pytest.approx(0.25, rel=1e-14)
    assert history["gradients"][0] == pytest.approx(2 * np.pi**2, rel=0.015)
    assert len(history) == 1 + -(-run.summary["steps"] // 10)
    assert history["t"][[0, -1]].tolist() == [0, 1]


@pytest.mark.parametrize("every", [[], ["output.history_every=0.13"], ["output.history_every=0"]])
def test_the_history_is_the_same_on_any_ranks_and_across_stops_and_changes_no_step(solve, every):
    case = changed(WAVE, checkpoint={"every_steps": 17})
    whole = solve(case, *every)
    assert whole.outcome() == solve(case).outcome()
    broken = solve(case, *every, "time.steps=25", ranks=3)
    solve(case, *every, "time.steps=45", options=LATEST, into=broken.folder)
    earlier = ["--restart", broken.folder / "checkpoint_34.h5"]
    solve(case, *every, options=earlier, into=broken.folder, ranks=2)
    for name in ("history.csv", "probe_p.csv"):
        assert broken.text(name) == whole.text(name)
    assert broken.outcome() == whole.outcome()


@pytest.mark.slow
def test_a_history_with_other_columns_is_kept_aside(host):
    case = changed(WAVE, checkpoint={"every_steps": 17})
    first = host(case, "time.steps=17")
    rows = first.text("history.csv")
    host(case, "output.history.mean=u", options=LATEST, into=first.folder)
    assert first.text("earlier_history_1.csv") == rows
    assert "mean" in first.table("history").dtype.names


def test_a_restart_keeps_the_meaning_of_each_column(host):
    case = changed(WAVE, checkpoint={"every_steps": 17})
    first = host(case, "output.history.mean=u", "time.steps=17")
    before = first.text("history.csv")
    second = host(case, "output.history.mean=2 * u", options=LATEST, into=first.folder, status=2)
    assert "output.history.mean is 2 * u, but the checkpoint" in second.stderr
    assert first.text("history.csv") == before
    elsewhere = ["--restart", str(first.folder / "checkpoint_17.h5")]
    host(case, "output.history.mean=2 * u", options=elsewhere)


def test_a_restart_keeps_the_meaning_of_a_maximum(host):
    case = WAVE | {
        "checkpoint": {},
        "output": {"derived": {"w": "u"}, "maxima": ["w"]},
        "exact": {},
    }
    elsewhere = ["--restart", str(host(case, "time.steps=3").folder / "checkpoint_3.h5")]
    second = host(case, "output.derived.w=2 * u", options=elsewhere, status=2)
    assert "its running maxima continue" in second.stderr


@pytest.mark.slow
@pytest.mark.parametrize("residency", ["offload", "stream"])
def test_a_history_needs_no_resident_state(solve, residency):
    output = {"history": {"gradients": "dx_u^2 + dy_u^2", "moment": "x * u"}}
    case = WAVE | {"output": output, "exact": {}, "time": {"end": 0.3, "step": 0.01}}
    other = solve(case, f"compute.residency={residency}")
    assert other.text("history.csv") == solve(case).text("history.csv")


@pytest.mark.slow
@pytest.mark.parametrize("criterion", of_which([({"tolerance": 3},), ({},)], ({"tolerance": 3},)))
def test_a_mesh_may_follow_a_derived_variable(solve, criterion):
    case = changed(
        WAVE,
        initial={"u": "exp(-((x - 0.3 - t)^2 + (y - 0.3 - t / 2)^2) / 0.01)"},
        refinement={"levels": 2, "variable": "steepness"} | criterion,
        time={"end": 0.2, "stepping": "local"},
    )
    run = solve.assert_split_is_invisible(case, 4)
    assert run.field("level")[64 + 9, 51] == 2
    assert run.field("level")[0, -1] < 2


@pytest.mark.slow
def test_derivatives_keep_order_2_at_the_boundary_and_at_level_jumps(solve):
    case = changed(
        WAVE,
        initial={"u": "x^2 + x * y"},
        boundary={"all": "outflow"},
        refinement={"levels": 2, "region": "hypot(x, y) < 0.3"},
        time={"end": 0},
        exact={"slope": "2 * x + y"},
    )
    assert solve(case).error("slope", "linf") < 1e-12


@pytest.mark.slow
@pytest.mark.parametrize("name", of_which([("ring",), ("r, z",), ("shell",)], ("shell",)))
def test_derivatives_are_covariant_and_by_length(solve, name):
    """A rotation about the axis, and an expansion from it."""
    mesh = MESHES[name]
    axes = "xyz"[: len(mesh.basis)]
    derived = {
        "divergence": " + ".join(f"d{a}_velocity_{a}" for a in axes),
        "squares": " + ".join(f"d{a}_velocity_{b}^2" for a in axes for b in axes),
    }
    case = mesh.case(
        equation={"name": "euler"},
        initial={"density": 1, "pressure": 1}
        | mesh.vector("velocity", "X - 2 * Y", "Y + 2 * X", 0),
        boundary={"all": "outflow"},
        time={"end": 0},
        output={"derived": derived},
        exact={"divergence": 2, "squares": 10},
    )
    run = solve(case, "constants.n=32")
    assert run.error("divergence", "linf") < 0.02
    assert run.error("squares", "linf") < 0.1


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ({"derived": {"u": "2 * x"}}, "there is such a variable already"),
        ({"derived": {"a": "b", "b": "a"}}, "defined in terms of itself"),
        ({"derived": {"a": "u^2", "b": "dx_a"}}, "only the equation's variables have derivatives"),
        ({"derived": "u"}, "a table such as"),
        ({"history": {"a b": "u"}}, "letters, digits and _"),
        ({"history_every": 1}, "has no output.history"),
        ({"images": [{"variable": "u", "range": [1, 0]}]}, "the lowest value first"),
        ({"images": [{"variable": "u", "range": [0, 1], "log": True}]}, "must be positive"),
        ({"images": ["u", {"variable": "u"}]}, "needs a 'name'"),
    ],
)
def test_a_mistaken_measure_is_refused(host, output, message):
    assert message in host(WAVE | {"output": output, "exact": {}}, status=2).stderr


def test_a_picture_takes_a_range_a_logarithmic_scale_and_a_mask(host):
    images = [
        {"variable": "ramp", "range": [0, 1]},
        {"variable": "power", "range": [1, 1e4], "log": True},
        {"variable": "ramp", "name": "cut", "range": [0, 1], "mask": "y > 0.5 && ramp > 0"},
        {"variable": "ramp", "name": "clipped", "range": [0, 0.5]},
        {"variable": "signed", "log": True},
    ]
    output = {"derived": {"ramp": "x", "power": "1e4^x", "signed": "y - 0.5"}, "images": images}
    run = host(WAVE | {"output": output, "exact": {}, "time": {"end": 0.01}})
    ramp, power, cut, clipped, signed = (
        pixels_of(run, name)[48 : 48 + 768, 120 : 120 + 768]
        for name in ("ramp", "power", "cut", "clipped", "signed")
    )
    assert (signed[384:] == 1).all()
    assert power == pytest.approx(ramp, abs=1 / 255 + 1e-6)
    assert (cut[:384] == 1).all()
    assert (cut[384:] == ramp[384:]).all()
    assert (clipped[:, 384:] == clipped[0, -1]).all()
    assert sorted(run.summary["extrema"]) == ["power", "ramp", "signed", "u"]


def marked(name, **sections):
    """A gas that flows along the axis or across it, and shows where each of its cells lies."""
    mesh = MESHES[name]
    case = changed(stirred_gas(mesh), time={"end": 0.02}, **sections)
    wind = mesh.vector("wind", *((1, 0, 0) if mesh.coordinates == "polar" else (0, 0, 1)))
    return changed(
        case, output={"derived": {"at_0": "X", "at_1": "Y", "at_2": "Z"} | wind, "every": 0.01}
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    of_which([(name,) for name in ("ring", "r, theta", "ball", "globe")], ("ring",), ("ball",)),
)
def test_vtk_reads_a_curved_mesh_in_its_true_shape(host, name):
    vtk = optional_module("vtk")
    from vtk.util.numpy_support import vtk_to_numpy

    moving = {"levels": 1, "region": "X > 1.5 - 100 * t", "every": 1}
    case = marked(name, domain={"patch": 8}, **({"refinement": moving} if name == "ring" else {}))
    run = host(case, ranks=3)
    order = [0, 2, 1] if name == "r, theta" else [0, 1, 2]
    counts = []
    for _, mesh in meshes_of(run.folder / "fields.vtkhdf"):
        centres, sizes = vtk.vtkCellCenters(input_data=mesh), vtk.vtkCellSizeFilter(input_data=mesh)
        centres.Update()
        sizes.Update()
        array = {
            each: vtk_to_numpy(mesh.GetCellData().GetArray(each))
            for each in ("at_0", "at_1", "at_2", "wind")
        }
        places = np.array([array[f"at_{axis}"] for axis in order]).T
        assert vtk_to_numpy(centres.GetOutput().GetPoints().GetData()) == pytest.approx(
            places, abs=0.015
        )
        assert abs(array["wind"] - array["wind"][0]).max() < 1e-12 or name == "globe"
        size = vtk_to_numpy(
            sizes.GetOutput().GetCellData().GetArray("Volume" if name == "ball" else "Area")
        )
        whole = np.pi / 2 if name == "r, theta" else run.table("history")["volume"][0]
        assert size.min() > 0
        assert size.sum() == pytest.approx(whole, rel=0.02)
        counts.append(len(size))
    assert len(counts) == 3
    assert (counts[0] < counts[-1]) == (name == "ring")


@pytest.mark.slow
def test_python_and_pictures_show_an_adaptive_curved_mesh(host):
    moving = {"levels": 1, "region": "X > 1.5 - 100 * t", "every": 1}
    case = marked("ring", domain={"patch": 8}, refinement=moving)
    run = host(changed(case, output={"images": [{"variable": "at_0", "range": [-1, 1]}]}))
    result = result_of(run)
    radius, angle = result.axes(level=0)
    assert radius == pytest.approx(0.25 * 4 ** ((np.arange(16) + 0.5) / 16))
    assert result.grid("at_0", frame=0, level=0) == pytest.approx(np.outer(radius, np.cos(angle)))
    for level in (0, 1):
        mass = (result.grid("density", level=level) * result.volumes(level=level)).sum()
        assert mass == pytest.approx(result.table("history")["mass"][-1], rel=1e-13)
    assert result.plot("density", host.folder / "plot.png").get_xlim() == pytest.approx((-1, 1))
    picture = pixels_of(run, "at_0")[48 : 48 + 768, 120 : 120 + 768]
    assert (picture[[384, 5], [384, 5]] == 1).all()
    assert picture[100, 600] == pytest.approx(picture[767 - 100, 600])
    assert picture[384, 700].sum() > picture[384, 60].sum() + 1


@pytest.mark.slow
def test_the_stored_folder_of_a_curved_mesh_opens_and_goes_on(host):
    folder = shutil.copytree(
        ROOT / "tests" / "stored_folders" / "curved_format_3", host.new_folder()
    )
    before = optional_module("hugoniot").Result(folder).grid("density")
    run = host(folder / "case.toml", "time.steps=12", options=LATEST, into=folder)
    result = result_of(run)
    assert len(result.times) == 3
    assert "warning" not in run.stderr
    mass = run.table("history")["mass"]
    assert len(mass) == 3
    assert (before * result.volumes()).sum() == pytest.approx(mass[0], rel=1e-13)
    assert (result.grid("density") * result.volumes()).sum() == pytest.approx(mass[0], rel=1e-13)
