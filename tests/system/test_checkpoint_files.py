"""Checkpoints that are damaged, cannot be written, or come from another release."""

import os
import random
import shutil
import subprocess
import tomllib

import h5py
import numpy as np
import pytest

from cases import adaptive_blast, sod
from harness import ROOT, Run, changed
from restarts import LATEST, file_size_limit, from_step, gauged


def flip(path, offset):
    data = bytearray(path.read_bytes())
    data[offset] ^= 4
    path.write_bytes(data)


def offset_of(path, part):
    if part == "header":
        return path.read_bytes().index(b'"steps": 40') + 10
    with h5py.File(path) as file:
        return file[part].id.get_offset() + file[part].nbytes // 2


@pytest.mark.parametrize(
    ("damage", "fault", "ranks"),
    [
        (lambda path: os.truncate(path, path.stat().st_size - 1), "truncated", 1),
        (lambda path: os.truncate(path, 0), "is damaged, or not a checkpoint", 1),
        (lambda path: flip(path, offset_of(path, "state")), "checksum of its state", 1),
        (lambda path: flip(path, offset_of(path, "state")), "checksum of its state", 3),
        (lambda path: flip(path, offset_of(path, "patches")), "checksum of its patches", 1),
        (lambda path: flip(path, offset_of(path, "header")), "checksum", 1),
        (lambda path: shutil.copy(path.parent / "fields.vtkhdf", path), "is not a checkpoint", 1),
        (lambda path: path.unlink(), "No such file", 1),
    ],
)
@pytest.mark.slow
def test_a_damaged_checkpoint_is_refused_and_the_one_before_still_serves(
    host, damage, fault, ranks
):
    run = host(gauged(checkpoint={"every_steps": 20}))
    outcome = run.outcome()
    damage(run.folder / "checkpoint_40.h5")
    refused = host(gauged(), into=run.folder, options=from_step(run, 40), ranks=ranks, status=2)
    assert "checkpoint_40.h5" in refused.stderr
    assert fault in refused.stderr
    assert host(gauged(), into=run.folder, options=from_step(run, 20)).outcome() == outcome


@pytest.mark.slow
def test_no_flipped_byte_passes_unseen(host):
    case = changed(sod(), domain={"cells": [64]}, time={"steps": 5}, output={"fields": False})
    run = host(changed(case, checkpoint={}))
    original = (run.folder / "checkpoint_5.h5").read_bytes()
    for offset in random.Random(8).sample(range(len(original)), 60):
        (host.folder / "flipped.h5").write_bytes(original)
        flip(host.folder / "flipped.h5", offset)
        command = [
            *host.command(case, into=host.new_folder()),
            "--restart",
            host.folder / "flipped.h5",
        ]
        process = subprocess.run(command, capture_output=True, text=True, check=False)
        if process.returncode == 0:
            assert Run(process, command[4]).outcome() == run.outcome()
        else:
            assert (process.returncode, "flipped.h5" in process.stderr) == (2, True), process.stderr


def test_a_checkpoint_of_a_later_format_is_refused(host):
    run = host(gauged(checkpoint={}))
    with h5py.File(run.folder / "checkpoint_40.h5", "r+") as file:
        file.attrs["hugoniot_checkpoint_version"] = [99]
    assert "has format 99" in host(gauged(), options=from_step(run, 40), status=2).stderr


def test_a_checkpoint_that_cannot_be_written_leaves_the_one_before(host):
    case = gauged(checkpoint={}, output={"fields": False, "images": []})
    run = host(case, "time.steps=20")
    limit = file_size_limit((run.folder / "checkpoint_20.h5").stat().st_size // 2)
    failed = host(case, into=run.folder, options=LATEST, preexec_fn=limit, status=1)
    assert "checkpoint_40.h5: File too large" in failed.stderr
    assert [path.name for path in run.folder.glob("checkpoint*")] == ["checkpoint_20.h5"]
    assert host(case, into=run.folder, options=LATEST).outcome() == host(case).outcome()


def test_a_checkpoint_that_several_ranks_cannot_write_ends_them_all_with_a_summary(host):
    # MPI's own files in shared memory must still fit.
    case = changed(adaptive_blast(1024, 1024), refinement={"levels": 0}, time={"steps": 1})
    case = changed(case, checkpoint={}, output={"fields": False})
    run = host(case, ranks=2, preexec_fn=file_size_limit(20 << 20), status=1)
    assert "checkpoint_1.h5: rank 0: File too large" in run.summary["message"]
    assert not list(run.folder.glob("checkpoint*"))


# As the release that wrote each reads it.
STORED_CHECKSUMS = {
    "checkpoint_format_1": "21870d614e653791",
    "checkpoint_format_2": "4335b07b6a5cbb56",
    "checkpoint_format_3": "95b5241937400ba2",
    "checkpoint_format_4": "c540e452510acc51",
    "checkpoint_format_5": "f8ef854a743a4b91",
    "checkpoint_of_a_black_hole": "1dba10893ca58c24",
    "checkpoint_of_elements": "bda3b772fd9e82d2",
    "checkpoint_of_maxima_on_tetrahedra": "537b32efe17a0d2e",
    "checkpoint_of_rate_and_state": "b6ffc1d34e250e92",
    "checkpoint_of_tetrahedra": "537b32efe17a0d2e",
}


def arrays_in(checkpoint, domain, count):
    """The first arrays of each patch as bytes, each after the patch's level and place."""
    dim = len(domain["cells"])
    with h5py.File(checkpoint) as file:
        for place, row in zip(file["patches"], file["state"], strict=True):
            for array in row.reshape(-1, domain["patch"] ** dim)[:count]:
                yield *place[: 1 + dim], array.tobytes()


@pytest.mark.parametrize(
    "folder", sorted((ROOT / "tests" / "stored").iterdir()), ids=lambda path: path.name
)
@pytest.mark.slow
def test_a_checkpoint_of_every_released_format_loads_whole_and_runs_on(solve, folder):
    restart = ["--restart", folder / "checkpoint.h5"]
    opened = solve(folder / "case.toml", "time.steps=6", options=restart)
    assert opened.summary["checksum"] == STORED_CHECKSUMS[folder.name]
    # The checksum covers the unknowns. A frame of cells shows the fields and the maxima too.
    if "format" in folder.name:
        domain = tomllib.loads((opened.folder / "case.toml").read_text())["domain"]
        shown = {
            (level, *first // len(values), values.tobytes(order="F"))
            for name in opened.summary["extrema"]
            for level, first, values in opened.patches(name, frame=0)
        }
        # The hazard's maxima come after the three unknowns and the bed, and are in no frame.
        count = 4 if "hazard" in opened.summary else None
        assert set(arrays_in(folder / "checkpoint.h5", domain, count)) <= shown
    if "hazard" in opened.summary:
        assert opened.summary["sections"] == {"mouth": 0.3401371116036626}
        assert opened.summary["totals"]["depth"]["entered"]["rain"] == 0.8611447082394517
        with h5py.File(opened.folder / "hazard.nc") as maps:
            sums = [np.nansum(maps[name]) for name in ("max_speed", "arrival_time")]
        assert sums == pytest.approx([4.270830, 44.82882], rel=1e-5)
    if "maxima" in folder.name:
        with h5py.File(folder / "checkpoint.h5") as file:
            stored = file["maxima_in_line_across"][:, 0].tolist()
        assert opened.table("line_across")["max_velocity"].tolist() == stored
    if "rate_and_state" in folder.name:
        assert opened.summary["earthquake"]["plastic_moment"] == pytest.approx(0.002119954436155881)
        assert opened.summary["earthquake"]["frictional_work"] == pytest.approx(
            4.245953884773115e-5
        )
    if "black_hole" in folder.name:
        with h5py.File(folder / "checkpoint.h5") as file:
            for name in ("constraints", "punctures", "horizons", "psi4_r3"):
                assert list(map(list, opened.table(name).tolist())) == file[name][:].tolist()
    resumed = solve(folder / "case.toml", options=restart)
    assert resumed.summary["steps"] == 12
