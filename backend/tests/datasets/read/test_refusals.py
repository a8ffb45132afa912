import gzip
import random
import subprocess
import sys

import pytest

from datamind.datasets.read import ReadOptions, read_table
from datamind.errors import StorageError, UnreadableData

CSV = "name,n\nAnn,1\nBo,2\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        (" \n\n", "is empty"),
        (",,\n,,\n", "no values"),
        ("name,n\n", "no rows"),
        ("[]", "no rows"),
        ("{}", "no values"),
        (random.Random(0).randbytes(4_000), "binary"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x06\0\0\0\x1f\x15\xc4\x89", "binary"),
        ("%PDF-1.7\n1 0 obj\n", "binary"),
        ("\n<!DOCTYPE html>\n<html><body>Sign in</body></html>", "HTML page"),
        ("<table><tr><td>Oslo, Bergen</td></tr></table>", "HTML page"),
        ('<?xml version="1.0"?><rows/>', "XML"),
        ("version https://git-lfs.example/spec/v1\noid sha256:0\nsize 9\n", "git lfs pull"),
        ('[{"a": 1},\n{"a": ', "cut off at line 2"),
        ("[{'a': 1}]", "line 1, column 3"),
        ('{"a":' * 70 + "1" + "}" * 70, "64 levels"),
        ('[{"a":' + "[" * 70 + "]" * 70 + "}]", "64 levels"),
        ("[" * 100_000, "64 levels"),
        (",".join(["a"] * 5_001) + "\n", "5,000 columns"),
        (gzip.compress(CSV.encode(), mtime=0)[:-9], "cut off"),
        (b"PK\x03\x04" + bytes(40), "cut off"),
        (b"PAR1\x15\x00" + bytes(40), "cut off"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "not a workbook"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_what_is_no_table_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(UnreadableData, match=cause):
        read(content)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"encoding": "klingon"}, "--encoding"),
        ({"separator": "::"}, "--separator"),
        ({"quote": "<>"}, "--quote"),
        ({"header_row": 9}, "--header-row"),
        ({"column_type": ("age=number",)}, "one of 'name', 'n'"),
        ({"column_type": ("n=money",)}, "NAME=TYPE"),
    ],
)
def test_an_option_that_cannot_apply_is_named(read, options, cause):
    with pytest.raises(UnreadableData, match=cause):
        read(CSV, **options)


def test_an_unknown_sheet_or_key_lists_the_real_ones(read, workbook):
    with pytest.raises(UnreadableData, match="one of 'Staff'"):
        read(workbook({"Staff": [["a"], [1]]}), sheet="Pets")
    with pytest.raises(UnreadableData, match="it has 'staff'"):
        read('{"staff": [{"a": 1}]}', json_key="pets")


def test_the_size_limit_holds_for_unpacked_bytes_too(read, monkeypatch):
    monkeypatch.setattr("datamind.datasets.read.limits.MAX_BYTES", 1_000)
    for content in (CSV * 100, gzip.compress(CSV.encode() * 100)):
        with pytest.raises(UnreadableData, match="over the limit"):
            read(content)


@pytest.mark.parametrize(("name", "cause"), [("absent.csv", "no such file"), (".", "is a folder")])
def test_a_path_that_is_no_file(tmp_path, name, cause):
    with pytest.raises(UnreadableData, match=cause):
        read_table(tmp_path / name, tmp_path / "table", ReadOptions())


def test_a_target_that_cannot_be_written_is_not_blamed_on_the_source(tmp_path):
    (tmp_path / "a.csv").write_text(CSV)
    with pytest.raises(StorageError, match="absent"):
        read_table(tmp_path / "a.csv", tmp_path / "absent/table", ReadOptions())


def test_the_options_load_without_polars():
    script = "import sys, datamind.datasets.read.options; sys.exit('polars' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_a_disk_that_fills_up_is_a_storage_error_and_leaves_nothing(tmp_path):
    source = tmp_path / "a.csv"
    source.write_text("n,m\n" + "".join(f"{n},{n * n}\n" for n in range(20_000)))
    script = (
        "import pathlib, resource, sys; from datamind.datasets.read import *; source = pathlib.Path(sys.argv[1]);"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (9_000, 9_000));"
        "read_table(source, source.with_name('table'), ReadOptions())"
    )
    done = subprocess.run([sys.executable, "-c", script, source], capture_output=True, text=True, check=False)
    assert "StorageError: Cannot write the table" in done.stderr
    assert list(tmp_path.iterdir()) == [source]
