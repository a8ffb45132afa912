"""Programs that were written against a release keep working."""

import pytest

from datamind.cli.commands import backup
from datamind.library import tools
from tests.promises.surface import RECORD, breaks, commands, describe, python


def test_nothing_public_was_taken_away_and_additions_are_recorded():
    recorded, current = RECORD.read_text(), describe()
    assert breaks(recorded, current) == [], "Keep the old form working beside the new one."
    is_recorded = current == recorded
    assert is_recorded, "The public surface has grown. Run `make surface`, and commit surface.txt."


def test_a_removed_flag_and_a_newly_needed_argument_of_the_real_product_are_seen(monkeypatch):
    before = describe(python, commands)
    monkeypatch.setitem(backup.backup.__annotations__, "as_json", bool)
    monkeypatch.delitem(tools.call.__kwdefaults__, "profile")

    assert breaks(before, describe(python, commands)) == [
        "command datamind backup no longer takes --json",
        "python datamind.call now needs profile",
        "python datamind.call: profile has lost default None",
    ]


BEFORE = 'tool find\n  gives rows: array\n  needs query: string\n  takes order: "new" | "old"\n'


@pytest.mark.parametrize(
    ("old", "new", "broken"),
    [
        ("tool find", "tool search", ["tool find is gone"]),
        ("gives rows", "gives found", ["tool find no longer gives rows"]),
        ("array", "array | null", ["tool find: rows can now be null"]),
        (' | "old"', "", ['tool find: order has lost "old"']),
        ("takes order", "needs order", ["tool find now needs order"]),
        ("  needs", "  needs limit: integer\n  needs", ["tool find now needs limit"]),
        ("needs query", "takes query", []),
        ('"old"', '"old" | "best"\n  takes page: object\n  needs page.size: integer\ntool count\n  needs what', []),
    ],
)
def test_what_counts_as_a_break(old, new, broken):
    assert breaks(BEFORE, BEFORE.replace(old, new)) == broken
