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


COLUMN = {"all": "periodic", "x_lower": "absorbing", "x_upper": "absorbing"}


def pulse(place):
    return f"exp(-(({place}) / 0.1)^2)"


def column(**sections):
    case = rock(domain=box(40, 1, 1, mesh="box", upper=[2, 0.05, 0.05]), scheme={"order": 4})
    return changed(case | {"boundary": COLUMN, "time": {"end": 0.9}}, **sections)


def sliding(**law):
    """A fault across a column, which sends plane waves both ways."""
    domain = box(1, 40, 1, mesh="box", upper=[0.05, 2, 0.05], planes={"main": {"y": 1}})
    return rock(
        domain=domain,
        fields={"density": "y < 1 ? 1 : 3"},
        scheme={"order": 4},
        boundary={"all": "periodic", "y_lower": "absorbing", "y_upper": "absorbing"},
        fault={"main": friction(**law)},
        output={"fault_probe": [{"name": "a", "at": [0.02, 1, 0.01]}]},
    ) | {"time": {"end": 0.4}}


def tables(run):
    return {path.name: path.read_text() for path in run.folder.glob("*.csv")}


def srf_text(points):
    """Version 2, from (longitude, latitude, depth in km, start, slip in cm, slip rates)."""
    lines = ["2.0", f"POINTS {len(points)}"]
    for longitude, latitude, depth, start, slip, rates in points:
        lines.append(f"{longitude!r} {latitude!r} {depth} 30 60 1e10 {start} 0.01 -1 -1")
        lines += [f"110 {slip} {len(rates)} 0 0 0 0", " ".join(map(str, rates))]
    return "\n".join(lines) + "\n"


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
