"""Founding and joining a team."""

import pytest
import trustme

from stillroom.core.errors import Away, InvalidInput, StillroomError
from stillroom.network.team.address import Address
from tests.support.documents import LEASE
from tests.support.peers import free_port
from tests.support.postgres import running


def test_the_address_is_a_secret_and_leaving_forgets_it(firm, workspace, owner, folders):
    firm.admin.put("lease.md", LEASE)
    assert "a-password" not in str([workspace.team.standing(owner), *workspace.audit.entries(owner)])
    assert not [path for path in folders.home.rglob("*") if path.is_file() and b"a-password" in path.read_bytes()]
    assert workspace.sources.all(firm.admin.colleague("another user of this computer")) == []
    workspace.team.leave(owner)
    assert (workspace.sources.all(owner), workspace.preferences(owner).secrets.get("team-url")) == ([], None)
    assert [source.name for source in workspace.team.join(owner, firm.url).sources] == ["Documents"]


def test_what_is_wrong_with_a_server_is_named_and_nothing_is_kept(postgres_server, workspace, owner):
    url = postgres_server.new_database()
    name = url.rpartition("/")[2]
    for action, address, cause in (
        (workspace.team.join, url, "has no team store"),
        (workspace.team.join, url.replace("a-password", "wrong-secret"), "password authentication failed"),
        (
            workspace.team.join,
            f"postgresql://a:wrong-secret@127.0.0.1:{free_port()}/x",
            "cannot be used: Connection refused",
        ),
        (workspace.team.join, "wrong-secret", "is not an address"),
        (workspace.team.found, postgres_server.url(user=name), "must own the database"),
    ):
        with pytest.raises(StillroomError, match=cause) as refusal:
            action(owner, address)
        assert "wrong-secret" not in str(refusal.value)
    postgres_server.run("DROP EXTENSION vector", database=name)
    with pytest.raises(StillroomError, match="CREATE EXTENSION vector"):
        workspace.team.found(owner, url)
    assert not workspace.team.joined

    workspace.team.found(owner, postgres_server.url(name))  # A superuser adds the extension itself.
    with pytest.raises(InvalidInput, match="already"):
        workspace.team.found(owner, url)


def test_an_older_client_is_told_to_update(firm, library, workspace, owner):
    firm.sql("UPDATE format SET version = 3")
    with pytest.raises(Away, match=r"has format 3, and this Stillroom has format 2\. Update Stillroom"):
        workspace.team.join(owner, firm.url)
    assert "Update Stillroom" in workspace.search.find(owner, "rent").notices[0]
    assert library.put("lease.md", LEASE).chunks


def test_tls_cannot_be_weakened_beyond_loopback():
    assert Address.of("postgresql://a:b@db.example.org/firm").settings["sslmode"] == "verify-full"
    assert "sslmode" not in Address.of("postgresql://a:b@localhost/firm").settings
    for option in ("sslmode=require", "sslmode=disable", "hostaddr=192.0.2.1", "service=other"):
        with pytest.raises(InvalidInput):
            Address.of(f"postgresql://a:b@db.example.org/firm?{option}")


def test_a_server_must_prove_who_it_is(postgres_server, workspace, owner, tmp_path, monkeypatch):
    monkeypatch.setattr("stillroom.network.team.address.is_loopback", lambda host: False)
    authority = trustme.CA()
    for name, each in (("ours.pem", authority), ("theirs.pem", trustme.CA())):
        each.cert_pem.write_to_path(tmp_path / name)
    with pytest.raises(Away, match="does not support SSL"):
        workspace.team.found(owner, f"{postgres_server.new_database()}?sslrootcert={tmp_path}/ours.pem")

    with running("ssl=on", key=authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.bytes()) as server:
        url = server.new_database()
        for address in (f"{url}?sslrootcert={tmp_path}/theirs.pem", url):
            with pytest.raises(Away, match="certificate"):
                workspace.team.found(owner, address)
        with pytest.raises(Away, match="does not match host name"):
            workspace.team.found(owner, f"{url.replace('127.0.0.1', 'localhost')}?sslrootcert={tmp_path}/ours.pem")
        assert workspace.team.found(owner, f"{url}?sslrootcert={tmp_path}/ours.pem").me
