"""Small meshes from Gmsh, and cases on them."""

import contextlib

from earthquakes import friction, on_file
from harness import optional_module

POINTS = ["0 0 0", "1 0 0", "0 1 0", "0 0 1", "1 1 1", "0.2 0.2 0.2", "0.5 0.5 0", "2 2 2"]
LAYERS = {"soft rock": {"density": 2}, "3": {"density": 5, "s_speed": 0.5}}


@contextlib.contextmanager
def modelling():
    gmsh = optional_module("gmsh")
    gmsh.initialize(interruptible=False)
    gmsh.option.setNumber("General.Terminal", 0)
    yield gmsh
    gmsh.finalize()


def surfaces_at(gmsh, axis, level):
    box = [-1, -1, -1, 2, 2, 2]
    box[axis], box[3 + axis] = level - 1e-3, level + 1e-3
    return [tag for _, tag in gmsh.model.getEntitiesInBoundingBox(*box, dim=2)]


def write_layers(path, **options):
    """Two halves of a cube; every element and the top are in two physical groups."""
    with modelling() as gmsh:
        halves = [(3, gmsh.model.occ.addBox(0, y, 0, 1, 0.5, 1)) for y in (0, 0.5)]
        gmsh.model.occ.fragment(halves[:1], halves[1:])
        gmsh.model.occ.synchronize()
        gmsh.model.addPhysicalGroup(3, [1, 2], 1, "everything")
        gmsh.model.addPhysicalGroup(3, [1], 2, "soft rock")
        gmsh.model.addPhysicalGroup(3, [2], 3)
        for name, axis, level in [("Top", 2, 0), ("roof", 2, 0), ("middle", 1, 0.5)]:
            gmsh.model.addPhysicalGroup(2, surfaces_at(gmsh, axis, level), name=name)
        for name, value in ({"MeshSizeMin": 0.4, "MeshSizeMax": 0.4} | options).items():
            gmsh.option.setNumber(f"Mesh.{name}", value)
        gmsh.model.mesh.generate(3)
        gmsh.write(str(path))
    return path


def layered(path):
    return on_file(
        path,
        fields=LAYERS,
        boundary={"all": "absorbing", "top": "free_surface"},
        fault={"middle": friction()},
        initial={"velocity_x": "density * z"},
    )


def written(folder, *elements, ending="\n"):
    lines = ["$MeshFormat", "2.2 0 8", "$EndMeshFormat", "$Nodes", len(POINTS)]
    lines += [f"{n} {point}" for n, point in enumerate(POINTS, 1)]
    lines += ["$EndNodes", "$Elements", len(elements), *elements, "$EndElements", ""]
    (folder / "mesh.msh").write_bytes(ending.join(map(str, lines)).encode())
    return on_file(folder / "mesh.msh", initial={"velocity_x": "x * y"})


def write_slit(path):
    """A cube with a crack inside."""
    with modelling() as gmsh:
        cube = gmsh.model.occ.addBox(0, 0, 0, 1, 1, 1)
        slit = gmsh.model.occ.addRectangle(0.2, 0.2, 0.5, 0.6, 0.6)
        gmsh.model.occ.fragment([(3, cube)], [(2, slit)])
        gmsh.model.occ.synchronize()
        gmsh.model.addPhysicalGroup(3, [cube], 1)
        gmsh.model.addPhysicalGroup(2, surfaces_at(gmsh, 2, 0.5), 2)
        gmsh.option.setNumber("Mesh.MeshSizeMax", 0.25)
        gmsh.model.mesh.generate(3)
        for option, value in {"Dimension": 2, "PhysicalGroup": 2}.items():
            gmsh.plugin.setNumber("Crack", option, value)
        gmsh.plugin.run("Crack")
        gmsh.write(str(path))
    return path
