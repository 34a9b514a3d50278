"""Python reads and writes the state of a run between its steps."""

import gc
import re
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

from cases import adaptive_blast
from earthquakes import QUAKE
from harness import ROOT, box, changed, of_which, optional_module
from test_python import BLAST, finished, script

hg = pytest.importorskip("hugoniot", reason="the package is not built; ./dev test does that")

FLAT = {name: table for name, table in adaptive_blast(32, 32).items() if name != "refinement"}
SOUND = {
    "equation": {"name": "acoustic"},
    "fields": {"density": 1, "sound_speed": 1},
    "domain": box(64),
    "initial": {"pressure": "exp(-((x - 0.5) / 0.1)^2)"},
    "boundary": {"all": "wall"},
    "time": {"steps": 20},
}


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def on(solve, case, **sections):
    return hg.Case(**changed(changed(case, compute={"device": solve.device}), **sections))


def checksum(result):
    return result.summary["checksum"]


VARIANTS = {
    "plain": {},
    "walls that give values": {"boundary": {"x_lower": {"density": 1, "pressure": 1}}},
    "single precision": {"compute": {"precision": "f32"}},
    "offloaded": {"compute": {"residency": "offload"}},
    "streamed": {"compute": {"residency": "stream"}, "time": {"step": 1e-3}},
    "packed": {"compute": {"mantissa_bits": 20}},
    "rkdg": {"scheme": {"method": "rkdg", "order": 3}},
    "fd": {"scheme": {"method": "fd"}},
}


@pytest.mark.parametrize("variant", of_which([(name,) for name in VARIANTS], ("plain",)))
def test_an_edit_gives_the_run_that_starts_from_the_edited_state(solve, variant):
    """The ghost cells and the step must follow the edit."""
    case = changed(FLAT, time={"steps": 10}) | {"initial": {"density": 1, "energy": 1}}
    bump = "1 + 3 * max(0, 1 - x^2 - y^2)^4"
    with on(
        solve, case | {"initial": {"density": 1, "energy": bump}}, **VARIANTS[variant]
    ).start() as run:
        with run.read(numpy=True) as state:
            wanted = state["energy"].copy()
        expected = run.finish()
    with on(solve, case, **VARIANTS[variant]).start() as run:
        with run.edit(numpy=True) as state:
            state["energy"] = wanted
        assert checksum(run.finish()) == checksum(expected)


@pytest.mark.parametrize("stepping", of_which([("global",), ("local",)], ("global",)))
def test_an_edit_that_changes_nothing_changes_no_bit(solve, stepping):
    case = on(solve, BLAST, **({"time": {"stepping": stepping}} if stepping == "local" else {}))
    with case.start() as run:
        while not run.finished:
            run.step()
            with run.edit(numpy=True) as state:
                state["energy"][...] *= 1
        assert checksum(run.finish()) == checksum(case.run())


MESHES = {
    "adaptive": (BLAST, 4, 4 / 3),
    "elements": (changed(FLAT, scheme={"method": "rkdg", "order": 3}), 4, 4 / 3),
    "polar": (
        changed(
            FLAT,
            domain={
                "coordinates": "polar",
                "lower": [1, 0],
                "upper": [2, "2 * pi"],
                "spacing": ["log", "uniform"],
            },
        )
        | {"boundary": {"x_lower": "wall", "x_upper": "wall"}}
        | {"initial": {"density": "x", "pressure": "2 + sin(y)"}},
        3 * np.pi,
        7.5 * np.pi,
    ),
}


@pytest.mark.parametrize("name", of_which([(name,) for name in MESHES], ("adaptive",)))
def test_the_patches_tell_where_they_lie(solve, name):
    case, volume, second_moment = MESHES[name]
    with on(solve, case).start() as run:
        run.step(8)
        copy = run.state()
        with run.read(numpy=True) as state:
            x, y = state.centres
            assert x.shape == y.shape == state["density"].shape == state.volumes.shape
            assert state.volumes.sum() == pytest.approx(volume)
            assert (state.volumes * x**2).sum() == pytest.approx(second_moment, rel=2e-3)
            mass = (state.volumes * state["density"]).sum()
            assert mass == pytest.approx(copy.summary["totals"]["density"]["final"])
            finest = state.levels == len(copy.summary["patches_by_level"]) - 1
            if name != "elements":
                seen = copy.grid("momentum_y")[tuple(each[finest] for each in state.indices)]
                assert finest.any()
                assert np.array_equal(seen, state["momentum_y"][finest])


def test_a_view_is_the_state_itself_and_becomes_a_copy_if_it_is_kept(host):
    case = on(host, FLAT)
    with case.start() as run:
        run.step(2)
        with run.read() as state:
            place = state["density"].ctypes.data
            with pytest.raises(ValueError, match="read-only"):
                state["density"][...] = 0
        with run.edit() as state:
            kept = state["density"]
            assert not state.is_copy
            assert kept.ctypes.data == place
        with pytest.raises(hg.Error, match="given back"):
            state["density"]
        before = kept.copy()
        run.step(3)
        assert np.array_equal(kept, before)
        kept[...] = np.nan
        assert checksum(run.finish()) == checksum(case.run())
    del run
    gc.collect()
    assert np.isnan(kept).all()


def test_an_inadmissible_edit_names_its_cell_and_can_be_mended(solve):
    case = on(solve, FLAT)
    with case.start() as run:
        named = pytest.raises(hg.NumericalError, match=r"(?s)after an edit.*x = -0.96875")
        with named, run.edit(numpy=True) as state:
            state["density"][0, 0, 0] *= -1
        with run.edit(numpy=True) as state:
            state["density"][0, 0, 0] *= -1
        assert checksum(run.finish()) == checksum(case.run())
    run = case.start("left")
    with pytest.raises(hg.NumericalError), run.edit(numpy=True) as state:
        state["energy"] = np.nan
    with pytest.raises(hg.NumericalError, match="after an edit"):
        run.close()
    assert hg.Result("left").status == "failed"
    assert not list(Path("left").glob("checkpoint*"))


def test_misuse_is_refused_and_the_run_goes_on(host):
    with on(host, FLAT).start() as run:
        with run.edit() as state:
            with pytest.raises(hg.InputError, match="no unknown or field 'pressure'"):
                state["pressure"]
            for call in (run.step, run.state, run.finish, run.close, run.read().__enter__):
                with pytest.raises(hg.Error, match="waits for the end of the block"):
                    call()
        with pytest.raises(KeyError), run.edit():
            raise KeyError
        assert run.finish().status == "finished"
    with pytest.raises(hg.Error, match="closed"), run.edit():
        pass


@pytest.mark.exhaustive
def test_tetrahedra_are_refused(host):
    with on(host, QUAKE).start() as run, pytest.raises(hg.InputError, match="no patches"):
        run.edit().__enter__()


def test_edited_fields_hold_across_a_restart(solve):
    expected = on(solve, SOUND, fields={"sound_speed": 2}).run()
    case = on(solve, SOUND, checkpoint={"every_steps": 7})
    with case.start("run") as run:
        with run.edit(numpy=True) as state:
            state["sound_speed"] *= 2
        run.step(7)
        with run.edit(numpy=True) as state:
            state["pressure"] *= 2
            state["velocity_x"] *= 2
    with pytest.raises(hg.InputError, match="fields were open to an edit"):
        case.changed(fields={"density": 3}).run("run", restart="latest")
    found = case.run("run", restart="latest")
    assert found.grid("pressure") == pytest.approx(2 * expected.grid("pressure"), abs=1e-14)


@pytest.mark.exhaustive
def test_fields_that_a_regrid_would_sample_again_are_read_only(solve):
    refined = on(
        solve, SOUND, domain=box(16, 16, patch=8), refinement={"levels": 1, "region": "x < 0.3"}
    )
    with refined.start() as run, run.edit(numpy=True) as state:
        assert not state["sound_speed"].flags.writeable
        assert state["pressure"].flags.writeable


def test_each_rank_edits_its_own_patches_and_all_meet_a_fault(solve):
    text = f"""
        case = hg.Case(**{changed(BLAST, compute={"device": solve.device})!r})
        with case.start() as run:
            run.step(5)
            with run.edit(numpy=True) as state:
                state["energy"] *= 1 + state.centres[0] ** 2
            for tries in range(2):
                try:
                    with run.edit(numpy=True) as state:
                        state["density"] *= -1 if hg.rank() == hg.ranks() - 1 else 1
                except hg.NumericalError:
                    assert tries == 0
            try:
                with run.edit(numpy=True) as state:
                    kept = state["energy"]
                    kept *= 2
                    raise KeyError
            except KeyError:
                kept[...] = -1
            checksum = run.finish().summary["checksum"]
        if hg.rank() == 0:
            print(checksum)
    """
    one, three = (finished(script(text, ranks)) for ranks in (1, 3))
    assert one.returncode == three.returncode == 0, one.stderr + three.stderr
    assert one.stdout == three.stdout


@pytest.mark.parametrize("library", ["cupy", "torch"])
def test_a_gpus_state_is_edited_where_it_lies(gpu, library):
    arrays = optional_module(library)
    case = on(gpu, FLAT)
    with case.start() as run:
        for _ in range(3):
            run.step(2)
            with run.edit(numpy=True) as state:
                state["energy"] *= 1.5
        expected = run.finish()
    with case.start() as run:
        for _ in range(3):
            run.step(2)
            with run.edit() as state:
                assert not state.is_copy
                kept = arrays.from_dlpack(state["energy"])
                kept *= 1.5
            kept[...] = -1
        assert checksum(run.finish()) == checksum(expected)
    del run
    gc.collect()
    assert float(kept.max()) == -1


def test_a_gpus_state_can_be_indexed_and_jax_reads_it(gpu, monkeypatch):
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    monkeypatch.setenv("JAX_ENABLE_X64", "1")
    optional_module("cupy")
    jax = optional_module("jax")
    with on(gpu, FLAT).start() as run:
        with run.edit() as state:
            state["density"][...] *= 2
            state["momentum_x"] = state.centres[0] / 100
            with pytest.raises(hg.InputError, match="numpy=True"):
                np.asarray(state["density"])
        with run.read() as state:
            seen = jax.dlpack.from_dlpack(state.unknowns)
        with run.read(numpy=True) as state:
            expected = state.unknowns
            assert state["density"].min() == 2
            assert np.array_equal(state["momentum_x"], state.centres[0] / 100)
        run.step(3)
        assert np.array_equal(seen, expected)


def example(name, capsys, monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", [name, *arguments])
    names = runpy.run_path(str(ROOT / "examples" / "python" / name))
    return names, [float(each) for each in re.findall(r"\d+\.\d+", capsys.readouterr().out)]


@pytest.mark.slow
def test_self_gravity_from_python_has_the_growth_rate_of_jeans(capsys, monkeypatch):
    _, (rate, _) = example("jeans.py", capsys, monkeypatch)
    assert rate == pytest.approx(np.sqrt(200 - 8 * np.pi**2), rel=2e-3)


@pytest.mark.exhaustive
def test_a_forcing_from_python_puts_in_its_power_and_no_momentum(capsys, monkeypatch):
    names, (mach,) = example("driven_turbulence.py", capsys, monkeypatch, "16")
    result = names["result"]
    history = result.table("history")
    assert np.interp(0.1, history["t"], history["kinetic"]) == pytest.approx(0.05, rel=0.15)
    assert abs(result.summary["totals"]["momentum_x"]["final"]) < 1e-12
    assert 0.5 < mach < 1.5
    assert Path("turbulence.gif").exists()
