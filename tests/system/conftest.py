import functools
import os

import pytest

from harness import ROOT, Solver, hugoniot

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


@functools.cache
def why_unavailable(device):
    lines = hugoniot("devices").stdout.splitlines()
    return next((line for line in lines if line.startswith(f"{device}: unavailable")), None)


def solver_on(device, folder):
    if reason := why_unavailable(device):
        pytest.skip(reason)
    return Solver(folder, device)


@pytest.fixture(params=["host", "cuda"])
def solve(request, tmp_path):
    """Runs the test on each device."""
    return solver_on(request.param, tmp_path)


@pytest.fixture
def host(tmp_path):
    return solver_on("host", tmp_path)


@pytest.fixture(params=["cuda"])
def gpu(request, tmp_path):
    (tmp_path / "gpu").mkdir()
    return solver_on(request.param, tmp_path / "gpu")
