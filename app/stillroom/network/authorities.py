"""The certificate authorities that this computer trusts, as a file for libpq.

`sslrootcert=system` finds none: the OpenSSL within psycopg's wheel looks where the machine that built it had them, and
never in the store of Windows.
"""

import atexit
import functools
import os
import ssl
import sys
import tempfile
from pathlib import Path
from typing import Any

import certifi

_SYSTEM = "system"


def with_authorities(settings: dict[str, Any]) -> dict[str, Any]:
    """These settings for libpq, with a file in the place of "system", or of none where the server is to be verified."""
    verifies = str(settings.get("sslmode", "")).startswith("verify")
    if settings.get("sslrootcert", _SYSTEM if verifies else None) != _SYSTEM:
        return settings
    return {"sslmode": "verify-full"} | settings | {"sslrootcert": _file()}


def _file() -> str:
    if (chosen := os.environ.get("PGSSLROOTCERT", _SYSTEM)) not in ("", _SYSTEM):
        return chosen
    if sys.platform == "win32":
        return _store_as_a_file()
    return ssl.get_default_verify_paths().cafile or certifi.where()


@functools.cache
def _store_as_a_file() -> str:
    """Windows fetches a public authority only when a program of its own needs it, so those are added."""
    (context := ssl.create_default_context()).load_verify_locations(certifi.where())
    with tempfile.NamedTemporaryFile("w", encoding="ascii", suffix=".pem", delete=False) as file:
        file.writelines(map(ssl.DER_cert_to_PEM_cert, context.get_ca_certs(binary_form=True)))
    atexit.register(Path(file.name).unlink, missing_ok=True)
    return file.name
