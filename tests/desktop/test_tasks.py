"""Callbacks of work that ran off the UI thread."""

import time
from contextlib import closing
from functools import partial

import pytest
from PySide6.QtCore import QEventLoop, QObject, QTimer

from stillroom.desktop.tasks import Tasks


@pytest.fixture
def tasks(qapp):
    with closing(Tasks(_parent := QObject())) as tasks:
        yield tasks


def test_a_burst_keeps_its_order_and_lets_other_events_in(tasks, qtbot):
    seen = []

    def slowly(number):
        time.sleep(0.01)
        seen.append(number)

    tasks.post(lambda: QTimer.singleShot(1, lambda: seen.append("timer")))
    for number in range(10):
        tasks.post(partial(slowly, number))
    qtbot.waitUntil(lambda: len(seen) == 11)
    assert seen.index("timer") < 5
    assert [each for each in seen if each != "timer"] == list(range(10))


def test_a_callback_that_raises_or_opens_a_dialog_holds_up_no_other(tasks, qtbot):
    seen, dialog = [], QEventLoop()
    QTimer.singleShot(5000, dialog, lambda: dialog.exit(1))
    with qtbot.captureExceptions() as raised:
        for callback in (lambda: 1 / 0, lambda: seen.append(dialog.exec()), dialog.quit):
            tasks.post(callback)
        qtbot.waitUntil(lambda: bool(seen))
    assert (seen, [kind for kind, *_ in raised]) == ([0], [ZeroDivisionError])
