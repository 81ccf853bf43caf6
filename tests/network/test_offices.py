"""Proxies, name servers that know nothing outside, and certificate authorities. All servers are on loopback."""

import os
import shutil
import ssl
import subprocess
import sys
import threading
from pathlib import Path

import pytest
import trustme

from stillroom.core.errors import StillroomError
from stillroom.core.paths import RESOURCES
from stillroom.network import addresses, authorities
from stillroom.network.api import ApiRequest, send
from stillroom.network.gate import Network
from stillroom.network.proxies import proxy_for
from stillroom.network.services import duckduckgo, postgres
from stillroom.network.team.address import Address
from tests.support.proxy import Proxy
from tests.support.web import LoopbackWeb


@pytest.fixture
def proxy(monkeypatch):
    def unknown(host):
        raise addresses.UnknownHost(f"The host {host} cannot be found.")

    monkeypatch.setattr(addresses, "resolve", unknown)
    for name in [each for each in os.environ if each.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with Proxy() as server:
        monkeypatch.setenv("ALL_PROXY", f"http://{server.place}")
        yield server


@pytest.fixture
def site(tmp_path, monkeypatch):
    """It has a certificate for news.test."""
    authority, context, server = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH), LoopbackWeb()
    authority.issue_cert("news.test").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    server._server.socket = context.wrap_socket(server._server.socket, server_side=True)
    server.port = server._server.server_port
    with server:
        yield server


@pytest.mark.parametrize("kind", ["http", "socks5", "socks"])
def test_a_page_is_read_where_only_the_proxy_knows_its_name(proxy, site, use, monkeypatch, workspace, owner, kind):
    monkeypatch.setenv("ALL_PROXY", f"{kind}://{proxy.place}")
    assert "within 30 days" in use("read_url", url=f"https://news.test:{site.port}/article").result["text"]
    assert proxy.hosts == ["news.test"]
    assert [each.host for each in workspace.contacts.all(owner)] == ["news.test"]


def test_a_name_that_the_proxy_takes_to_a_private_server_gets_no_request_there(proxy, site, use):
    assert use("read_url", url=f"https://pointed-inside.test:{site.port}/article").status == "failed"
    for start in ("http://news.test", "https://intranet", "https://wiki.corp", "https://0x7f.1"):
        assert use("read_url", url=f"{start}:{site.port}/article").status == "denied"
    assert proxy.hosts == ["pointed-inside.test"]
    assert site.requests == []


def test_a_name_that_is_known_to_be_private_is_denied_behind_a_proxy_too(proxy, site, use, monkeypatch):
    monkeypatch.setattr(addresses, "resolve", lambda host: ["127.0.0.1"])
    assert use("read_url", url=f"https://news.test:{site.port}/article").status == "denied"
    assert proxy.hosts == []


def test_a_search_goes_through_the_proxy_and_trusts_the_offices_authority(proxy, site, use, monkeypatch):
    monkeypatch.setattr(duckduckgo, "SEARCH_URL", f"https://news.test:{site.port}/search")
    found = use("web_search", query="deposits")
    assert len(found.result.get("results", ())) == 8, found.summary
    assert proxy.hosts == ["news.test"]


@pytest.mark.parametrize("kind", ["socks5", "socks4"])
def test_no_proxy_stands_in_the_way_of_loopback(proxy, endpoint, monkeypatch, kind):
    monkeypatch.setenv("ALL_PROXY", f"{kind}://{proxy.place}")
    assert send(Network(), ApiRequest("GET", endpoint.url), "test", threading.Event()).status == 404
    assert proxy.hosts == []


def test_exceptions_go_by_name_and_a_proxy_of_another_kind_is_named(proxy, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "wiki.test, *.office.test")
    assert [proxy_for("https", each) for each in ("wiki.test", "a.office.test")] == [None, None]
    monkeypatch.setenv("ALL_PROXY", f"socks4://{proxy.place}")
    with pytest.raises(StillroomError, match="socks4"):
        proxy_for("https", "news.test")


@pytest.mark.parametrize("system", ["linux", "win32"])
@pytest.mark.parametrize("ending", ["", "?sslrootcert=system", "?sslmode=verify-full"])
def test_postgresql_is_given_a_file_of_this_computers_authorities(site, tmp_path, monkeypatch, system, ending):
    url, ours = f"postgresql://db.test/books{ending}", (tmp_path / "authority.pem").read_text()
    postgres.parsed(url, "It")  # Loads psycopg as what it is.
    authorities._store_as_a_file.cache_clear()
    monkeypatch.setattr(authorities, "sys", type("Simulated", (), {"platform": system}))
    for settings in (postgres.settings_of(url), Address.of(url).settings):
        assert settings["sslmode"] == "verify-full"
        assert ours in Path(settings["sslrootcert"]).read_text()


@pytest.mark.skipif(sys.platform != "linux", reason="It needs the file of authorities that Linux has")
def test_the_mac_app_sets_no_variable_that_would_hide_the_keychain(tmp_path):
    (programs := tmp_path / "Resources/python/bin").mkdir(parents=True)
    (programs / "python3").write_text('#!/bin/sh\nprintf %s "$SSL_CERT_FILE"')
    (programs / "python3").chmod(0o755)
    launcher = shutil.copy(RESOURCES.parent / "packaging/app/stillroom", tmp_path / "Resources")
    assert subprocess.check_output([launcher], env={"PATH": os.defpath})
    (tmp_path / "Info.plist").touch()
    assert subprocess.check_output([launcher], env={"PATH": os.defpath}) == b""
