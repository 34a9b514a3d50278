"""The benchmarks, at sizes that leave remainders. They check their own results."""

import json

import pytest
from PIL import Image

from harness import hugoniot


def bench(solver, name, *options, ranks=1, status=0):
    report = solver.folder / "report.json"
    words = ["--device", solver.device, "--repeats", 1, "--json", report, *options]
    process = hugoniot("bench", name, *words, ranks=ranks, cwd=solver.folder)
    assert process.returncode == status, process.stderr
    if status != 0:
        return process.stderr
    found = json.loads(report.read_text())
    assert (found["back_end"], found["ranks"]) == (solver.device, ranks)
    header, *rows = process.stdout.splitlines()[1:]
    assert header.split() == list(found["results"][0])
    assert len(rows) == len(found["results"])
    return found["results"]


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize(
    ("name", "size", "rate"),
    [
        ("triad", 100_001, "triad_gb_per_s"),
        ("matmul", 35, "kernel_gflops"),
        ("jacobi", 10_001, "compute_gb_per_s"),
        ("link", 5000, "to_host_gb_per_s"),
    ],
)
def test_a_benchmark_passes_its_check(each, name, size, rate, ranks):
    assert all(row[rate] > 0 for row in bench(each, name, "--size", size, ranks=ranks))


@pytest.mark.parametrize("name", ["triad", "matmul"])
def test_a_process_drives_several_devices(several, name):
    for ranks, devices, size in [(1, 3, 35), (2, 2, 35), (1, 4, 3)]:
        assert bench(several, name, "--size", size, "--devices", devices, ranks=ranks)


@pytest.mark.slow
def test_rusanov_crosses_all_its_lists(each):
    options = ["--patch", 4, "--patches", "1,7", "--kernel", "fused,graph", "--launchers", "1,3"]
    rows = bench(each, "rusanov", *options, ranks=2)
    assert len({(row["patches"], row["kernel"], row["launchers"]) for row in rows}) == 8
    assert all(row["ns_per_update"] > 0 for row in rows)


@pytest.mark.exhaustive
def test_the_roofline_counts_and_draws(each):
    rows = bench(each, "roofline", "--size", 16)
    assert [row["bytes_per_update"] for row in rows] == [80, 80, 200, 320]
    flops = [row["flops_per_update"] for row in rows]
    assert max(flops[:2]) < flops[2] < flops[3]
    # Each of three faces takes a mean and a jump of five unknowns, at the least.
    assert flops[0] > 3 * 5 * 5
    colours = Image.open(each.folder / "roofline.png").convert("RGB").getcolors()
    assert sum(len(set(colour)) > 1 for _, colour in colours) == len(rows)


@pytest.mark.parametrize(("equation", "dimension", "ranks"), [("euler", 2, 2), ("elastic", 3, 1)])
@pytest.mark.slow
def test_offload_has_every_mode(each, equation, dimension, ranks):
    lists = ["--equation", equation, "--dimension", dimension, "--patch", 4, "--steps", "1,3"]
    rows = bench(each, "offload", *lists, "--patches", 12, ranks=ranks)
    assert len({(row["mode"], row["steps"]) for row in rows}) == 12
    back = {row["mode"]: row["to_host_gb_per_s"] * row["ns_per_update"] for row in rows[::2]}
    # Only the unknowns come back.
    cell = 8 * (4 if equation == "euler" else 9)
    assert back["baseline"] == pytest.approx(cell)
    assert back["both+overlap"] == pytest.approx(cell / 2)


@pytest.mark.slow
def test_packing_loses_what_its_bits_say(each):
    for row in bench(each, "packing", "--size", 1000, ranks=3):
        # A product sums 256 terms of about a quarter.
        scale = 2.0 ** -row["mantissa_bits"] * (1 if row["kernel"] == "saxpy" else 64)
        assert 0.05 * scale < row["mean_absolute_error"] < 3 * scale


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["traid"], "did you mean 'triad'"),
        (["triad", "--devices", 2], "it has 1 device"),
        (["triad", "--size", 0], "--size"),
        (["triad", "--size", "1e3"], "a whole number in digits"),
        (["triad", "--patch", 8], "--patch is not for 'triad'"),
        (["jacobi", "--devices", 2], "but for triad, matmul"),
        (["roofline", "--size", 17], "a multiple of 16"),
        (["roofline", "--picture", "absent/a.png"], "no such folder"),
        (["matmul", "--size", 10**9], "is available"),
        (["rusanov", "--kernel", "fused,fast"], "fast"),
    ],
)
def test_a_wrong_request_is_refused(host, words, message):
    assert message in bench(host, *words, status=2)


@pytest.mark.slow
def test_stream_compares_its_modes_under_a_budget(solve):
    rows = bench(solve, "stream", "--state", 8, "--device-memory", "6 MiB", "--steps", 5)
    modes = [(row["mode"], row["steps"]) for row in rows]
    assert modes == [("single", 1), ("overlapped", 5), ("wavefront", 5), ("resident", 0)]
    assert all(row["edge"] == 128 and row["m_updates_per_s"] > 0 for row in rows)


@pytest.mark.slow
def test_the_seismic_benchmark_counts_its_flops(solve):
    for row in bench(solve, "seismic", "--size", 300):
        assert row["elements"] == 384
        assert 0 < row["nonzero_gflop_per_s"] <= row["executed_gflop_per_s"]


def test_the_benchmark_of_products_passes_its_check(solve):
    assert len(bench(solve, "gemm", "--size", 1003, ranks=2)) == 4
