"""The private folder for files that another program opens."""

import stat
import subprocess
import sys
from pathlib import Path

from stillroom.storage.handover import Handover


def test_it_is_private_left_alone_by_another_process_and_emptied_at_exit(tmp_path):
    handover = Handover(tmp_path)
    path = handover.write("../a:b.txt", b"words")
    assert path.parents[1] == handover.hold()
    assert sys.platform == "win32" or handover.hold().stat().st_mode & 0o077 == 0
    Handover(tmp_path).close()
    assert path.read_bytes() == b"words"
    handover.close()
    assert not path.parents[1].exists()


def test_a_copy_is_read_only_and_one_that_a_program_holds_goes_at_the_next_start(tmp_path, monkeypatch):
    handover, unlink = Handover(tmp_path), Path.unlink
    held, free = handover.write("held.docx", b"words"), handover.write("free.docx", b"words")
    assert stat.S_IMODE(held.stat().st_mode) & 0o222 == 0

    def as_on_windows(path, **options):
        if path == held:
            raise PermissionError
        unlink(path, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "unlink", as_on_windows)
        handover.close()
    assert (held.exists(), free.exists()) == (True, False)
    Handover(tmp_path)
    assert not held.parents[1].exists()


def test_what_a_crash_leaves_is_emptied_at_the_next_start(tmp_path):
    script = f"""
import os, pathlib, stillroom.storage.handover as h
handover = h.Handover(pathlib.Path({str(tmp_path)!r}))
print(handover.write("a.txt", b"words"), end="", flush=True)
os._exit(0)"""
    path = type(tmp_path)(subprocess.check_output([sys.executable, "-c", script], text=True))
    assert path.exists()
    Handover(tmp_path)
    assert not path.exists()
