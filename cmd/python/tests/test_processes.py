"""What runs, for how long, and what it leaves."""

import json
import os
import pathlib
import signal
import socket
import subprocess
import sys
import time
import urllib.request

import pytest
from sklearn import metrics

import roclab

TOKEN = "0123456789abcdef" * 2


def eventually(holds):
    deadline = time.monotonic() + 30
    while not (result := holds()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


def children_of(pid):
    return pathlib.Path(f"/proc/{pid}/task/{pid}/children").read_text().split()


def stat_of(pid):
    """The fields of its /proc/PID/stat from the state on, or None once it has ended."""
    try:
        fields = pathlib.Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return None
    return None if fields[0] == "Z" else fields


def report_at(link):
    with urllib.request.urlopen(link.replace("/d/", "/api/v1/datasets/").partition("?")[0] + "/report") as reply:
        return json.load(reply)


@pytest.fixture
def python(tmp_path):
    """Starts a script in a group of its own, as a terminal or Jupyter does."""
    started = []

    def start(script):
        environment = os.environ | {"TMPDIR": str(tmp_path)}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen([sys.executable, "-uc", script], env=environment, start_new_session=True, **pipes))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()
    assert not list(tmp_path.iterdir())


LONG_WORK = """
import numpy, roclab
random = numpy.random.default_rng(1)
try:
    roclab.evaluate(random.integers(0, 2, 3_000_000), random.random(3_000_000), best="youden", bootstrap=2000)
except KeyboardInterrupt:
    print("stopped")
    input()
"""


def working_child(process):
    child = eventually(lambda: children_of(process.pid))[0]
    eventually(lambda: int(stat_of(child)[11]) > 20)  # hundredths of a second at work
    return child


def test_ctrl_c_stops_the_work(python):
    process = python(LONG_WORK)
    working_child(process)
    os.killpg(process.pid, signal.SIGINT)
    assert process.stdout.readline() == "stopped\n"
    assert children_of(process.pid) == []


def test_the_work_ends_with_a_python_that_is_killed(python):
    process = python(LONG_WORK)
    child = working_child(process)
    process.kill()
    eventually(lambda: stat_of(child) is None)


def test_a_workbench_outlives_an_interrupt_and_not_its_kernel(python):
    process = python("""
import roclab, time
try:
    print(roclab.show([1, 0, 1, 0], [0.9, 0.2, 0.6, 0.7]).url)
    while True:
        time.sleep(0.01)
except KeyboardInterrupt:
    print("stopped")
    input()
""")
    link = process.stdout.readline().strip()
    (child,) = children_of(process.pid)
    os.killpg(process.pid, signal.SIGINT)
    assert process.stdout.readline() == "stopped\n"
    assert report_at(link)["models"][0]["auc"] == 0.75
    process.kill()
    eventually(lambda: stat_of(child) is None)


def test_a_workbench_is_for_this_computer_until_it_is_closed(cases):
    with roclab.show(cases, threshold=0.3) as first:
        assert first.url.startswith("http://127.0.0.1:")
        assert "threshold=0.3" in first.url
        assert f"ssh -L {first.port}:127.0.0.1:{first.port}" in first._repr_html_()
        with roclab.show(cases[:100], port=first.port) as second:
            assert report_at(second.url)["rows"] == 100
    assert children_of(os.getpid()) == []


def test_a_port_that_is_taken(cases):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(roclab.Error, match="another port with port="):
        roclab.show(cases, port=taken.getsockname()[1])
    assert children_of(os.getpid()) == []


@pytest.fixture
def server(tmp_path):
    command = ["roclab", "--addr", "127.0.0.1:0", "--db", tmp_path / "roclab.db", "--log-level", "warn"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        yield process.stdout.readline().split()[-1]
        process.terminate()


def test_push_adds_to_a_series(server, cases, monkeypatch):
    first = roclab.push(cases, to=server, token=TOKEN, name="Triage")
    worse = cases.assign(score=cases["score"].round())
    with pytest.raises(roclab.Error) as raised:
        roclab.push(worse, to=first.url, token="f" * 32)
    assert raised.value.code == "forbidden"

    monkeypatch.setenv("ROCLAB_TOKEN", TOKEN)
    with pytest.raises(roclab.Unmet) as raised:
        roclab.push(worse, to=first.url, baseline="previous", require="auc_difference>=-0.01")
    second = raised.value.report
    assert (first.version, second.version, second["name"]) == (1, 2, "Triage")
    assert f"Saved as version 2: {second.url}" in str(raised.value)
    assert report_at(second.url)["models"][0]["auc"] == pytest.approx(metrics.roc_auc_score(worse["label"], worse["score"]))

    with pytest.raises(roclab.Error, match="Saved as version 3"):
        roclab.push(cases, to=first.url, slice="nowhere")
