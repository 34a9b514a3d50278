"""Terrain as it is published: several rasters, holes, projections, and the globe's seam."""

import numpy as np
import pytest

from harness import changed, optional_module
from seas import DEGREE, centres, map_of, on_globe, save_geotiff, save_netcdf, save_relief, water

UTM = "EPSG:32611"
WEST, NORTH = 400_000, 3_801_600


def slope(x, y):
    return (x - WEST) / 100 - (y - NORTH) / 50


def site(bed):
    return water([WEST, NORTH - 1600], [WEST + 1600, NORTH], [16, 16], bed)


def tile(solver, height=slope, size=100, counts=(16, 16), name="tile.tif", **options):
    corner = options.pop("corner", (WEST, NORTH))
    crs = options.pop("crs", UTM)
    return save_geotiff(solver.folder / name, corner, size, counts, height, crs, **options)


def in_pond(x, y):
    return np.hypot(x - WEST - 800, y - NORTH + 800) < 330


def with_pond(x, y):
    return np.where(in_pond(x, y), np.nan, slope(x, y))


def test_a_geotiff_is_placed_by_the_centres_of_its_cells(host):
    case = site(tile(host, compress="deflate", tiled=True))
    assert host(case).field("bed") == pytest.approx(slope(*centres(case)), abs=1e-9)


def test_a_later_raster_holds_where_it_has_values(host):
    wide = tile(host, lambda x, y: 0 * x + 7, 400, (3, 4), "wide.tif")
    fine = tile(host, with_pond, 100, (10, 16), corner=(WEST + 400, NORTH))
    case = site([-5, wide, fine])
    x, y = centres(case)
    below = np.where(x < WEST + 1200, 7, -5)
    has_fine = (x > WEST + 400) & (x < WEST + 1400) & ~in_pond(x, y)
    assert host(case).field("bed") == pytest.approx(np.where(has_fine, slope(x, y), below))
    gap = host(site([wide, fine]), status=2).stderr
    assert "there is no value at x = 4014" in gap


def test_a_hole_takes_the_value_outside_or_is_refused(host):
    raster = tile(host, with_pond)
    assert "Give a value for them with 'outside'" in host(site(raster), status=2).stderr
    case = site(raster | {"outside": -3})
    assert host(case).field("bed") == pytest.approx(
        np.nan_to_num(with_pond(*centres(case)), nan=-3)
    )


@pytest.mark.parametrize("size", [40, 12.5, 2])
def test_a_cell_takes_the_mean_of_a_finer_raster(host, size):
    """Furrows of half a cell cancel, while a sample at the centre would always hit a crest."""
    count = round(1600 / size) + 4
    case = site(
        tile(
            host,
            lambda x, y: slope(x, y) + (size < 20) * np.cos((x - WEST) * np.pi / 50),
            size,
            (count, count),
            corner=(WEST - 2 * size, NORTH + 2 * size),
        )
    )
    assert host(case).field("bed") == pytest.approx(slope(*centres(case)), abs=0.02)


def test_an_overview_serves_a_coarse_mesh(host):
    case = site(tile(host, slope, 1.5625, (1024, 1024), tiled=True))
    with optional_module("rasterio").open(host.folder / "tile.tif", "r+") as file:
        file.build_overviews([4, 16], optional_module("rasterio.enums").Resampling.average)
        # Only a reader of the overviews still sees the slope.
        file.write(np.zeros((1024, 1024)), 1)
    inner = (slice(1, -1),) * 2
    assert host(case).field("bed")[inner] == pytest.approx(slope(*centres(case))[inner], abs=1e-6)


def projected(source, target, x, y):
    found = optional_module("rasterio.warp").transform(source, target, x.ravel(), y.ravel())
    return np.reshape(found, (2, *x.shape))


@pytest.mark.parametrize(
    ("crs", "corner", "size"),
    [
        ("EPSG:4326", (-118.1, 34.36), 2e-4),
        ("EPSG:4326", (241.9, 34.36), 5e-5),
        ("EPSG:2229", (6_533_000, 1_953_000), 50),
        ("EPSG:3857", (-13_147_000, 4_077_500), 20),
    ],
)
def test_a_raster_is_projected_into_the_domain(host, crs, corner, size):
    count = 700 if size == 5e-5 else 250
    raster = tile(
        host,
        lambda x, y: slope(*projected(crs, UTM, x, y)),
        size,
        (count, count),
        corner=corner,
        crs=crs,
    )
    case = changed(site(raster), domain={"crs": UTM})
    assert host(case).field("bed") == pytest.approx(slope(*centres(case)), abs=0.01)
    assert "domain.crs" in host(site(raster), status=2).stderr


def test_a_text_grid_takes_its_system_from_the_file_beside_it(host):
    longitudes, latitudes = np.meshgrid(
        np.linspace(-118.1, -118.06, 41), np.linspace(34.36, 34.33, 31)
    )
    rows = slope(*projected("EPSG:4326", UTM, longitudes, latitudes))
    header = "ncols 41\nnrows 31\nxllcenter -118.1\nyllcenter 34.33\ncellsize 0.001"
    np.savetxt(host.folder / "grid.asc", rows, header=header, comments="")
    system = optional_module("rasterio").CRS.from_epsg(4326)
    (host.folder / "grid.prj").write_text(system.to_wkt(version="WKT1_ESRI"))
    case = changed(site({"file": "grid.asc"}), domain={"crs": UTM})
    assert host(case).field("bed") == pytest.approx(slope(*centres(case)), abs=0.01)


def test_files_that_are_no_rasters_are_refused(host):
    tile(host)
    whole = (host.folder / "tile.tif").read_bytes()
    (host.folder / "cut.tif").write_bytes(whole[: len(whole) // 2])
    (host.folder / "tile.zip").write_bytes(b"PK\3\4" + bytes(100))
    assert "cut off or damaged" in host(site({"file": "cut.tif"}), status=2).stderr
    assert "unpack it" in host(site({"file": "tile.zip"}), status=2).stderr
    far = tile(host, corner=(WEST + 9000, NORTH))
    assert "lies outside the domain" in host(site([0, far]), status=2).stderr


def relief(longitude, latitude):
    return -4000 + 1000 * np.sin(longitude * DEGREE) + latitude


@pytest.mark.parametrize("longitudes", [np.arange(0, 360, 0.5), np.arange(-180, 180.1, 0.5)])
@pytest.mark.parametrize(("west", "east"), [(150, 230), (150, -130), (-40, 40), (-210, -130)])
def test_longitudes_are_taken_from_0_or_from_minus_180(host, longitudes, west, east):
    raster = save_relief(host.folder / "relief.nc", longitudes, np.arange(-30, 31.0), relief)
    case = on_globe(water([west, -20], [east, 20], [16, 8], raster))
    probes = [{"name": str(n), "at": [west + 42.5 + 360 * n, 2.5]} for n in (-1, 1)]
    run = host(case | {"output": {"probe": probes, "hazard": True}})
    x, y = centres(changed(case, domain={"upper": [west + 80, 20]}))
    assert map_of(run, "bed") == pytest.approx(relief(x, y), abs=0.4)
    assert (
        run.table("probe_-1")["depth"]
        == run.table("probe_1")["depth"]
        == pytest.approx(-map_of(run, "bed")[8, 4])
    )


def test_a_projected_harbour_lies_in_a_geographic_ocean(host):
    harbour = tile(host, lambda x, y: np.where(x > WEST + 800, 5.0, np.nan))
    case = on_globe(water([241.9, 34.33], [241.94, 34.36], [16, 8], [-50, harbour]))
    x, y = projected("EPSG:4326", UTM, *centres(case))
    bed = map_of(host(case | {"output": {"hazard": True}}), "bed")
    within = np.minimum(400 - abs(x - WEST - 1200), 800 - abs(y - NORTH + 800))
    assert bed[within > 150] == pytest.approx(5)
    assert (bed[within < -150] == -50).all()
    assert (within > 150).sum() > 3


@pytest.mark.slow
def test_a_large_raster_is_read_finely_only_where_the_zones_allow(host):
    nodes = np.arange(4608) + 0.5
    ripples = np.cos(nodes * np.pi / 2 - np.pi / 4).astype("f4")
    axes = {"y": (nodes, "m"), "x": (nodes, "m")}
    raster = save_netcdf(
        host.folder / "large.nc", axes, ripples[None] + 0 * ripples[:, None], zlib=True
    )
    harbour = {"where": "hypot(x - 3000, y - 1000) < 20", "min_level": 6}
    case = water([0, 0], [4608, 4608], [72, 72], raster) | {
        "refinement": {"levels": 6, "zone": [{"max_level": 1}, harbour]},
        "output": {
            "fields": False,
            "line": [{"name": "a", "from": [2992, 1000.5], "to": [3008, 1000.5]}],
        },
    }
    run = host(case)
    assert run.table("line_a")["bed"] == pytest.approx(ripples[2992:3008], abs=1e-6)
    assert run.summary["memory_bytes"] < 8 * len(nodes) ** 2 / 2


def test_a_tile_of_srtm_is_read_whatever_its_first_bytes_are(host):
    np.full((1201, 1201), 1100, ">i2").tofile(host.folder / "N45E007.hgt")
    case = on_globe(water([7.2, 45.2], [7.4, 45.4], [16, 8], {"file": "N45E007.hgt"}))
    assert host(case).summary["extrema"]["bed"] == pytest.approx({"min": 1100, "max": 1100})


def test_a_seamount_of_999_m_is_no_hole_in_a_fine_raster(host):
    def relief(x, y):
        return np.where((x == 1) & (y == 1), -999, -4000)

    nodes = np.arange(65) / 16
    raster = save_relief(host.folder / "fine.nc", nodes, nodes / 2, relief)
    beds = host(on_globe(water([0, 0], [4, 2], [16, 8], raster))).summary["extrema"]["bed"]
    assert beds["max"] == pytest.approx(-4000, abs=100)
