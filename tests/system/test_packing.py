"""A state with a shortened mantissa."""

import h5py
import numpy as np
import pytest

from cases import GAS, SEA, adaptive_blast, blast, scalar, sod
from harness import changed

BLAST = changed(adaptive_blast(32, 32), compute={"mantissa_bits": 20})


def is_shortened(values, bits):
    return not (values.view(np.uint64) & np.uint64((1 << 52 - bits) - 1)).any()


@pytest.mark.parametrize("bits", [9, 36])
def test_a_step_is_the_full_one_rounded_to_nearest(solve, bits):
    """From values that need no rounding themselves."""
    case = changed(
        scalar(initial="floor(200 * sin(9 * x)) / 64"), scheme={"order": 1}, time={"steps": 1}
    )
    full = solve(case).field("u")
    fraction, exponent = np.frexp(full)
    nearest = np.ldexp(np.rint(np.ldexp(fraction, bits + 1)), exponent - bits - 1)
    assert not is_shortened(full, bits)
    assert np.array_equal(solve(case, f"compute.mantissa_bits={bits}").field("u"), nearest)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("case", "bits"),
    [
        (BLAST, 20),
        pytest.param(SEA, 27, marks=pytest.mark.exhaustive),
        pytest.param(GAS, 36, marks=pytest.mark.exhaustive),
    ],
    ids=["blast", "sea", "gas"],
)
def test_a_packed_run_is_close_and_does_not_depend_on_the_split(solve, case, bits):
    packed = changed(case, compute={"mantissa_bits": bits})
    run = solve.assert_split_is_invisible(packed, 4)
    offloaded = solve(
        packed, "compute.residency=offload", "compute.keep_on_device=false", "compute.batch=6"
    )
    assert offloaded.outcome() == run.outcome()
    full = solve(case, "compute.mantissa_bits=52")
    for name in run.summary["totals"]:
        assert is_shortened(run.field(name), bits)
        assert np.abs(run.field(name) - full.field(name)).mean() < 200 * 2.0**-bits * full.largest(
            name
        )


@pytest.mark.exhaustive
def test_narrow_words_read_the_same_in_rows_and_cell_by_cell(host):
    """Its unknowns take 15 bytes and its field 5. Only the fused kernels regroup them."""
    case = changed(SEA, compute={"mantissa_bits": 27})
    assert host(case).outcome() == host(case, "compute.kernel=batched").outcome()


def test_a_back_end_packs_as_the_host_does(host, each):
    case = changed(sod(), compute={"mantissa_bits": 13})
    assert each(case).field("energy") == pytest.approx(host(case).field("energy"), rel=1e-3)
    assert is_shortened(each(case).field("energy"), 13)


@pytest.mark.slow
def test_20_bits_halve_the_state_and_the_transfers(solve):
    case = changed(blast(512, 512), time={"steps": 2}, output={"fields": False})
    full, packed = (solve(case, f"compute.mantissa_bits={bits}").summary for bits in (52, 20))
    assert "packing" not in full
    assert packed["packing"]["bytes_per_cell"] == 16
    assert packed["packing"]["bytes_saved"] == 3 * 512 * 512 * 16
    assert full["memory_bytes"] - packed["memory_bytes"] > 0.8 * packed["packing"]["bytes_saved"]
    totals = packed["totals"]["energy"]
    assert packed["packing"]["drift"]["energy"] == totals["final"] - totals["initial"]
    assert 0 < abs(packed["packing"]["drift"]["energy"]) < 1e-6
    offload = ["compute.residency=offload", "compute.keep_on_device=false"]
    full, packed = (
        solve(case, *offload, f"compute.mantissa_bits={bits}").summary["offload"]
        for bits in (52, 20)
    )
    assert 2 * packed["bytes_to_host"] == full["bytes_to_host"]


@pytest.mark.parametrize(("size", "warns"), [(1e-5, True), (0.5, False), (0, False)])
def test_updates_that_round_away_get_one_warning(solve, size, warns):
    case = changed(
        scalar(initial="1 + size * sin(2 * pi * x)"),
        constants={"size": size},
        compute={"mantissa_bits": 20},
        time={"end": 1},
    )
    run = solve(case)
    assert run.stderr.count("rounds away updates of u") == warns
    assert (run.summary["packing"]["updates_rounded_away"] > 0.1) == warns


@pytest.mark.slow
def test_a_checkpoint_has_plain_doubles_and_goes_on_with_other_bits(solve):
    case = changed(BLAST, checkpoint={"every_steps": 30})
    packed, full = solve(case), solve(case, "compute.mantissa_bits=52")
    with h5py.File(packed.folder / "checkpoint_30.h5") as file:
        assert file["state"].shape[1] == 8 * 8 * 4
        assert is_shortened(file["state"][:], 20)
    for source, bits in [(packed, 52), (full, 20)]:
        restart = ["--restart", source.folder / "checkpoint_30.h5"]
        run = solve(case, f"compute.mantissa_bits={bits}", options=restart)
        assert f"compute.mantissa_bits was {72 - bits} and is now {bits}" in run.stderr
        assert run.field("density") == pytest.approx(full.field("density"), abs=1e-3)


def test_the_stored_state_is_the_one_that_must_be_admissible(solve):
    """The pressure is below the energy's last place."""
    case = changed(sod(), initial={"density": 1, "velocity_x": 2, "pressure": 1e-6})
    assert solve(case, "time.steps=1").summary["status"] == "finished"
    assert "pressure is not positive" in solve(case, "compute.mantissa_bits=13", status=3).stderr


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (["mantissa_bits=3"], "4"),
        (["mantissa_bits=53"], "52"),
        (["mantissa_bits=20", "precision=f32"], "f32"),
    ],
)
def test_impossible_bits_are_refused(host, settings, message):
    refusal = host(sod(), *(f"compute.{each}" for each in settings), status=2).stderr
    assert "compute.mantissa_bits" in refusal
    assert message in refusal.split("mantissa_bits")[-1]
