"""Requests generated from the OpenAPI document, valid and invalid, against real rows."""

import re

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from tests.app.server import Server, eventually
from tests.conftest import PENGUINS

# No generated request can know the password, make a document, or find something that has not ended.
NEED_MORE_THAN_A_SCHEMA = {
    "POST /auth/login",
    "POST /datasets/{dataset_id}/runs",
    "POST /datasets/{dataset_id}/runs/{run_id}/cancel",
    "POST /datasets/{dataset_id}/jobs/{job_id}/cancel",
    "POST /conversations/{conversation_id}/approvals/{approval_id}",
    "POST /documents",
}
CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]


def fill_workspace(server):
    """A value for each of its routes' parameters."""
    server.add_document("notes.md", b"Penguins cannot fly.")
    server.call("graph_upsert_triples", triples=[{"subject": "Gentoo", "relation": "lives_on", "object": "Biscoe"}])
    (server.folder / "skills/own").mkdir(parents=True)
    (server.folder / "skills/own/SKILL.md").write_text("---\nname: own\ndescription: Count.\n---\nCount them.\n")
    (database := server.folder.parents[2] / "shop.db").touch()
    assert server.command("connect", "shop", f"sqlite:///{database}").wait() == 0
    return {
        "conversation_id": server.post("/conversations")["id"],
        "approval_id": "none",
        "document_id": server.get("/documents")[0]["id"],
        "triple_id": server.get("/triples")["triples"][0]["id"],
        "memory_id": server.call("memory_save", text="The year starts in April.")["id"],
        "skill_name": "own",
        "connection_name": "shop",
        "tool_name": "get_current_time",
    }


def test_no_generated_request_gives_a_server_error_or_an_undocumented_reply(tmp_path):
    with Server(tmp_path / "home") as server:
        dataset = server.upload(PENGUINS.read_bytes())
        run = server.ended(server.start(dataset, "Does body mass differ by species?"))
        server.post(f"{dataset}/report")
        real = {"dataset_id": server.get(dataset)["id"], "job_id": server.get(f"{dataset}/jobs")[0]["id"]}
        real |= {"run_id": run["id"], "rq_id": run["rq_id"], "insight_id": run["insight_id"]}
        real |= fill_workspace(server)
        schema = schemathesis.openapi.from_url(f"{server.address}/openapi.json")
        operations = [each.ok() for each in schema.get_all_operations()]
        answered = set()

        # Whatever deletes comes last, and the dataset last of all.
        for operation in sorted(operations, key=lambda each: -len(each.path) if each.method == "delete" else -999):

            @given(st.one_of(*(operation.as_strategy(generation_mode=mode) for mode in GenerationMode)), st.booleans())
            @settings(
                max_examples=10,
                derandomize=True,
                deadline=None,
                database=None,
                phases=[Phase.generate],
                suppress_health_check=list(HealthCheck),
            )
            def call(case, has_real_ids):
                # Other tools take a path.
                if has_real_ids or case.operation.label not in answered or "{tool_name}" in case.path:
                    case.path_parameters = {name: real[name] for name in case.path_parameters or {}}
                # A generated URL could name any host.
                if isinstance(case.body, dict) and isinstance(case.body.get("url"), str):
                    case.body["url"] = f"file:{case.body['url']}"
                # And a message could name any path.
                if isinstance(case.body, dict) and isinstance(case.body.get("text"), str):
                    case.body["text"] = re.sub(r"[/~.]", " ", case.body["text"])
                response = case.call(headers={"Authorization": f"Bearer {server.token}"})
                case.validate_response(response, checks=CHECKS)
                if response.status_code < 300:
                    answered.add(case.operation.label)

            call()
            if operation.method != "delete":
                server.settled(server.get(dataset))

        eventually(lambda: all(each["status"] != "processing" for each in server.get("/datasets")))
    assert "Traceback" not in server.log
    assert {each.label for each in operations} - answered <= NEED_MORE_THAN_A_SCHEMA
