"""Gmsh's files, and mistakes in cases on tetrahedra."""

import pytest

from earthquakes import QUAKE, WAVES, frames_of, friction, on_file, rock
from harness import changed
from meshes import layered, modelling, surfaces_at, write_layers, write_slit, written
from restarts import LATEST


@pytest.mark.parametrize(
    "options",
    [
        {"Binary": 1},
        {"MshFileVersion": 4.1},
        {"MshFileVersion": 4.1, "Binary": 1},
        {"MshFileVersion": 2.2},
        {"MshFileVersion": 2.2, "Binary": 1},
        {"SaveParametric": 1, "SaveAll": 1},
        {"ElementOrder": 2, "Binary": 1},
    ],
    ids=str,
)
def test_every_form_of_a_file_gives_the_same_run(host, tmp_path, options):
    plain = host(layered(write_layers(tmp_path / "plain.msh")))
    run = host(layered(write_layers(tmp_path / "other.msh", **options)))
    assert run.summary["totals"]["velocity_x"]["initial"] == pytest.approx((2 + 5) / 4)
    assert run.summary["tetrahedra"]["clusters"] == plain.summary["tetrahedra"]["clusters"]
    assert run.largest("stress_xy") == pytest.approx(plain.largest("stress_xy"), rel=1e-9)


@pytest.mark.parametrize("binary", [0, 1])
def test_a_mesh_may_have_embedded_entities(host, tmp_path, binary):
    with modelling() as gmsh:
        cube = gmsh.model.occ.addBox(0, 0, 0, 1, 1, 1)
        sheet = gmsh.model.occ.addRectangle(0.2, 0.2, 0.5, 0.6, 0.6)
        point = gmsh.model.occ.addPoint(0.5, 0.5, 0.2)
        gmsh.model.occ.synchronize()
        gmsh.model.mesh.embed(2, [sheet], 3, cube)
        gmsh.model.mesh.embed(0, [point], 3, cube)
        gmsh.option.setNumber("Mesh.Binary", binary)
        gmsh.model.mesh.generate(3)
        gmsh.write(str(tmp_path / "cube.msh"))
    run = host(on_file(tmp_path / "cube.msh", initial={"velocity_x": 1}))
    assert run.summary["totals"]["velocity_x"]["initial"] == pytest.approx(1)


def test_the_name_of_a_field_means_that_of_the_element(host, tmp_path):
    fields = {"density": "p_speed / 2", "p_speed": 4, "s_speed": "p_speed / 4"}
    fields |= {"soft rock": {"p_speed": "p_speed / 2"}, "3": {"p_speed": 6, "s_speed": "density"}}
    case = changed(
        layered(write_layers(tmp_path / "layers.msh")) | {"fields": fields},
        fault={"middle": friction(stress={"yy": "-s_speed"})},
        output={"fault_probe": [{"name": "a", "at": [0.5, 0.5, 0.5]}]},
    )
    run = host(case)
    assert run.summary["extrema"]["density"] == {"min": 1, "max": 3}
    assert run.summary["extrema"]["s_speed"] == {"min": 0.5, "max": 3}
    assert run.table("fault_probe_a")["traction_y"][0] == pytest.approx(-1.75)
    read = run.summary["tetrahedra"]["fault_probes"]["a"]
    assert read == pytest.approx([0.5, 0.5, 0.5], abs=0.1)


@pytest.mark.slow
def test_a_periodic_file_carries_plane_waves(host, tmp_path):
    with modelling() as gmsh:
        gmsh.model.occ.addBox(0, 0, 0, 1, 1, 1)
        gmsh.model.occ.synchronize()
        for axis in range(3):
            shift = [float(n % 5 == 0 or n == 4 * axis + 3) for n in range(16)]
            sides = [surfaces_at(gmsh, axis, level) for level in (1, 0)]
            gmsh.model.mesh.setPeriodic(2, *sides, shift)
        gmsh.option.setNumber("Mesh.MeshSizeMax", 0.2)
        gmsh.model.mesh.generate(3)
        stray = gmsh.model.addDiscreteEntity(0)
        gmsh.model.mesh.addNodes(0, stray, [99_999], [5, 5, 5])
        gmsh.write(str(tmp_path / "cube.msh"))
    case = changed(WAVES, scheme={"order": 4}, time={"stepping": "local"})
    assert host(case | {"domain": {"mesh": "cube.msh"}}).error("velocity_x") < 3e-3


def test_an_inverted_element_is_mended_and_named(host, tmp_path):
    right = host(written(tmp_path, "7 4 0 1 2 3 4", "9 4 0 2 3 4 5"))
    inverted = host(written(tmp_path, "7 4 0 1 2 3 4", "9 4 0 3 2 4 5", ending="\r\n"))
    assert "inverted order of the nodes of 1 element (9)" in inverted.stderr
    assert inverted.outcome() == right.outcome()


def test_pieces_that_share_no_face_are_named(host, tmp_path):
    case = written(tmp_path, "7 4 0 1 2 3 4", "9 4 0 2 3 5 8")
    assert host(case, "domain.cracks=true").summary["cells"] == 2
    run = host(case, status=2)
    assert "2 pieces that share no face" in run.stderr
    assert "the second has element 9" in run.stderr


def test_a_probe_just_outside_is_moved_to_the_boundary(host, tmp_path):
    case = changed(written(tmp_path, "7 4 0 1 2 3 4"), time={"steps": 0})
    run = host(case, 'output.probe=[{name="a", at=[0.6, 0.3, 0.4]}]')
    assert "lies 0.173 outside the mesh, and is moved to x = 0.5, y = 0.2, z = 0.3" in run.stderr
    assert run.table("probe_a")["velocity_x"][0] == pytest.approx(0.5 * 0.2)
    far = host(case, 'output.probe=[{name="a", at=[1, 1, 0]}]', status=2)
    assert "whose nearest point is x = 0.5, y = 0.5, z = 0" in far.stderr


def test_stresses_of_the_other_sign_get_a_warning(host):
    assert "tension" in host(QUAKE, "fault.main.stress.yy=1", "time.steps=0").stderr


def test_a_curved_element_is_named(host, tmp_path):
    case = written(tmp_path, "5 11 0 1 2 3 4 7 7 7 7 7 6")
    assert "would change the shape of 1 element (5)" in host(case, status=2).stderr
    assert host(case, "domain.straighten=true").summary["cells"] == 1


def test_a_crack_within_one_piece_is_refused(host, tmp_path):
    assert "has a crack" in host(on_file(write_slit(tmp_path / "slit.msh")), status=2).stderr


def test_a_raster_must_cover_a_mesh_from_a_file(host, tmp_path):
    (tmp_path / "rock.txt").write_text("0.4 2\n0.5 3\n")
    case = changed(written(tmp_path, "7 4 0 1 2 3 4"), fields={"density": {"file": "rock.txt"}})
    assert "does not cover the domain" in host(case, status=2).stderr
    extended = host(case, "fields.density.extend=true").summary["extrema"]["density"]
    assert 2 <= extended["min"] <= extended["max"] <= 3


@pytest.mark.parametrize(
    ("elements", "cause"),
    [
        (["1 4 0 1 2 3 4", "8 4 0 1 2 3 7"], "no volume: 1 element (8)"),
        (["1 4 0 1 2 3 4", "8 4 0 6 2 3 4"], "overlap their neighbours: 2 elements (1, 8)"),
        (["1 4 0 1 2 3 4", "2 4 0 2 3 4 5", "3 4 0 2 3 4 6"], "two others have too: 1 element (3)"),
        (["1 4 0 1 2 3 44"], "mesh.msh:17: element 1 has the unknown node 44"),
        (["6 7 0 1 2 3 4 5"], "element 6 is of Gmsh's type 7"),
        (["1 2 0 1 2 3"], "there are no tetrahedra"),
        (["1 4 0 1 2 3"], "expected a whole number, not '$EndElements'"),
    ],
)
def test_a_broken_mesh_is_refused_with_its_numbers(host, tmp_path, elements, cause):
    assert cause in host(written(tmp_path, *elements), status=2).stderr


def test_a_file_that_is_cut_short_is_refused(host, tmp_path):
    path = write_layers(tmp_path / "cut.msh", Binary=1)
    whole = path.read_bytes()
    for length in range(1, len(whole) - 20, len(whole) // 9):
        path.write_bytes(whole[:length])
        assert "cut.msh" in host(layered(path), status=2).stderr


@pytest.mark.parametrize(
    ("sections", "cause"),
    [
        ({"boundary": {"Top": "absorbing"}}, "so it needs 'all'; they are of"),
        ({"boundary": {"all": "absorbing", "rof": "absorbing"}}, "did you mean 'roof'"),
        (
            {"boundary": {"all": "absorbing", "Top": "absorbing", "roof": "free_surface"}},
            "overlaps",
        ),
        ({"boundary": {"all": "absorbing", "Top": "periodic"}}, "needs its like"),
        ({"boundary": {"all": "absorbing", "middle": "absorbing"}, "fault": {}}, "lies inside"),
        ({"fault": {"roof": friction()}, "boundary": {"all": "absorbing"}}, "on both sides"),
        ({"fields": {"3": {"density": 1}}, "initial": {}}, "p_speed"),
        ({"fields": {"3": rock()["fields"]}, "initial": {}}, "the elements of no volume"),
        ({"fields": rock()["fields"] | {"3": {}, "everything": {}}}, "also has fields"),
    ],
)
def test_a_mistake_with_a_files_names_is_named(host, tmp_path, sections, cause):
    case = layered(write_layers(tmp_path / "layers.msh")) | sections
    assert cause in host(case, status=2).stderr


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("scheme.order=8", "from 2 to 7"),
        ("scheme.method=fv", "aderdg"),
        ("equation.name=euler", 'only name = "elastic"'),
        ("refinement.levels=1", "grade the mesh"),
        ("compute.residency=offload", "keeps its state on the device"),
        ("compute.device_memory=100 kB", "tetrahedra need"),
        ("domain.size=x - 0.5", "the size must be positive"),
        ("domain.size=1e-4", "the size is too small"),
        ("domain.size=abs(x - 0.5)", "down to 2^-16"),
        ("domain.cells=[1000, 1000, 1000]", "over the limit"),
        ("domain.planes.main.y=0.3", "a multiple of 0.0078125"),
        ("domain.planes.main.where=0", "has no faces"),
        ("boundary.x_lower=periodic", "x_upper must be too"),
        ("boundary.x_lower=wall", "free_surface"),
        ("fields.s_speed=1.9", "p_speed over 1.155 times"),
        ("fields.s_speed=y < 0.5", "cannot border on a fluid"),
        ("fault.main.critical_slip=0", "critical_slip must be positive"),
        ("fault.main.towards=[1, 0, 0]", "[1, 0, 0] lies in the fault"),
        ("compute.skeleton=host", "computes only on the device"),
        ("output.show_patches=true", "no patches"),
        ("fault.main.static_friction=0.3", "static_friction must be at least 0.4, but is 0.3"),
        ('output.probe=[{name="a", at=[2, 0, 0]}]', "x goes from 0 to 1"),
        ('output.fault_probe=[{name="a", at=[0.5, 0, 0.5]}]', "lies on no fault"),
    ],
)
def test_a_mistake_in_a_case_is_named(host, setting, cause):
    assert cause in host(QUAKE, setting, status=2).stderr


def test_a_restart_refuses_another_mesh(host):
    case = changed(QUAKE, checkpoint={"every_steps": 1}, time={"steps": 1})
    options = ["--restart", host(case).folder / "checkpoint_1.h5"]
    assert "the mesh is" in host(case, "domain.size=0.2", status=2, options=options).stderr
    other_faults = host(case, "domain.planes.main.where=1", status=2, options=options)
    assert "the set of faults with their sides is" in other_faults.stderr


def test_a_restart_notices_other_groups_and_begins_new_series(host, tmp_path):
    path = write_layers(tmp_path / "layers.msh")
    case = changed(layered(path), checkpoint={"every_steps": 5}, output={"fields": True})
    folder = host(case).folder
    names = path.read_text().replace("soft rock", "?").replace("everything", "soft rock")
    path.write_text(names)
    case["fields"] = {key: case["fields"][key] for key in case["fields"].keys() - {"3"}}
    run = host(case, "time.steps=6", into=folder, options=LATEST)
    assert "the hash of the mesh's physical groups was" in run.stderr
    assert "fields.vtkhdf cannot be continued" in run.stderr
    assert set(next(frames_of(folder / "fields.vtkhdf"))["density"]) == {2}
