import pytest

from datamind.assistant import conversations
from datamind.assistant.reply import reply
from tests.scripted import ScriptedModel

HANDBOOK = """# Handbook

## Parking

Visitors park for 3 euros per hour. The gate closes at 22:00.

## Loans

A laptop can be borrowed for 14 days. It cannot be taken abroad.
"""
VISITS = "ward,patient_count,cost\nCardiology,12,900\nOncology,30,400\nCardiology,8,700\nMaternity,5,100\n"
RELATIONS = [
    {"subject": "Oncology", "relation": "managed_by", "object": "Team Blue", "object_type": "team"},
    {"subject": "Cardiology", "relation": "managed_by", "object": "Team Red", "object_type": "team"},
    {"subject": "Team Blue", "relation": "based_in", "object": "Leiden", "object_type": "city"},
]


class Chat:
    """`await chat("...")` is the turn. `approves` is what the user says when asked."""

    def __init__(self, tools, conversation_id):
        self.tools, self.id, self.events, self.asked, self.approves = tools, conversation_id, [], [], False

    def script(self, replies, **options):
        self.tools.model = ScriptedModel(replies, **options)
        return self.tools.model

    def configure(self, **sections):
        self.tools.workspace.settings = self.tools.workspace.settings.but(**sections)

    async def __call__(self, message):
        self.events.clear()
        return await reply(self.tools.toolbox, self.id, message, self.events.append, self._approve)

    async def _approve(self, reason, arguments):
        self.asked.append(reason)
        return self.approves


@pytest.fixture
async def chat(tools, db, tmp_path, warm_sandbox):
    tools.sandbox = warm_sandbox
    (tmp_path / "handbook.md").write_text(HANDBOOK)
    (tmp_path / "visits.csv").write_text(VISITS)
    await tools("kb_add_file", path="handbook.md")
    await tools("db_import_csv", path="visits.csv")
    await tools("graph_upsert_triples", triples=RELATIONS)
    return Chat(tools, (await conversations.start(db)).id)


def calls(turn):
    return [(step.tool, step.status) for step in turn.steps]
