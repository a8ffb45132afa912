import os

import pytest

from datamind.errors import StorageError
from datamind.sandbox.outputs import MAX_KEPT, keep_outputs


@pytest.fixture
def output(tmp_path):
    (tmp_path / "private.csv").write_text("private")
    (tmp_path / "output").mkdir()
    return tmp_path / "output"


async def test_files_are_kept_even_if_the_script_never_closed_them(run, tmp_path):
    execution = await run("file = open('output/résumé.txt', 'w')\nfile.write('done')\nopen('output/a.html', 'w')")
    assert execution.output_files == ("résumé.txt",)
    assert (tmp_path / "kept/résumé.txt").read_text() == "done"
    assert execution.stderr.startswith("Left out 'a.html': the types kept are .csv")


async def test_the_error_stays_last_in_stderr(run):
    lines = (await run("open('output/a.html', 'w')\n1 / 0")).stderr.splitlines()
    assert lines[0].startswith("Left out")
    assert lines[-1].startswith("ZeroDivisionError")


@pytest.mark.parametrize(
    ("name", "make", "reason"),
    [
        ("link.csv", lambda path: path.symlink_to("../private.csv"), "only plain files"),
        ("hard.csv", lambda path: path.hardlink_to(path.parents[1] / "private.csv"), "only plain files"),
        ("pipe.csv", os.mkfifo, "only plain files"),
        ("folder.csv", os.mkdir, "only plain files"),
        ("big.csv", lambda path: path.write_bytes(bytes(2**20 + 1)), "larger than 1 MB"),
        ("chart.png", lambda path: path.write_text("<script>"), "not that of a .png"),
        ("chart.svg", lambda path: path.write_text("<svg/>"), "types kept"),
        (".hidden.txt", lambda path: path.touch(), "a name must"),
        ("two\nlines\x1b.txt", lambda path: path.touch(), "a name must"),
    ],
)
def test_what_is_left_out_is_named_with_the_reason(output, tmp_path, name, make, reason):
    make(output / name)
    (output / "good.csv").write_text("a\n1\n")
    kept, [note] = keep_outputs(output, tmp_path / "kept", file_size_mb=1)
    assert list(kept) == os.listdir(tmp_path / "kept") == ["good.csv"]  # noqa: PTH208
    assert repr(name) in note
    assert reason in note


def test_an_output_folder_that_became_a_link_is_not_followed(output, tmp_path):
    output.rmdir()
    output.symlink_to(tmp_path)
    assert keep_outputs(output, tmp_path / "kept", 1) == ((), ["Left out everything: ./output is no longer a folder."])


def test_too_many_files(output, tmp_path):
    for number in range(MAX_KEPT + 25):
        (output / f"{number}.txt").touch()
    kept, notes = keep_outputs(output, tmp_path / "kept", 1)
    assert (len(kept), len(notes), notes[-1]) == (MAX_KEPT, 11, "Left out 15 more.")


def test_a_destination_that_cannot_be_used_is_named(output, tmp_path):
    with pytest.raises(StorageError, match=r"private\.csv"):
        keep_outputs(output, tmp_path / "private.csv", 1)
