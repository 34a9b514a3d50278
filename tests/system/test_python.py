"""The Python package: cases, runs and results."""

import json
import os
import pickle
import shutil
import signal
import subprocess
import sys
import textwrap
import threading
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from cases import adaptive_blast, sod
from earthquakes import QUAKE, frames_of
from harness import (
    ROOT,
    Run,
    box,
    changed,
    hugoniot,
    launcher,
    of_which,
    optional_module,
    toml_text,
)

hg = pytest.importorskip("hugoniot", reason="the package is not built; ./dev test does that")

BLAST = changed(
    adaptive_blast(32, 32),
    output={
        "every": 0.02,
        "line": [{"name": "a b", "from": [-1, 0.3], "to": [1, 0.3]}],
        "probe": [{"name": "p", "at": [0.3, 0.3]}],
    },
)
LONG = changed(sod(), time={"end": 1e6}, output={"fields": False})


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def script(text, ranks=1):
    Path("script.py").write_text("import hugoniot as hg\n" + textwrap.dedent(text))
    return [*launcher(ranks), sys.executable, "script.py"]


def finished(command):
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)


def as_commands(result):
    return Run(subprocess.CompletedProcess([], 0), result.folder)


def test_a_file_keywords_and_the_command_give_one_result(solve):
    expected = solve(BLAST)
    device = {"compute": {"device": solve.device}}
    Path("other.toml").write_text(toml_text(changed(BLAST, time={"steps": 1, "end": 1e-3})))
    from_file = hg.Case("other.toml", time={"steps": 60, "end": None}, **device)
    for case in (hg.Case(**BLAST, **device), from_file):
        assert as_commands(kept := case.run()).outcome() == expected.outcome(), kept
    assert from_file.changed(refinement=None).check().cells == 32 * 32


def test_a_result_has_the_arrays_of_the_commands_files(host):
    run = host(BLAST)
    result = hg.Result(run.folder)
    assert (result.status, result.steps, result.times.tolist()) == ("finished", 60, run.times())
    for table, name in [(result.line("a b"), "line_a b"), (result.probe("p"), "probe_p")]:
        assert list(table) == list(run.table(name).dtype.names)
        assert np.array_equal(table["pressure"], run.table(name)["pressure"])
    for frame in (0, -1):
        finest = run.field("energy", frame)
        assert np.array_equal(result.grid("energy", frame=frame), finest)
        means = finest.reshape(32, 4, 32, 4).mean(axis=(1, 3))
        assert np.allclose(result.grid("energy", frame=frame, level=0), means, rtol=1e-14, atol=0)
    assert np.allclose(result.axes(level=1)[1], np.linspace(-1, 1, 129)[1::2])
    for wrong, message in [
        (lambda: result.grid("densty"), "did you mean 'density'"),
        (lambda: result.grid("density", level=3), "levels 0 to 2"),
        (lambda: result.grid("density", frame=99), "frames 0 to"),
        (lambda: result.line("axis"), "it has a b"),
        (lambda: result.cells("density"), "for tetrahedra"),
        (lambda: hg.Result("nowhere"), "no summary.json"),
    ]:
        with pytest.raises(hg.InputError, match=message):
            wrong()


@pytest.mark.slow
def test_a_plot_shows_the_middle_slice_of_an_adaptive_mesh(host):
    result = hg.Result(
        host(changed(adaptive_blast(16, 16, 16, levels=1), time={"steps": 9})).folder
    )
    image = result.plot("density", "slice.png").images[0]
    assert np.array_equal(image.get_array().T, result.grid("density")[:, :, 16])
    assert np.allclose(image.get_extent(), [-1, 1, -1, 1])
    assert Image.open("slice.png").size == (960, 720)


def test_tetrahedra_are_stepped_read_and_drawn():
    with hg.Case(**QUAKE).start("out") as run:
        run.step(12)
        state, result = run.state(), run.close()
    slip = result.cells("slip_x", part="fault")
    expected = list(frames_of(Path("out/fault.vtkhdf")))[-1]
    assert np.array_equal(slip.values, expected["slip_x"])
    assert np.allclose(slip.points[slip.corners].mean(axis=1), expected["at"], atol=1e-6)
    assert np.array_equal(state.cells("velocity_x").values, result.cells("velocity_x").values)
    assert len(result.fault_probe("a")["t"]) > 1
    assert result.plot("slip_x", "fault.png", part="fault").get_ylabel() == "z"
    paths = result.plot("velocity_x", "cut.png").collections[0].get_paths()
    x, y = np.array([path.vertices for path in paths]).T
    assert np.abs((x[:-1] * y[1:] - x[1:] * y[:-1]).sum(axis=0)).sum() / 2 == pytest.approx(1)


def test_stepping_changes_no_bit_and_shows_each_state(solve):
    case = hg.Case(**BLAST, compute={"device": solve.device})
    whole, part = case.run(), case.changed(time={"steps": 7}).run()
    with case.start() as run:
        run.step()
        run.step(6)
        early = run.state()
        while not run.finished:
            run.step(11)
        assert as_commands(run.close()).outcome() == as_commands(whole).outcome()
    assert early.summary["checksum"] == part.summary["checksum"]
    assert np.array_equal(early.grid("energy"), part.grid("energy"))
    assert np.array_equal(early.probe("p")["energy"], part.probe("p")["energy"])
    assert np.array_equal(early.line("a b")["energy"], part.line("a b")["energy"])


def test_a_run_lands_on_times_and_goes_on_after_it_is_closed():
    case = hg.Case(**sod()).changed(time={"end": 0.4, "step": 1e-3}, output={"every": 0.1})
    with case.start("out") as run:
        for time in (0.0125, 0.3):
            run.advance_to(time)
            assert run.time == pytest.approx(time, rel=1e-15)
        # The third frame is due at 0.1 * 3, just after 0.3.
        assert (run.steps, len(hg.Case(**sod()).run().times)) == (301, 2)
        with pytest.raises(hg.InputError, match="cannot advance"):
            run.advance_to(0.2)
    assert hg.Result("out").status == "stopped"
    result = case.run("out", restart="latest")
    assert (result.steps, len(result.times)) == (401, 5)
    assert not list(Path("out").glob(".state*"))


@pytest.mark.parametrize(
    ("scheme", "shape", "tolerance"),
    [({"order": 5}, (16, 8), 0), ({"method": "rkdg", "order": 3}, (48, 24), 1e-13)],
)
@pytest.mark.slow
def test_an_array_with_a_value_for_each_cell_comes_back(scheme, shape, tolerance, caplog):
    values = np.random.default_rng(1).random(shape)
    case = hg.Case(
        equation={"name": "advection"},
        domain=box(16, 8, lower=np.array([-1.0, 0.5])),
        scheme=scheme,
        initial={"u": values},
        boundary={"all": "periodic"},
        time={"steps": np.int64(0)},
    )
    for given in (values, np.asfortranarray(values)):
        back = case.changed(initial={"u": given}).run().grid("u")
        assert np.abs(back - values).max() <= tolerance
    np.save("mask.npy", values > 0.5)
    assert np.allclose(case.changed(initial={"u": Path("mask.npy")}).run().grid("u"), values > 0.5)
    assert "warning:" not in caplog.text
    case.changed(initial={"u": values.T})
    assert "in another order" in caplog.text
    x, y = np.meshgrid(np.linspace(-1, 1, 5), np.linspace(0.5, 1, 3), indexing="ij")
    result = case.changed(initial={"u": {"file": x + 2 * y, "registration": "node"}}).run()
    assert np.allclose(result.grid("u"), np.add.outer(result.axes()[0], 2 * result.axes()[1]))
    for wrong, message in [
        (values[0], "an index for each axis"),
        (values * 1j, "real numbers"),
        (np.ma.masked_greater(values, 0.99), "holes"),
        (lambda x, y: x, "not function"),
    ]:
        with pytest.raises(hg.InputError, match=rf"initial\.u: .*{message}"):
            case.changed(initial={"u": wrong})


def test_a_runs_folder_keeps_its_arrays_and_reproduces_it():
    density = np.linspace(1, 2, 256, dtype=np.float32)
    case = hg.Case(**sod()).changed(initial={"density": density})
    checksum = case.run("first").summary["checksum"]
    case.save("saved/case.toml")
    del case
    Path("first").rename("moved")
    for source in ("moved", "moved", "saved"):
        process = hugoniot("run", f"{source}/case.toml", "-o", "moved", "--overwrite")
        assert process.returncode == 0, process.stderr
        assert hg.Result("moved").summary["checksum"] == checksum
    hg.Case(**sod()).run("moved", overwrite=True)
    assert not list(Path("moved").glob("*.npy"))

    array = next(Path("saved").glob("*.npy"))
    array.write_bytes(array.read_bytes()[:-1])
    assert "is cut off" in hugoniot("check", "saved/case.toml").stderr


def test_errors_are_the_commands_as_exceptions():
    Path("bad.toml").write_text(toml_text(changed(sod(), time={"ende": 1})))
    with pytest.raises(hg.InputError) as raised:
        hg.Case("bad.toml")
    assert f"error: {raised.value}\n" == hugoniot("check", "bad.toml").stderr
    case = hg.Case(**sod())
    with pytest.raises(hg.InputError, match=r"^scheme\.ordr: unknown key; did you mean 'order'"):
        case.changed(scheme={"ordr": 1})
    with pytest.raises(hg.InputError, match=r"^the case: the section \[boundary\] is missing"):
        case.changed(boundary=None)

    run = case.changed(time={"step": 0.003}).start("out")
    with pytest.raises(hg.NumericalError, match="above the stability limit"):
        run.step(4)
    assert (run.finished, hg.Result("out").status) == (True, "failed")
    with pytest.raises(hg.InputError, match="holds another run"):
        case.run("out")
    with pytest.raises(ZeroDivisionError):
        case.run("out", overwrite=True, progress=lambda now: 1 / now.steps)


def test_text_stays_text():
    name = 'a" = 1 ] # é'
    result = hg.Case(**sod(), output={"probe": [{"name": name, "at": [0.5]}]}).run()
    assert len(result.probe(name)["t"]) == result.steps + 1


def test_a_bar_shows_progress_and_threads_take_turns(capsys):
    case, found = hg.Case.example("sod"), []
    threads = [threading.Thread(target=lambda: found.append(case.run())) for _ in range(3)]
    for thread in threads:
        thread.start()
    result = case.run(progress=True)
    for thread in threads:
        thread.join()
    assert [each.summary["checksum"] for each in found] == [result.summary["checksum"]] * 3
    assert "100%|" in capsys.readouterr().err
    assert np.array_equal(
        result.plot("density", "a.png").lines[0].get_ydata(), result.grid("density")
    )


def test_ctrl_c_leaves_a_checkpoint_or_a_run_that_goes_on():
    def interrupt(now):
        if 0 < now.steps < 10:
            os.kill(os.getpid(), signal.SIGINT)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    case = hg.Case(**LONG)
    with pytest.raises(hg.Interrupted) as raised:
        case.run("out", progress=interrupt)
    assert raised.value.result.status == "stopped"
    with case.start("out", restart="latest", progress=interrupt) as run:
        with pytest.raises(KeyboardInterrupt):
            run.advance_to(1e6)
        steps = run.steps
    assert hg.Result("out").steps == steps > raised.value.result.steps
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler


def test_a_stopped_run_keeps_its_checkpoint_and_a_frame_of_its_state():
    case = hg.Case(**LONG).changed(output={"fields": True})
    result = case.run(wall_time=0.2)
    folder, time, density = result.folder, result.time, result.grid("density")
    del result
    with case.start(folder, restart="latest") as run:
        assert run.state().times.tolist() == [time]
        assert (run.state().grid("density") == density).all()
    shutil.rmtree(folder)


@pytest.mark.slow
def test_a_result_is_of_its_own_run_wherever_it_goes():
    case = hg.Case.example("isothermal", time={"steps": 2})
    result = case.run()
    expected, text = result.grid("density"), pickle.dumps(result)
    del result
    assert np.array_equal(pickle.loads(text).grid("density"), expected)
    first = case.run("out")
    assert hugoniot("run", "out/case.toml", "-o", "out", "--overwrite").returncode == 0
    with pytest.raises(hg.InputError, match="no longer holds"):
        first.grid("density")


@pytest.mark.slow
def test_ranks_give_the_same_arrays_and_a_failing_one_ends_the_job():
    # This process has started MPI for itself, which must not mislead the launcher.
    expected = hg.Case(**BLAST).run()
    text = f"""
        import json, pathlib
        with hg.Case(**{BLAST}).start() as run:
            run.step(60)
            sums = [each.grid("energy").sum() for each in (run.state(), run.close())]
        pathlib.Path(f"{{hg.rank()}} of {{hg.ranks()}}").write_text(json.dumps(sums))
        assert hg.Case(**{BLAST}).run().folder.name == "case_2"
        try:
            hg.Case(**{BLAST}).changed(initial={{"density": 1 + hg.rank() // 2}})
        except hg.InputError as error:
            print(error, flush=True)
        assert hg.rank() != 1, "I give up"
        hg.Case(**{BLAST})
    """
    process = finished(script(text, ranks=3))
    assert process.returncode != 0
    assert "I give up" in process.stderr
    assert "[initial] is not that of rank 0" in process.stdout
    assert json.loads(Path("1 of 3").read_text()) == [expected.grid("energy").sum()] * 2
    assert hg.Result("output/case").summary["checksum"] == expected.summary["checksum"]


@pytest.mark.parametrize(
    ("page", "example"),
    [
        ("README.md", None),
        ("docs/python.md", "first"),
        pytest.param("docs/sympy.md", None, marks=pytest.mark.slow),
        pytest.param("docs/second_order.md", None, marks=pytest.mark.slow),
        pytest.param("docs/relativity.md", "gauge_wave", marks=pytest.mark.slow),
    ],
)
@pytest.mark.slow
def test_a_pages_first_script_makes_a_picture(page, example):
    text = (ROOT / page).read_text().split("```python\n")[1].split("```")[0]
    assert not example or hugoniot("examples", f"{example}.py").stdout.endswith(text)
    process = finished(script(text))
    assert process.returncode == 0
    assert all(line.startswith("info: running on") for line in process.stderr.splitlines())
    assert sorted(path.suffix for path in Path().iterdir()) == [".png", ".py"]


def test_xarray_has_the_frames_with_their_coordinates(host):
    optional_module("xarray")
    result = hg.Case(**BLAST, compute={"device": host.device}).run()
    dataset = result.to_xarray()
    assert dataset["pressure"].dims == ("t", "x", "y")
    assert np.array_equal(dataset.t, result.times)
    assert np.array_equal(dataset["pressure"][-1], result.grid("pressure"))
    coarse = result.to_xarray("density", level=0, frames=[0, -1])
    mass = (coarse["density"] * coarse["volume"]).sum(["x", "y"])
    assert mass.values == pytest.approx(result.summary["totals"]["density"]["final"])
    with pytest.raises(hg.InputError, match="did you mean 'density'"):
        result.to_xarray("densty")


@pytest.mark.slow
@pytest.mark.parametrize("dim", of_which([(1,), (2,), (3,)], (2,)))
def test_yt_has_the_levels_and_the_same_integrals(host, dim):
    optional_module("yt")
    case = [sod(), BLAST, changed(adaptive_blast(16, 16, 16), time={"steps": 4})][dim - 1]
    result = hg.Case(**case, compute={"device": host.device}).run()
    dataset = result.to_yt()
    assert dataset.index.max_level == len(result.summary["patches_by_level"]) - 1
    assert dataset.current_time == result.time
    cells = dataset.all_data()
    energy = (cells["stream", "energy"] * cells["index", "cell_volume"]).sum()
    assert float(energy) == pytest.approx(result.summary["totals"]["energy"]["final"])
    place = [each[3 * len(each) // 5 + axis] for axis, each in enumerate(result.axes())]
    index = tuple(3 * len(each) // 5 + axis for axis, each in enumerate(result.axes()))
    found = dataset.point(place + [0.5] * (3 - dim))["stream", "momentum_x"]
    assert float(found[0]) == result.grid("momentum_x")[index]


@pytest.mark.slow
def test_an_animation_has_every_frame_on_one_scale(host):
    result = hg.Case(**BLAST, compute={"device": host.device}).run()
    animation = result.animate("pressure", "films/blast.GIF")
    assert Image.open("films/blast.GIF").n_frames == len(result.times)
    every = [result.grid("pressure", frame=n) for n in range(len(result.times))]
    assert animation._fig.axes[0].images[0].get_clim() == (np.min(every), np.max(every))
