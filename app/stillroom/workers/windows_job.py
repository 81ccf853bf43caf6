"""Have Windows end our child processes when we end, even in a crash, and even those that are suspended."""

import functools
from contextlib import closing, suppress
from typing import Any

import pywintypes
import win32api
import win32con
import win32job


def end_with_us(pid: int) -> None:
    rights = win32con.PROCESS_SET_QUOTA | win32con.PROCESS_TERMINATE
    with suppress(pywintypes.error), closing(win32api.OpenProcess(rights, False, pid)) as process:
        win32job.AssignProcessToJobObject(_job(), process)


@functools.cache
def _job() -> Any:
    """Only this process has its handle, which the system closes at the end."""
    job, kind = win32job.CreateJobObject(None, ""), win32job.JobObjectExtendedLimitInformation
    limits = win32job.QueryInformationJobObject(job, kind)
    limits["BasicLimitInformation"]["LimitFlags"] |= win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
    win32job.SetInformationJobObject(job, kind, limits)
    return job
