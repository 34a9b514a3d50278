"""Runs the program as a user does, and reads what it writes."""

import json
import os
import subprocess
from pathlib import Path

import h5py
import numpy as np

ROOT = Path(__file__).parents[2]
PROGRAM = os.environ.get("HUGONIOT", str(ROOT / "build" / "hugoniot"))
AXES = "xyz"


def hugoniot(*arguments, env=None, **options):
    return subprocess.run(
        [PROGRAM, *map(str, arguments)],
        capture_output=True,
        text=True,
        errors="replace",
        env=os.environ | (env or {}),
        timeout=300,
        check=False,
        **options,
    )


def toml_value(value):
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{k} = {toml_value(v)}" for k, v in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml_value, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def toml_text(case):
    return "".join(
        f"[{section}]\n" + "".join(f"{k} = {toml_value(v)}\n" for k, v in table.items())
        for section, table in case.items()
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

    def field(self, name, frame=-1):
        """The cells of the whole domain, indexed [x, y, z]."""
        with h5py.File(self.folder / "fields.vtkhdf") as file:
            steps = file["VTKHDF/Steps/Level0"]
            boxes = file["VTKHDF/Level0/AMRBox"][: steps["NumberOfAMRBoxes"][frame]]
            axes = np.flatnonzero(boxes[0, 1::2] > boxes[0, ::2])
            whole = np.full(boxes[:, 2 * axes + 1].max(axis=0) + 1, np.nan)
            first = steps["CellDataOffsets"][name][frame]
            values = file["VTKHDF/Level0/CellData"][name][first : first + whole.size]
        for corners, patch in zip(boxes, values.reshape(len(boxes), -1), strict=True):
            part = whole[tuple(slice(corners[2 * a], corners[2 * a + 1] + 1) for a in axes)]
            part[...] = patch.reshape(part.shape, order="F")
        return whole

    def drift(self, unknown):
        totals = self.summary["totals"][unknown]
        return abs(totals["final"] - totals["initial"])


class Solver:
    """Runs cases on one device, each in a folder of its own."""

    def __init__(self, folder, device):
        self.folder = folder
        self.device = device
        self.count = 0

    def __call__(self, case, *settings, status=0, env=None):
        self.count += 1
        if isinstance(case, dict):
            case = toml_text(case)
        if isinstance(case, str):
            (self.folder / "input.toml").write_bytes(case.encode())
            case = self.folder / "input.toml"
        output = self.folder / f"run {self.count}"
        settings = [f"compute.device={self.device}", *settings]
        options = [word for setting in settings for word in ("--set", setting)]
        run = Run(hugoniot("run", case, "-o", output, *options, env=env), output)
        assert run.status == status, run.stderr
        return run
