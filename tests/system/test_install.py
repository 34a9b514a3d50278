import os
import shutil
import subprocess
import sys

import pytest

from cases import sod
from harness import PROGRAM, ROOT, launcher, of_which, skip_unless_required


def call(*command, **options):
    process = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


@pytest.mark.slow
def test_an_installed_tree_works_after_it_is_moved(host, tmp_path):
    if not PROGRAM.startswith(str(ROOT / "build")):
        pytest.skip("the program under test is not from this checkout's build")
    call("cmake", "--install", ROOT / "build", "--prefix", tmp_path / "first")
    tree = shutil.move(tmp_path / "first", tmp_path / "moved here")
    run = host(sod())
    case = run.folder / "case.toml"

    assert str(tree) in call("ldd", tree / "bin" / "hugoniot")
    assert "is valid" in call(tree / "bin" / "hugoniot", "check", case)

    source = ROOT / "tests" / "system" / "consumer"
    call("cmake", "-GNinja", "-S", source, "-B", tmp_path / "b", f"-DCMAKE_PREFIX_PATH={tree}")
    call("cmake", "--build", tmp_path / "b")
    printed = call(tmp_path / "b" / "consumer", case, tmp_path / "out")
    assert printed.split() == [run.summary["checksum"], "refused"]
    squares = call(tmp_path / "b" / "products").split()
    assert [*map(float, squares)] == [7, 10, 15, 22, -1, 0, 0, -1]

    # Rank 2 of 4 throws from its callback.
    consumer = [tmp_path / "b" / "consumer", case, tmp_path / "failed"]
    job = [
        *launcher(2),
        *consumer,
        ":",
        "-np",
        "1",
        "env",
        "GIVE_UP=1",
        *consumer,
        ":",
        "-np",
        "1",
        *consumer,
    ]
    process = subprocess.run(job, capture_output=True, text=True, timeout=60, check=False)
    assert process.returncode == 1
    assert process.stderr.count("rank 2: I give up") == 4
    assert "rank 2: I give up" in (tmp_path / "failed" / "summary.json").read_text()


@pytest.mark.slow
@pytest.mark.parametrize("source", of_which([("wheel",), ("git",), ("given",)], ("given",)))
def test_pip_gives_the_module_and_the_command(host, tmp_path, source):
    """CI gives it a wheel of its own build, so that it compiles the library only once."""
    if source == "given" and "HUGONIOT_WHEEL" not in os.environ:
        skip_unless_required("wheel", "HUGONIOT_WHEEL names no wheel")
    clean = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    tools = tmp_path / "environment" / "bin"

    def outside(tool, *arguments):
        return call(tools / tool, *arguments, cwd=tmp_path, env=clean)

    call(sys.executable, "-m", "venv", tools.parent)
    if source == "given":
        outside("pip", "install", "--no-compile", os.environ["HUGONIOT_WHEEL"])
    elif source == "wheel":
        outside("pip", "wheel", "--no-deps", ROOT)
        outside("pip", "install", "--no-compile", *tmp_path.glob("hugoniot-*.whl"))
    else:
        # The wheel is the optimised build; this one takes half the time.
        quickly = "--config-settings=cmake.define.CMAKE_CXX_FLAGS_RELEASE=-O0"
        outside("pip", "install", "--no-compile", quickly, f"git+{ROOT.as_uri()}")

    for example in ("sod.toml", "first.py", "sympy_euler.py"):
        (tmp_path / example).write_text(outside("hugoniot", "examples", example))
    assert "finished" in outside("hugoniot", "run", "sod.toml", "--set", "compute.device=host")
    outside("python", "first.py")
    outside("python", "sympy_euler.py")
    assert len(list(tmp_path.glob("*.png"))) == 2
    read = "import hugoniot; print(hugoniot.Result('output/sod').summary['checksum'])"
    assert outside("python", "-c", read).strip() == host(tmp_path / "sod.toml").summary["checksum"]
    (package,) = tools.parent.glob("lib/*/site-packages/hugoniot")
    assert (package / "py.typed").exists()
    assert str(package) in call("ldd", *package.glob("_core.*.so"))
