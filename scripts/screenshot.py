"""Take the README's picture: the example, analysed with one click in a new data folder. It needs Chromium."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

PICTURE = Path(__file__).resolve().parents[1] / "docs/dashboard.png"
PATIENCE_MS = 1_800_000


def photograph(link: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 800}, device_scale_factor=1.5)
        page.goto(link)
        page.get_by_role("button", name="Add the example").click()
        page.get_by_role("button", name="Analyse").click()
        first = page.get_by_role("article").first
        expect(first).to_be_visible(timeout=PATIENCE_MS)
        expect(page.get_by_role("button", name="Stop")).to_be_hidden(timeout=PATIENCE_MS)
        page.reload(wait_until="networkidle")
        first.locator("p button").last.hover()
        expect(page.get_by_role("tooltip")).to_be_attached()
        page.screenshot(path=PICTURE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="local:HuggingFaceTB/SmolLM2-1.7B-Instruct")
    flags = ["--port", "0", "--no-browser", "--model", parser.parse_args().model]
    with tempfile.TemporaryDirectory() as home:
        env = {name: value for name, value in os.environ.items() if not name.startswith("DATAMIND__")}
        env["DATAMIND__DATA__HOME"] = home
        command = [sys.executable, "-m", "datamind", "serve", *flags]
        with subprocess.Popen(command, env=env, cwd=home, stdout=subprocess.PIPE, text=True) as server:
            try:
                photograph(next(line for line in server.stdout or () if "#code=" in line).split()[-1])
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
