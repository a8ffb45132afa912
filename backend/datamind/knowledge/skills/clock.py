"""Finds a time zone by its name, its city or its offset."""

import re
from datetime import timedelta, timezone, tzinfo
from difflib import get_close_matches
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from datamind.errors import InvalidSetting

_OFFSET = re.compile(r"(?:utc|gmt)? ?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?")
# People say EST in summer too, and mean New York's clock. CST, IST and BST each name several zones.
_ABBREVIATED = {
    **dict.fromkeys(("et", "est", "edt"), "America/New_York"),
    **dict.fromkeys(("pt", "pst", "pdt"), "America/Los_Angeles"),
    "cest": "CET",
    "jst": "Asia/Tokyo",
}


def find_zone(name: str) -> tzinfo:
    wanted = _key(name)
    # Not by the database, in which Etc/GMT+2 is two hours behind.
    if offset := _OFFSET.fullmatch(wanted):
        ahead = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(ahead if offset[1] == "+" else -ahead)
    if wanted in _zones():
        return ZoneInfo(_zones()[wanted])
    near = " or ".join(dict.fromkeys(_zones()[each] for each in get_close_matches(wanted, _zones(), n=2, cutoff=0.8)))
    advice = f"Did you mean {near}?" if near else "Give one such as Europe/Paris, Tokyo or UTC+2."
    raise InvalidSetting(f"There is no time zone called {name!r}. {advice}")


@cache
def _zones() -> dict[str, str]:
    names = sorted(available_timezones(), reverse=True)
    cities = {_key(name.rpartition("/")[2]): name for name in names}
    return cities | {_key(name): name for name in names} | _ABBREVIATED


def _key(name: str) -> str:
    return " ".join(name.replace("_", " ").replace("−", "-").casefold().split())
