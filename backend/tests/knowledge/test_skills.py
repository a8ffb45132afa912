import hashlib
import random
import re
from pathlib import Path

import duckdb
import pytest

from datamind.errors import NotFound, RecallUnavailable, Refused, UnreadableData
from datamind.knowledge.skills import Skills
from datamind.tools.registry import TOOLS
from datamind.vectors import Embedding
from tests.workspace import open_tools

SKILL = """---
name: month-end
description: Close the café’s books for the month.
version: 1.10
---

1. Count.
---
2. Sign.
"""


def write(root, name, content=SKILL, file="SKILL.md"):
    path = root / name / file
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@pytest.fixture
def own(db):
    return db.folder / "skills"


@pytest.fixture
def project():
    return Path.cwd() / ".claude" / "skills"


async def test_a_listing_has_versions_and_hashes_but_no_bodies(tools, own):
    write(own, "month-end")

    listed = next(each for each in (await tools("skill_list"))["skills"] if each["name"] == "month-end")

    assert (listed["version"], listed["sha256"]) == ("1.10", hashlib.sha256(SKILL.encode()).hexdigest())
    assert "body" not in listed
    assert (await tools("skill_get", name="Month End"))["body"] == "1. Count.\n---\n2. Sign."


async def test_the_profile_comes_before_the_project_and_that_before_the_package(tools, own, project, embedding):
    async def origin(of=tools):
        return (await of("skill_get", name="read-ab-test"))["origin"]

    mine = "---\ndescription: Our way.\nmetadata:\n  version: 2\n---\nAsk first."
    assert await origin() == "package"
    write(project, "read-ab-test", mine)
    assert await origin() == "project"
    write(own, "read-ab-test", mine)
    assert await origin() == "profile"
    assert [each["version"] for each in (await tools("skill_list"))["skills"] if "-ab-" in each["name"]] == ["2"]
    async with open_tools(embedding, data={"profile": "other"}) as stranger:
        assert await origin(stranger) == "project"

    await tools.workspace.skills.remove("read-ab-test")
    with pytest.raises(Refused, match="belongs to the project"):
        await tools.workspace.skills.remove("read-ab-test")
    assert await origin() == "project"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
async def test_a_skill_saved_on_windows_reads_the_same(tools, own, encoding):
    write(own, "month-end", SKILL.replace("\n", "\r\n").replace(": ", ":\xa0").encode(encoding), "skill.MD")

    skill = await tools("skill_get", name="month-end")

    assert (skill["description"], skill["body"]) == (
        "Close the café’s books for the month.",
        "1. Count.\n---\n2. Sign.",
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Just steps.", "no front matter"),
        ("---\nname: bad\ndescription: Use when: always\n---\nGo.", "not YAML at line 3"),
        ("---\nname: bad\n---\nGo.", "description"),
        ("---\n- a list\n---\nGo.", "has to be lines"),
        ("---\nname: ../up\ndescription: x\n---\nGo.", "only letters"),
        ("---\ndescription: x\n---\n", "no procedure"),
        pytest.param(SKILL + "x" * 100_000, "100 kB", id="large"),
        pytest.param(bytes(range(32)) * 20, "not text", id="binary"),
    ],
)
async def test_a_broken_skill_is_reported_and_hides_no_other(tools, own, content, cause):
    write(own, "bad", content)
    write(own, "month-end")

    listing = await tools("skill_list")

    assert "month-end" in [each["name"] for each in listing["skills"]]
    assert [each["name"] for each in listing["broken"]] == ["bad"]
    with pytest.raises(UnreadableData, match=cause):
        await tools("skill_get", name="bad")


async def test_a_damaged_file_is_either_a_skill_or_reported(tools, own):
    chance = random.Random(0)
    for number in range(60):
        content = bytearray(SKILL.replace("month-end", f"skill-{number}").encode())
        for _ in range(3):
            content[chance.randrange(20, len(content))] = chance.choice(b"\0\xff\t\n:[{&*!|>'\"%@`-")
        write(own, str(number), bytes(content))

    listing = await tools.workspace.skills.list()

    assert sum(each.origin == "profile" for each in [*listing.skills, *listing.broken]) == 60


async def test_nothing_outside_the_skills_folder_is_read_or_removed(tools, own, tmp_path):
    outside = write(tmp_path, "elsewhere")
    (own / "file-link").mkdir(parents=True)
    (own / "file-link" / "SKILL.md").symlink_to(outside)
    (own / "folder-link").symlink_to(outside.parent)
    skills = tools.workspace.skills

    assert ["leads out" in each.problem for each in (await skills.list()).broken] == [True, True]
    for name in ("month-end", str(outside.parent), "../../../../elsewhere", "..", ""):
        with pytest.raises(NotFound):
            await skills.remove(name)
    await skills.remove("file-link")
    await skills.remove("folder-link")

    assert outside.exists()
    assert not list(own.iterdir())


async def test_a_skill_is_found_by_meaning(tools):
    async def found(query):
        return [each["name"] for each in (await tools("skill_search", query=query))["skills"]]

    assert (await found("why did sales fall in March?"))[0] == "explain-metric-change"
    assert await found("a recipe for pancakes") == []


async def test_without_the_embedder_a_skill_is_found_by_its_words(db):
    skills = Skills(db.folder, Embedding("missing", _loaded=RecallUnavailable("No connection.")))

    assert [(skill.name, score) for skill, score in await skills.search("merging", 5)] == [("join-tables-safely", 1)]


async def test_the_shipped_skills_name_only_real_tools(workspace):
    listing = await workspace.skills.list()

    assert len(listing.skills) == 6
    for skill in listing.skills:
        named = set(re.findall(r"`(\w+)`", (await workspace.skills.get(skill.name)).body))
        assert named
        assert named <= set(TOOLS)


async def test_the_cohort_query_counts_returning_customers(workspace):
    query = re.search(r"```sql(.*?)```", (await workspace.skills.get("cohort-retention")).body, re.DOTALL)[1]
    rows = "(1, DATE '2025-01-05'), (1, '2025-01-09'), (2, '2025-01-20'), (1, '2025-03-01')"

    with duckdb.connect() as connection:
        connection.execute(f"CREATE TABLE orders AS FROM (VALUES {rows}) AS t(customer_id, order_date)")
        assert [row[1:] for row in connection.execute(query).fetchall()] == [(0, 2), (2, 1)]
