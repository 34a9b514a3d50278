"""The manual builds, its links lead somewhere, and its cases are ones that the program accepts.

Its Python scripts run in test_python.py.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib

import numpy as np
import pytest

from earthquakes import srf_text
from harness import ROOT, Solver, box, hugoniot, toml_text
from seas import save_geotiff, save_relief

pytestmark = pytest.mark.slow

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)

GAS = {
    "equation": {"name": "euler"},
    "domain": box(64, 64),
    "initial": {"density": 1, "pressure": 1},
    "boundary": {"all": "wall"},
    "time": {"end": 1},
}
ROCK = {
    "equation": {"name": "elastic"},
    "fields": {"density": 2700, "p_speed": 6000, "s_speed": 3464},
    "domain": {"lower": [-4000] * 3, "upper": [4000] * 3, "cells": [8] * 3},
    "boundary": {"all": "absorbing"},
    "time": {"end": 1},
}
FAULT = ROCK | {"domain": ROCK["domain"] | {"mesh": "box", "planes": {"main": {"y": 0}}}}

# The case in which a fragment replaces sections, by its page and a word in it. The first entry that
# fits counts. Other fragments go into the whole case before them on their page, or else into GAS.
BASES = [
    ("cases", "[[initial.add]]", GAS | {"definitions": {"inside": "x < 0.5"}}),
    ("data", "[series]", GAS | {"equation": {"name": "shallow_water"}, "initial": {"depth": 1}}),
    ("data", "", ROCK),
    ("equations", "m_x", GAS | {"domain": box(64), "initial": {"h": 1}}),
    ("equations", "isothermal", GAS | {"initial": {"density": 1}}),
    ("refinement", "9e5", GAS | {"domain": GAS["domain"] | {"upper": [1e6, 1e6]}}),
    ("stencils", "", GAS | {"initial": {"u": "x"}}),
    ("tetrahedra", "", FAULT),
    ("faults", "", FAULT),
    ("ground_motion", "", FAULT | {"domain": FAULT["domain"] | {"z_axis": "up"}}),
]

# A tetrahedron of sediment under the ground, and one of rock beside it.
MESH = """$MeshFormat
2.2 0 8
$EndMeshFormat
$PhysicalNames
3
2 1 "ground"
3 2 "sediment"
3 3 "rock"
$EndPhysicalNames
$Nodes
5
1 -9000 -9000 0
2 30000 -9000 0
3 -9000 30000 0
4 0 0 20000
5 25000 25000 20000
$EndNodes
$Elements
3
1 2 2 1 1 1 2 3
2 4 2 2 2 1 2 3 4
3 4 2 3 3 2 3 4 5
$EndElements
"""


def blocks(page, language):
    return [text for name, text in FENCED.findall(page.read_text()) if name == language]


def prose(page):
    return FENCED.sub("", page.read_text())


def is_whole(text):
    return all(f"[{section}]" in text for section in ("equation", "domain", "time"))


def snippets(whole):
    return [
        pytest.param(page, text, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, text in enumerate(blocks(page, "toml"), 1)
        if is_whole(text) == whole
    ]


def base_of(page, fragment):
    for stem, word, base in BASES:
        if stem == page.stem and word in fragment:
            return base
    texts = blocks(page, "toml")
    earlier = [text for text in texts[: texts.index(fragment)] if is_whole(text)]
    return tomllib.loads(earlier[-1]) if earlier else GAS


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    """The file and the anchor of each link or picture within the repository."""
    text = re.sub(r"`[^`]*`", "", prose(page))
    for target in re.findall(r'(?:\]\(|src=")([^)"]+)', text):
        if "://" not in target:
            name, _, anchor = target.partition("#")
            yield (page.parent / name).resolve() if name else page, anchor


def save_downloads(folder):
    """Stand-ins for the data of the guides to tsunamis and floods."""
    longitudes, latitudes = np.arange(-179.5, 180), np.arange(-89.5, 90)
    save_relief(folder / "etopo.nc", longitudes, latitudes, lambda x, y: 100 * (x + 70))
    for name, corner, height in (
        ("harbour.tif", (-72, -32.5), lambda x, y: 100 * (x + 70)),
        ("dem.tif", (6, 44), lambda x, y: 50 * (y - 43)),
        ("cover.tif", (6, 44), lambda x, y: np.where(x < 6.75, 10, 50)),
    ):
        save_geotiff(folder / name, corner, 0.01, (100, 100), height, "EPSG:4326")
    (folder / "subfaults.csv").write_text(blocks(ROOT / "docs" / "tsunamis.md", "text")[0])
    storm, roughness = blocks(ROOT / "docs" / "floods.md", "text")
    (folder / "storm.csv").write_text(storm)
    (folder / "roughness.csv").write_text(roughness)
    (folder / "levees.csv").write_text("x,y,crest\n318000,4820000,40\n319000,4820000,40\n")


@pytest.fixture
def folder(tmp_path):
    """With the files that the manual's cases name."""
    (tmp_path / "artery.hpp").write_text(blocks(ROOT / "docs" / "tutorial.md", "cpp")[0])
    shutil.copy(ROOT / "examples" / "custom" / "isothermal.hpp", tmp_path)
    shutil.copy(ROOT / "examples" / "astrophysics" / "cooling.csv", tmp_path)
    (tmp_path / "basin.msh").write_text(MESH)
    (tmp_path / "shear.nc").write_text("-4000 2000\n4000 2100\n")  # The name does not matter.
    (tmp_path / "event.srf").write_text(srf_text([(10, 50, 2, 0, 1, [0, 100, 0])]))
    (tmp_path / "wave.txt").write_text("0 0\n22.5 0.01\n")
    save_downloads(tmp_path)
    return tmp_path


@pytest.fixture(scope="module")
def quick_compiler(tmp_path_factory):
    """Optimising would take longer than two steps do. The last -O counts, hence the script."""
    script = tmp_path_factory.mktemp("compiler") / "c++"
    script.write_text(f'#!/bin/sh\nexec {os.environ.get("HUGONIOT_CXX", "c++")} "$@" -O0\n')
    script.chmod(0o755)
    return {"HUGONIOT_CXX": str(script), "HUGONIOT_CACHE": str(script.parent / "cache")}


def complaint_about(case, folder):
    """The program reads the whole case before it looks at the target, so no kernel is compiled."""
    (folder / "case.toml").write_text(toml_text(case))
    process = hugoniot("compile", folder / "case.toml", "--target", "nothing")
    assert process.returncode == 2
    return None if "unknown target 'nothing'" in process.stderr else process.stderr


def test_the_site_builds_strictly_and_can_be_searched(tmp_path):
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", tmp_path]
    process = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert process.returncode == 0, process.stderr
    index = json.loads((tmp_path / "search" / "search_index.json").read_text())
    assert {"first_run/", "CHANGELOG/"} <= {entry["location"] for entry in index["docs"]}


def test_every_link_and_anchor_works_on_github():
    broken = [
        f"{page.name}: {path}#{anchor}"
        for page in PAGES
        for path, anchor in links(page)
        if not path.exists() or (anchor and path.suffix == ".md" and anchor not in anchors(path))
    ]
    assert broken == []


@pytest.mark.parametrize("overview", [ROOT / "README.md", ROOT / "docs" / "index.md"])
def test_an_overview_leads_to_every_page(overview):
    assert set(PAGES[1:]) - {overview} <= {path for path, _ in links(overview)}


@pytest.mark.parametrize(("page", "text"), snippets(whole=True))
def test_a_whole_case_runs(page, text, folder, quick_compiler):
    run = Solver(folder, "host")(text, "time.steps=2", env=quick_compiler)
    assert run.summary["steps"] == 2, page


@pytest.mark.parametrize(("page", "text"), snippets(whole=False))
def test_a_fragment_is_accepted_in_a_case(page, text, folder):
    assert complaint_about(base_of(page, text) | tomllib.loads(text), folder) is None


@pytest.mark.parametrize("section", ["equation", "initial", "boundary", "output", "exact"])
def test_a_wrong_fragment_would_be_noticed(section, folder):
    case = GAS | {section: GAS.get(section, {}) | {"mistyped": 1}}
    assert "mistyped" in complaint_about(case, folder)
