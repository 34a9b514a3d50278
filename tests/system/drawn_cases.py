"""Ordinary cases with random constants, and what must hold in each.

A family's expressions are fixed, so a draw compiles nothing.
"""

from dataclasses import dataclass

import numpy as np

from harness import AXES, box


@dataclass(frozen=True)
class Setting:
    method: str
    order: int
    dim: int
    levels: int = 0

    def __str__(self):
        return f"{self.method}{self.order}-{self.dim}d{'-refined' if self.levels else ''}"

    @property
    def axes(self):
        return AXES[: self.dim]

    @property
    def has_elements(self):
        return self.method.endswith("dg")


def decades(random, least, most):
    return float(10 ** random.uniform(np.log10(least), np.log10(most)))


def case_for(setting, random, sides, watched):
    """With the definitions `ball` and `slab`, which are 0 or 1, and `wave`, from -1 to 1."""
    cells = {1: 64, 2: 32, 3: 16}[setting.dim]
    patch = 8
    if setting.has_elements:
        cells, patch = cells // 4, 2
    constants = {"radius": random.uniform(0.1, 0.3), "edge": random.uniform(0.3, 0.7)}
    for axis in setting.axes:
        constants[f"at_{axis}"] = random.uniform(0.2, 0.8)
        constants[f"waves_{axis}"] = int(random.integers(0, 3))
        constants[f"tilt_{axis}"] = random.choice([0, random.uniform(-0.5, 0.5)])

    def summed(term):
        return " + ".join(term.format(axis) for axis in setting.axes)

    case = {
        "constants": constants,
        "definitions": {
            "ball": summed("({0} - at_{0})^2") + " < radius^2",
            "slab": f"{setting.axes[-1]} + {summed('tilt_{0} * ({0} - 0.5)')} < edge",
            "wave": f"sin(1 + 2 * pi * ({summed('waves_{0} * {0}')}))",
        },
        "domain": box(*[cells] * setting.dim, patch=patch),
        "scheme": {"method": setting.method, "order": setting.order},
        "boundary": {"all": str(random.choice(sides))},
        "time": {"steps": int(random.integers(20, 400 // setting.dim))},
    }
    if setting.levels:
        case["refinement"] = {"levels": setting.levels} | watched
    return case


def is_closed(case):
    return case["boundary"]["all"] not in ("outflow", "absorbing")


def assert_conserved(run, case, names):
    is_conservative = case["scheme"]["method"] != "fd" or "refinement" not in case
    for name in names if is_closed(case) and is_conservative else []:
        size = abs(run.field(name, 0)).mean() + abs(run.field(name)).mean()
        assert run.drift(name) <= 1e-11 * size, name


def assert_within(run, name, least, most):
    found, slack = run.summary["extrema"][name], 0.01 * (most - least) + 1e-12
    assert least - slack <= found["min"] <= found["max"] <= most + slack, name


def scalar_law(equation):
    def draw(setting, random):
        case = case_for(setting, random, ["periodic", "outflow"], {"variable": "u"})
        a, b, c = random.uniform(-1, 1, 3) * random.choice([0, 1, 1], 3)
        case["constants"] |= {"a": a, "b": b, "c": c}
        case["equation"] = equation(setting, random)
        case["initial"] = {"u": "0.1 + (ball ? a : slab ? b : c * wave)"}

        def check(run):
            values = [a, b, -c, c]
            assert_within(run, "u", 0.1 + min(values), 0.1 + max(values))
            assert_conserved(run, case, ["u"])

        return case, check

    return draw


def inline_cubic(setting, _random):
    return {"unknowns": ["u"]} | {f"flux_{axis}": ["u^3 - u / 2"] for axis in setting.axes}


def gas_case(setting, random, sides):
    """A quarter of them are contacts at rest."""
    case = case_for(setting, random, sides, {"variable": "density"})
    is_at_rest = random.random() < 0.25
    case["constants"] |= {
        "heavy": decades(random, 0.01, 100),
        "hot": 1 if is_at_rest else decades(random, 0.01, 1e4),
    }
    case["initial"] = {
        "density": "(slab ? heavy : 1) * (1 + wave / 4)",
        "pressure": "ball ? hot : 1",
    }
    for axis in setting.axes:
        for name in (f"wind_{axis}", f"shear_{axis}"):
            mach = 0 if is_at_rest else random.choice([0, 0.3, 3])
            case["constants"][name] = mach * random.uniform(-1, 1)
        case["initial"][f"velocity_{axis}"] = f"wind_{axis} + shear_{axis} * slab"
    return case, is_at_rest


def gas(setting, random):
    case, is_at_rest = gas_case(setting, random, ["periodic", "wall", "outflow"])
    case["equation"] = {
        "name": "euler",
        "gamma": random.uniform(1.1, 1.7),
        "tracers": ["a", "b", "c"],
    }
    case["initial"] |= {"a": "ball", "b": "!ball * slab", "c": "!ball * !slab"}

    def check(run):
        for name in "abc":
            assert_within(run, name, 0, 1)
        assert abs(sum(run.field(name) for name in "abc") - 1).max() < 1e-10
        assert_conserved(run, case, ["density", "energy", "density_a"])
        if is_at_rest:
            # A contact within an element stirs a little sound, until the limiter has spread it.
            assert run.largest("velocity_x") < (1e-5 if setting.has_elements else 1e-10)

    return case, check


def viscous_gas(setting, random):
    case, _ = gas_case(setting, random, ["periodic", "wall", "no_slip"])
    case["equation"] = {"name": "navier_stokes", "viscosity": decades(random, 1e-5, 1e-2)}
    return case, lambda run: assert_conserved(run, case, ["density", "energy"])


def plasma(setting, random):
    case, is_at_rest = gas_case(setting, random, ["periodic", "conducting", "outflow"])
    case["equation"] = {"name": "mhd"}
    strength = decades(random, 0.1, 30)
    for axis in AXES:
        case["constants"][f"field_{axis}"] = strength * random.uniform(-1, 1)
        case["initial"][f"magnetic_{axis}"] = f"field_{axis}"

    def check(run):
        assert_conserved(run, case, ["density", "energy"])
        if is_at_rest:
            assert run.largest("velocity_x") < 1e-8

    return case, check


def atmosphere(setting, random):
    case = case_for(setting, random, ["wall"], {"variable": "density"})
    case["constants"] |= {
        "g": random.uniform(0.1, 3),
        "hot": random.choice([1, decades(random, 0.1, 100)]),
    }
    case["equation"] = {"name": "euler", "acceleration": ["-g", 0, 0][: setting.dim]}
    case["initial"] = {"density": "exp(-g * x)", "pressure": "exp(-g * x) * (ball ? hot : 1)"}
    g, hot = case["constants"]["g"], case["constants"]["hot"]

    def energy(run, frame):
        density = run.field("density", frame)
        height = (np.arange(len(density)) + 0.5) / len(density)
        return (run.field("energy", frame) + g * (density.T * height).T).mean()

    def check(run):
        assert_conserved(run, case, ["density"])
        if not setting.has_elements:
            assert abs(energy(run, -1) / energy(run, 0) - 1) < 1e-12
        if hot == 1:
            cells = case["domain"]["cells"][0] * (setting.order if setting.has_elements else 1)
            assert run.largest("velocity_x") < (g / cells) ** 2

    return case, check


def medium(setting, random, sides):
    """The definitions `mass` and `speed` jump by up to 1000 and 5, and vary between the jumps."""
    case = case_for(setting, random, sides, {"region": "x < 0.4"})
    jumps, varies = random.choice([0, 1, 1], 2)
    case["constants"] |= {
        "heavy": decades(random, 1e-3, 1e3) if jumps else 1,
        "fast": decades(random, 0.2, 5) if jumps else 1,
        "ripple": varies * random.uniform(0, 1),
    }
    distance = " + ".join(f"({axis} - at_{axis})^2" for axis in setting.axes)
    case["definitions"] |= {
        "mass": "(slab ? heavy : 1) * exp(ripple * wave)",
        "speed": "ball ? fast : 1",
        "pulse": f"exp(-({distance}) / 0.04) * sin(pi * x)^2",
    }
    case["time"]["steps"] *= 4
    return case


def assert_no_growth(run, setting, energy):
    # The field file has the polynomials of elements at other points than their nodes.
    assert energy(-1).mean() <= (1.25 if setting.has_elements else 1.02) * energy(0).mean()
    assert np.isfinite(run.largest("velocity_x"))


def sound(is_inline):
    def draw(setting, random):
        own = [] if is_inline else ["absorbing", "free_surface"]
        case = medium(setting, random, ["periodic", "wall", *own])
        velocities = [f"velocity_{axis}" for axis in setting.axes]
        case["fields"] = {"density": "mass", "sound_speed": "speed"}
        case["initial"] = {"pressure": "pulse"}
        case["equation"] = {"name": "acoustic"}
        if is_inline:
            case["equation"] = {"unknowns": ["pressure", *velocities], "is_linear": True}
            for axis in setting.axes:
                pushes = [f"d{axis}_pressure / density" if axis == a else 0 for a in setting.axes]
                squeezes = f"density * sound_speed^2 * d{axis}_velocity_{axis}"
                case["equation"][f"flux_{axis}"] = [0] * (1 + setting.dim)
                case["equation"][f"product_{axis}"] = [squeezes, *pushes]

        def energy(run, frame):
            density, speed = run.field("density"), run.field("sound_speed")
            kinetic = density * sum(run.field(name, frame) ** 2 for name in velocities)
            return kinetic + run.field("pressure", frame) ** 2 / (density * speed**2)

        return case, lambda run: assert_no_growth(run, setting, lambda frame: energy(run, frame))

    return draw


def solid(setting, random):
    """In plane strain."""
    case = medium(setting, random, ["periodic", "wall", "absorbing", "free_surface"])
    case["constants"]["ratio"] = random.uniform(0.2, 0.65)
    case["equation"] = {"name": "elastic"}
    case["fields"] = {"density": "mass", "p_speed": "speed", "s_speed": "ratio * speed"}
    case["initial"] = {"velocity_x": "pulse"}

    def energy(run, frame):
        density = run.field("density")
        mu = density * run.field("s_speed") ** 2
        bulk = density * run.field("p_speed") ** 2 - mu
        xx, yy, xy = (run.field(f"stress_{name}", frame) for name in ("xx", "yy", "xy"))
        kinetic = density * sum(run.field(f"velocity_{axis}", frame) ** 2 for axis in "xy")
        return kinetic + (xx + yy) ** 2 / (4 * bulk) + ((xx - yy) ** 2 / 4 + xy**2) / mu

    return case, lambda run: assert_no_growth(run, setting, lambda frame: energy(run, frame))


def lake(is_inline):
    """Wholly under water; half of them are at rest."""

    def draw(setting, random):
        case = case_for(setting, random, ["periodic", "wall"], {"variable": "depth"})
        rise = random.choice([0, random.uniform(0, 2)])
        case["constants"] |= {"step": random.uniform(-1, 0.7), "rise": rise}
        case["fields"] = {"bed": "step * slab + wave / 10"}
        case["initial"] = {"depth": "1 - bed + rise * ball"}
        case["equation"] = {"name": "shallow_water"}
        if is_inline:
            flows = [f"discharge_{axis}" for axis in setting.axes]
            case["equation"] = {"unknowns": ["depth", *flows], "positive": ["depth"]}
            for axis, along in zip(setting.axes, flows, strict=True):
                case["equation"][f"flux_{axis}"] = [along] + [
                    f"{flow} * {along} / depth + {int(flow == along)} * depth^2 / 2"
                    for flow in flows
                ]
                case["equation"][f"product_{axis}"] = [0] + [
                    f"depth * d{axis}_bed" if flow == along else 0 for flow in flows
                ]

        def check(run):
            assert_conserved(run, case, ["depth"])
            if rise == 0:
                # An element differentiates the flux and the bed apart, and so keeps its own error.
                most = 1e-4 if is_inline and setting.has_elements else 1e-10
                assert run.largest("discharge_x") < most

        return case, check

    return draw


FAMILIES = {
    "advection": scalar_law(
        lambda setting, random: {
            "name": "advection",
            "velocity": random.uniform(-1, 1, setting.dim).tolist(),
        }
    ),
    "burgers": scalar_law(lambda _setting, _random: {"name": "burgers"}),
    "cubic": scalar_law(inline_cubic),
    "gas": gas,
    "viscous_gas": viscous_gas,
    "plasma": plasma,
    "atmosphere": atmosphere,
    "sound": sound(is_inline=False),
    "inline_sound": sound(is_inline=True),
    "solid": solid,
    "lake": lake(is_inline=False),
    "inline_lake": lake(is_inline=True),
}
