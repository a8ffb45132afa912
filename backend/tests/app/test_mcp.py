"""A host's whole journey with the official client, beside a server on the same data folder."""

import base64
import shutil
import sys
from dataclasses import dataclass

import httpx2
import pytest
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from tests.conftest import PENGUINS

RULE = "Weigh each penguin twice, before it is fed."
TRIPLE = {"subject": "Palmer Station", "relation": "studies", "object": "Biscoe"}


@dataclass
class Host:
    client: Client

    async def __call__(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, result.content[0].text
        self.images = [base64.b64decode(each.data) for each in result.content if each.type == "image"]
        return result.structured_content

    async def refusal(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error, result
        return result.content[0].text


async def test_a_host_publishes_a_folder_and_reads_it_over_both_transports(server, model, tmp_path):
    (folder := tmp_path / "project" / "survey").mkdir(parents=True)
    shutil.copy(PENGUINS, folder)
    (folder / "protocol.md").write_text("# Weighing\n\nA draft.\n")
    # With the default model, `auto`.
    env = {name: value for name, value in server.env.items() if not name.startswith("DATAMIND__LLM")}
    arguments = ["-m", "datamind", "mcp", "--workspace", str(folder.parent)]

    async with Client(StdioServerParameters(command=sys.executable, args=arguments, env=env), mode="legacy") as client:
        call = Host(client)
        assert "db_query_nl" not in {tool.name for tool in (await client.list_tools()).tools}
        writing = {"operation_id": (await call("datamind_operation_begin", mode="write"))["operation_id"]}

        async def prepare():
            sources = (await call("datamind_workspace_prepare", path="survey", **writing))["sources"]
            (protocol,) = (each for each in sources if each["uri"].endswith("protocol.md"))
            graph = {"uri": protocol["uri"], "version": protocol["version"], "triples": [TRIPLE], "truncated": False}
            return {"path": "survey", "surfaces": ["kb", "sql", "graph"], "graph_sources": [graph], **writing}

        stale = await prepare()
        (folder / "protocol.md").write_text(f"# Weighing\n\n{RULE} Palmer Station studies Biscoe.\n")
        changed = await call.refusal("datamind_workspace_publish", **stale)
        assert "protocol.md" in changed
        assert "datamind_workspace_prepare" in changed
        published = await call("datamind_workspace_publish", **await prepare())
        assert published["receipt"]["digest"]

        begun = await call("datamind_operation_begin", mode="read")
        assert begun["revision"] == published["revision"]
        pinned, count = {"operation_id": begun["operation_id"]}, "SELECT COUNT(*) FROM penguins"
        assert RULE in str(await call("kb_search", query="How are penguins weighed?", **pinned))
        assert (await call("db_query_sql", sql=count, **pinned))["rows"] == [[344]]
        assert "Biscoe" in str(await call("graph_neighbors", entity="Palmer Station", **pinned))
        assert RULE in (await call("datamind_source_read", uri=stale["graph_sources"][0]["uri"], **pinned))["text"]
        assert "datamind_workspace_publish" in str(await call("skill_get", name="workspace-ingest"))
        await call("memory_save", text="A heavy penguin weighs over 5 kg.")
        assert "5 kg" in str(await call("memory_recall", query="heavy penguin"))
        answer = await call("dataset_ask", dataset="penguins", question="What is the mean body mass?", **pinned)
        assert "4,202" in answer["finding"]["text"]
        assert [image[:4] for image in call.images] == [b"\x89PNG"]
        ran = await call("dataset_run_script", dataset="penguins", script="df.plot.hist(); len(df)", **pinned)
        assert (ran["stdout"], len(call.images)) == ("344\n", 1)

        assert "datamind_operation_begin" in await call.refusal("db_query_sql", sql=count, operation_id="unknown")
        assert "this is a read operation" in await call.refusal("graph_upsert_triples", triples=[TRIPLE], **pinned)

    address = f"{server.address}/mcp"
    async with httpx2.AsyncClient(trust_env=False, timeout=60) as http:
        with pytest.RaisesGroup(MCPError, flatten_subgroups=True):
            async with Client(streamable_http_client(address, http_client=http)):
                pass
        assert (await http.post(address, json={})).status_code == 401

        http.headers["Authorization"] = f"Bearer {server.token}"
        for mode in ("legacy", "auto"):
            async with Client(streamable_http_client(address, http_client=http), mode=mode) as client:
                call = Host(client)
                assert (await call("db_query_sql", sql=count, **pinned))["rows"] == [[344]]
                assert "outside the folders" in await call.refusal("datamind_workspace_prepare", path=str(folder))
        for header in ({"Origin": "https://example.org"}, {"Host": "example.org"}):
            assert (await http.post(address, json={}, headers=header)).status_code == 403
        assert (await http.get(address)).status_code == 405
    assert "/mcp" not in server.get("/openapi.json")["paths"]
    # The server is shared, and its fixture leaves the graph alone.
    assert server.call("graph_forget_source", source=stale["graph_sources"][0]["uri"])["changed"]
