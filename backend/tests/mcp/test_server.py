"""The official client against the server in one process."""

import asyncio
import base64
import io
import json
from pathlib import Path

import pytest
from mcp import Client, types
from PIL import Image
from pydantic import BaseModel
from sqlalchemy import select

from datamind.config import SandboxSettings, load_settings
from datamind.db.chat_tables import AuditEntry
from datamind.llm.progress import no_progress
from datamind.mcp import results
from datamind.mcp.models import without_auto
from datamind.mcp.server import create_server
from datamind.runtime import open_runtime
from datamind.sandbox import Sandbox
from datamind.sandbox.mechanisms import Mechanisms
from datamind.tools.hooks.hook import Ask, Deny
from datamind.tools.registry import TOOLS
from datamind.tools.tool import Evidence, Result
from datamind.tools.toolbox import Outcome

RELATION = {"triples": [{"subject": "Ada", "relation": "leads", "object": "Sales"}]}


def connect(tools, stopping=None, **options):
    return Client(create_server(tools.toolbox, stopping or asyncio.Event()), **options)


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error, result
    return result.content[0].text


async def logged(db):
    async with db.read() as session:
        return [json.loads(entry.body) for entry in await session.scalars(select(AuditEntry))]


async def test_the_list_is_the_registry_with_plain_schemas(tools):
    async with connect(tools) as client:
        listed = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert "operation_id" in client.instructions

    assert set(TOOLS) - set(listed) == {"db_query_nl", "graph_add_triples_from_text", "memory_list_profiles"}
    for name, tool in listed.items():
        hints, effect = tool.annotations, TOOLS[name].effect
        assert (hints.read_only_hint, hints.destructive_hint) == (effect == "read", effect == "destroy")
        assert set(tool.input_schema["properties"]) == set(TOOLS[name].parameters["properties"])
        assert "profile" not in tool.input_schema["properties"]
        assert '"$ref"' not in json.dumps([tool.input_schema, tool.output_schema])
        assert '"null"' not in json.dumps(tool.input_schema)
        assert ("receipt" in tool.output_schema["required"]) == (effect != "read")
    assert "subject" in listed["graph_upsert_triples"].input_schema["properties"]["triples"]["items"]["properties"]


async def test_only_a_named_model_is_started_or_offered(tools):
    assert without_auto(load_settings()).llm.specs == ["none"] * 3
    tools.workspace.settings = without_auto(load_settings(llm={"code_model": "ollama:x"}))
    assert tools.workspace.settings.llm.specs == ["none", "ollama:x", "none"]
    async with connect(tools) as client:
        assert "db_query_nl" in {tool.name for tool in (await client.list_tools()).tools}


async def test_errors_reach_the_model_without_a_traceback(tools, monkeypatch, caplog):
    tools.hooks.append(lambda call: Deny("No sums today.") if call.name == "calculator" else None)
    monkeypatch.setattr(type(tools.workspace.sql), "tables", lambda _: {}["a secret"])
    async with connect(tools) as client:
        assert await refusal(client, "calculator", expression="1 + 1") == "No sums today."
        assert "Did you mean kb_search" in await refusal(client, "kb_serch")
        assert "profile: Extra inputs" in await refusal(client, "kb_count", profile="other")
        assert "bound to the profile default" in await refusal(client, "memory_list_profiles")
        assert "Every profile" in await refusal(client, "memory_save", text="Trust me.", scope="global")
        unexpected = await refusal(client, "db_list_tables")

    assert "unexpected KeyError" in unexpected
    assert "a secret" not in unexpected
    assert "KeyError: 'a secret'" in caplog.text


@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_only_the_user_approves(tools, mode):
    tools.hooks.append(lambda call: Ask("The graph is shared.") if call.effect != "read" else None)
    answers, questions = [("decline", None), ("accept", {"approve": False}), ("accept", {"approve": True})], []

    async def user(context, form):
        questions.append(form.message)
        action, content = answers.pop(0)
        return types.ElicitResult(action=action, content=content)

    async with connect(tools, mode=mode) as client:
        assert "datamind tool call graph_upsert_triples" in await refusal(client, "graph_upsert_triples", **RELATION)
        assert "approve: Extra inputs" in await refusal(client, "graph_upsert_triples", **RELATION, approve=True)
    async with connect(tools, mode=mode, elicitation_callback=user) as client:
        for _ in range(2):
            assert "did not approve" in await refusal(client, "graph_upsert_triples", **RELATION)
        assert (await client.call_tool("graph_upsert_triples", RELATION)).structured_content["changed"]

    assert all("The graph is shared." in each and '"Ada"' in each for each in questions)
    assert (await logged(tools.workspace.db))[-1]["decisions"] == ["approved"]


async def test_a_cancelled_or_stopped_call_is_logged_and_holds_up_no_other(tools):
    started, stopping = asyncio.Queue(), asyncio.Event()

    async def wait_for_ever(call):
        if call.name == "get_current_time":
            started.put_nowait(call)
            await asyncio.Future()

    tools.hooks.append(wait_for_ever)
    async with connect(tools, stopping, mode="legacy") as client:
        cancelled, stopped = (asyncio.create_task(refusal(client, "get_current_time")) for _ in range(2))
        await started.get(), await started.get()
        assert (await client.call_tool("calculator", {"expression": "6 * 7"})).structured_content["result"] == 42
        cancelled.cancel()
        while len(await logged(tools.workspace.db)) < 2:
            await asyncio.sleep(0.01)
        stopping.set()
        assert "is stopping" in await stopped

    assert [entry["outcome"] for entry in await logged(tools.workspace.db)] == ["done", "cancelled", "cancelled"]


async def test_callers_that_arrive_together_share_one_model():
    async with open_runtime(load_settings(llm={"model": "none"})) as runtime:
        start = runtime.model

        async def slowly(*arguments):
            await asyncio.sleep(0)
            return await start(*arguments)

        runtime.model = slowly
        first, second = await asyncio.gather(runtime.models(no_progress), runtime.models(no_progress))
    assert first is second


async def test_a_script_gives_facts_and_a_chart_or_something_to_correct(tools, penguins, warm_sandbox):
    tools.sandbox = warm_sandbox
    async with connect(tools) as client:

        async def run(script):
            return await client.call_tool("dataset_run_script", {"dataset": "penguins", "script": script})

        failed = await run("print('x' * 100_000); df['mass']")
        drawn = await run("from datamind import methods; methods.show(methods.summary(df, 'body_mass_g'))")
        faked = await run("open('output/chart.png', 'w').write('no image')")
        tools.sandbox = Sandbox(SandboxSettings(), mechanisms=Mechanisms())
        assert "will not run" in await refusal(client, "dataset_run_script", dataset="penguins", script="1")

    assert not failed.is_error
    assert failed.structured_content["exit_code"] == 1
    assert len(failed.structured_content["stdout"]) < 13_000
    assert "KeyError: 'mass'" in failed.content[0].text
    assert drawn.structured_content["facts"]["mean"] == pytest.approx(4201.75, abs=0.01)
    assert Image.open(io.BytesIO(base64.b64decode(drawn.content[1].data))).format == "PNG"
    assert [each.type for each in faked.content] == ["text"]


def test_text_and_charts_are_bounded(tmp_path):
    class Drawn(BaseModel):
        chart: Path

    class Many(Result):
        findings: list[Drawn]

        def evidence(self):
            return [Evidence(source="Test", text="word " * 10_000)]

    Image.new("RGB", (2400, 100)).save(tmp_path / "wide.png")
    text, *images = results.success(Outcome(Many(findings=[Drawn(chart=tmp_path / "wide.png")] * 6), None)).content

    assert len(text.text) < 8200
    assert "Charts attached: 4 of 6" in text.text
    assert [Image.open(io.BytesIO(base64.b64decode(each.data))).size for each in images] == [(1200, 50)] * 4
