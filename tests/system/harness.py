"""Runs the program as a user does, and reads what it writes."""

import importlib.util
import json
import os
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
PROGRAM = os.environ.get("HUGONIOT", str(ROOT / "build" / "hugoniot"))
AXES = "xyz"


def skip_unless_required(name, reason):
    """CI names what it has installed, so that a broken toolchain is not just skipped."""
    assert name not in os.environ.get("HUGONIOT_TEST_REQUIRES", ""), reason
    pytest.skip(reason)


def optional_module(name):
    if not importlib.util.find_spec(name):
        skip_unless_required(name, f"{name} is not installed")
    return importlib.import_module(name)


def of_which(combinations, *always):
    """Parameters for a test, all but a few of which run only with --exhaustive."""
    combinations = list(combinations)
    assert all(each in combinations for each in always)
    return [
        pytest.param(*each, marks=() if each in always else pytest.mark.exhaustive)
        for each in combinations
    ]


def launcher(ranks):
    return ["mpirun", "-np", str(ranks)] if ranks > 1 else []


def hugoniot(*arguments, ranks=1, env=None, **options):
    return subprocess.run(
        [*launcher(ranks), PROGRAM, *map(str, arguments)],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        env=os.environ | (env or {}),
        timeout=int(os.environ.get("HUGONIOT_TEST_SECONDS", "300")),
        check=False,
        **options,
    )


def toml_key(key):
    return json.dumps(key) if " " in key else key


def toml_value(value):
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{toml_key(k)} = {toml_value(v)}" for k, v in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml_value, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def toml_text(case):
    """A section that is a list is written as [[section]]."""
    return "".join(
        (f"[[{section}]]\n" if isinstance(tables, list) else f"[{section}]\n")
        + "".join(f"{toml_key(k)} = {toml_value(v)}\n" for k, v in table.items())
        for section, tables in case.items()
        for table in (tables if isinstance(tables, list) else [tables])
    )


def changed(case, **sections):
    """A copy of the case with these keys set."""
    return case | {name: case.get(name, {}) | keys for name, keys in sections.items()}


def box(*cells, **more):
    return {"lower": [0] * len(cells), "upper": [1] * len(cells), "cells": list(cells)} | more


class Run:
    def __init__(self, process, folder):
        self.status = process.returncode
        self.stdout = process.stdout
        self.stderr = process.stderr
        self.folder = folder

    @property
    def summary(self):
        return json.loads((self.folder / "summary.json").read_text())

    def table(self, name):
        return np.genfromtxt(self.folder / f"{name}.csv", delimiter=",", names=True, ndmin=1)

    def times(self):
        with h5py.File(self.folder / "fields.vtkhdf") as file:
            return file["VTKHDF/Steps/Values"][:].tolist()

    def boxes(self, name, frame=-1):
        """For each box, coarse ones first: its level, its first cell, and its values [x, y, z]."""
        with h5py.File(self.folder / "fields.vtkhdf") as file:
            for level in range(len(file["VTKHDF"]) - 1):
                data, steps = file[f"VTKHDF/Level{level}"], file[f"VTKHDF/Steps/Level{level}"]
                boxes = data["AMRBox"][steps["AMRBoxOffsets"][frame] :]
                boxes = boxes[: steps["NumberOfAMRBoxes"][frame]]
                if len(boxes) == 0:
                    continue
                edges, dim = boxes[0, 1::2] - boxes[0, ::2] + 1, sum(boxes[0, 1::2] > 0)
                first = steps["CellDataOffsets"][name][frame]
                values = data["CellData"][name][first : first + len(boxes) * edges.prod()]
                for box, rows in zip(boxes, values.reshape(len(boxes), -1), strict=True):
                    patch = rows[: edges[:dim].prod()].reshape(edges[:dim], order="F")
                    yield level, box[::2][:dim], patch

    def patches(self, name, frame=-1):
        """Those of them that no finer box covers."""
        boxes = list(self.boxes(name, frame))
        present = {(level, *first) for level, first, _ in boxes}
        return [box for box in boxes if (box[0] + 1, *(2 * box[1])) not in present]

    def field(self, name, frame=-1):
        """The whole domain in cells of the finest level that there may be, indexed [x, y, z]."""
        with h5py.File(self.folder / "fields.vtkhdf") as file:
            finest = len(file["VTKHDF"]) - 2
        parts = [
            (first << finest - level, np.kron(patch, np.ones([1 << finest - level] * patch.ndim)))
            for level, first, patch in self.patches(name, frame)
        ]
        whole = np.full(np.max([first + part.shape for first, part in parts], axis=0), np.nan)
        for first, part in parts:
            whole[tuple(map(slice, first, first + part.shape))] = part
        return whole

    def outcome(self):
        """All of the summary that must not depend on how the work was split."""
        keys = ["status", "time", "steps", "patches_by_level", "regrids", "repairs", "checksum"]
        return {key: self.summary[key] for key in [*keys, "largest_courant", "totals", "extrema"]}

    def text(self, name):
        return (self.folder / name).read_text()

    def error(self, variable, norm="l1"):
        return self.summary["errors"][variable][norm]

    def largest(self, variable):
        return max(map(abs, self.summary["extrema"][variable].values()))

    def drift(self, unknown):
        totals = self.summary["totals"][unknown]
        return abs(totals["final"] - totals["initial"])


class Solver:
    """Runs cases on one device, each in a folder of its own."""

    def __init__(self, folder, device, settings=()):
        self.folder = folder
        self.device = device
        self.settings = settings
        self.count = 0

    def arguments(self, case, settings, output):
        if isinstance(case, dict):
            case = toml_text(case)
        if isinstance(case, str):
            (self.folder / "input.toml").write_bytes(case.encode())
            case = self.folder / "input.toml"
        settings = [f"compute.device={self.device}", *self.settings, *settings]
        return ["run", case, "-o", output, *(word for each in settings for word in ("--set", each))]

    def new_folder(self):
        self.count += 1
        return self.folder / f"run {self.count}"

    def __call__(self, case, *settings, status=0, into=None, options=(), **more):
        output = into or self.new_folder()
        run = Run(hugoniot(*self.arguments(case, settings, output), *options, **more), output)
        assert run.status == status, run.stderr
        return run

    def order(self, case, cells, variable, *settings):
        """The order at which the error falls when the constant n doubles."""
        runs = [self(case, f"constants.n={n}", *settings) for n in (cells, 2 * cells)]
        return np.log2(runs[0].error(variable) / runs[1].error(variable))

    def assert_split_is_invisible(self, case, step):
        """On other ranks, and across a restart. Returns the unbroken run."""
        case = changed(case, checkpoint={"every_steps": step})
        whole = self(case)
        restart = ["--restart", whole.folder / f"checkpoint_{step}.h5"]
        assert self(case, ranks=3).outcome() == whole.outcome()
        assert self(case, options=restart, ranks=2).outcome() == whole.outcome()
        return whole

    def command(self, case, *settings, into):
        return [PROGRAM, *self.arguments(case, settings, into)]

    def start(self, case, *settings, into, options=(), ranks=1):
        """Returns a process that is about to take its first step."""
        command = [*launcher(ranks), *self.command(case, *settings, into=into), *options]
        # Tests started by nohup would pass their deafness to hang-ups on.
        command = ["env", "--default-signal=HUP", *command]
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
        assert b"step" in process.stdout.readline()
        return process


def assert_same_files(one, other):
    assert one.outcome() == other.outcome()
    names = [path.name for path in one.folder.iterdir() if path.suffix in (".csv", ".png")]
    for name in names:
        assert (one.folder / name).read_bytes() == (other.folder / name).read_bytes(), name
    for array in ("energy", "level"):
        assert np.array_equal(one.field(array), other.field(array))
