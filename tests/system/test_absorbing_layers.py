"""Absorbing layers, on cells and on tetrahedra, in plane strain. A wavelength is 1."""

from itertools import product

import numpy as np
import pytest

from harness import box, changed, of_which

# The cells or elements along a unit of length, and the scheme.
SCHEMES = {
    "fv": (16, {"order": 5}),
    "aderdg": (4, {"method": "aderdg", "order": 4}),
    "rkdg": (4, {"method": "rkdg", "order": 4}),
    "tetrahedra": (3, {"order": 4}),
}
LAYER = {"kind": "absorbing", "layer": 1}


def section(method, lower, upper, speeds=(1.732, 1), **sections):
    count, scheme = SCHEMES[method]
    unit = 1 if method == "tetrahedra" else count // 2
    cells = [unit * round(count * (b - a) / unit) for a, b in zip(lower, upper, strict=True)]
    case = {
        "equation": {"name": "elastic"},
        "fields": {"density": 1, "p_speed": speeds[0], "s_speed": speeds[1]},
        "domain": box(*cells, lower=lower, upper=upper),
        "scheme": scheme,
        "boundary": {"all": "absorbing"},
        "output": {"fields": False, "probe_every": 0.05},
    }
    if method == "tetrahedra":
        case["domain"] = box(*cells, 1, mesh="box", lower=[*lower, 0], upper=[*upper, 1 / count])
        case["boundary"] |= {"z_lower": "periodic", "z_upper": "periodic"}
    return changed(case, **sections)


def reflection(solve, make_case, near):
    """What a layer before x = 4 sends back to `near`, over a wave that has gone as far."""

    def run(right, side, *places):
        case = changed(make_case(right), boundary={"x_upper": side})
        thick = [0.1] * (len(case["domain"]["cells"]) - 2)
        probes = [{"name": str(n), "at": [*at, *thick]} for n, at in enumerate(places)]
        done = solve(changed(case, output={"probe": probes}))
        tables = [done.table(f"probe_{n}") for n in range(len(places))]
        return [np.array([table["velocity_x"], table["velocity_y"]]) for table in tables]

    wide, incident = run(14, "absorbing", near, [8 - near[0], near[1]])
    (cut,) = run(4, LAYER, near)
    return np.hypot(*(cut - wide)).max() / np.hypot(*incident).max()


def packet(wave, method, right):
    """Plane waves of the speed 1 that run at 45 degrees to the sides."""
    shape = "exp(-((x + 2) / 2)^2) * cos(sqrt(2) * pi * (x + y))"
    if wave == "p":
        speeds, initial = (1, 3**-0.5), {"stress_xx": -2 / 3, "stress_yy": -2 / 3}
        initial |= {"stress_xy": -1 / 3, "velocity_x": 0.5**0.5, "velocity_y": 0.5**0.5}
        initial |= {"stress_zz": -1 / 3} if method == "tetrahedra" else {}
    else:
        speeds, initial = (3**0.5, 1), {"stress_xx": -1, "stress_yy": 1}
        initial |= {"velocity_x": 0.5**0.5, "velocity_y": -(0.5**0.5)}
    return section(
        method,
        [-8, 0],
        [right, 2**0.5],
        speeds,
        boundary={"y_lower": "periodic", "y_upper": "periodic"},
        initial={name: f"{factor} * {shape}" for name, factor in initial.items()},
        time={"end": 17},
    )


@pytest.mark.slow
@pytest.mark.parametrize(("wave", "method"), of_which(product("ps", SCHEMES), ("s", "tetrahedra")))
def test_a_layer_of_one_wavelength_reflects_under_2_percent_at_45_degrees(solve, wave, method):
    assert reflection(solve, lambda right: packet(wave, method, right), [1, 0.3]) < 0.02


@pytest.mark.exhaustive
@pytest.mark.parametrize("method", ["fv", "tetrahedra"])
def test_a_layer_reflects_under_2_percent_of_a_rayleigh_wave(solve, method):
    at = [-2, -0.1, 0.1] if method == "tetrahedra" else [-2, -0.1]
    source = {"at": at, "amplitude": {"velocity_y": 1}}
    source["rate"] = "(1 - 2 * (pi * 0.92 * (t - 1.2))^2) * exp(-(pi * 0.92 * (t - 1.2))^2)"

    def make_case(right):
        sections = {"boundary": {"y_upper": "free_surface"}, "time": {"end": 12.5}}
        return section(method, [-8, -8], [right, 0], **sections) | {"point_source": [source]}

    assert reflection(solve, make_case, [1, 0]) < 0.02


def basin(method, **sections):
    """Noise under a soft layer. Waves cross it in about 4 units of time."""
    case = section(
        method,
        [0, -3],
        [4, 0],
        ("y > -1 ? 1.5 : 2", "y > -1 ? 0.2 : 1"),
        boundary={"all": LAYER, "y_upper": "free_surface"},
        initial={"velocity_x": "sin(7 * x * y + 3 * x^2) * exp(-(x - 2)^2 - (y + 1)^2)"},
        time={"end": 1},
    )
    return changed(case, **sections)


@pytest.mark.exhaustive
@pytest.mark.parametrize("method", ["fv", "aderdg", "rkdg"])
def test_nothing_grows_in_a_layered_medium(solve, method):
    sizes = [solve(basin(method, time={"end": end})).largest("velocity_x") for end in (4, 20, 40)]
    assert sizes[0] > sizes[1] > sizes[2]
    assert sizes[2] < 0.2 * sizes[0]


@pytest.mark.exhaustive
def test_layers_work_with_local_steps_ranks_and_restarts(solve):
    refinement = {"levels": 1, "region": "x > 3.2"}
    case = basin("fv", refinement=refinement, time={"stepping": "local"})
    solve.assert_split_is_invisible(changed(case, scheme={"order": 2}), 5)


@pytest.mark.parametrize("method", of_which(product(["fv", "fd", "aderdg"]), ("fv",)))
def test_sound_decays_at_the_rate_of_the_layer_and_is_not_reflected(solve, method):
    case = {
        "equation": {"name": "acoustic"},
        "fields": {"density": 2, "sound_speed": 3},
        "domain": box(800, upper=[4]),
        "initial": {
            "pressure": "6 * exp(-((x - 2) / 0.2)^2)",
            "velocity_x": "exp(-((x - 2) / 0.2)^2)",
        },
        "boundary": {"x_lower": "absorbing", "x_upper": LAYER},
        "time": {"end": 0.6},
    }
    # The pulse's middle has then passed 0.8 of the layer.
    left = np.exp(-2.2 / 2.5 * 0.8**2.5)
    line = {"name": "a", "from": [2.55], "to": [3.85], "points": 13}
    run = solve(case | {"scheme": {"method": method}, "output": {"line": [line]}})
    pressures = run.table("line_a")["pressure"]
    assert pressures[-1] == pytest.approx(6 * left, rel=5e-3)
    assert abs(pressures[:3]).max() < 1e-5


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("boundary.all.layer=0.2", "must be at least 0.25 thick"),
        ("boundary.all.layer=2", "leave nothing of the domain"),
        ("boundary.all.kind=free_surface", 'is for kind = "absorbing"'),
        ('boundary.x_lower={kind="driven", where="y > -1"}', "no rule with 'where'"),
        ('output.probe=[{name="a", at=[0.9, 0]}]', "at x_lower reaches the probe 'a'"),
    ],
)
def test_a_mistake_with_a_layer_is_named(host, setting, cause):
    assert cause in host(basin("fv"), setting, status=2).stderr


def test_a_source_in_a_layer_is_refused(host):
    case = basin("fv") | {"point_source": [{"at": [2, -2.5], "moment": {"xy": 1}, "rate": 1}]}
    assert "at y_lower reaches a point source" in host(case, status=2).stderr
