import base64
import hashlib
import re
from dataclasses import replace
from pathlib import Path

import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from datamind.datasets.clean.change import Change
from datamind.datasets.clean.compare import compare
from datamind.datasets.clean.steps import DropColumn, Recipe, Trim
from datamind.datasets.profile.model import Alert, ValueCount
from datamind.datasets.store import Cleaning
from datamind.methods.outcome import Caveat, ChartLabels, Table
from datamind.reports import build_report, write_report
from tests.reports.samples import Parsed, column, dataset, finding, unanswered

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
        proposed_steps=steps,
        caveats=[Caveat(kind="small_sample", text=text)],
        tables=[Table(columns=[text, "n"], rows=[[text, 1]], total_rows=1)],
        chart=chart,
        chart_labels=ChartLabels(kind="bar", title=text, x_label=text, y_label=text),
    )
    printed = finding("", question=text, text=text, wording="output")
    return build_report(data, [worded, printed, unanswered("failed", text, question=text)], model=text, goal=text)


def structure(page):
    return [(tag, sorted(attributes)) for tag, attributes in page.elements]


@pytest.mark.parametrize("text", MARKUP)
def test_markup_stays_text(show, chart, text):
    plain = show(report_made_of("PLAIN", chart))
    page = show(report_made_of(text, chart))
    assert structure(page) == structure(plain)
    # The overview and the summary of the cleaning shorten a long value.
    assert page.text.count(" ".join(text.split())) >= plain.text.count("PLAIN") - 2


@settings(derandomize=True, max_examples=40, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(text=st.text(alphabet="\\`*_[]()<>|~#&!+-=.:;/ \n1a", max_size=12).filter(str.strip))
def test_any_punctuation_survives_markdown(tmp_path, text):
    def written(value):
        asked = finding(value, text=value, code=value, tables=[Table(columns=["c"], rows=[[value]], total_rows=1)])
        write_report(build_report(dataset(filename=value, notes=[value]), [asked], model="none"), tmp_path)
        return Parsed(tmp_path / "report.md")

    plain, page = written("PLAIN"), written(text)
    assert structure(page) == structure(plain)
    assert page.text == plain.text.replace("PLAIN", " ".join(text.split()))


def test_a_report_reads_from_the_key_findings_down_to_provenance(show):
    data = dataset(
        warnings=["Dates may be day first."], alerts=[Alert(kind="skew", column=None, text="Skewed.", count=1)]
    )
    findings = [
        unanswered("declined", "There is no cost column.", question="What is the margin?"),
        finding("Units have gaps", category="preprocessing"),
        finding(
            "Price falls with units",
            strength=0.6,
            caveats=[Caveat(kind="reversal", text="It rises in each region.")],
            tables=[Table(columns=["n"], rows=[[12345]], total_rows=30)],
            computed="The correlation of price and units.",
            cleaning=["Dropped duplicate rows."],
            code="print(df.corr())",
        ),
    ]
    text = show(build_report(data, findings, model="ollama:qwen3", goal="Raise prices")).text
    in_order = [
        *["sales.csv", "1,200 rows × 2 columns", "Raise prices", "answered 2 of 3 questions"],
        *["Key findings", "Price falls with units", "everses within groups"],
        *["Price falls with units", "What sets the price?", "Prices run from 3 to 9.", "Supported"],
        *["It rises in each region.", "12,345", "1 of 30 rows", "How this was computed", "The correlation of"],
        *["p = 0.004 ", "Dropped duplicate rows", "scan of the table", "method's own sentence", "print(df.corr())"],
        *["Data quality", "Units have gaps", "Dates may be day first.", "Skewed.", "Columns", "units"],
        *["What is the margin?", "Declined", "There is no cost column."],
        *["ab" * 32, "ollama:qwen3", "DataMind 0.", "pandas 2.", "What the verdicts mean"],
    ]
    for part in in_order:
        assert part in text
        text = text.split(part, 1)[1]


def test_a_report_without_answers_says_why(show):
    cancelled = [unanswered("cancelled", "Stopped before it ran.")]
    text = show(build_report(dataset(), cancelled, model="none", interrupted=True)).text
    assert "The analysis was stopped early. No question was answered." in text
    assert "Stopped before it ran." in text
    assert "Made without a model" in text
    assert "Key findings" not in text


def test_key_findings_link_to_their_findings_and_carry_their_doubts(show):
    page = show(
        build_report(dataset(), [finding("Ads help", verdict="unchecked"), finding()], model="none", goal="Sell")
    )
    targets = {attributes.get("id") for _, attributes in page.elements}
    assert [link["href"][1:] in targets for link in page.all("a") if "href" in link] == [True, True]
    assert re.search(r"Key findings Prices vary Ads help \(?unchecked", re.sub(r" \d ", " ", page.text), re.IGNORECASE)


def test_a_headline_does_not_claim_what_its_verdict_turned_down(show):
    lucky = finding("Prices rose", strength=0.4).model_copy(update={"verdict": "not_supported"})
    assert "Not confirmed: Prices rose" in show(build_report(dataset(), [lucky], model="none")).text


@pytest.mark.parametrize(("rows", "charted", "folded"), [(7, True, True), (6, True, False), (7, False, False)])
def test_a_long_table_under_a_chart_is_folded(show, chart, rows, charted, folded):
    table = Table(columns=["n"], rows=[[54321]] * rows, total_rows=rows)
    answer = finding(tables=[table], chart=chart if charted else None)
    text = show(build_report(dataset(), [answer], model="none")).text
    assert ("The figures" in text, text.count("54,321")) == (folded, rows)


def test_thousands_of_alerts_are_cut_short(show):
    alerts = [Alert(kind="skew", column=None, text=f"Alert {i}.", count=1) for i in range(2000)]
    text = show(build_report(dataset(alerts=alerts), [], model="none")).text
    assert "Alert 19. And 1,980 more." in text


def test_the_html_needs_nothing_outside_itself(tmp_path, chart):
    labels = ChartLabels(kind="bar", title="Price by region", x_label="Region", y_label="Price")
    write_report(build_report(dataset(), [finding(chart=chart, chart_labels=labels)], model="none"), tmp_path)
    page = Parsed(tmp_path / "report.html")

    (image,) = page.all("img")
    assert base64.b64decode(image["src"].removeprefix("data:image/png;base64,")) == chart.read_bytes()
    assert image["alt"] == "Chart: Price by region. Horizontal axis: Region. Vertical axis: Price"
    addresses = [value for _, found in page.elements for name, value in found.items() if name in ("src", "href")]
    assert all(address.startswith(("data:", "#")) for address in addresses)
    assert not page.all("script")

    (policy,) = [meta["content"] for meta in page.all("meta") if meta.get("http-equiv") == "Content-Security-Policy"]
    style = re.search(rb"<style>(.*)</style>", (tmp_path / "report.html").read_bytes(), re.DOTALL)[1]
    assert policy.startswith("default-src 'none'; img-src data:;")
    assert f"style-src 'sha256-{base64.b64encode(hashlib.sha256(style).digest()).decode()}';" in policy
