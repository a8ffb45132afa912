"""The index follows SQL, and no fault of it costs a finding."""

import logging
import shutil
import sys
from contextlib import closing
from dataclasses import replace

import pytest

from datamind.analysis.question import Question
from datamind.analysis.recall.index import FOLDER, RecallIndex
from datamind.extras import missing_extra
from datamind.vectors import Embedding
from tests.analysis.recall.conftest import MEDIAN_PRICE, explore, sales


def overwrite(pattern):
    def damage(folder):
        for path in folder.rglob(pattern):
            path.write_bytes(b"\xff" * 4096)

    return damage


def warnings(caplog):
    return [record.getMessage() for record in caplog.records if record.levelno >= logging.WARNING]


@pytest.mark.parametrize(
    ("damage", "fault"),
    [(shutil.rmtree, "missing"), (overwrite("*.sqlite3"), "damaged"), (overwrite("*.bin"), "damaged")],
)
async def test_a_lost_index_costs_one_warning_and_is_rebuilt(
    db, january, add, index, recalling, sources, caplog, damage, fault
):
    await index.update()
    index.close()
    damage(db.folder / FOLDER)
    march = await add("march.csv", sales(3))

    findings = await explore(recalling(questions=5), march)

    (warning,) = warnings(caplog)
    assert "without recall" in warning
    assert f"was {fault}" in warning
    assert [(each.status, each.recalled) for each in findings] == [("succeeded", [])] * 5
    assert await sources(march) == {"january.csv"}


async def test_a_database_without_its_index_gets_one(db, january, february, index, sources):
    await index.update()
    index.close()
    shutil.rmtree(db.folder / FOLDER)
    (db.folder / f"{FOLDER}.made").unlink()

    assert await sources(february) == {"january.csv"}


async def test_an_index_that_cannot_be_written_costs_one_warning(db, january, february, recalling, caplog):
    (db.folder / f"{FOLDER}.lock").mkdir()

    findings = await explore(recalling(questions=2), february)

    assert [each.status for each in findings] == ["succeeded"] * 2
    (warning,) = warnings(caplog)
    assert "Cannot keep the recall index" in warning


async def test_another_embedder_names_the_extra(db, january, february, recalling, caplog, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    analyst = replace(recalling(questions=2), recall_index=RecallIndex(db, Embedding("intfloat/e5-small-v2")))

    findings = await explore(analyst, february)

    (warning,) = warnings(caplog)
    assert missing_extra("sentence-transformers", "intfloat/e5-small-v2") in warning
    assert len(findings) == 2


async def test_a_question_with_a_plan_does_not_open_the_index(db, january):
    assert not (db.folder / FOLDER).exists()


async def test_the_holder_of_the_store_and_another_see_each_others_tables(
    db, january, february, add, index, recalling, sources
):
    await index.update()
    with closing(RecallIndex(db, index.embedding)) as other:
        assert await sources(february, other) == {"january.csv"}
        await recalling().ask(await add("march.csv", sales(3)), Question(text=MEDIAN_PRICE))

        assert await sources(february, other) == await sources(february) == {"january.csv", "march.csv"}
