"""Rewrite the two kinds of workbook that openpyxl misreads: Strict ones, and those with East Asian date formats."""

import io
import re
import zipfile

from stillroom.extract.package import Package

_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
_FORMAT_IN_USE = re.compile(rb'(<(?:\w+:)?xf [^>]*?numFmtId=")([0-9]+)"')
_DATE, _TIME, _BOTH = b"14", b"21", b"22"
_LOCAL_FORMATS = dict.fromkeys((*range(27, 32), 36, *range(50, 59), *range(71, 75), 81), _DATE)
_LOCAL_FORMATS |= {32: _TIME, 33: _TIME, 34: _BOTH, 35: _BOTH}
"""Excel's own numbers for formats that it has only in Chinese, Japanese, Korean and Thai."""


def for_openpyxl(data: bytes, package: Package, main: str) -> bytes:
    is_strict = bool(_STRICT.search(package.read(main)))
    styles = {part: package.read(part) for part in package.linked(main, "styles")}
    mended = {part.lower(): _with_known_dates(xml) for part, xml in styles.items()}
    if not is_strict and list(mended.values()) == list(styles.values()):
        return data
    with zipfile.ZipFile(output := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name in package.names():
            content = mended.get(name.lower()) or package.read(name)
            if is_strict and name.endswith((".xml", ".rels")):
                content = _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", content)
            archive.writestr(name, content)
    return output.getvalue()


def _with_known_dates(styles: bytes) -> bytes:
    defined = set(re.findall(rb'numFmt [^>]*?numFmtId="([0-9]+)"', styles))

    def known(match: re.Match[bytes]) -> bytes:
        return match[1] + (match[2] if match[2] in defined else _LOCAL_FORMATS.get(int(match[2]), match[2])) + b'"'

    return _FORMAT_IN_USE.sub(known, styles)
