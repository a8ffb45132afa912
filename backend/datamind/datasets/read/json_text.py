"""Parses JSON and JSON Lines."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from datamind.datasets.read import limits
from datamind.datasets.read.json_flatten import table_of_lists, table_of_records
from datamind.datasets.read.json_shape import find_records
from datamind.datasets.read.remarks import Remarks
from datamind.datasets.read.table import Table
from datamind.datasets.read.text import Text
from datamind.errors import UnreadableData

OPENING = re.compile(
    r"""(?:\s|//.*|/\*[\s\S]*?\*/|```.*)*+
        (?:\{\s*(?:["'}/]|\w+\s*:) | \[\s*(?:[\[{"'\]/]|(?:[-\d.eE+]+|true|false|null)\s*(?:,|\]\s*$)))""",
    re.VERBOSE,
)
STRING = r'("[^"\\]*+(?:\\.[^"\\]*+)*+")'
COMMENT = re.compile(STRING + r"|//.*|/\*[\s\S]*?\*/|```.*")
TRAILING_COMMA = re.compile(STRING + r"|,(?=\s*[\]}])")
BETWEEN_DOCUMENTS = re.compile(r"[\s,]*")


def is_json(start: str) -> bool:
    return bool(OPENING.match(start))


def read_json(text: Text, key: str | None, remarks: Remarks) -> Table:
    if key is None and _has_object_lines(text):
        return table_of_records(lambda remarks: _lines(text, remarks))
    limits.check_document_size(text.path.stat().st_size, "The JSON document")
    with text.open() as file:
        documents = _documents(text.tidy(file.read(), remarks), remarks)
    records = find_records(documents[0] if len(documents) == 1 else documents, key, remarks)
    if records and all(isinstance(record, list) for record in records):
        return table_of_lists(records)
    return table_of_records(lambda _: records)


def _decoder(remarks: Remarks) -> json.JSONDecoder:
    def build(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        built = dict(pairs)
        if len(built) < len(pairs):
            remarks.warn("An object repeats a key, and only its last value was kept. Rename one of the two.")
        return built

    return json.JSONDecoder(object_pairs_hook=build, strict=False)


def _has_object_lines(text: Text) -> bool:
    with text.open() as file:
        lines = (line.strip("\ufeff \t\n") for line in iter(lambda: file.readline(limits.MAX_CELL_CHARACTERS), ""))
        first = list(islice(filter(None, lines), 2))
    return len(first) == 2 and first[0].endswith("}") and all(line.startswith("{") for line in first)


def _lines(text: Text, remarks: Remarks) -> Iterator[Any]:
    decoder = _decoder(remarks)
    with text.open() as file:
        for number, line in enumerate(file, 1):
            try:
                yield from _parse(text.tidy(line, remarks), decoder)
            except json.JSONDecodeError as error:
                raise _invalid(error, number) from error


def _documents(content: str, remarks: Remarks) -> list[Any]:
    try:
        return _parse(content, _decoder(remarks))
    except json.JSONDecodeError:
        # Line breaks stay, so that an error still names the right line.
        content = COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), content)
        content = TRAILING_COMMA.sub(lambda found: found[1] or "", content)
    try:
        documents = _parse(content, _decoder(remarks))
    except json.JSONDecodeError as error:
        raise _invalid(error, error.lineno) from error
    remarks.note("Passed over comments or trailing commas, which JSON does not allow.")
    return documents


def _parse(content: str, decoder: json.JSONDecoder) -> list[Any]:
    documents, at = [], 0
    while (gap := BETWEEN_DOCUMENTS.match(content, at)) and gap.end() < len(content):
        try:
            document, at = decoder.raw_decode(content, gap.end())
        except RecursionError as error:
            raise limits.too_deep() from error
        except json.JSONDecodeError:
            raise
        except ValueError as error:
            raise UnreadableData("The JSON holds a number of thousands of digits. Put it in quotes.") from error
        documents.append(document)
    return documents


def _invalid(error: json.JSONDecodeError, line: int) -> UnreadableData:
    if error.pos >= len(error.doc.rstrip()) or error.msg.startswith("Unterminated"):
        return UnreadableData(f"The JSON is cut off at line {line}. Download or save it again.")
    return UnreadableData(
        f"The JSON is not valid at line {line}, column {error.colno} ({error.msg}). Correct it there."
    )
