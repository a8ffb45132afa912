"""Questions, their runs, and what becomes of the findings."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.app.server import MEAN_MASS, events_until, eventually

MEAN = "What is the mean body mass?"


def sibling(run, new):
    return f"{run.rpartition('/')[0]}/{new['id']}"


@pytest.mark.on_both_databases
def test_cancelling_stops_a_model_call_and_frees_its_place(server, model, dataset):
    model.hold()
    runs = [server.start(dataset, MEAN, strategy="code") for _ in range(3)]
    eventually(lambda: [server.get(run)["status"] for run in runs] == ["running", "running", "queued"])
    assert server.http.post(f"{runs[0]}/retry").status_code == 409

    assert [server.post(f"{run}/cancel")["status"] for run in reversed(runs)] == ["cancelled"] * 3

    assert server.ended(server.start(dataset, MEAN))["status"] == "succeeded"
    assert server.http.post(f"{runs[0]}/cancel").status_code == 409
    assert [server.get(run)["status"] for run in runs] == ["cancelled"] * 3
    assert len(server.get(f"{dataset}/insights")) == 1


@pytest.mark.on_both_databases
def test_cancelling_a_proposal_answers_the_request_that_waits_for_it(server, model, dataset):
    model.hold()
    with ThreadPoolExecutor() as other_client:
        waiting = other_client.submit(server.http.post, f"{dataset}/questions")
        assert model.called.wait(60)
        job = server.get(f"{dataset}/jobs")[0]
        assert (job["kind"], job["status"]) == ("questions", "running")
        server.post(f"{dataset}/jobs/{job['id']}/cancel")
        assert waiting.result(30).status_code == 409


@pytest.mark.on_both_databases
def test_an_outage_fails_the_run_with_its_cause_and_a_retry_works(server, model, dataset):
    model.is_down = True
    run = server.start(dataset, MEAN, strategy="code")

    failed = server.ended(run)
    assert failed["status"] == "failed"
    assert "overloaded" in failed["reason"]

    model.is_down = False
    assert server.ended(sibling(run, server.post(f"{run}/retry")))["executions"][0]["code"].strip() == MEAN_MASS


def test_a_retry_asks_the_model_again_in_place_of_replaying_its_failure(server, model, dataset):
    model.scripts = [f"print(df['{name}'])" for name in "abc"]
    run = server.start(dataset, MEAN, strategy="code")
    assert server.ended(run)["status"] == "failed"

    assert server.ended(sibling(run, server.post(f"{run}/retry")))["status"] == "succeeded"


@pytest.mark.on_both_databases
def test_an_edited_script_runs_as_it_is_and_replaces_the_finding(server, model, dataset):
    run = server.start(dataset, MEAN)
    code = server.ended(run)["executions"][0]["code"]
    calls = len(model.chats)

    broken = server.ended(sibling(run, server.post(f"{run}/script", code="print(df['nothing'])")))
    assert (broken["status"], broken["attempts"]) == ("failed", 1)
    assert "KeyError" in broken["error_traceback"]
    assert server.post(f"{dataset}/report")["run_ids"] == [run.rpartition("/")[2]]

    edited = server.ended(sibling(run, server.post(f"{run}/script", code=f"df = df[df.species == 'Gentoo']\n{code}")))
    finding = server.get(f"{dataset}/insights/{edited['insight_id']}")["finding"]
    assert (finding["verdict"], finding["facts"]["mean"]) == ("unchecked", pytest.approx(5076.016))
    assert server.get(f"{dataset}/report")["outdated"]
    assert server.post(f"{dataset}/report")["run_ids"] == [edited["id"]]
    server.http.patch(f"{dataset}/insights/{edited['insight_id']}", json={"in_report": False})
    assert server.post(f"{dataset}/report")["run_ids"] == [run.rpartition("/")[2]]
    assert len(model.chats) == calls


@pytest.mark.on_both_databases
def test_an_edit_that_failed_or_is_left_out_never_takes_the_place_of_a_stale_finding(server, dataset):
    run = server.start(dataset, MEAN)
    original = server.ended(run)
    edits = [server.ended(sibling(run, server.post(f"{run}/script", code=MEAN_MASS))) for _ in range(2)]
    assert [each["edited"] for each in server.get(f"{dataset}/runs")] == [False, True, True]
    server.http.patch(f"{dataset}/insights/{edits[-1]['insight_id']}", json={"in_report": False})
    server.http.put(f"{dataset}/cleaning", json={"steps": [{"action": "drop_column", "column": "island"}]})
    server.ended(sibling(run, server.post(f"{run}/script", code="print(df['nothing'])")))

    def latest():
        return [(each["run_id"], each["stale"]) for each in server.get(f"{dataset}/insights") if each["latest"]]

    assert latest() == [(original["id"], True)]
    assert server.get(f"{dataset}/report/state")["run_ids"] == []
    again = server.ended(sibling(run, server.post(f"{run}/retry")))
    assert latest() == [(again["id"], False)]
    assert server.get(f"{dataset}/report/state")["run_ids"] == [again["id"]]


@pytest.mark.on_both_databases
def test_editing_and_deleting_a_question(server, dataset):
    run = server.start(dataset, MEAN)
    question = f"{dataset}/questions/{server.ended(run)['rq_id']}"

    server.http.patch(question, json={"question_text": "What is the median body mass?", "fields": ["median"]})
    again = server.ended(sibling(run, server.post(f"{run}/retry")))

    assert server.get(run)["question_text"] == MEAN
    assert server.get(f"{dataset}/insights/{again['insight_id']}")["finding"]["answer"] == {"median": 4050}
    assert server.http.delete(question).status_code == 204
    assert [server.get(f"{dataset}/{name}") for name in ("questions", "runs", "insights")] == [[], [], []]
    assert list(server.folder.glob("datasets/*/runs/*")) == []


@pytest.mark.on_both_databases
def test_proposing_again_keeps_the_questions_ids(server, dataset):
    first = server.post(f"{dataset}/questions", count=3, run=True)

    assert server.post(f"{dataset}/questions", count=3) == first == server.get(f"{dataset}/questions")
    assert server.get(f"{dataset}/questions", offset=1, limit=1) == first[1:2]
    assert [run["rq_id"] for run in server.all_ended(dataset)] == [question["id"] for question in first]


def test_a_plan_whose_column_was_dropped_is_declined_by_name(server, dataset):
    question = next(each for each in server.post(f"{dataset}/questions", count=3) if each["category"] == "eda")
    steps = [{"action": "drop_column", "column": name} for name in question["target_columns"]]
    server.http.put(f"{dataset}/cleaning", json={"steps": steps})

    server.post(f"{dataset}/runs", rq_ids=[question["id"]], strategy="plan")

    assert [(run["status"], run["attempts"]) for run in server.all_ended(dataset)] == [("declined", 0)]


@pytest.mark.on_both_databases
def test_a_report_needs_a_finding_and_leaves_out_those_that_you_switch_off(server, dataset):
    assert [server.http.request(method, f"{dataset}/report").status_code for method in ("GET", "POST")] == [409, 409]
    kept, dropped = (
        server.ended(server.start(dataset, f"What is the {each} body mass?")) for each in ("mean", "median")
    )
    declined = server.ended(server.start(dataset, "What is the mean salary?", strategy="plan"))
    assert server.http.get(f"{dataset}/report").status_code == 404

    server.http.patch(f"{dataset}/insights/{dropped['insight_id']}", json={"in_report": False})

    assert server.post(f"{dataset}/report")["run_ids"] == [kept["id"], declined["id"]]


def test_ids_of_another_dataset_are_unknown(server, dataset):
    run = server.ended(server.start(dataset, MEAN))
    other = server.upload(b"a,b\n1,2\n3,4\n")

    responses = [
        server.http.get(f"{other}/runs/{run['id']}"),
        server.http.get(f"{other}/insights/{run['insight_id']}/visualization"),
        server.http.delete(f"{other}/questions/{run['rq_id']}"),
        server.http.post(f"{other}/runs", json={"rq_ids": [run["rq_id"]]}),
        server.http.post(f"{dataset}/runs", json={"rq_ids": [run["rq_id"], "unknown"]}),
    ]

    assert [(each.status_code, each.json()["code"]) for each in responses] == [(404, "not_found")] * 5
    assert len(server.get(f"{dataset}/runs")) == 1


@pytest.mark.parametrize(
    "body",
    [
        b"{",
        b"[]",
        b"\xff",
        b'{"question_text": " "}',
        b'{"cuont": 3}',
        b'{"count": 0}',
        b'{"question_text": "\\ud800"}',
        b'{"\\ud800": 1}',
    ],
)
def test_a_malformed_body_is_422(server, dataset, body):
    response = server.http.post(f"{dataset}/questions", content=body, headers={"Content-Type": "application/json"})
    assert (response.status_code, response.json().keys()) == (422, {"detail", "code"})


@pytest.mark.on_both_databases
def test_a_client_that_reconnects_misses_nothing(server, dataset):
    def is_the_end(event):
        return event["type"] == "run_update" and event["status"] == "succeeded"

    with server.socket() as steady:
        with server.socket() as dropping:
            run = server.start(dataset, MEAN)
            before = events_until(dropping, lambda event: event.get("node") == "code_generator")
        server.ended(run)
        with server.socket(f"since={before[-1]['seq']}") as back:
            assert before + events_until(back, is_the_end) == events_until(steady, is_the_end)


def test_the_status_names_the_model_and_the_protections(server, model):
    (choice,) = eventually(lambda: server.get("/status")["model"]["choices"])

    assert (choice["spec"], choice["hosted"]) == (f"openai:{model.model}", False)
    assert {each["holds"] for each in server.get("/status/sandbox")} == {True}
