import base64
import hashlib
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from datamind.analysis.finding import Recalled
from datamind.datasets.profile.model import Alert
from datamind.methods.outcome import Caveat, ChartLabels, Table
from datamind.reports import build_report, write_report
from datamind.reports.attachments import Attachments
from datamind.reports.charts import load_charts
from datamind.reports.formats import FORMATS
from tests.reports.markup import MARKUP, report_made_of
from tests.reports.samples import Parsed, dataset, finding, unanswered


def structure(page):
    return [(tag, sorted(attributes)) for tag, attributes in page.elements if tag != "span" or attributes]


@pytest.mark.parametrize("text", MARKUP)
@pytest.mark.parametrize("name", ["report.html", "report.md", "analysis.ipynb"])
def test_markup_stays_text(tmp_path, chart, name, text):
    def written(value):
        report = report_made_of(value, chart)
        (tmp_path / name).write_bytes(FORMATS[name](report, Attachments(load_charts(report))))
        return Parsed(tmp_path / name)

    plain, page = written("PLAIN"), written(text)
    assert structure(page) == structure(plain)
    # The overview, the summary of the cleaning and the table of what was recalled shorten a long value.
    assert page.text.count(" ".join(text.split())) >= plain.text.count("PLAIN") - 3


@pytest.mark.parametrize("name", ["report.md", "analysis.ipynb"])
@settings(derandomize=True, max_examples=25, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(text=st.text(alphabet="\\`*_[]()<>|~#$&!+-=.:;/ \n1a", max_size=12).filter(str.strip))
def test_any_punctuation_survives_markdown(tmp_path, name, text):
    def written(value):
        asked = finding(value, text=value, code=value, tables=[Table(columns=["c"], rows=[[value]], total_rows=1)])
        report = build_report(dataset(filename=value, notes=[value]), [asked], model="none")
        (tmp_path / name).write_bytes(FORMATS[name](report, Attachments({})))
        return Parsed(tmp_path / name)

    plain, page = written("PLAIN"), written(text)
    assert structure(page) == structure(plain)
    assert page.text == plain.text.replace("PLAIN", " ".join(text.split()))


def test_a_report_reads_from_the_summary_down_to_provenance(show):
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
        *["sales.csv", "1,200 rows × 2 columns", "Raise prices", "Summary", "found 1 relationship"],
        *["Price falls with units", "everses within groups", "Units have gaps", "answered 2 of 3 questions"],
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


def test_the_summary_links_to_its_findings(show):
    page = show(build_report(dataset(), [finding("Ads help", strength=0.4), finding()], model="none"))
    targets = {attributes.get("id") for _, attributes in page.elements}
    assert [link["href"][1:] in targets for link in page.all("a") if "href" in link] == [True, True]


def test_what_was_recalled_stands_with_its_finding_and_in_a_section(show):
    near = Recalled(dataset="2023.csv", question="What set the cost?", similarity=0.914, used_for="question")
    far = Recalled(dataset="shops.csv", question="Which shop leads?", similarity=0.62, used_for="code")
    findings = [
        finding("First", recalled=[far]),
        finding("Second", recalled=[near, near.model_copy(update={"used_for": "wording"}), far]),
        unanswered("failed", "It broke.", recalled=[near]),
    ]
    text = show(build_report(dataset(), findings, model="none")).text
    assert "for the question and the wording: “What set the cost?” from 2023.csv (similarity 0.91)." in text
    assert "It broke. Recalled for the question: “What set the cost?”" in text
    assert re.search(
        r"2023.csv ?0.91 ?What set the cost\? ?2, unanswered shops.csv ?0.62 ?Which shop leads\? ?1, 2", text
    )
    assert "No earlier analysis was drawn on." in show(build_report(dataset(), [finding()], model="none")).text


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
