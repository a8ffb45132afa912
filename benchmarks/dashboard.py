"""Time the dashboard in Chromium, on a table of 500 columns and while 200 runs go by.

Exits with 1 if an action takes half a second, or the page stalls that long.
"""

import argparse
import shutil
import sys
import time
from collections.abc import Callable

import httpx
import numpy as np
import polars as pl
from cluster import PENGUINS, open_cluster
from playwright.sync_api import Page, sync_playwright

MODEL_SECONDS = 0.05
LIMIT_MS = 500
# From an input to the frame that answers it, and each task that kept the page from answering at all.
OBSERVE = """
window.delays = {event: [0], longtask: [0]};
for (const type in delays) {
  new PerformanceObserver((list) => delays[type].push(...list.getEntries().map((each) => each.duration)))
    .observe({type, durationThreshold: 16});
}
"""


def wide_table(columns: int) -> bytes:
    random = np.random.default_rng(0)
    shared = random.normal(size=2000)
    table = {f"measure_{at}": (shared * (at % 7) + random.normal(size=2000)).round(3) for at in range(columns)}
    return pl.DataFrame(table).write_csv().encode()


def add(http: httpx.Client, content: bytes) -> str:
    dataset = http.post("/datasets", files={"file": ("table.csv", content)}).json()
    while http.get(f"/datasets/{dataset['id']}").json()["status"] == "processing":
        time.sleep(0.2)
    return str(dataset["id"])


def measure(page: Page, name: str, act: Callable[[], object]) -> float:
    page.evaluate("delays = {event: [0], longtask: [0]}")
    act()
    page.wait_for_timeout(600)
    delays = page.evaluate("delays")
    print(f"{name:34} answer {max(delays['event']):4.0f} ms, longest stall {max(delays['longtask']):4.0f} ms")
    return float(max(delays["event"] + delays["longtask"]))


def click(page: Page, name: str) -> Callable[[], None]:
    return page.locator("a, button").filter(has_text=name).or_(page.get_by_label(name, exact=True)).first.click


def wide_actions(page: Page, dataset: str) -> list[float]:
    page.goto(f"/ui/dataset/cleaning/?id={dataset}")
    page.get_by_text("Duplicate rows").wait_for()
    search = page.get_by_label("Search columns")
    actions: dict[str, Callable[[], object]] = {
        "open the profile": click(page, "Profile"),
        "sort the columns": click(page, "Distinct"),
        "turn the page": click(page, "Next columns"),
        "search": lambda: search.press_sequentially("measure_49", delay=100),
        "open the heat map": click(page, "Associations"),
        "open the rows": click(page, "Rows"),
        "turn the rows' page": click(page, "Next rows"),
    }
    return [measure(page, f"wide: {name}", act) for name, act in actions.items()]


def run_actions(page: Page, http: httpx.Client, runs: int) -> list[float]:
    dataset = add(http, PENGUINS.read_bytes())
    questions = ({"question_text": "How does body mass differ by species?" + "?" * at} for at in range(runs))
    ids = [http.post(f"/datasets/{dataset}/questions", json=question).json()[0]["id"] for question in questions]
    page.goto(f"/ui/dataset/runs/?id={dataset}")
    http.post(f"/datasets/{dataset}/runs", json={"rq_ids": ids}).raise_for_status()
    actions: dict[str, Callable[[], object]] = {
        "watch them all run": lambda: page.get_by_role("radio", name=f"Answered {runs}").wait_for(timeout=900_000),
        "turn the page": click(page, "Next runs"),
        "open one": page.get_by_role("list", name="Runs").get_by_role("link").nth(5).click,
        "open the insights": click(page, "Insights"),
        "turn their page": click(page, "Next findings"),
        "open the questions": click(page, "Questions"),
    }
    return [measure(page, f"runs: {name}", act) for name, act in actions.items()]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--columns", type=int, default=500)
    parser.add_argument("--runs", type=int, default=200)
    arguments = parser.parse_args()
    with open_cluster() as cluster, sync_playwright() as playwright:
        http = cluster.add_server(MODEL_SECONDS, takes_jobs=True)
        token = http.headers["Authorization"].split()[1]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=str(http.base_url))
        page.add_init_script(f"localStorage.setItem('datamind.token', '{token}'); {OBSERVE}")
        delays = wide_actions(page, add(http, wide_table(arguments.columns)))
        delays += run_actions(page, http, arguments.runs)
    return int(max(delays) >= LIMIT_MS)


if __name__ == "__main__":
    sys.exit(main())
