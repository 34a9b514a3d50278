import functools
import os

import pytest

from harness import ROOT, Solver, hugoniot, skip_unless_required

os.environ.setdefault("HUGONIOT_CACHE", str(ROOT / "build" / "test-cache"))
# More ranks and threads than cores, and perhaps as root.
os.environ |= {
    "OMP_WAIT_POLICY": "passive",
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_mpi_yield_when_idle": "1",
}


@pytest.fixture(scope="session", autouse=True)
def _own_mpi_folder(tmp_path_factory):
    """Open MPI jobs that share one race to make and remove it."""
    os.environ.update(OMPI_MCA_orte_tmpdir_base=str(tmp_path_factory.mktemp("mpi")))


def pytest_addoption(parser):
    parser.addoption("--devices", default="host,cuda", help="the back ends for the solver's tests")
    parser.addoption("--set", action="append", default=[], help="a setting for the solver's tests")
    parser.addoption(
        "--cross", action="store_true", help="also compile the kernels for absent GPUs"
    )
    parser.addoption("--exhaustive", action="store_true", help="every order and dimension")
    parser.addoption("--draws", type=int, default=3, help="cases for each property test")
    parser.addoption("--slow", action="store_true", help="also the long tests, as CI does")


def pytest_runtest_setup(item):
    if item.get_closest_marker("absent_gpu") and not item.config.option.cross:
        pytest.skip("compiling for absent GPUs takes minutes, and so needs --cross")
    if item.get_closest_marker("exhaustive") and not item.config.option.exhaustive:
        pytest.skip("CI has no time for it, so it needs --exhaustive")
    is_wanted = item.config.option.slow or item.config.option.exhaustive
    if item.get_closest_marker("slow") and not is_wanted:
        pytest.skip("it takes long, and so needs --slow")


def pytest_generate_tests(metafunc):
    if "solve" in metafunc.fixturenames:
        metafunc.parametrize("solve", metafunc.config.option.devices.split(","), indirect=True)


@functools.cache
def device_list():
    return hugoniot("devices").stdout.splitlines()


def solver_on(device, folder, settings=()):
    for line in device_list():
        if line.startswith(f"{device}: unavailable"):
            skip_unless_required(device, line)
    return Solver(folder, device, settings)


@pytest.fixture
def solve(request, tmp_path):
    """Runs the test on each of --devices."""
    return solver_on(request.param, tmp_path, request.config.option.set)


@pytest.fixture(params=["host", "cuda", "hip", "openmp", "sycl"])
def each(request, tmp_path):
    """Runs the test on each back end."""
    (tmp_path / "each").mkdir()
    return solver_on(request.param, tmp_path / "each")


@pytest.fixture(params=["openmp"])
def several(request, tmp_path):
    """A back end with more than one device."""
    solver = solver_on(request.param, tmp_path)
    if not any(line.startswith(f"{request.param}, number 3") for line in device_list()):
        pytest.skip(f"{request.param} has fewer than four devices")
    return solver


@pytest.fixture
def host(tmp_path):
    return solver_on("host", tmp_path)


@pytest.fixture(params=["cuda"])
def gpu(request, tmp_path):
    (tmp_path / "gpu").mkdir()
    return solver_on(request.param, tmp_path / "gpu")
