"""Which text counts as a number or a date. Cleaning, its exported script and the checks all use these patterns."""

import re

WHOLE_NUMBER = r"[+-]?[0-9]{1,18}"
NUMBER = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
# Its group is a month's short name, which both date parsers read alike.
MONTH_NAME = r"([A-Za-z]{3})[A-Za-z]+"
# What Python's `str.strip` removes.
SPACES = "".join(character for character in map(chr, range(0x3001)) if character.isspace())


def date_pattern(date_format: str) -> str:
    width = "" if re.search("%[mdHMY]%[mdHMSY]", date_format) else "?"
    parts = {
        "%Y": "[1-9][0-9]{3}",
        **dict.fromkeys(("%m", "%d", "%H"), f"[0-9]{width}[0-9]"),
        **dict.fromkeys(("%M", "%S"), f"[0-5]{width}[0-9]"),
        **dict.fromkeys(("%b", "%B"), "[A-Za-z]{3,9}"),
        " ": " +",
        ".": "[.]",
    }
    return re.sub(r"%.|[ .]", lambda part: parts[part[0]], date_format)


def with_short_months(date_format: str) -> str:
    return date_format.replace("%B", "%b")
