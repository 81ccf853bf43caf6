"""Read a Word file's footnotes, and save a made-up document in another format, as LibreOffice writes it."""

import subprocess
import tempfile
import zipfile
from pathlib import Path

import pytest
from lxml import etree

from stillroom.extract.office.legacy import find_libreoffice


def footnotes_of(path):
    with zipfile.ZipFile(path) as file:
        return "".join(etree.fromstring(file.read("word/footnotes.xml")).itertext())


def converted(data, suffix, target):
    if (program := find_libreoffice()) is None:
        pytest.skip("LibreOffice is not installed")
    with tempfile.TemporaryDirectory() as folder:
        (source := Path(folder, f"a.{suffix}")).write_bytes(data)
        profile = f"-env:UserInstallation={Path(folder, 'profile').as_uri()}"
        command = [program, profile, "--headless", "--convert-to", target, "--outdir", folder, source]
        subprocess.run(command, check=True, capture_output=True)
        return source.with_suffix(f".{target.partition(':')[0]}").read_bytes()
