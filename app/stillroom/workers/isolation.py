"""Have the Linux kernel deny the network to this process, and to all that it starts, for good.

This is a seccomp filter, which needs no privileges. libseccomp is not on every system, and the filter is short.
"""

import ctypes
import errno
import platform
import struct
import sys

_PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS, _MODE_FILTER = 22, 38, 2
_LOAD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT = 0, 4, 16
_ALLOW, _REFUSE = 0x7FFF0000, 0x00050000 | errno.EACCES
_AF_UNIX, _IO_URING_SETUP, _X32_CALLS = 1, 425, 0x40000000
_MACHINES = {"x86_64": (0xC000003E, 41, 42), "aarch64": (0xC00000B7, 198, 203), "riscv64": (0xC00000F3, 198, 203)}
"""The kernel's mark for each, and its numbers for socket() and connect()."""


def deny_network() -> None:
    """Call it before any thread starts. Where it cannot be done, nothing happens, and `doctor` says so."""
    if sys.platform != "linux" or platform.machine() not in _MACHINES or sys.maxsize < 2**32:
        return
    architecture, socket, connect = _MACHINES[platform.machine()]
    # Each is what to do, how many steps to skip if so, how many if not, and with what.
    steps = [
        (_LOAD, 0, 0, _ARCHITECTURE),
        (_IF_EQUAL, 0, 7, architecture),
        (_LOAD, 0, 0, _NUMBER),
        (_IF_AT_LEAST, 5, 0, _X32_CALLS),
        (_IF_EQUAL, 4, 0, _IO_URING_SETUP),  # It can make sockets too.
        (_IF_EQUAL, 3, 0, connect),  # Also to a local service, which would look names up for us.
        (_IF_EQUAL, 0, 3, socket),
        (_LOAD, 0, 0, _FIRST_ARGUMENT),
        (_IF_EQUAL, 1, 0, _AF_UNIX),  # LibreOffice does not start without one.
        (_RETURN, 0, 0, _REFUSE),
        (_RETURN, 0, 0, _ALLOW),
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    prctl, word = ctypes.CDLL(None).prctl, ctypes.c_ulong
    prctl(_PR_SET_NO_NEW_PRIVS, word(1), word(0), word(0), word(0))
    prctl(_PR_SET_SECCOMP, word(_MODE_FILTER), struct.pack("HP", len(steps), ctypes.addressof(code)))
