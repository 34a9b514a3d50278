import shutil
import subprocess

import pytest

from cases import sod
from harness import PROGRAM, ROOT


def call(*command):
    process = subprocess.run(command, capture_output=True, text=True, check=False)
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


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
