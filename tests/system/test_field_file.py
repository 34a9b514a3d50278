"""The field file, as VTK reads it. CI runs the `vtk_reads` tests with its oldest release too."""

import shutil

import h5py
import numpy as np
import pytest

from cases import blast, ramp
from harness import ROOT, changed, optional_module

LATEST = ["--restart", "latest"]


def meshes_of(path):
    """Each time, and its mesh."""
    vtk = optional_module("vtk")
    messages = vtk.vtkStringOutputWindow()
    vtk.vtkOutputWindow.SetInstance(messages)
    reader = vtk.vtkHDFReader(file_name=str(path))
    reader.UpdateInformation()
    key = vtk.vtkStreamingDemandDrivenPipeline.TIME_STEPS()
    for time in reader.GetOutputInformation(0).Get(key) or [0]:
        reader.UpdateTimeStep(time)
        yield time, reader.GetOutputDataObject(0)
        assert messages.GetOutput() == ""


def visible_cells(mesh, *names):
    """Their centres, their sizes, and those arrays."""
    from vtk.util.numpy_support import vtk_to_numpy

    bounds, values = [], {name: [] for name in names}
    boxes = mesh.NewIterator()
    boxes.InitTraversal()
    while not boxes.IsDoneWithTraversal():
        grid, level = boxes.GetCurrentDataObject(), boxes.GetCurrentLevel()
        cells = [i for i in range(grid.GetNumberOfCells()) if grid.IsCellVisible(i)]
        bounds += [grid.GetCell(i).GetBounds() for i in cells]
        for name in names:
            values[name] += list(vtk_to_numpy(grid.GetCellData().GetArray(name))[cells])
        boxes.GoToNextItem()
    # Without a box on the finest level, VTK crashes now and then.
    assert level == mesh.GetNumberOfLevels() - 1
    low, high = np.array(bounds)[:, ::2], np.array(bounds)[:, 1::2]
    return (low + high) / 2, high - low, *map(np.array, values.values())


def read_with_vtk(path):
    for time, mesh in meshes_of(path):
        yield time, *visible_cells(mesh, "u")


def arrays_of(run):
    with h5py.File(run.folder / "fields.vtkhdf") as file:
        return {name: array.shape[1:] for name, array in file["VTKHDF/Level0/CellData"].items()}


@pytest.mark.parametrize(
    ("dim", "precision", "volume", "tolerance"),
    [(1, "f64", 3, 1e-13), (2, "f32", 3, 1e-5), (3, "f64", 1.5, 1e-13)],
)
def test_vtk_reads_the_fields_as_a_time_series(host, dim, precision, volume, tolerance):
    moved = host(ramp(dim, precision)).folder.rename(host.folder / "déplacé")
    times = []
    for time, centres, sizes, values in read_with_vtk(moved / "fields.vtkhdf"):
        times.append(time)
        assert sizes[:, :dim].prod(axis=1).sum() == pytest.approx(volume)
        assert abs(values - centres[:, :dim] @ [1, 2, 3][:dim] - time).max() < tolerance
    assert times == [0, 0.1, 0.2, 0.25]


@pytest.mark.parametrize(("dim", "volume"), [(2, 3), (3, 1.5)])
@pytest.mark.slow
def test_vtk_reads_an_adaptive_mesh_that_some_ranks_have_none_of(host, dim, volume):
    # Three patches at first; then ever finer ones, and for a while none of the coarsest level.
    refinement = {"levels": 2, "region": "t > 0.05 && (x < 0 || t < 0.1)", "every": 1}
    case = changed(ramp(dim), domain={"cells": [12, 4, 4][:dim], "patch": 4}, refinement=refinement)
    walls = {"all": {"u": case["initial"]["u"] + " + t"}}
    moved = host(changed(case, boundary=walls), ranks=5).folder.rename(host.folder / "déplacé")
    counts = {}
    for time, centres, sizes, values in read_with_vtk(moved / "fields.vtkhdf"):
        counts[time] = len(values)
        thickness = 1 / 4
        assert sizes.prod(axis=1).sum() == pytest.approx(volume * thickness ** (3 - dim))
        if time == 0:
            # The boxes that stand for a coarse patch on the empty levels repeat its values.
            coarse = np.array([1 / 4, 1 / 4, 1 / 8])
            centres = (np.floor(centres / coarse) + 0.5) * coarse
        assert abs(values - centres[:, :dim] @ [1, 2, 3][:dim] - time).max() < 1e-13
    assert counts[0] < counts[0.25] < counts[0.1]


def refined_disc(**output):
    refinement = {"levels": 2, "region": "x^2 + y^2 < 0.2"}
    return changed(blast(32, 32), domain={"patch": 4}, refinement=refinement, output=output)


@pytest.mark.slow
def test_vtk_reads_a_vector_and_follows_it_across_the_levels(host):
    vtk = optional_module("vtk")
    case = changed(refined_disc(), time={"steps": 0})
    # A jet that the coarser levels are too wide for.
    jet = "abs(y - 1 / 128) < 1 / 128 && abs(x) < 0.25"
    wind = {"velocity_x": f"{jet} ? 1 : 0.5", "velocity_y": f"abs(x) < 0.25 && !({jet}) ? 1 : 0"}
    run = host(changed(case, initial=wind | {"add": []}), ranks=2)
    ((_, mesh),) = meshes_of(run.folder / "fields.vtkhdf")
    _, _, level, velocity, *components = visible_cells(mesh, "level", "velocity", *wind)
    assert set(level) == {0, 1, 2}
    np.testing.assert_equal(velocity.T, [*components, 0 * level])
    tracer = vtk.vtkStreamTracer(start_position=(-0.99, 1 / 128, 0.01), maximum_propagation=9)
    tracer.SetInputData(mesh)
    tracer.SetInputArrayToProcess(0, 0, 0, vtk.vtkDataObject.CELL, "velocity")
    tracer.Update()
    line = tracer.GetOutput()
    x, y, _ = line.GetPoint(line.GetNumberOfPoints() - 1)
    assert x > 0.95
    assert y == pytest.approx(1 / 128)


@pytest.mark.slow
def test_a_covered_box_has_the_means_of_its_children_on_any_ranks(host):
    small_pieces = {"host_memory": "100 MB", "device_memory": "4 MB"}
    run = host(changed(refined_disc(), compute=small_pieces), ranks=3)
    finest, patches = run.field("density"), len(run.patches("density"))
    boxes = list(run.boxes("density"))
    assert len(boxes) == patches + (patches - 64) // 3
    for level, first, values in boxes:
        width = 4 >> level
        means = finest.reshape(128 // width, width, -1, width).mean(axis=(1, 3))
        assert values == pytest.approx(means[tuple(map(slice, first, first + 4))], rel=1e-14)
    assert sum((values == level).all() for level, _, values in run.boxes("level")) == patches


def test_a_series_keeps_its_arrays_through_a_restart_or_is_set_aside(host):
    case = changed(refined_disc(vectors=False), checkpoint={"every_steps": 30})
    run = host(case)
    assert set(arrays_of(run).values()) == {()}
    host(case, "output.vectors=true", "time.steps=40", into=run.folder, options=LATEST)
    assert len(run.times()) == 3
    assert set(arrays_of(run).values()) == {()}

    with h5py.File(run.folder / "fields.vtkhdf", "r+") as file:
        file.attrs["format_version"] = 4
    before = (run.folder / "fields.vtkhdf").read_bytes()
    again = host(case, "output.vectors=true", "time.steps=50", into=run.folder, options=LATEST)
    assert "a later version has written it" in again.stderr
    assert (run.folder / "earlier_fields_1.vtkhdf").read_bytes() == before
    assert {name for name, row in arrays_of(run).items() if row == (3,)} == {"momentum", "velocity"}


@pytest.mark.parametrize(("version", "frames"), [(1, 1), (2, 3)])
def test_a_stored_adaptive_series_goes_on_or_is_kept_whole(host, version, frames):
    stored = ROOT / "tests" / "stored_folders" / f"adaptive_format_{version}"
    folder = shutil.copytree(stored, host.new_folder())
    run = host(folder / "case.toml", "time.steps=4", into=folder, options=LATEST)
    assert len(run.times()) == frames
    if version == 1:
        with (
            h5py.File(stored / "fields.vtkhdf") as old,
            h5py.File(folder / "earlier_fields_1.vtkhdf") as kept,
        ):
            for array in ["Steps/Values", "Level0/CellData/v_x", "Level1/CellData/v_x"]:
                np.testing.assert_equal(kept["VTKHDF"][array][:], old["VTKHDF"][array][:])
    for frame in range(frames):
        assert run.field("v_x", frame).mean() == pytest.approx(1.5, abs=1e-6)
