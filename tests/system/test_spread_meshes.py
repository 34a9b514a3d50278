"""Each rank holds a part of a mesh of tetrahedra, and nothing shows how it was cut."""

import re
import subprocess

import h5py
import numpy as np
import pytest

from earthquakes import GRADED, QUAKE, WAVES, friction, on_file, rock, tables
from harness import changed, launcher
from meshes import layered, modelling, write_layers, write_slit
from restarts import LATEST


def datasets(path):
    found = {}

    def keep(name, item):
        if isinstance(item, h5py.Dataset) and not name.endswith("CellData/rank"):
            found[name] = item[()].tobytes()

    with h5py.File(path) as file:
        file.visititems(keep)
    return found


def everything(run):
    files = [*run.folder.glob("*.vtkhdf"), *run.folder.glob("*.h5")]
    stored = {path.name: datasets(path) for path in files}
    return run.outcome(), run.summary["tetrahedra"], tables(run), stored


def test_all_files_are_the_same_on_any_ranks(host, tmp_path):
    """Elements are listed twice, a probe lies outside, and a line leaves the mesh's ranks."""
    outside = {"name": "outside", "at": [0.3, 0.3, 1]}
    case = changed(
        layered(write_layers(tmp_path / "layers.msh", MeshSizeMin=0.2, MeshSizeMax=0.2)),
        output=QUAKE["output"] | {"fault": True, "ground_motion": True, "subdivisions": 3},
        checkpoint={"every_steps": 3},
        time={"steps": 6},
    ) | {"point_source": QUAKE["point_source"]}
    case["output"]["probe"] = [*case["output"]["probe"], outside]
    whole = host(case)
    assert len(list(whole.folder.glob("*.vtkhdf"))) == 3
    split = host(case, ranks=5)
    assert everything(split) == everything(whole)
    with h5py.File(split.folder / "fields.vtkhdf") as file:
        counts = np.bincount(file["VTKHDF/CellData/rank"][()].astype(int))
    assert len(counts) == 5
    assert counts.min() > 0.5 * counts.max()
    (split.folder / "checkpoint_6.h5").unlink()
    assert everything(host(case, into=split.folder, options=LATEST, ranks=2)) == everything(whole)


def test_a_graded_periodic_box_is_the_same_on_any_ranks(host):
    case = changed(WAVES, constants={"n": 4}, domain=GRADED, output={"fields": True})
    case = changed(case, time={"steps": 2, "stepping": "local"})
    assert everything(host(case, ranks=3)) == everything(host(case))


def write_two_cubes(path):
    with modelling() as gmsh:
        for x in (0, 1):
            gmsh.model.occ.addBox(x, 0, 0, 1, 1, 1)
        gmsh.model.occ.synchronize()
        gmsh.model.mesh.generate(3)
        gmsh.write(str(path))
    return path


def with_layers(**sections):
    return lambda path: layered(write_layers(path)) | sections


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: on_file(write_two_cubes(path)), "2 pieces"),
        (lambda path: on_file(write_slit(path)), "has a crack"),
        (with_layers(boundary={"Top": "absorbing"}), "needs 'all'"),
        (with_layers(boundary={"all": "absorbing", "Top": "periodic"}), "needs its like"),
        (with_layers(output={"fault_probe": [{"name": "a", "at": [0, 0, 0]}]}), "on no fault"),
    ],
    ids=["pieces", "crack", "unnamed", "periodic", "probe"],
)
def test_a_defect_has_one_message_on_any_ranks(host, tmp_path, make, cause):
    case = make(tmp_path / "mesh.msh")
    alone, split = (
        re.findall("^error: .*", host(case, status=2, ranks=ranks).stderr, re.MULTILINE)
        for ranks in (1, 3)
    )
    assert cause in alone[0]
    assert split == alone


def test_a_mistake_in_one_ranks_part_stops_all(host):
    case = changed(QUAKE, fault={"main": friction(critical_slip="x > 0.8 && z > 0.8 ? 0 : 1")})
    assert "critical_slip must be positive" in host(case, status=2, ranks=3).stderr
    soft = host(QUAKE, "fields.density=x + y + z > 2.4 ? 0 : 1", status=2, ranks=3)
    assert "the density must be positive" in soft.stderr


@pytest.mark.exhaustive
def test_a_rank_holds_only_its_share(host):
    """Beyond what any run needs, each of four ranks takes about a quarter of the memory."""

    def peak(cells, ranks):
        case = rock(domain={"cells": [cells] * 3}, scheme={"order": 2}, time={"steps": 1})
        case = changed(case, output={"fields": True}, checkpoint={"every_steps": 1})
        command = host.command(case, into=host.new_folder())
        report = (
            "import resource as r, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
            "print('peak', r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
        )
        words = [*launcher(ranks), "python3", "-c", report, *command]
        printed = subprocess.run(words, check=True, capture_output=True, text=True).stdout
        return max(map(int, re.findall(r"peak (\d+)", printed)))

    peak(2, 1)  # Compiles the kernels.
    assert peak(40, 4) - peak(2, 4) < 0.33 * (peak(40, 1) - peak(2, 1))
