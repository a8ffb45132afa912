"""The report as GitHub-flavoured Markdown. Every value is escaped unless the template marks it as markup."""

import re
from collections.abc import Callable
from functools import cache

from jinja2 import Environment

from datamind.reports.attachments import Attachments
from datamind.reports.page import Page, lay_out, templates
from datamind.reports.report import Report

# Only what could act as markup, so that the file still reads well as plain text.
_ACTIVE = re.compile(
    r"""
    [\\`*\[\]|~\#$@{]
    | (?<![^\W_])_ | _(?![^\W_])      # an underscore inside a word is inert
    | <(?!\ ) | &(?!\ ) | !$          # tags, entities, and an image made of a link that follows
    | :(?=//) | (?<=www)\.            # bare addresses, which many viewers turn into links
    | ^[>=] | ^[-+](?!\d)             # quotes, rules and lists
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")


class _Markdown(str):
    """Text that is markup already."""


def render(report: Report, attachments: Attachments) -> bytes:
    return write_markdown(lay_out(report, attachments), escape).encode(errors="replace")


def write_markdown(page: Page, escaping: Callable[[str], str], cut: str = "") -> str:
    """For a notebook, a line that starts with `cut` ends a cell, and names the script that follows it, if any."""
    return _templates(escaping).get_template("report.md.jinja").render(page=page, cut=cut)


def escape(text: str) -> str:
    line = " ".join(text.split())
    return _LIST_NUMBER.sub(r"\1\\\2", _ACTIVE.sub(r"\\\g<0>", line))


@cache
def _templates(escaping: Callable[[str], str]) -> Environment:
    environment = templates(finalize=lambda value: value if isinstance(value, _Markdown) else escaping(str(value)))
    environment.filters.update(markup=_Markdown, fenced=_fenced)
    return environment


def _fenced(text: str, language: str) -> _Markdown:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return _Markdown(f"{fence}{language}\n{text.rstrip()}\n{fence}")
