import shutil
from collections import Counter

import pytest

from datamind.errors import InvalidSetting, StorageError, UnreadableData
from datamind.experiments.corpus import read_corpus
from datamind.experiments.design import Condition
from datamind.experiments.workspace import open_workspace
from tests.experiments.samples import design


@pytest.mark.parametrize("conditions", [2, 3])
def test_conditions_take_turns_to_go_first_and_a_table_s_trials_lie_apart(conditions):
    named = [Condition(name=str(place), model="none", strategy="auto") for place in range(conditions)]
    slots = design(list("abcdef"), conditions=named, seeds=[0, 7]).schedule()

    assert len({slot.id for slot in slots}) == len({(s.table, s.seed, s.condition) for s in slots}) == 12 * conditions
    assert set(Counter(slot.condition for slot in slots if slot.turn == 0).values()) == {12 // conditions}
    assert all(len({slot.table for slot in slots[at : at + 6]}) == 6 for at in range(len(slots) - 5))


def test_the_first_design_stands_and_each_departure_is_named(tmp_path):
    with open_workspace(tmp_path / "out") as workspace:
        first = workspace.register(design(["a.csv"]))
        with pytest.raises(
            InvalidSetting, match=r"--primary was supported_findings and is now tokens; .*b.csv was abs"
        ):
            workspace.register(design(["a.csv", "b.csv"], primary="tokens"))

        assert workspace.register(design(["a.csv"])) == first


def test_a_folder_in_use_or_with_other_files_is_refused(tmp_path):
    with open_workspace(tmp_path / "out"), pytest.raises(StorageError, match="is running"):
        open_workspace(tmp_path / "out").__enter__()

    (tmp_path / "out" / "summary.csv").write_text("mine")
    with pytest.raises(StorageError, match="not an experiment's"):
        open_workspace(tmp_path / "out").__enter__()


def test_json_is_a_table_only_on_request(tables):
    (tables / "manifest.json").write_text('[{"file": "a.csv", "rows": 1}, {"file": "b.csv", "rows": 2}]')

    corpus = read_corpus(tables, [], ["north"], keep_untested=True)

    assert (corpus.tested, corpus.passed_over) == (["north.csv"], ["manifest.json"])
    assert list(corpus.hashes) == ["east.csv", "north.csv", "south.csv"]
    assert read_corpus(tables, ["*.json"], [], keep_untested=True).tested == ["manifest.json"]


def test_a_copy_of_a_tested_table_is_left_out(tables, caplog):
    shutil.copy(tables / "north.csv", tables / "copy.csv")

    assert "copy.csv" not in read_corpus(tables, [], ["north"], keep_untested=True).hashes
    assert "copy.csv is a copy of north.csv" in caplog.text


def test_a_bad_table_or_name_is_found_before_any_trial(tables):
    with pytest.raises(InvalidSetting, match=r"no table 'west'.*east.csv, north.csv or south.csv"):
        read_corpus(tables, [], ["west"], keep_untested=True)

    (tables / "empty.csv").touch()
    with pytest.raises(UnreadableData, match=r"empty.csv.*--files"):
        read_corpus(tables, [], ["north"], keep_untested=True)
