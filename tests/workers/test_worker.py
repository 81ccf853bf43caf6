"""Child processes that fail, hang, and are abandoned."""

import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from stillroom.core.errors import Cancelled, InvalidInput, StillroomError
from stillroom.workers.worker import Worker, WorkerDied
from tests.support.library import wait_until

TOY = "tests.support.services:Toy"


@pytest.fixture
def worker(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    with closing(Worker("The toy", TOY)) as toy:
        yield toy


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_what_the_child_prints_does_not_disturb_its_reply(worker):
    assert worker.call("greet", "you") == "hello you"


def test_an_exception_becomes_an_error_and_the_child_lives_on(worker):
    worker.call("greet", "")
    pid = worker.pid
    with pytest.raises(StillroomError, match="KeyError"):
        worker.call("fail")
    assert worker.pid == pid


def test_a_crash_is_reported_and_the_next_call_starts_afresh(worker):
    with pytest.raises(WorkerDied, match="The toy stopped unexpectedly"):
        worker.call("crash")
    assert worker.call("greet", "again") == "hello again"


def test_a_silent_child_is_killed(worker):
    with pytest.raises(WorkerDied, match="no progress"):
        worker.call("hang", patience=0.2)
    assert worker.pid is None


def test_a_failed_start_is_reported_each_time(worker):
    with closing(Worker("The toy", TOY, "refuse")) as refusing:
        for _ in range(2):
            with pytest.raises(InvalidInput, match="cannot start"):
                refusing.call("greet", "you")


def test_an_abandoned_stream_leaves_nothing_for_the_next_call(worker):
    numbers = worker.stream("count")
    assert next(numbers) == 0
    pid = worker.pid
    numbers.close()
    assert (worker.call("greet", "you"), worker.pid) == ("hello you", pid)


def test_stop_ends_a_call_that_does_not_listen(worker):
    stop = threading.Event()
    threading.Timer(0.5, stop.set).start()
    with pytest.raises(Cancelled):
        worker.call("hang", stop=stop)
    assert worker.pid is None


def test_the_child_outlives_the_thread_that_first_called_it(worker):
    thread = threading.Thread(target=worker.call, args=("greet", ""))
    thread.start()
    thread.join()
    pid = worker.pid
    assert (worker.call("greet", "you"), worker.pid) == ("hello you", pid)


def test_the_child_ends_with_a_parent_that_is_killed(worker):
    script = f"""
from stillroom.workers.worker import Worker
toy = Worker("toy", {TOY!r}); toy.call("greet", ""); print(toy.pid, flush=True); toy.call("hang")"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    wait_until(lambda: has_ended(child))


def test_so_does_a_child_that_was_held_from_its_start(worker):
    script = f"""
from stillroom.workers.worker import Worker
Worker("toy", {TOY!r}).call("hang", hold=lambda: True)"""
    with subprocess.Popen([sys.executable, "-c", script]) as parent:
        try:
            wait_until(psutil.Process(parent.pid).children)
            (child,) = psutil.Process(parent.pid).children()
            wait_until(lambda: child.status() == psutil.STATUS_STOPPED)
        finally:
            parent.kill()
    wait_until(lambda: has_ended(child))


def test_a_suspended_child_ends_with_its_parent_without_the_signal_that_only_linux_has(worker):
    script = f"""
from stillroom.workers.worker import Worker
(toy := Worker("toy", {TOY!r})).call("forget_the_parent"); print(toy.pid, flush=True)
toy.call("hang", hold=lambda: True)"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, start_new_session=True) as parent:
        try:
            child = psutil.Process(int(parent.stdout.readline()))
            wait_until(lambda: child.status() == psutil.STATUS_STOPPED)
        finally:
            parent.kill()
    wait_until(lambda: has_ended(child))


@pytest.mark.skipif(sys.prefix == sys.base_prefix, reason="This is no virtual environment")
def test_on_windows_the_child_is_the_interpreter_and_not_the_environments_launcher(worker, monkeypatch):
    monkeypatch.setattr("platform.system", lambda: "Windows")
    assert worker.call("greet", "you") == "hello you"  # So it has found the environment's packages.
    assert psutil.Process(worker.pid).cmdline()[0] == sys._base_executable != sys.executable
