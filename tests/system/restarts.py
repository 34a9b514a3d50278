"""What the tests of checkpoints share."""

import resource

import numpy as np

from cases import adaptive_blast
from harness import changed

PROBES = [{"name": "a", "at": [0.5, 0.5]}, {"name": "b", "at": [0.1, 0.3]}]
LATEST = ["--restart", "latest"]


def gauged(**sections):
    output = {"every": 0.01, "probe": PROBES, "images": ["density"]}
    return changed(changed(adaptive_blast(32, 32), output=output, time={"steps": 40}), **sections)


def from_step(run, step):
    return ["--restart", run.folder / f"checkpoint_{step}.h5"]


def checkpoint_steps(run):
    return sorted(int(path.stem.split("_")[1]) for path in run.folder.glob("checkpoint_*.h5"))


def file_size_limit(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def assert_same_series(one, other):
    assert one.outcome() == other.outcome()
    assert one.times() == other.times()
    for frame in range(len(one.times())):
        assert np.array_equal(one.field("energy", frame), other.field("energy", frame))
    files = [
        {
            path.name: path.read_bytes()
            for path in run.folder.iterdir()
            if path.suffix in (".csv", ".png")
        }
        for run in (one, other)
    ]
    assert files[0] == files[1]
