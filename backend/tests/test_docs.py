"""The manual covers what the product has, and its links lead somewhere."""

import re

import pytest
import typer

from datamind import methods
from datamind.cli.main import app
from datamind.config import Settings
from tests.conftest import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("benchmarks/*.md")]


def test_the_settings_page_lists_exactly_the_settings():
    real = {
        f"DATAMIND__{section}__{name}".upper()
        for section, field in Settings.model_fields.items()
        for name in field.annotation.model_fields
    }
    assert set(re.findall(r"^\| `(DATAMIND__\w+)`", (ROOT / "docs/settings.md").read_text(), re.MULTILINE)) == real


def test_every_command_and_flag_is_documented():
    manual = "".join(page.read_text() for page in PAGES)
    commands = typer.main.get_command(app).commands
    flags = {flag for command in commands.values() for each in command.params for flag in each.opts if flag[0] == "-"}

    assert [name for name in commands if f"`{name}" not in (ROOT / "docs/commands.md").read_text()] == []
    assert [flag for flag in sorted(flags) if flag not in manual] == []


def test_every_method_is_documented():
    page = (ROOT / "docs/methods.md").read_text()
    assert [name for name in methods.__all__ if f"`{name}" not in page] == []


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)
