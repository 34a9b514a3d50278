"""Every back end and flavour against the host's fused kernels, with features in combination."""

import shutil
from itertools import product
from pathlib import Path

import pytest

from cases import BUMP, GAS, SEA, WIDE_STENCIL, blast_on_elements, blob, by, sod, uniform
from earthquakes import QUAKE
from harness import ROOT, box, changed, hugoniot, of_which, skip_unless_required, toml_text

TUBE = changed(sod(), compute={"precision": "f32"}, scheme={"order": 1})
ELEMENTS = by("aderdg", 4, blast_on_elements(2))
RIPPLE = changed(blob(levels=1), definitions={"bump": f"({BUMP})^4"})


def ring(size=17):
    """Each unknown feels the next, through every kind of term."""
    names = [f"u{k}" for k in range(size)]
    pairs = list(zip(names, names[1:] + names[:1], strict=True))
    equation = {"unknowns": names, "source": [f"x * {other} - {own}" for own, other in pairs]}
    for axis in "xy":
        equation[f"flux_{axis}"] = [f"{own}^2 / 2 + {other} / 9" for own, other in pairs]
        equation[f"product_{axis}"] = [f"{own} / 7 * d{axis}_{other}" for own, other in pairs]
        equation[f"speed_{axis}"] = "2 + u0"
    return {
        "equation": equation,
        "domain": box(32, 32, patch=8),
        "initial": {name: f"({BUMP})^4 / {k + 2}" for k, name in enumerate(names)},
        "boundary": {"all": "outflow"},
        "refinement": {"levels": 1, "region": "x + y < 0.2"},
        "time": {"steps": 4},
    }


EDDY = {
    "equation": {"name": "navier_stokes", "viscosity": 0.01},
    "domain": box(16, 16, 16, patch=8),
    "initial": {
        "density": 1,
        "velocity_x": "20 * (x * (1 - x) * y * (1 - y))^2 * (1 + z^2 * (3 - 2 * z))",
        "pressure": 1,
    },
    "boundary": {"all": "wall", "y_lower": "no_slip"},
    "refinement": {"levels": 1, "region": "x + y + z < 0.3"},
    "time": {"steps": 20},
}


def assert_agree(run, other):
    """To the bit, but that NVIDIA's driver fuses products and sums in GCC's OpenMP code."""
    if "openmp" not in (run.summary["device"], other.summary["device"]):
        assert run.outcome() == other.outcome()
    for name in run.summary["totals"]:
        assert run.field(name) == pytest.approx(other.field(name), abs=1e-11 * other.largest(name))


@pytest.mark.parametrize("case", [GAS, SEA], ids=["gas", "sea"])
@pytest.mark.slow
def test_a_back_end_gives_the_hosts_result_on_any_ranks_and_across_a_restart(host, each, case):
    run = each.assert_split_is_invisible(case, 4)
    assert run.summary["device"] == each.device
    assert min(run.summary["patches_by_level"]) > 0
    assert_agree(run, host(case))


@pytest.mark.parametrize(
    ("method", "kernel"),
    of_which(
        product(["aderdg", "rkdg", "fd"], ["fused", "batched"]),
        ("aderdg", "fused"),
        ("fd", "batched"),
    ),
)
@pytest.mark.slow
def test_a_back_end_gives_the_hosts_result_at_high_order(host, each, method, kernel):
    case = by(method, 4, RIPPLE if method == "fd" else ELEMENTS)
    run = each(case, f"compute.kernel={kernel}", "time.steps=40", ranks=2)
    assert min(run.summary["patches_by_level"]) > 0
    assert_agree(run, host(case, "time.steps=40"))


VISCOUS = {
    "limited": by("rkdg", 3, changed(ELEMENTS, equation={"name": "navier_stokes"})),
    "split": by("rkdg", 4, changed(EDDY, domain=box(4, 4, 4, patch=2)), limiter="none"),
    "fd": by("fd", 4, EDDY),
}


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", VISCOUS)
def test_a_back_end_gives_the_hosts_viscous_flow_at_high_order(host, each, name):
    run = each(VISCOUS[name], "time.steps=20", ranks=2)
    assert min(run.summary["patches_by_level"]) > 0
    assert_agree(run, host(VISCOUS[name], "time.steps=20"))


@pytest.mark.parametrize(
    ("method", "order", "setting"),
    of_which(
        [
            ("rkdg", 3, "scheme.limiter=none"),
            ("rkdg", 2, "scheme.limiter=mc"),
            ("aderdg", 4, "scheme.limiter=none"),
            ("fd", 4, "compute.kernel=fused"),
            ("fd", 4, "compute.kernel=batched"),
            ("fv", 2, "compute.kernel=fused"),
        ],
        ("rkdg", 3, "scheme.limiter=none"),
        ("fd", 4, "compute.kernel=fused"),
    ),
)
@pytest.mark.slow
def test_a_back_end_gives_the_hosts_result_for_a_large_system(host, each, method, order, setting):
    """There a GPU's thread takes one node, and not a line."""
    if each.device == "host":
        pytest.skip("it is the reference")
    case = by(method, order, ring())
    run = each(case, setting, ranks=2)
    assert min(run.summary["patches_by_level"]) > 0
    assert_agree(run, host(case, setting))


def test_a_back_end_computes_in_single_precision(host, each):
    assert each(TUBE).field("density") == pytest.approx(host(TUBE).field("density"), rel=1e-5)


@pytest.mark.parametrize(
    ("case", "kernel", "temporaries"),
    [(GAS, "patchwise", "aos"), (GAS, "graph", "soa"), (SEA, "batched", "aosoa")],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.slow
def test_a_flavour_agrees_with_the_fused_kernels(each, case, kernel, temporaries):
    flavoured = changed(case, compute={"kernel": kernel, "temporaries": temporaries})
    run = each(flavoured)
    assert_agree(run, each(case))
    assert each(flavoured, ranks=2).outcome() == run.outcome()


@pytest.mark.parametrize("kernel", ["patchwise", "graph"])
@pytest.mark.slow
def test_temporaries_for_a_part_of_the_patches_change_no_bit(each, kernel):
    temporaries = "aos" if kernel == "patchwise" else "soa"
    case = changed(
        GAS, domain={"cells": [32, 32, 32]}, compute={"kernel": kernel, "temporaries": temporaries}
    )
    case = changed(case, refinement={"every": 4})
    run = each(case)
    # They then get 5 MiB, and a patch needs over 100 KiB.
    assert sum(run.summary["patches_by_level"]) > 100
    assert each(case, "compute.device_memory=40 MiB").outcome() == run.outcome()


def test_a_step_that_is_recorded_once_may_hold_a_graph(each):
    assert each(TUBE, "compute.kernel=graph").outcome() == each(TUBE).outcome()


def test_a_device_is_chosen_by_its_number(several):
    arguments = several.arguments(TUBE, ["compute.device_number=2"], "unused")
    assert "device 2" in hugoniot("check", arguments[1], *arguments[4:]).stdout


@pytest.mark.parametrize(
    ("setting", "message"),
    [("device_number=99", "and so no number 99"), ("device_type=accelerator", "of the type")],
)
def test_a_device_that_a_back_end_lacks_is_refused(each, setting, message):
    assert message in each(TUBE, f"compute.{setting}", status=2).stderr


@pytest.mark.parametrize(
    ("device", "compiler", "message"),
    [
        ("openmp", "g++ -foffload=disable", "finds no device to offload to"),
        ("openmp", "absent++", "'absent++' cannot be run"),
        ("sycl", "g++", "the kernel compiler failed"),
    ],
)
def test_a_back_end_never_falls_back_to_the_host(host, device, compiler, message):
    env = {f"HUGONIOT_{device.upper()}_CXX": compiler}
    refused = host(TUBE, f"compute.device={device}", env=env, status=2)
    assert f"'{device}' is unavailable" in refused.stderr
    assert message in refused.stderr


def assert_compiles(path, target, *options):
    process = hugoniot("compile", path, "--target", target, *options)
    if "no GPU compiler" in process.stderr or "built without" in process.stderr:
        skip_unless_required(target, process.stderr.strip())
    assert process.returncode == 0, process.stderr
    assert target in process.stdout


COMPILED = [
    ("euler/sedov_3d", []),
    ("euler/shock_bubble", ["compute.precision=f32", "scheme.order=1", "compute.kernel=graph"]),
    ("euler/double_mach", ["compute.precision=f32", "scheme.riemann=hll"]),
    ("custom/damped_burgers", ["scheme.order=1"]),
    ("custom/isothermal", ["compute.kernel=patchwise"]),
    ("shallow_water/island", []),
    ("elastic/basin", ["scheme.order=5"]),
    ("acoustic/lens", ["compute.precision=f32"]),
    ("navier_stokes/cavity", ["scheme.order=5"]),
    ("mhd/orszag_tang", []),
    ("euler/explosion_3d", ["compute.mantissa_bits=20"]),
    ("euler/sedov_3d", ["scheme.method=rkdg", "domain.patch=4"]),
    ("elastic/basin", ["scheme.method=aderdg", "scheme.order=6", "domain.patch=2"]),
    ("acoustic/lens", ["scheme.method=fd", "compute.precision=f32"]),
    (
        "seismic/tpv104",
        ["scheme.order=3", "attenuation.band=[1,2]", "fields.q_p=9", "fields.q_s=9"],
    ),
    ("stencil/heat_19", ["compute.residency=stream"]),
    ("navier_stokes/cavity", ["compute.residency=stream"]),
    ("relativity/binary", []),
    ("flow/taylor_green", ["scheme.order=4"]),
]
# HIP shares its dialect with CUDA, so one case of each kind of kernel stands for the rest.
ALSO_FOR_HIP = (0, 1, 8, 12, 13, 14, 15)


@pytest.mark.absent_gpu
@pytest.mark.parametrize(
    ("example", "settings", "target"),
    [
        pytest.param(
            *case,
            target,
            marks=() if target == "sm_90" or n in ALSO_FOR_HIP else pytest.mark.exhaustive,
        )
        for n, case in enumerate(COMPILED)
        for target in ("sm_90", "gfx90a")
    ],
)
def test_the_kernels_compile_without_a_gpu(example, settings, target):
    options = [word for setting in settings for word in ("--set", setting)]
    assert_compiles(ROOT / "examples" / f"{example}.toml", target, *options)


@pytest.mark.absent_gpu
@pytest.mark.parametrize("target", ["sm_90", "gfx90a"])
@pytest.mark.parametrize("method", ["fd", "rkdg"])
def test_a_large_system_compiles_without_a_gpu(tmp_path, method, target):
    (tmp_path / "case.toml").write_text(toml_text(uniform(by(method, 4, ring(), limiter="none"))))
    assert_compiles(tmp_path / "case.toml", target)


@pytest.mark.absent_gpu
@pytest.mark.parametrize("target", ["sm_999", "gfx9999"])
def test_an_unknown_architecture_is_refused(target):
    process = hugoniot("compile", ROOT / "examples" / "euler" / "sod.toml", "--target", target)
    assert process.returncode == 2, process.stderr
    assert target in process.stderr


@pytest.mark.absent_gpu
@pytest.mark.parametrize(
    "case",
    [
        GAS,
        WIDE_STENCIL,
        ELEMENTS,
        *(pytest.param(case, marks=pytest.mark.exhaustive) for case in (SEA, *VISCOUS.values())),
    ],
    ids=["gas", "stencil", "elements", "sea", *VISCOUS],
)
def test_gcc_compiles_the_kernels_for_an_nvidia_gpu(tmp_path, case):
    if not any(Path("/usr").glob("lib*/gcc/*/*/accel/nvptx-none")):
        skip_unless_required("nvptx", "GCC's offloading to NVIDIA GPUs is not installed")
    (tmp_path / "case.toml").write_text(toml_text(case))
    env = {"HUGONIOT_OPENMP_CXX": "g++ -foffload=nvptx-none -foffload-options=-misa=sm_80"}
    process = hugoniot("compile", tmp_path / "case.toml", "--target", "openmp", env=env)
    assert process.returncode == 0, process.stderr


@pytest.mark.parametrize(
    "case",
    [GAS, *(pytest.param(case, marks=pytest.mark.exhaustive) for case in (SEA, ELEMENTS, QUAKE))],
    ids=["gas", "sea", "dg", "quake"],
)
@pytest.mark.slow
def test_the_oldest_gcc_compiles_the_kernels(host, case):
    if not shutil.which("g++-11"):
        skip_unless_required("g++-11", "GCC 11 is not installed")
    oldest = host(case, env={"HUGONIOT_CXX": "g++-11 -pipe"})
    assert oldest.summary["checksum"] == host(case).summary["checksum"]
