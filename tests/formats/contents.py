"""All that a user can see of a library, as JSON, so that two versions of Stillroom can be compared."""

import hashlib
import json
from dataclasses import asdict


def contents_of(workspace, *, of_the_team=False):
    user = workspace.user
    sources = [source for source in workspace.sources.all(user) if source.in_team == of_the_team]
    found = {"sources": {source.name: _source(workspace, source) for source in sources}}
    if not of_the_team:
        found |= {
            "chats": {chat.title: _turns(workspace, chat) for chat in workspace.conversations.all(user)},
            "jobs": [[job.question, job.tool, job.arguments] for job in workspace.jobs.waiting(user)],
            "agents": {each.id: each.as_file() for each in workspace.agents.load(user).agents},
            "chains": [each.name for each in workspace.chains.all(user)],
            "runs": [workspace.chains.runs.get(user, run.id).output for run in workspace.chains.runs.all(user)],
            "followed": {source.name: watch.folder.name for source, watch in workspace.watches.all(user).items()},
        }
    return json.loads(json.dumps(found))


def _source(workspace, source):
    documents, user = workspace.documents, workspace.user
    return {
        "level": source.level,
        "documents": {
            each.name: {
                "id": each.id,
                "status": each.status,
                "original": hashlib.sha256(documents.original(user, each.id)).hexdigest(),
                "password": documents.password(user, each.id),
                "text": documents.text(user, each.id),
            }
            for each in documents.in_source(user, source.id)
        },
    }


def _turns(workspace, chat):
    return [
        {
            "question": turn.question,
            "answer": turn.answer.text,
            "outcome": turn.answer.outcome,
            "citations": [[each.passage.document, each.passage.page, each.quote] for each in turn.answer.citations],
            "table": turn.answer.table and asdict(turn.answer.table),
            "tools": [call.tool_name for call in turn.answer.tools],
        }
        for turn in workspace.conversations.turns(workspace.user, chat.id)
    ]
