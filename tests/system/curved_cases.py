"""Meshes in curved coordinates, and the means to write one flow on any of them."""

from dataclasses import dataclass

import numpy as np

from harness import AXES, changed


@dataclass(frozen=True)
class Mesh:
    coordinates: str
    lower: list
    upper: list
    cells: list
    # Cartesian X, Y and Z, of which Z is the axis, and the local axes' Cartesian components.
    place: tuple
    basis: tuple
    spacing: list | None = None

    @property
    def azimuth(self):
        return {"polar": "y", "cartesian": "y", "geographic": "x"}.get(self.coordinates, "z")

    def case(self, **sections):
        domain = {"coordinates": self.coordinates, "lower": self.lower, "upper": self.upper}
        domain["cells"] = [f"{count} * n" for count in self.cells]
        if self.spacing:
            domain["spacing"] = self.spacing
        if self.coordinates == "geographic":
            domain["radius"] = 1
        definitions = dict(zip("XYZ", self.place, strict=True)) | {"arm": "hypot(X, Y)"}
        case = {"constants": {"n": 16}, "definitions": definitions, "domain": domain}
        return changed(case, **sections)

    def vector(self, name, *cartesian):
        """The local components of a vector."""
        return {
            f"{name}_{axis}": " + ".join(
                f"({a}) * ({b})" for a, b in zip(unit, cartesian, strict=True)
            )
            for axis, unit in zip(AXES, self.basis, strict=False)
        }


EX, EY, EZ = (1, 0, 0), (0, 1, 0), (0, 0, 1)
ROUND = (("cos(y)", "sin(y)", 0), ("-sin(y)", "cos(y)", 0))
MERIDIAN = (
    ("x * sin(y)", "0", "x * cos(y)"),
    (("sin(y)", 0, "cos(y)"), ("cos(y)", 0, "-sin(y)"), EY),
)
BALL = (
    ("x * sin(y) * cos(z)", "x * sin(y) * sin(z)", "x * cos(y)"),
    (
        ("sin(y) * cos(z)", "sin(y) * sin(z)", "cos(y)"),
        ("cos(y) * cos(z)", "cos(y) * sin(z)", "-sin(y)"),
        ("-sin(z)", "cos(z)", 0),
    ),
)
LON, LAT = "x * pi / 180", "y * pi / 180"
GLOBE = (
    (f"cos({LAT}) * cos({LON})", f"cos({LAT}) * sin({LON})", f"sin({LAT})"),
    (
        (f"-sin({LON})", f"cos({LON})", 0),
        (f"-sin({LAT}) * cos({LON})", f"-sin({LAT}) * sin({LON})", f"cos({LAT})"),
    ),
)
DISC = (("x * cos(y)", "x * sin(y)", "0"), ROUND)
LOG = ["log", "uniform"]

MESHES = {
    "r": Mesh("cylindrical", [0], [1], [1], ("x", "0", "0"), (EX, EZ, EY)),
    "spherical r": Mesh("spherical", [0], [1], [1], ("x", "0", "0"), (EX, EZ, EY)),
    "r, z": Mesh("cylindrical", [0, -1], [1, 1], [1, 2], ("x", "0", "y"), (EX, EZ, EY)),
    "disc": Mesh("polar", [0, 0], [1, "2 * pi"], [1, 4], *DISC),
    "ring": Mesh("polar", [0.25, 0], [1, "2 * pi"], [1, 4], *DISC, LOG),
    "cylinder": Mesh(
        "polar", [0, 0, -0.5], [1, "2 * pi", 0.5], [1, 2, 1], (*DISC[0][:2], "z"), (*ROUND, EZ)
    ),
    "r, theta": Mesh("spherical", [0, 0], [1, "pi"], [1, 2], *MERIDIAN),
    "log r, theta": Mesh("spherical", [0.25, 0], [1, "pi"], [1, 2], *MERIDIAN, LOG),
    "ball": Mesh("spherical", [0, 0, 0], [1, "pi", "2 * pi"], [1, 1, 2], *BALL),
    "shell": Mesh(
        "spherical", [0.5, 0, 0], [1, "pi", "2 * pi"], [1, 1, 2], *BALL, [*LOG, "uniform"]
    ),
    "globe": Mesh("geographic", [-180, -90], [180, 90], [4, 2], *GLOBE),
    "stretched": Mesh("cartesian", [0.25, -1], [1, 1], [1, 2], ("x", "y", "0"), (EX, EY), LOG),
}


def stirred_gas(mesh, name="euler"):
    """A blast in a sheared rotation between walls, which is at rest if the constant `stir` is 0."""
    swirl = mesh.vector("velocity", "-stir * Y * (1 + X)", "stir * X * (1 + X)", "stir * arm / 3")
    near = "(X - 0.3)^2 + (Y - 0.1)^2 + (Z - 0.3)^2 < 0.1 || Z > 0.9"
    return mesh.case(
        constants={"stir": 1},
        equation={"name": name},
        initial={"density": "1.3 + stir * X / 4", "pressure": f"0.7 + 5 * stir * ({near})"} | swirl,
        boundary={"all": "wall"},
        time={"end": 0.5},
        output={
            "history": {
                "mass": "density",
                "energy": "energy",
                "spin": f"arm * momentum_{mesh.azimuth}",
                "volume": 1,
            }
        },
    )


def relative_drifts(run):
    """Of each column of the history."""
    history = run.table("history")
    return {name: np.ptp(history[name]) / abs(history[name][0]) for name in history.dtype.names[1:]}
