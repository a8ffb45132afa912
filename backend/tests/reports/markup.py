"""Text that is markup in some format, and a report that has it everywhere."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from datamind.analysis.finding import Recalled, Rerun
from datamind.datasets.clean.change import Change
from datamind.datasets.clean.compare import compare
from datamind.datasets.clean.steps import DropColumn, Recipe, Trim
from datamind.datasets.profile.model import Alert, ValueCount
from datamind.datasets.store import Cleaning
from datamind.knowledge.background import Note
from datamind.methods.outcome import Caveat, ChartLabels, Table
from datamind.reports import build_report
from tests.reports.samples import column, dataset, finding, unanswered

MARKUP = [
    "<script>alert(1)</script>",
    '"><img src=x onerror=alert(1)>',
    "</pre></details></title><!--",
    "a|b \\| c\\",
    "`a` ``` b\n````\n# c\n~~~",
    "[a](http://example.org) ![b](c.png) <http://example.org> [d]: e",
    "**a** _b_ ~~c~~ __d__ &amp; &#35;",
    "a\n\n- b\r\n===",
    "# a #",
    "> a",
    "- a",
    "---",
    "12. a",
    "    a",
    "{{ 7 * 7 }} {% raw %}",
    '#panic("a") ] = b @c <d> // e /* f',
    "$x^2$ \\(y\\) $$z$$",
]


def report_made_of(text, chart):
    """A report with `text` in every place that a user's file, a question or a model can reach."""
    data = dataset(
        filename=text,
        columns=[column(text, role="category", distinct=1, top_values=[ValueCount(value=text, count=1)])],
        alerts=[Alert(kind="skew", column=text, text=text, count=1)],
        notes=[text],
        warnings=[text],
    )
    steps = [Trim(column=text), DropColumn(column=text, on=False, why=text)]
    changes = (Change(step=steps[0]),)
    cleaning = Cleaning(Recipe(steps=steps), compare(data.profile, data.profile, changes), data, data)
    data = replace(data, table=Path("table.parquet"), changes=changes, cleaning=cleaning)
    pl.DataFrame({text: [text]}).write_parquet(data.table)
    worded = finding(
        text,
        **dict.fromkeys(["question", "text", "code", "computed", "rationale"], text),
        origin="user",
        columns=[text],
        cleaning=[text],
        recalled=[Recalled(dataset=text, question=text, similarity=0.8, used_for="code")],
        knowledge=[Note(kind="definition", source=text, text=text)],
        rerun=Rerun(stage="cleaned", columns=[text]),
        proposed_steps=steps,
        caveats=[Caveat(kind="small_sample", text=text)],
        tables=[Table(columns=[text, "n"], rows=[[text, 1]], total_rows=1)],
        chart=chart,
        chart_labels=ChartLabels(kind="bar", title=text, x_label=text, y_label=text),
    )
    printed = finding("", question=text, text=text, wording="output", verdict="unchecked")
    return build_report(data, [worded, printed, unanswered("failed", text, question=text)], model=text, goal=text)
