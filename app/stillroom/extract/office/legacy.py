"""The old DOC and PPT, which LibreOffice converts where it is installed."""

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path

from stillroom.extract.errors import Unreadable
from stillroom.extract.extraction import Extraction, Reading
from stillroom.extract.limits import PATIENCE_SECONDS
from stillroom.extract.office import docx, pptx
from stillroom.extract.office.sealed import unsealed
from stillroom.workers.process import kill_tree

_USUAL_PLACES = ("/Applications/LibreOffice.app/Contents/MacOS", r"C:\Program Files\LibreOffice\program")
# A new profile, in which a document can neither run a macro nor fetch what it links to. The setting that blocks links
# does not hold for a DOC's pictures, so each kind of remote address is also given to a handler that does not exist.
_REMOTE = "http https ftp sftp smb webdav webdavs vnd.sun.star.webdav vnd.sun.star.webdavs vnd.libreoffice.cmis"
_NO_HANDLERS = "".join(
    f'<node oor:name="StillroomBlocks-{scheme}" oor:op="replace">'
    '<prop oor:name="ServiceName"><value>none</value></prop><prop oor:name="Arguments"><value/></prop>'
    f'<prop oor:name="URLTemplate"><value>{scheme}</value></prop></node>'
    for scheme in _REMOTE.split()
)
_PROFILE = f"""<?xml version="1.0" encoding="UTF-8"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="DisableMacrosExecution"><value>true</value></prop>
<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop>
</item>
<item oor:path="/org.openoffice.ucb.Configuration/ContentProviders/Local/SecondaryKeys/Office/ProviderData">
{_NO_HANDLERS}
</item>
</oor:items>"""


def read_doc(data: bytes, extraction: Extraction) -> Reading:
    converted = yield from _convert(data, "doc", "MS Word 97", extraction)
    yield from docx.read(converted, extraction)


def read_ppt(data: bytes, extraction: Extraction) -> Reading:
    converted = yield from _convert(data, "ppt", "MS PowerPoint 97", extraction)
    yield from pptx.read(converted, extraction)


def find_libreoffice() -> str | None:
    return shutil.which("soffice", path=os.pathsep.join([os.environ.get("PATH", ""), *_USUAL_PLACES]))


def _convert(data: bytes, suffix: str, filter: str, extraction: Extraction) -> Generator[None, None, bytes]:
    if not data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Unreadable(f"It is damaged, or is not a {suffix.upper()} file.")
    if (program := find_libreoffice()) is None:
        extraction.job.lacks_a_program = True
        raise Unreadable(f"This old format needs LibreOffice. Install that and retry, or save the file as .{suffix}x.")
    with tempfile.TemporaryDirectory(dir=extraction.job.scratch, ignore_cleanup_errors=True) as name:
        folder = Path(name)
        (folder / "profile/user").mkdir(parents=True)
        (folder / "profile/user/registrymodifications.xcu").write_text(_PROFILE)
        (source := folder / f"document.{suffix}").write_bytes(unsealed(data, extraction.job))
        command = [program, f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless", "--norestore"]
        command += [f"--infilter={filter}", "--convert-to", f"{suffix}x", "--outdir", name, str(source)]
        yield from _run(command, os.environ | dict.fromkeys(("TMPDIR", "TMP", "TEMP"), name))
        if not (converted := source.with_suffix(f".{suffix}x")).exists():
            raise Unreadable("LibreOffice could not open it. It may be damaged.")
        return converted.read_bytes()


def _run(command: list[str], environment: dict[str, str]) -> Reading:
    quiet, deadline = subprocess.DEVNULL, time.monotonic() + PATIENCE_SECONDS
    with subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, env=environment) as process:
        try:
            while process.poll() is None:
                if time.monotonic() > deadline:
                    raise Unreadable(f"LibreOffice did not convert it within {PATIENCE_SECONDS:g} seconds.")
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.2)
                yield
        finally:
            kill_tree(process)
