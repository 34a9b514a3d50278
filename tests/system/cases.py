"""Small cases that several test files start from."""

from harness import AXES, box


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


def scalar(flux="u", speed="1", initial="sin(2 * pi * x)", **more):
    """An inline equation in 1D."""
    return {
        "equation": {"unknowns": ["u"], "flux_x": [flux], "speed_x": speed} | more,
        "domain": box(64),
        "initial": {"u": initial},
        "boundary": {"all": "periodic"},
        "time": {"end": 0.25},
    }
