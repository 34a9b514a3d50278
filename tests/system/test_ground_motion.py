"""Sources, stations and maps of a study of ground motion."""

import numpy as np
import pytest

from earthquakes import column, frames_of, pulse, rock, srf_text
from harness import box, changed, hugoniot, optional_module

CRS = "+proj=tmerc +lon_0=10 +lat_0=50"
TENSOR = ("xx", "yy", "zz", "xy", "yz", "xz")


def crust(**sections):
    """A periodic cube of 8 km, in which a source's stress glut is the total of the stress."""
    domain = box(2, 2, 2, mesh="box", lower=[-4000, -4000, -8000], upper=[4000, 4000, 0])
    case = rock(
        domain=domain | {"crs": CRS, "z_axis": "up"},
        fields={"density": 2500, "p_speed": 6000, "s_speed": 3000},
        boundary={"all": "periodic"},
    )
    return changed(case | {"time": {"end": 0.5}}, **sections)


def glut(run):
    return -np.array([run.summary["totals"][f"stress_{name}"]["final"] for name in TENSOR])


def double_couple(strike, dip, rake):
    """Aki and Richards's box 4.4, with x north, y east and z down."""
    s, d, r = np.radians([strike, dip, rake])
    a, b = np.sin(d) * np.cos(r), np.sin(2 * d) * np.sin(r)
    c, e = np.cos(d) * np.cos(r), np.cos(2 * d) * np.sin(r)
    xx, yy = -a * np.sin(2 * s) - b * np.sin(s) ** 2, a * np.sin(2 * s) - b * np.cos(s) ** 2
    xy = a * np.cos(2 * s) + b * np.sin(2 * s) / 2
    yz, xz = e * np.cos(s) - c * np.sin(s), -c * np.cos(s) - e * np.sin(s)
    return np.array([xx, yy, b, xy, yz, xz])


def east_north_up(tensor):
    return tensor[[1, 0, 2, 3, 5, 4]] * [1, 1, 1, 1, -1, -1]


SLIP = {"strike": 30, "dip": 60, "rake": 110, "magnitude": 4}


@pytest.mark.parametrize("z_axis", ["up", "down"])
def test_a_strike_a_dip_and_a_rake_give_aki_and_richards_tensor(host, z_axis):
    case = rock(domain={"z_axis": z_axis}, boundary={"all": "periodic"}) | {"time": {"end": 0.2}}
    case["point_source"] = [{"at": [0.3, 0.4], "depth": 0.2, "duration": 0.1} | SLIP]
    wanted = double_couple(30, 60, 110)
    wanted = east_north_up(wanted) if z_axis == "up" else wanted
    assert glut(host(case)) / 10**15.1 == pytest.approx(wanted, abs=1e-6)


def test_a_magnitude_needs_a_vertical_and_a_rate_of_unit_area(host):
    case = rock() | {"time": {"end": 0.2}}
    case["point_source"] = [{"at": [0.3, 0.4, 0.5], "rate": "t < 0.1 ? 5 : 0"} | SLIP]
    assert "set domain.z_axis" in host(case, status=2).stderr
    assert "it has 0.5" in host(case, "boundary.z_lower=absorbing", status=2).stderr


def test_a_strike_counts_from_true_north(host):
    """Two degrees east of its central meridian, the grid's north is 1.53 degrees east of it."""
    lower, upper = [139_000, -2000, -8000], [147_000, 6000, 0]
    case = crust(domain={"lower": lower, "upper": upper})
    case["point_source"] = [
        {"longitude": 12, "latitude": 50, "depth": 3000, "duration": 0.2} | SLIP
    ]
    wanted = east_north_up(double_couple(30 - 2 * np.sin(np.radians(50)), 60, 110))
    assert glut(host(case)) / 10**15.1 == pytest.approx(wanted, abs=1e-4)
    for system in ("EPSG:3857", "+proj=eqc +lon_0=10"):
        assert "in true metres" in host(case, f"domain.crs={system}", status=2).stderr


@pytest.mark.exhaustive
def test_a_finite_source_radiates_as_its_points_do(solve, tmp_path):
    rates = 100 * (1 - np.cos(2 * np.pi * np.arange(41) / 40)) / 0.4
    points = [(10, 50, 4, 0, 100, rates), (10.01, 50.012, 2.7, 0.13, 50, rates / 2)]
    (tmp_path / "event.srf").write_text(srf_text(points))
    probe = {"probe": [{"name": "a", "at": [2000, -1500, -1000]}], "probe_every": 0.05}
    case = crust(domain={"size": "1000 - z / 2"}, output=probe, time={"end": 1})
    case = changed(case, fields={"q_p": 20, "q_s": 10}, attenuation={"band": [0.1, 10]})
    sources = [
        {"longitude": longitude, "latitude": latitude, "depth": 1e3 * depth}
        | {"strike": 30, "dip": 60, "rake": 110, "moment": 2.25e10 * 1e6 * slip / 100}
        | {"rate": f"abs(t - {start + 0.2}) < 0.2 ? (1 - cos(5 * pi * (t - {start}))) / 0.4 : 0"}
        for longitude, latitude, depth, start, slip, _ in points
    ]
    finite = solve.assert_split_is_invisible(case | {"finite_source": [{"file": "event.srf"}]}, 2)
    single = solve(case | {"point_source": sources})
    assert len(finite.summary["tetrahedra"]["clusters"]) > 1
    assert finite.summary["earthquake"]["moment"] == pytest.approx(1.5 * 2.25e16)
    assert glut(finite) == pytest.approx(glut(single), rel=1e-5)
    ours, theirs = (run.table("probe_a")["velocity_x"] for run in (finite, single))
    assert ours == pytest.approx(theirs, abs=0.005 * abs(theirs).max())


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("POINTS 1", "POINTS 2", "the file ends where a longitude belongs"),
        ("POINTS 1", "POINTS 0", "is the count of points right?"),
        ("110 1 ", "110 2 ", "add up to 1 cm, but the slip is 2 cm"),
        ("50 4 ", "50 40 ", "is outside the mesh"),
        ("10 50", "50 100", "a latitude cannot be '100'"),
        ("-1 -1", "3.2 2.7", "must be in cm/s and g/cm^3"),
        ("-1 -1", "3.2e5 2700", "must be in cm/s and g/cm^3"),
    ],
)
def test_a_mistake_in_an_srf_file_is_named(host, tmp_path, old, new, message):
    (tmp_path / "e.srf").write_text(srf_text([(10, 50, 4, 0, 1, [0, 100, 0])]).replace(old, new))
    assert message in host(crust() | {"finite_source": [{"file": "e.srf"}]}, status=2).stderr


@pytest.fixture
def hill(tmp_path):
    """A case on a mesh whose ground is z = 0.1 x + 0.2 y, with a velocity that tells the place."""
    corners = np.array(list(np.ndindex(2, 2, 2))) * [8000, 8000, 5000] - [4000, 4000, 5000.0]
    corners[1::2, 2] = corners[1::2, :2] @ [0.1, 0.2]
    paths = [(1, 3), (1, 5), (2, 3), (2, 6), (4, 5), (4, 6)]
    elements = [f"4 2 1 1 1 {a + 1} {b + 1} 8" for a, b in paths] + [
        "2 2 2 2 2 4 8",
        "2 2 2 2 2 6 8",
    ]
    lines = ["$MeshFormat", "2.2 0 8", "$EndMeshFormat", "$Nodes", "8"]
    lines += [f"{n} {x} {y} {z}" for n, (x, y, z) in enumerate(corners, start=1)]
    lines += ["$EndNodes", "$Elements", "8"]
    lines += [f"{n} {each}" for n, each in enumerate(elements, start=1)]
    (tmp_path / "hill.msh").write_text("\n".join([*lines, "$EndElements", ""]))
    return crust(initial={f"velocity_{axis}": axis for axis in "xyz"}) | {
        "domain": {"mesh": "hill.msh", "crs": CRS},
        "boundary": {"2": "free_surface", "all": "absorbing"},
        "time": {"steps": 3},
        "output": {"stations": "stations.csv"},
    }


@pytest.mark.parametrize(
    "text",
    [
        "name,x,y,Z1.0,basin depth (m),note\nA,0,1112.29,450,1200,Hwy 101 at km 5\nB,0,0,1,1,\n",
        "\ufeffStations of 2024\r\n\r\nSite;Northing (km);Easting (km)\r\nB;0;0\r\nA;1,11229;0\r\n",
        "Code\tLAT\tLON\tElevation (m)\tNote\nA\t50.01\t10\t900\ton a hill\nB\t50\t10\t\t\n",
        "#Network|Station|Latitude|Longitude|SiteName|StartTime|EndTime\n"
        "|A|50.01|10|Array #5, 2 km|2001-01-01T00:00:00|\n|A|50.01|10|Mill|1990-01-01|2001-01-01\n",
        'note,name,x,y\n"a ""hut"",\nby a road",A,0,1112.29\n6" pipe,B,0,0\n',
        'name,note,x,y\nA,6" pipe,0,1112.29\nB,8" pipe,0,0\n',
        "station,lon,lat,east (mm),north (mm)\nA,10,50.01,12.5,-8.0\n",
    ],
    ids=["plain", "spreadsheet", "geographic", "fdsn", "quoted", "inches", "gnss"],
)
def test_stations_without_a_height_stand_on_the_ground(host, tmp_path, hill, text):
    (tmp_path / "stations.csv").write_bytes(text.encode())
    first = host(hill).table("probe_A")[0]
    place = [first[f"velocity_{axis}"] for axis in "xyz"]
    assert place == pytest.approx([0, 1112.29, 222.458], abs=0.01)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A,0,0\nB,1,1\n", "needs a heading"),
        ("name,x,y\nA,0,0\nA,1,1\n", "'A' is used twice"),
        ("name,x,y\nA,0,0\nB,9000,1\n", "stations.csv:3: the station 'B'"),
        ("name,x,y\nA,0.5\nB,1,1\n", "'A,0.5' is neither a row"),
        ("name,x,y,depth,start\nA,0,0,300,2001-01-01\nA,0,0,0,2001-01-01\n", "'A' is used twice"),
        ("name,x,y\nA,0,9000\nB,0,0\nC,9000,0\nD,9000,9000\n", "no place either: C, D"),
        ("name,x,y\n../A,0,0\n", "no slash"),
    ],
)
def test_a_mistake_in_the_stations_is_named(host, tmp_path, hill, text, message):
    (tmp_path / "stations.csv").write_text(text)
    assert message in host(hill, status=2).stderr


@pytest.mark.parametrize("up", [1, -1])
def test_stations_at_sea_stand_on_its_floor_and_read_the_solid(host, tmp_path, up):
    rows = ["on,-2000,", "above,-1990,", "none,,", "buried,-2000,100", "land,,"]
    places = ["1000,500"] * 4 + ["-1000,500"]
    lines = [f"{row},{place}" for row, place in zip(rows, places, strict=True)]
    (tmp_path / "obs.csv").write_text("\n".join(["name,elevation,depth,x,y", *lines]))
    lower, upper = sorted([0, -4000 * up])
    case = rock(
        domain=box(2, 2, 2, mesh="box", lower=[-2000, -2000, lower], upper=[2000, 2000, upper]),
        fields={"s_speed": "x > 0 && depth < 2000 ? 0 : 1"},
        boundary={"all": "absorbing", "z_upper" if up > 0 else "z_lower": "free_surface"},
        initial={"velocity_x": "s_speed", "velocity_z": "abs(z)"},
        output={"stations": "obs.csv"},
    )
    run = host(case, "time.steps=0", ranks=2)
    found = [run.table(f"probe_{row.split(',')[0]}")[0] for row in rows]
    assert [row["velocity_x"] for row in found] == pytest.approx([1] * 5)
    assert [row["velocity_z"] for row in found] == pytest.approx(
        [2000, 2000, 2000, 2100, 0], abs=1e-6
    )
    assert "3 of the stations are at sea" in run.stderr


def test_a_mesh_without_a_free_surface_has_no_top(host, tmp_path, hill):
    (tmp_path / "stations.csv").write_text("name,x,y\nA,0,0\n")
    assert "set domain.z_axis" in host(changed(hill, boundary={"2": "absorbing"}), status=2).stderr


def test_a_model_and_a_borehole_may_be_given_by_depth(host, tmp_path, hill):
    (tmp_path / "stations.csv").write_text("name,x,y,depth\nA,1000,2000,300\n")
    rows = [
        f"{x} {y} {d} {2000 + d / 10}" for x in (-4e3, 4e3) for y in (-4e3, 4e3) for d in (0, 7e3)
    ]
    (tmp_path / "model.xyz").write_text("\n".join(rows))
    fields = {"s_speed": "1000 + depth / 4", "density": {"file": "model.xyz", "vertical": "depth"}}
    run = host(changed(hill, fields=fields))
    frame = next(frames_of(run.folder / "fields.vtkhdf"))
    depth = frame["at"] @ [0.1, 0.2, -1]
    assert frame["s_speed"] == pytest.approx(1000 + depth / 4)
    assert frame["density"] == pytest.approx(2000 + depth / 10)
    assert run.table("probe_A")["velocity_z"][0] == pytest.approx(200)


def test_a_stream_has_traces_to_the_east_north_and_up(host, tmp_path):
    optional_module("obspy")
    (tmp_path / "stations.csv").write_text("net,sta,lon,lat\nXX,A,12,50\n")
    case = crust(
        domain={"lower": [139_000, -2000, 0], "upper": [147_000, 6000, 8000], "z_axis": "down"},
        initial={"velocity_y": 1, "velocity_z": 2},
        output={"stations": "stations.csv", "probe_every": 0.05},
    )
    east, north, up = optional_module("hugoniot").Result(host(case).folder).stream()
    assert [each.id for each in (east, north, up)] == [f"XX.A..BX{letter}" for letter in "ENZ"]
    assert (east.stats.delta, east.stats.npts) == (pytest.approx(0.05), 11)
    assert east.stats.coordinates.longitude == pytest.approx(12)
    bearing = np.radians(2) * np.sin(np.radians(50))
    found = [each.data[-1] for each in (east, north, up)]
    assert found == pytest.approx([np.sin(bearing), np.cos(bearing), -2], abs=1e-4)


def test_the_maps_have_the_peaks_of_a_pulse(solve):
    coming = pulse("x - 1.5 - t")
    case = column(
        boundary={"x_upper": "free_surface"},
        domain={"z_axis": "up"},
        initial={"velocity_y": coming, "stress_xy": f"-{coming}"}
        | {"velocity_z": coming, "stress_xz": f"-{coming}"},
        output={"ground_motion": True, "variables": ["pgv", "pga", "pgd", "displacement"]},
    )
    *_, last = frames_of(solve(case).folder / "surface.vtkhdf")
    # The surface doubles the pulse, and the vertical motion does not count.
    assert last["pgv"] == pytest.approx(2, rel=2e-3)
    assert last["pga"] == pytest.approx(20 * np.sqrt(2 / np.e), rel=5e-3)
    assert last["pgd"] == pytest.approx(0.2 * np.sqrt(np.pi), rel=1e-3)
    assert last["displacement_z"] == pytest.approx(last["pgd"], rel=1e-3)
    *_, chosen = frames_of(solve(case, 'output.variables=["velocity"]').folder / "surface.vtkhdf")
    assert "stress_xx" not in chosen
    assert (chosen["pgv"] == last["pgv"]).all()
    assert "did you mean 'pgv'" in solve(case, 'output.variables=["pvg"]', status=2).stderr


def test_a_sliver_of_a_step_before_a_frame_leaves_the_peak_acceleration(host):
    case = rock(
        initial={"velocity_x": "cos(pi * z)"},
        boundary={"all": "periodic", "z_lower": "absorbing", "z_upper": "free_surface"},
        compute={"precision": "f32"},
        output={"ground_motion": True, "subdivisions": 4, "every": 0.01},
    )
    runs = [host(case | {"time": {"end": 0.3, "step": step}}) for step in (0.0025, 0.00333333)]
    even, uneven = (list(frames_of(run.folder / "surface.vtkhdf"))[-1]["pga"] for run in runs)
    assert uneven == pytest.approx(even, rel=0.02)


def test_a_wave_of_the_highest_frequency_errs_by_about_5_percent(host, tmp_path):
    wave = "sin(2 * pi * (x - t))"
    case = rock(
        domain=box(9, 1, 1, mesh="box", upper=[2, 2 / 9, 2 / 9]),
        boundary={"all": "periodic"},
        initial={"velocity_y": wave, "stress_xy": f"-{wave}"},
        exact={"velocity_y": wave},
    ) | {"time": {"end": 10}}
    assert 0.025 < host(case).error("velocity_y", "l2") * np.sqrt(2) < 0.05
    assert "1 in all" in hugoniot("check", tmp_path / "input.toml").stdout
