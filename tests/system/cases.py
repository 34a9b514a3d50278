"""Small cases that several test files start from."""

from harness import AXES, box, changed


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
