import re
import shutil
import subprocess
import sys

import pytest

from datamind.analysis.finding import Recalled
from datamind.methods.outcome import Table
from datamind.reports import build_report, write_report
from datamind.reports.formats.fonts import lacking, own_fonts
from tests.needs import missing
from tests.reports.markup import MARKUP, report_made_of
from tests.reports.samples import dataset, finding, unanswered

RIGHT_MARGIN = 595.3 - 56.7


def pdftotext(folder, *flags):
    if not shutil.which("pdftotext"):
        missing("Poppler's pdftotext is not installed.")
    return subprocess.check_output(["pdftotext", *flags, folder / "report.pdf", "-"], text=True)


def letters(text):
    return "".join(text.split())


def write(folder, *findings, **about):
    write_report(build_report(dataset(**about), findings, model="none"), folder)


def test_the_pdf_has_every_section_and_numbers_its_pages(tmp_path, chart):
    recalled = [Recalled(dataset="2023.csv", question="What set the cost?", similarity=0.914, used_for="code")]
    table = Table(columns=["n"], rows=[[12345]], total_rows=1)
    answer = finding("Price falls", strength=0.6, chart=chart, tables=[table], code="print(df)", recalled=recalled)
    write(tmp_path, answer, finding("Gaps", category="preprocessing"), unanswered("declined", "No cost column."))

    pages = pdftotext(tmp_path, "-raw").split("\f")[:-1]
    assert [re.search(r"Page (\d+) of (\d+)", page).groups() for page in pages] == [
        (str(at), str(len(pages))) for at in range(1, len(pages) + 1)
    ]
    text = letters("".join(pages))
    in_order = [
        *["sales.csv", "SUMMARY", "Price falls", "FINDINGS", "Prices run from 3 to 9.", "Supported"],
        *["from 2023.csv (similarity 0.91)", "DATA QUALITY", "Gaps", "CLEANING", "COLUMNS", "No cost column."],
        *["RECALLED", "What set the cost?", "ab" * 32, "pandas 2.", "APPENDIX", "print(df)", "12,345"],
    ]
    for part in map(letters, in_order):
        assert part in text
        text = text.split(part, 1)[1]


@pytest.mark.parametrize("text", MARKUP)
def test_markup_stays_text(tmp_path, chart, text):
    def printed(value):
        write_report(report_made_of(value, chart), tmp_path)
        return letters(re.sub(r".*Page \d+ of \d+", "", pdftotext(tmp_path, "-raw")))

    assert printed(f"Q{text}Q").count(letters(f"Q{text}Q")) >= printed("PLAIN").count("PLAIN") - 3


def test_wide_tables_and_long_words_stay_on_the_page(tmp_path):
    names = ["W" * 110, *(f"measurement_{at}" for at in range(30))]
    wide = Table(columns=names, rows=[["x" * 110, *range(7_000_000, 7_000_030)]] * 3, total_rows=3)
    printed = finding("", text="\n".join(["y" * 300] * 13), wording="output", verdict="unchecked", code="z" * 500)
    write(tmp_path, finding("H" * 200, text="t" * 400, tables=[wide]), printed, filename="F" * 200)

    assert max(map(float, re.findall(r'<word [^>]*xMax="([\d.]+)"', pdftotext(tmp_path, "-bbox")))) < RIGHT_MARGIN + 1
    text = pdftotext(tmp_path, "-raw")
    assert [text.count(f"{figure:,}") for figure in range(7_000_000, 7_000_030)] == [3] * 30


def test_the_fonts_that_come_with_pip_cover_european_text_and_nothing_is_hidden_about_the_rest(tmp_path, caplog):
    assert lacking("Łódź Αθήνα Київ € ≥ → 東\u200d\n", own_fonts()) == {"東"}
    # No font has a character that Unicode has yet to assign.
    write(tmp_path, finding("Sales in \U000e0fff rose"))
    assert "No font on this computer has \U000e0fff" in caplog.text
    assert "report.html has the full text" in pdftotext(tmp_path)


@pytest.mark.parametrize("fault", ["damaged chart", "no Typst"])
def test_a_pdf_that_fails_costs_no_other_file_and_leaves_no_old_one(tmp_path, caplog, monkeypatch, fault):
    write(tmp_path / "out", finding("Old"))
    (tmp_path / "chart.png").write_bytes(b"\x89PNG\r\n\x1a\nno more")
    if fault == "no Typst":
        monkeypatch.setitem(sys.modules, "typst", None)
    write(tmp_path / "out", finding("Fresh", chart=tmp_path / "chart.png"))

    assert "The PDF could not be made" in caplog.text
    files = {path.name: path.read_text() for path in (tmp_path / "out").iterdir() if path.is_file()}
    assert files.keys() == {"report.html", "report.md", "analysis.ipynb", "findings.json"}
    assert all("Fresh" in text for text in files.values())
