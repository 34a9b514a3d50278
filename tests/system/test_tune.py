"""`hugoniot tune`, and runs that take its settings. No test depends on which were fastest."""

import json
import os
import re
from pathlib import Path

import pytest

from cases import blast
from harness import changed, hugoniot, toml_text


@pytest.fixture
def case(tmp_path):
    """Its constant gives it settings of its own in the shared cache."""
    constants = {"ambient": 1 + int.from_bytes(os.urandom(4)) / 2**32}
    compute = {"device": "host", "residency": "offload", "keep_on_device": False}
    path = tmp_path / "a case.toml"
    path.write_text(toml_text(changed(blast(24, 24), constants=constants, compute=compute)))
    return path


def tune(case, *options, status=0, **more):
    process = hugoniot("tune", case, *options, cwd=case.parent, **more)
    assert process.returncode == status, process.stderr
    assert list(case.parent.iterdir()) == [case]
    return process


def stored_file(process):
    return Path(re.search("stored in (.*)", process.stdout)[1])


@pytest.mark.slow
def test_every_setting_is_tried_and_stored(case):
    process = tune(case, "--time", "10m", "--ranks", 2)
    (measured,) = json.loads(stored_file(process).read_text())["devices"].values()
    for key in ["ranks", "patch", "kernel", "batch", "queues"]:
        assert len({each["choice"][key] for each in measured}) > 1
    assert len(set(re.findall(r"^( +\d.*)  ", process.stdout, re.MULTILINE))) == len(measured)
    assert all(each["seconds_per_step"] > 0 for each in measured)


def test_a_run_takes_what_changes_no_result_and_advises_the_rest(host, case):
    process = tune(case, "--time", "0.01")
    assert "the time is used up" in process.stdout
    untuned = host(case, "compute.kernel=fused", "compute.batch=9", "compute.queues=1")
    assert untuned.stderr == ""
    file = stored_file(process)
    stored = json.loads(file.read_text())
    (measured,) = stored["devices"].values()
    own = {"ranks": 1, "patch": 8, "kernel": "batched", "batch": 3, "queues": 2}
    measured += [
        {"choice": own, "threads": 1, "seconds_per_step": 2e-9},
        {"choice": own | {"ranks": 2, "patch": 12}, "threads": 1, "seconds_per_step": 1e-9},
    ]
    file.write_text(json.dumps(stored))
    run = host(case, "output.every=10")
    assert 'the tuned kernel = "batched", batch = 3 at first, queues = 2' in run.stderr
    assert "2.00 times as fast with domain.patch = 12 and 2 ranks of 1 thread" in run.stderr
    assert run.summary["offload"]["queues"] == 2
    assert run.outcome() == untuned.outcome()
    assert host(case, "compute.queues=3").summary["offload"]["queues"] == 3
    assert "not tuned as it runs now" in host(case, ranks=3).stderr
    assert host(case, "scheme.cfl=0.5").stderr == ""
    file.write_text(file.read_text()[:50])
    assert "is damaged" in host(case).stderr


@pytest.mark.slow
def test_compiling_for_a_target_provides_the_tuned_flavour(host, case, tmp_path):
    file = stored_file(tune(case, "--time", "0.01"))
    stored = json.loads(file.read_text())
    (measured,) = stored["devices"].values()
    choice = measured[0]["choice"] | {"kernel": "patchwise"}
    measured.append({"choice": choice, "threads": 1, "seconds_per_step": 1e-9})
    cache = tmp_path / "cache"
    copy = cache / file.relative_to(os.environ["HUGONIOT_CACHE"])
    copy.parent.mkdir(parents=True)
    copy.write_text(json.dumps(stored))
    env = {"HUGONIOT_CACHE": str(cache)}
    assert hugoniot("compile", case, "--target", "host", env=env).returncode == 0
    assert 'kernel = "patchwise"' in host(case, env=env | {"HUGONIOT_CXX": "absent"}).stderr


@pytest.mark.slow
def test_an_absent_launcher_fails_only_its_trials_and_given_settings_are_not_tuned(host, case):
    given = ["kernel=batched", "batch=4", "queues=1"]
    options = [word for each in given for word in ("--set", f"compute.{each}")]
    process = tune(case, "--ranks", 2, "--launcher", "absent -n", *options)
    assert "failed: 'absent' cannot be run" in process.stdout
    assert "fused" not in process.stdout
    assert stored_file(process).exists()
    assert "taking the tuned" not in host(case).stderr


@pytest.mark.parametrize(
    ("options", "ranks", "message"),
    [
        (["--set", "scheme.oder=1"], 1, "did you mean 'order'"),
        (["--set", "time.steps=1"], 1, "nothing to tune"),
        (["--time", "soon"], 1, "--time: 'soon'"),
        ([], 2, "starts its own ranks"),
    ],
)
def test_what_cannot_be_tuned_is_refused(case, options, ranks, message):
    assert message in tune(case, *options, ranks=ranks, status=2).stderr


@pytest.mark.slow
def test_a_run_on_elements_finds_its_own_measurement(host, case):
    settings = ["scheme.method=rkdg", "scheme.order=3", "domain.patch=4"]
    tune(case, "--time", "0.01", *(word for each in settings for word in ("--set", each)))
    assert host(case, *settings).stderr == ""
