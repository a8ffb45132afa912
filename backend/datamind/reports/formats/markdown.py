"""The report as GitHub-flavoured Markdown. Every value is escaped unless the template marks it as markup."""

import re

from datamind.reports.charts import Charts
from datamind.reports.page import lay_out, templates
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


def render(report: Report, charts: Charts) -> bytes:
    environment = templates(finalize=_escape)
    environment.filters.update(markup=_Markdown, fenced=_fenced)
    text = environment.get_template("report.md.jinja").render(page=lay_out(report, charts))
    return text.encode(errors="replace")


def _escape(value: object) -> str:
    if isinstance(value, _Markdown):
        return value
    line = " ".join(str(value).split())
    return _LIST_NUMBER.sub(r"\1\\\2", _ACTIVE.sub(r"\\\g<0>", line))


def _fenced(text: str, language: str) -> _Markdown:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return _Markdown(f"{fence}{language}\n{text.rstrip()}\n{fence}")
