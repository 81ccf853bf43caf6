"""Make an app's folder into what each system installs. Each returns the file to hand out."""

import shutil
import subprocess
from pathlib import Path

from steps import ROOT

_FILES = ROOT / "packaging" / "app"
_OFTEN_MISSING = ("cursor.so.0", "icccm.so.4", "image.so.0", "keysyms.so.1", "render-util.so.0", "util.so.1")
_DRAW_ICON = """
import sys
from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QImageReader
svg, target = sys.argv[1:]
reader = QImageReader(svg)
reader.setScaledSize(QSize(1024, 1024))
image = reader.read().convertToFormat(QImage.Format.Format_RGBA8888)
Image.frombytes("RGBA", (1024, 1024), bytes(image.constBits())).save(target)
"""
_ICON = ROOT / "resources" / "icons" / "stillroom.svg"


def linux(work: Path, python: Path, packages: Path, name: str) -> Path:
    for file in ("stillroom", "install.sh", "stillroom.desktop"):
        shutil.copy(_FILES / file, work)
    shutil.copy(_ICON, work)
    known = subprocess.check_output(["/sbin/ldconfig", "-p"], text=True).split()
    for library in (f"libxcb-{each}" for each in _OFTEN_MISSING):  # Qt needs them, and does not bring them.
        shutil.copy(next(path for path in known if path.endswith(f"/{library}")), packages / "PySide6" / "Qt" / "lib")
    shutil.rmtree(folder := work.with_name("Stillroom"), ignore_errors=True)
    work.rename(folder)
    archive = work.with_name(f"{name}-linux.tar.gz")
    subprocess.run(["tar", "-czf", archive, "--owner=0", "--group=0", "-C", folder.parent, folder.name], check=True)
    return archive


def macos(work: Path, python: Path, packages: Path, name: str) -> Path:
    subprocess.run([python, "-I", "-c", _DRAW_ICON, _ICON, work / "stillroom.icns"], check=True)
    shutil.copy(_FILES / "stillroom", work)
    shutil.rmtree(bundle := work.with_name("Stillroom.app"), ignore_errors=True)
    (bundle / "Contents" / "MacOS").mkdir(parents=True)
    work.rename(bundle / "Contents" / "Resources")
    shutil.copy(_FILES / "Info.plist", bundle / "Contents")
    (launcher := bundle / "Contents" / "MacOS" / "Stillroom").write_text(
        '#!/bin/sh\nexec "$(dirname "$0")/../Resources/stillroom" "$@"\n'
    )
    launcher.chmod(0o755)
    subprocess.run(["codesign", "--force", "--deep", "--sign", "-", bundle], check=True)
    image = work.with_name(f"{name}.dmg")
    subprocess.run(["hdiutil", "create", "-ov", "-volname", "Stillroom", "-srcfolder", bundle, image], check=True)
    return image


def windows(work: Path, python: Path, packages: Path, name: str) -> Path:
    subprocess.run([python, "-I", "-c", _DRAW_ICON, _ICON, work / "stillroom.ico"], check=True)
    (work / "stillroom.cmd").write_text('@"%~dp0python\\python.exe" -I -m stillroom %*\n')
    defined = (f"/DFolder={work}", f"/DVersion={name.split('-')[1]}")
    subprocess.run(["iscc", *defined, f"/O{work.parent}", f"/F{name}", _FILES / "stillroom.iss"], check=True)
    return work.with_name(f"{name}.exe")
