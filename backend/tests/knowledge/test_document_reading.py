"""Documents are read as people save them, and cut where a reader would cut them."""

import os
import re
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from datamind.errors import UnreadableData
from datamind.knowledge.kb import read_document
from datamind.knowledge.kb.chunking import MAX_TOKENS, tokens
from tests.knowledge.documents import DICTIONARY, pdf, write

seeded = settings(
    derandomize=True,
    deadline=None,
    max_examples=100,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
FRENCH = "# Café\n\nLe remboursement coûte 5 €. Les délais dépendent de la société et du siège.\n"
CHINESE = "# 退货政策\n\n顾客可以在收到商品后三十天内申请退货，货款将按照原来的付款方式返还。\n"
LOCK = b"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <%s> /U <%s> >> /Root" % (b"ab" * 32, b"cd" * 32)


def chunks(name, content):
    return read_document(write(name, content), name).chunks


def test_a_chunk_has_the_headings_above_it_but_not_the_title():
    text = "---\ntag: a\n---\n# Manual\nHello.\n## Orders\n### Columns\nFive.\n```\n# code\n```\n\nStock\n---\nNone."

    assert [(each.heading, each.text) for each in chunks("a.md", text)] == [
        ("Manual", "tag: a"),
        ("Manual", "Hello."),
        ("Orders > Columns", "Five.\n\n```\n# code\n```"),
        ("Stock", "None."),
    ]


def test_each_part_of_a_long_table_has_its_header_and_whole_rows():
    rows = [f"| col\\_{at}   | Either `a|b` or the count of thing {at} |" for at in range(40)]

    parts = [each.text.split("\n") for each in chunks("a.md", "\n".join(["| Column | Meaning |", "|-|-|", *rows]))]

    assert len(parts) > 5
    assert {part[0] for part in parts} == {"| Column | Meaning |"}
    assert [row for part in parts for row in part[1:]] == [" ".join(row.replace("\\", "").split()) for row in rows]


def test_each_part_of_a_long_row_says_whose_it_is():
    parts = chunks("a.md", f"| Column | Meaning |\n|-|-|\n| tier | {'It sets the terms of payment. ' * 40} |")

    assert len(parts) > 1
    assert all(each.text.startswith("Column: tier\n") for each in parts)


@pytest.mark.parametrize(
    ("sentence", "width"),
    [("The parcel leaves our warehouse before noon. ", r"(.{66,}?) "), ("包裹在中午之前离开我们的仓库。", r"(.{32})")],
)
def test_wrapped_lines_are_cut_between_sentences(sentence, width):
    parts = chunks("a.txt", re.sub(width, "\\1\n", sentence * 40))

    assert len(parts) > 2
    assert all(each.text.endswith(sentence.strip()) for each in parts)


def test_a_chunk_of_a_pdf_stays_on_its_page_and_a_blank_page_is_named():
    contents = read_document(write("a.PDF", pdf("First words.", "#rect()", "Last words.")), "a.PDF")

    assert [(each.page, each.text) for each in contents.chunks] == [(1, "First words."), (3, "Last words.")]
    assert contents.note.endswith("may be scans: 2.")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(DICTIONARY, "utf-8-sig"), (DICTIONARY, "utf-16"), (FRENCH, "cp1252"), (CHINESE, "utf-16"), (CHINESE, "gbk")],
)
def test_a_file_from_windows_reads_like_a_clean_one(text, encoding):
    assert chunks("B.MD", text.replace("\n", "\r\n").encode(encoding)) == chunks("a.md", text)


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.pdf", lambda: pdf("Secret").replace(b"/Root", LOCK), "encrypted"),
        ("a.pdf", lambda: pdf("#rect()"), "probably a scan"),
        ("a.pdf", lambda: pdf("Words")[:900], "cut short"),
        ("a.pdf", lambda: "<html>Sign in</html>", "not a PDF"),
        ("a.txt", lambda: bytes(range(256)) * 20, "binary file, not text"),
        ("a.txt", lambda: "", "empty"),
        ("a.md", lambda: " \n\n", "no text"),
        ("a.md", lambda: "a" * 5_000_001, "limit of 5 MB"),
        ("a.docx", lambda: "PK", "not a document"),
    ],
)
def test_an_unreadable_file_is_refused_with_the_cause(name, make, cause):
    with pytest.raises(UnreadableData, match=f"^{name} .*{cause}"):
        chunks(name, make())


def test_a_pipe_is_refused_instead_of_waited_for(tmp_path):
    os.mkfifo(tmp_path / "a.txt")

    with pytest.raises(UnreadableData, match="not a regular file"):
        read_document(tmp_path / "a.txt", "a.txt")


MARKS = ["\n", "\n\n", "\n# ", "\n## ", "\n- ", "\n> ", "\n```\n", "\n| a | b |\n|-|-|\n", "|", ". ", "。", "\n---\n"]


@seeded
@given(st.lists(st.sampled_from([*MARKS, "plain words " * 9, "退货" * 30, "x" * 700]), max_size=30), st.booleans())
def test_chunks_are_small_and_no_word_is_lost(parts, is_markdown):
    text = "".join(f"{part} w{at}q " if "\n|" not in part else part for at, part in enumerate([*parts, ""]))
    contents = read_document(write("a", text), "a.md" if is_markdown else "a.txt")

    kept = " ".join([contents.title, *(f"{each.heading} {each.text}" for each in contents.chunks)])
    assert set(re.findall(r"w\d+q", text)) <= set(re.findall(r"w\d+q", kept))
    assert all(0 < tokens(each.text) <= MAX_TOKENS for each in contents.chunks)


@seeded
@given(st.binary(max_size=300), st.sampled_from(["a.md", "a.txt", "a.pdf"]))
def test_any_bytes_are_read_or_refused(content, name):
    with suppress(UnreadableData):
        assert all(each.text.encode() for each in chunks(name, content))
