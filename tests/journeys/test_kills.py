"""Killed at any moment, Stillroom loses nothing that it has confirmed."""

import dataclasses
import json
import os
import random
import shutil
import subprocess
import sys
import time
from collections import defaultdict

import pytest

from stillroom.accounts.backups import restore
from stillroom.workspace import Workspace
from tests.support.victim import PASSPHRASE, content

KILLS = int(os.environ.get("STILLROOM_TEST_KILLS", 4))


def check_whole(workspace):
    assert [database.fault() for database in workspace.data.databases] == [None, None]
    assert (found := workspace.audit.verify(workspace.user)).ok, found


@pytest.mark.timeout(60 + 30 * KILLS)
def test_kills_during_ingestion_deletion_chat_and_backup(folders, environment, tmp_path):
    chance, said = random.Random(0), defaultdict(dict)
    abroad = dataclasses.replace(folders, home=tmp_path / "abroad")
    for round in range(KILLS):
        command = [sys.executable, "-m", "tests.support.victim", str(round), tmp_path]
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as victim:
            try:
                assert victim.stdout.readline()
                time.sleep(chance.uniform(0, 1.5))
            finally:
                victim.kill()
            for what, *details in map(json.loads, victim.stdout):
                said[what][next(iter(details), "")] = details[1:]
        assert not said["error"], said["error"]
        with Workspace(folders) as workspace:
            user, documents = workspace.user, workspace.documents
            check_whole(workspace)
            names = documents.names(user)
            assert said["added"].keys() - said["deleting"].keys() <= names.keys()
            assert not said["deleted"].keys() & names.keys()
            assert all(documents.original(user, id).decode() == content(name) for id, name in names.items())
            for chat in said["asked"]:
                (turn,) = workspace.conversations.turns(user, chat)
                assert said["answered"].get(chat, [turn.answer.text]) == [turn.answer.text]
        assert (tmp_path / "backup").exists() or not said["backed up"]
        if (tmp_path / "backup").exists():
            list(restore(abroad, tmp_path / "backup", PASSPHRASE))
            with Workspace(abroad) as restored:
                check_whole(restored)
            shutil.rmtree(abroad.home)

    with Workspace(folders) as workspace:
        for source in workspace.sources.all(user):
            ids = list(workspace.documents.names(user, [source.id]))
            assert {each.status for _, each in workspace.documents.wait(user, source.id, ids)} <= {"ready"}
        check_whole(workspace)
    assert not list(folders.home.glob("in-use-*"))
    print({what: len(each) for what, each in said.items()})
    assert all(said[what] for what in ("added", "asked"))
