"""Small cases that several test files start from."""

import itertools

from harness import AXES, box, changed

GALERKIN = ["rkdg", "aderdg"]


def shock_tube(left, right, end, cells=256):
    """Two states of density, velocity and pressure that meet at x = 0.5."""
    names = ["density", "velocity_x", "pressure"]
    return {
        "constants": {
            f"{name}_{side}": value
            for side, state in [("left", left), ("right", right)]
            for name, value in zip(names, state, strict=True)
        },
        "equation": {"name": "euler"},
        "domain": box(cells, patch=64),
        "initial": {name: f"x < 0.5 ? {name}_left : {name}_right" for name in names},
        "boundary": {"all": "outflow"},
        "time": {"end": end},
    }


def sod():
    return shock_tube((1, 0, 1), (0.125, 0, 0.1), 0.2)


def blast(*cells, patch=8):
    """An explosion in the middle of a closed box."""
    radius = " + ".join(f"{axis}^2" for axis in AXES[: len(cells)])
    return {
        "constants": {"ambient": 0.1, "size": 0.3},
        "equation": {"name": "euler"},
        "domain": box(*cells, lower=[-1] * len(cells), patch=patch),
        "initial": {
            "density": 1,
            "pressure": "ambient",
            "add": [{"variable": "energy", "total": 1, "shape": f"{radius} < size^2"}],
        },
        "boundary": {"all": "wall"},
        "time": {"steps": 30},
    }


def adaptive_blast(*cells, levels=2, patch=8):
    """A small one off centre, so that the mesh is lopsided and patches change ranks."""
    radius = " + ".join(f"({axis} - 0.{n + 2})^2" for n, axis in enumerate(AXES[: len(cells)]))
    added = {"variable": "energy", "total": 1, "shape": f"{radius} < size^2"}
    return changed(
        blast(*cells, patch=patch),
        constants={"size": 0.15},
        initial={"add": [added]},
        refinement={"levels": levels, "variable": "pressure"},
        time={"steps": 60},
    )


def blob(cells=32, levels=2):
    """A smooth bump that is carried through a periodic square."""
    bump = "exp(-((mod(x - t, 1) - 0.5)^2 + (mod(y - t / 2, 1) - 0.5)^2) / width^2)"
    return {
        "constants": {"width": 0.06, "height": 1},
        "definitions": {"bump": f"height * {bump}"},
        "equation": {"name": "advection", "velocity": [1, 0.5]},
        "domain": box(cells, cells, patch=8),
        "initial": {"u": "bump"},
        "boundary": {"all": "periodic"},
        "refinement": {"levels": levels, "variable": "u"},
        "time": {"end": 0.6},
        "exact": {"u": "bump"},
    }


def scalar(flux="u", speed="1", initial="sin(2 * pi * x)", **more):
    """An inline equation in 1D."""
    return {
        "equation": {"unknowns": ["u"], "flux_x": [flux], "speed_x": speed} | more,
        "domain": box(64),
        "initial": {"u": initial},
        "boundary": {"all": "periodic"},
        "time": {"end": 0.25},
    }


GAUGES = {
    "face": [0.0625, 0.3],
    "vertex": [0.25, 0.25],
    "middle": [0, 0],
    "jump": [-0.5, 0.1],
    "upper face": [1, 0.3],
    "upper corner": [1, 1],
}


def observed(case):
    dim = len(case["domain"]["cells"])
    probes = [{"name": name, "at": [*at, 0.5][:dim]} for name, at in GAUGES.items()]
    line = {"name": "across", "from": [-1] * dim, "to": [1] * dim}
    return changed(case, output={"probe": probes, "line": [line], "images": ["pressure"]})


# Their expressions are polynomials, so every device has the same bits.
BUMP = "max(0, 1 - 20 * ((x - 0.4)^2 + (y - 0.5)^2))"
GAS = changed(
    adaptive_blast(32, 16, 16, levels=1),
    equation={"name": "navier_stokes", "viscosity": 1e-3},
    boundary={"x_lower": "no_slip", "y_lower": "periodic", "y_upper": "periodic"},
    time={"steps": 6},
)
SEA = {
    "equation": {"name": "shallow_water"},
    "fields": {"bed": "2 * x - 1.8"},
    "domain": box(32, 32, patch=8),
    "scheme": {"order": 5},
    "initial": {"surface": f"0.3 * {BUMP}"},
    "boundary": {"all": "wall", "x_lower": "absorbing"},
    "point_source": [{"at": [0.2, 0.3], "amplitude": {"depth": 0.01}, "rate": "t"}],
    "refinement": {"levels": 1, "region": "x < 0.1 && y < 0.1 + t"},
    "time": {"steps": 60},
    "output": {"maxima": ["depth"], "probe": [{"name": "a", "at": [0.5, 0.5]}]},
}


def by(method, order, case, **more):
    return changed(case, scheme={"method": method, "order": order} | more)


def blast_on_elements(dim):
    """Into a near vacuum, so that the limiter has work at level jumps."""
    case = adaptive_blast(*[32 >> dim - 1] * dim, levels=4 - dim, patch=8 >> dim - 1)
    return observed(changed(case, constants={"ambient": 1e-5}, time={"steps": 120}))


def uniform(case):
    return {name: section for name, section in case.items() if name != "refinement"}


def stencil(offsets, *cells, patch):
    """Its weights all differ, so that no offset can be mistaken for another."""
    count = len(offsets)
    slopes = " + ".join(f"{n + 2} * {axis}" for n, axis in enumerate(AXES[: len(cells)]))
    return {
        "equation": {"unknowns": ["u"]},
        "domain": box(*cells, patch=patch),
        "scheme": {
            "method": "stencil",
            "offsets": offsets,
            "weights": [2 * (n + 1) / count / (count + 1) for n in range(count)],
        },
        "initial": {"u": f"x * x + (1 - x) * ({slopes})"},
        "boundary": {"all": "wall"},
        "time": {"steps": 13},
    }


BOX = [list(at) for at in itertools.product((-1, 0, 1), repeat=3)]
WIDE_STENCIL = changed(
    stencil([*BOX, [0, 0, 3], [-2, 0, 0]], 12, 48, 20, patch=4),
    boundary={"z_lower": "periodic", "z_upper": "periodic"},
)


def pulse(**sections):
    """Sound of unit velocity runs into a layer of 2.25 times the impedance."""
    shape = "exp(-((x - 0.25) / 0.05)^2)"
    case = {
        "equation": {"name": "acoustic"},
        "fields": {"density": "x > 0.5 ? 1.5 : 1", "sound_speed": "x > 0.5 ? 1.5 : 1"},
        "domain": box(64, patch=8),
        "initial": {"pressure": shape, "velocity_x": shape},
        "boundary": {"all": "absorbing"},
    }
    return changed(case, **sections)


def ramp(dim, precision="f64"):
    """u = x + 2 y + 3 z + t, on oblong cells."""
    return {
        "equation": {"unknowns": ["u"], "source": [1]}
        | {f"flux_{axis}": [0] for axis in AXES[:dim]}
        | {f"speed_{axis}": 0 for axis in AXES[:dim]},
        "domain": {
            "lower": [-1, 2, 0.5][:dim],
            "upper": [2, 3, 1][:dim],
            "cells": [24, 16, 8][:dim],
            "patch": 8,
        },
        "scheme": {"order": 1},
        "initial": {"u": " + ".join(["x", "2 * y", "3 * z"][:dim])},
        "boundary": {"all": "outflow"},
        "time": {"end": 0.25, "step": 0.03},
        "compute": {"precision": precision},
        "output": {"every": 0.1},
    }


def without_refinement(case, factor):
    cells = [factor * count for count in case["domain"]["cells"]]
    return changed(case, domain={"cells": cells}, refinement={"levels": 0})


def smooth_wave(dim, region):
    phase = " + ".join(
        f"{axis} - {speed} * t" for axis, speed in zip(AXES[:dim], [1, -0.5, 0.3], strict=False)
    )
    return {
        "definitions": {"wave": f"1 + 0.2 * sin(2 * pi * ({phase}))"},
        "equation": {"name": "euler"},
        "domain": box(*[16] * dim, patch=8),
        "initial": {"density": "wave", "pressure": 1}
        | dict(zip([f"velocity_{axis}" for axis in AXES[:dim]], [1, -0.5, 0.3], strict=False)),
        "boundary": {"all": "periodic"},
        "refinement": {"levels": 1, "region": region},
        "time": {"end": 0.3 if dim == 2 else 0.1},
        "exact": {"density": "wave"},
        "output": {"fields": False},
    }
