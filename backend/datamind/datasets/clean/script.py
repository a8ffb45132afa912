"""The applied steps as a pandas script that needs nothing from DataMind."""

from collections.abc import Sequence

from datamind.datasets.clean.change import Change
from datamind.datasets.clean.steps import (
    Cap,
    Convert,
    DropColumn,
    DropDuplicates,
    Impute,
    MergeSpellings,
    SentinelToMissing,
    Trim,
)
from datamind.methods import text_patterns as patterns

_OPENING = '''\
"""Repeat DataMind's cleaning with pandas, on the table as DataMind reads it:

    datamind read SOURCE --to table.parquet
    python THIS_FILE table.parquet cleaned.parquet

Limits and fill values were worked out from that table, and are fixed here.
"""
'''
_TO_NUMBERS = f'''\
def to_numbers(cells: pd.Series, kind: type) -> pd.Series:
    """Text that is not a plain number becomes missing."""
    texts = cells.str.strip().str.extract(r"^({patterns.NUMBER})$", expand=False)
    numbers = [None if pd.isna(text) else kind(text) for text in texts]
    return pd.Series(numbers, index=cells.index, dtype="Int64" if kind is int else "Float64")
'''
_TO_DATES = f'''\
def to_dates(cells: pd.Series, pattern: str, date_format: str) -> pd.Series:
    """Text that is not a date becomes missing. pd.to_datetime would also lose the dates after 2262."""
    texts = cells.str.strip().str.extract(f"^({{pattern}})$", expand=False)
    texts = texts.str.replace(r"{patterns.MONTH_NAME}", r"\\1", regex=True)
    dates = {{}}
    for text in texts.dropna().unique():
        with suppress(ValueError):
            moment = datetime.strptime(text, date_format)
            dates[text] = moment if "%H" in date_format else moment.date()
    dtype = "datetime64[us]" if "%H" in date_format else object
    return pd.Series([dates.get(text) for text in texts], index=cells.index, dtype=dtype)
'''
_MAIN = """\
if __name__ == "__main__":
    if len(sys.argv) != 3 or not all(name.endswith(".parquet") for name in sys.argv[1:]):
        sys.exit(__doc__)
    # Nullable types keep whole numbers exact in a column with gaps.
    table = pd.read_parquet(sys.argv[1], dtype_backend="numpy_nullable")
    clean(table).to_parquet(sys.argv[2], index=False)
"""


def script_text(changes: Sequence[Change]) -> str:
    targets = {change.step.to for change in changes if isinstance(change.step, Convert)}
    imports = "from contextlib import suppress\nfrom datetime import datetime\n" if "date" in targets else ""
    body = ["def clean(df: pd.DataFrame) -> pd.DataFrame:", "    df = df.copy()"]
    for change in changes:
        body += [f"    # {_one_line(change.words())}", *(f"    {line}" for line in _statements(change))]
    parts = [
        f"{_OPENING}\nimport sys\n{imports}\nimport pandas as pd\n",
        "\n".join([*body, "    return df\n"]),
        *([_TO_NUMBERS] if "number" in targets else []),
        *([_TO_DATES] if "date" in targets else []),
        _MAIN,
    ]
    return "\n\n".join(parts)


def _statements(change: Change) -> list[str]:
    """Every name and value goes through `repr`, so that none of them can become code."""
    step = change.step
    if isinstance(step, DropDuplicates):
        return ["df = df.drop_duplicates(ignore_index=True)"]
    cells = f"df[{step.column!r}]"
    match step:
        case DropColumn():
            return [f"del {cells}"]
        case Trim():
            value = f"{cells}.str.strip().replace('', None)"
        case MergeSpellings():
            value = f"{cells}.replace({step.replacements!r})"
        case SentinelToMissing():
            value = f"{cells}.mask({cells}.isin({step.values!r}))"
        case Convert(format=str(date_format)):
            value = f"to_dates({cells}, {patterns.date_pattern(date_format)!r}, "
            value += f"{patterns.with_short_months(date_format)!r})"
        case Convert():
            value = f"to_numbers({cells}, {'int' if change.whole else 'float'})"
        case Cap():
            if change.lower is None and change.upper is None:
                return []
            value = f"{cells}.clip({change.lower!r}, {change.upper!r})"
        case Impute():
            value = f"{cells}.fillna({change.fill!r})"
    return [f"{cells} = {value}"]


def _one_line(text: str) -> str:
    """A line break in a column's name would end the comment."""
    return "".join(character if character.isprintable() else " " for character in text)
