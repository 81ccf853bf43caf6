"""Accounts, sharing, the audit log and backups, as a script would use them."""

from functools import partial

from tests.support.library import FIRST_PASSWORD

OWNERS, ANNS = "the owner's secret", "a secret of Ann's"


def test_a_second_user_from_their_first_password_to_another_machine(stillroom, library, workspace, tmp_path):
    library.put("lease.txt", "The rent is 100.", source="Home")
    workspace.close()
    stillroom("user", "password", STILLROOM_NEW_PASSWORD=OWNERS)
    assert "STILLROOM_PASSWORD" in stillroom("source", "list", status=1).stderr
    owner, ann = partial(stillroom, STILLROOM_PASSWORD=OWNERS), partial(stillroom, STILLROOM_USER="ann")
    owner("user", "add", "ann", STILLROOM_NEW_PASSWORD=FIRST_PASSWORD)
    assert "user password" in ann("source", "list", status=1, STILLROOM_PASSWORD=FIRST_PASSWORD).stderr
    ann("user", "password", STILLROOM_PASSWORD=FIRST_PASSWORD, STILLROOM_NEW_PASSWORD=ANNS)
    ann = partial(ann, STILLROOM_PASSWORD=ANNS)
    ann("show", "lease.txt", status=1)
    assert owner("source", "share", "Home", "--user", "ann", "--json").rows == [{"user": "ann", "access": "read"}]

    owner("backup", file := tmp_path / "backup", STILLROOM_BACKUP_PASSWORD="a passphrase")
    assert "--replace" in stillroom("restore", file, status=1, STILLROOM_BACKUP_PASSWORD="a passphrase").stderr
    abroad = {"STILLROOM_HOME": tmp_path / "abroad", "STILLROOM_KEYS": tmp_path / "other keys"}
    stillroom("restore", file, STILLROOM_BACKUP_PASSWORD="a passphrase", **abroad)
    assert ann("show", "lease.txt", **abroad).stdout == "The rent is 100.\n"
    assert owner("audit", "verify", "--json", **abroad).rows[0]["ok"]
    (tmp_path / "abroad" / "audit.head").unlink()
    assert "audit.head" in owner("audit", "verify", status=1, **abroad).stdout
