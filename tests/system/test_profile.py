"""`--profile`."""

import json
from collections import defaultdict

from cases import adaptive_blast, sod
from harness import changed

CASE = changed(adaptive_blast(32, 32), time={"steps": 10})


def phases(run):
    rows = json.loads(run.text("profile.json"))["phases"]
    return {(row["on"], row["phase"], row["patches"]): row for row in rows}


def tracks(run):
    """The spans of each rank and named track, in nanoseconds."""
    events = json.loads(run.text("trace.json"))["traceEvents"]
    names = {(e["pid"], e["tid"]): e["args"]["name"] for e in events if e["name"] == "thread_name"}
    found = defaultdict(list)
    for e in events:
        if e["ph"] == "X":
            span = round(e["ts"] * 1e3), round((e["ts"] + e["dur"]) * 1e3), e["name"]
            found[e["pid"], names[e["pid"], e["tid"]]].append(span)
    return found


def assert_nested(spans):
    """Perfetto drops a span that only partly overlaps another of its track."""
    ends = []
    for start, end, name in sorted(spans, key=lambda span: (span[0], -span[1])):
        ends = [later for later in ends if later > start]
        assert start <= end <= min(ends, default=end), name
        ends.append(end)


def test_a_profile_has_phases_by_rank_and_changes_no_bit(solve):
    run = solve(CASE, options=["--profile"], ranks=2)
    assert run.outcome() == solve(CASE).outcome()
    found = phases(run)
    for key in [
        ("device", "sweep", "skeleton"),
        ("device", "sweep", "enclave"),
        ("host", "regrid", ""),
    ]:
        assert len(found[key]["seconds_by_rank"]) == 2
        assert min(found[key]["seconds_by_rank"]) > 0
        assert any(line.split()[:2] == list(key[:2]) for line in run.stdout.splitlines())
    assert found["device", "sweep", "skeleton"]["count"] == 2 * 2 * 10
    assert set(tracks(run)) == {(rank, name) for rank in (0, 1) for name in ("host", "device")}
    for spans in tracks(run).values():
        assert_nested(spans)


def test_a_trace_shows_each_batch_in_its_queue(each):
    settings = ["residency=offload", "keep_on_device=false", "batch=1", "queues=2"]
    case = changed(sod(), time={"steps": 3})
    run = each(case, *(f"compute.{setting}" for setting in settings), options=["--profile"])
    found = tracks(run)
    assert set(found) == {(0, "host"), (0, "queue 1"), (0, "queue 2")}
    stage = ["upload", "ghost cells", "sweep: enclave", "download"]
    # It has two of four patches in each of two stages, and again for the summary.
    assert [name for _, _, name in found[0, "queue 1"]] == stage * 2 * 2 * 3 + ["upload"] * 2
    assert {"gather", "scatter"} < {name for _, _, name in found[0, "host"]}
    for spans in found.values():
        assert_nested(spans)


def test_only_a_profiled_run_has_those_files(host):
    first = host(CASE, options=["--profile"])
    assert (first.folder / "trace.json").exists()
    host(CASE, into=first.folder, options=["--overwrite"])
    assert not list(first.folder.glob("[pt]r*.json"))


def test_a_trace_that_no_run_wrote_is_not_replaced(host, tmp_path):
    mine = tmp_path / "folder" / "trace.json"
    mine.parent.mkdir()
    mine.write_text("mine")
    assert "is in the way" in host(CASE, into=mine.parent, options=["--profile"], status=2).stderr
    host(CASE, into=mine.parent)
    assert mine.read_text() == "mine"
