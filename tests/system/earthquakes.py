"""Cases on tetrahedra."""

import tomllib

from harness import ROOT, box, changed, optional_module

WAVES = changed(
    tomllib.loads((ROOT / "benchmarks" / "seismic.toml").read_text()),
    time={"end": 0.15, "steps": 100_000},
    scheme={"order": 3},
)
# Finer around every eighth corner of the cells, so that clusters meet everywhere whatever n is.
GRADED = {"size": "(cos(pi * n * x) + cos(pi * n * y) + cos(pi * n * z) > 2.99 ? 0.4 : 1) / n"}


def rock(**sections):
    """A unit cube with the impedances 2 and 1."""
    case = {
        "equation": {"name": "elastic"},
        "fields": {"density": 1, "p_speed": 2, "s_speed": 1},
        "domain": box(2, 2, 2, mesh="box"),
        "scheme": {"order": 3},
        "boundary": {"all": "free_surface"},
        "time": {"steps": 5},
        "output": {"fields": False},
    }
    return changed(case, **sections)


def on_file(path, **sections):
    return rock(**sections) | {"domain": {"mesh": str(path)}}


def friction(**keys):
    law = {"static_friction": 0.6, "dynamic_friction": 0.4, "critical_slip": 0.02}
    return law | {"stress": {"yy": -1, "xy": 0.65}} | keys


def frames_of(path):
    """For each time, the cells' arrays, with their sizes, and their centres as 'at'."""
    vtk = optional_module("vtk")
    from vtk.util.numpy_support import vtk_to_numpy

    reader = vtk.vtkHDFReader(file_name=str(path))
    reader.UpdateInformation()
    for step in range(reader.GetNumberOfSteps()):
        reader.SetStep(step)
        reader.Update()
        sized = vtk.vtkCellSizeFilter(input_data=reader.GetOutput())
        centres = vtk.vtkCellCenters(input_data=reader.GetOutput())
        for each in (sized, centres):
            each.Update()
        data = sized.GetOutput().GetCellData()
        arrays = [data.GetArray(n) for n in range(data.GetNumberOfArrays())]
        found = {array.GetName(): vtk_to_numpy(array).copy() for array in arrays}
        yield found | {"at": vtk_to_numpy(centres.GetOutput().GetPoints().GetData()).copy()}


# A fault, a source and probes where several clusters meet, and on vertices, edges and faces.
QUAKE = rock(
    domain={
        "size": "0.05 + 1.5 * sqrt((x - 0.5)^2 + (y - 0.5)^2 + (z - 0.5)^2)",
        "planes": {"main": {"y": 0.5, "where": "x > 0.5 || z < 0.5"}},
    },
    fields={"density": "z < 0.5 ? 1 : 2"},
    boundary={"all": "absorbing", "z_lower": "free_surface"},
    fault={"main": friction(stress={"yy": -1, "xy": "abs(x - 0.5) < 0.1 ? 0.7 : 0.58"})},
    time={"steps": 12},
    output={
        "fields": True,
        "surface": True,
        "subdivisions": 2,
        "maxima": ["velocity", "stress_xy"],
        "every": 0.02,
        "probe": [
            {"name": "vertex", "at": [0.5, 0.5, 0.25]},
            {"name": "corner", "at": [1, 1, 1]},
            {"name": "inside", "at": [0.51, 0.47, 0.52]},
        ],
        "fault_probe": [{"name": "a", "at": [0.5, 0.5, 0.5]}, {"name": "b", "at": [0.2, 0.5, 0]}],
        "line": [{"name": "l", "from": [0, 0.3, 0.5], "to": [1, 0.6, 0.5], "points": 20}],
    },
) | {"point_source": [{"at": [0.5, 0.25, 0.5], "moment": {"xz": 0.01}, "rate": "sin(40 * t)"}] * 2}
