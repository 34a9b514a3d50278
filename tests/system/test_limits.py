"""Sizes of cells, keys without effect, and what is refused before it takes long."""

import pytest

from cases import scalar
from earthquakes import WAVES
from harness import changed


@pytest.mark.parametrize(
    ("size", "cells", "is_noted"), [(0.01, 100, False), (0.0039, 256, True), ([1 / 997], 992, True)]
)
def test_a_cell_size_gives_counts_that_run_fast(host, size, cells, is_noted):
    domain = {"lower": [0], "upper": [1], "cell_size": size}
    run = host(scalar() | {"domain": domain, "time": {"steps": 0}})
    assert run.summary["cells"] == cells
    assert (f"the cells are {cells} of" in run.stderr) == is_noted
    assert host(run.folder / "case.toml").outcome() == run.outcome()


def test_a_cell_size_beside_counts_is_refused(host):
    assert "only one of them" in host(scalar(), "domain.cell_size=0.1", status=2).stderr


def test_a_key_without_effect_gets_a_note(host):
    assert "no effect" not in host(host(scalar()).folder / "case.toml").stderr
    idle = {"batch": 7, "queues": 2, "steps_per_pass": 3, "scratch": "absent"}
    notes = host(changed(scalar(), compute=idle)).stderr
    assert all(f"compute.{key} has no effect" in notes for key in idle)
    assert "riemann has no" in host(scalar(), "scheme.method=fd", "scheme.riemann=hll").stderr


def test_an_endless_run_is_refused(host):
    assert "would take 7e+301" in host(scalar(), "time.end=1e300", status=2).stderr


def test_a_box_that_cannot_fit_is_refused_before_it_is_meshed(host):
    case = changed(WAVES, domain={"cells": [200, 200, 200]}, compute={"device_memory": "8 GiB"})
    assert "48000000 tetrahedra need" in host(case, status=2).stderr


def test_the_launcher_of_another_mpi_is_refused(host):
    run = host(scalar(), env={"PMI_RANK": "1", "PMI_SIZE": "4"}, status=2)
    assert "each finds itself alone" in run.stderr
