"""Cut text into chunks that an embedder reads whole, at the largest natural break that allows it."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from datamind.knowledge.cjk import CJK
from datamind.knowledge.kb.shapes import Excerpt

# With short headings, a chunk fits the 128 tokens that the smallest common models read.
MAX_TOKENS = 85
_LONGEST_TOKEN = 8
_LONGEST_HEADING = 80
_TOKEN = re.compile(rf"[A-Za-z]{{1,6}}|[^\W_{CJK}]{{1,2}}|\S")
# After a paragraph, a line, a sentence, a clause and a word.
_BREAKS = [
    re.compile(each) for each in (r"\n *\n", r"\n", r"[.!?][\"'”’)]* |[。！？][”’」）]*", r"[,;] |[，；、]", " ")
]
_NOT_SPACE = re.compile(r"\S")
_BAR = re.compile(r"(?<!\\)\|")
# A long line that stops in the middle of a sentence, unless a list's item or a name's definition follows.
_WRAPPED = re.compile(
    rf"^(?=.{{60}}|(?:[^\n{CJK}]*[{CJK}]){{20}})(.*[^\s.!?:|。！？：])[ \t]*\n"
    r"[ \t]*(?![-*+•|>]|\d+[.)、]|\w+ ?[:：=]|\w+_)(?=\S)",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Section:
    """`title` is the whole document's, and is part of what a chunk is about but not of its citation."""

    chunks: list[str]
    heading: str = ""
    page: int | None = None
    title: str = ""

    def excerpts(self) -> list[Excerpt]:
        return [Excerpt(heading=self.heading or self.title, page=self.page, text=text) for text in self.chunks]


def tokens(text: str) -> int:
    """An estimate, so that chunks stay the same when the embedder changes. No token is long, spaces included."""
    return max(len(_TOKEN.findall(text)), math.ceil(len(text) / _LONGEST_TOKEN))


def prose_chunks(text: str) -> list[str]:
    return _split(_unwrapped(text), MAX_TOKENS)


def markdown_sections(text: str) -> list[Section]:
    lines = text.replace("\\_", "_").split("\n")
    # Front matter would be read as a heading, because of the dashes under it.
    if lines[0] == "---" and "---" in lines[1:]:
        lines[0] = lines[lines.index("---", 1)] = ""
    parser = MarkdownIt("commonmark").enable("table").disable("inline")
    blocks = SyntaxTreeNode(parser.parse("\n".join(lines))).children
    headings = [block for block in blocks if block.type == "heading"]
    is_titled = [block for block in headings if block.tag == "h1"] == headings[:1] != []
    title = _name(headings[0]) if is_titled else ""

    parts: list[tuple[dict[str, str], list[str]]] = [({}, [])]
    for block in blocks:
        if block.type != "heading":
            parts[-1][1].extend(_pieces(block, lines))
            continue
        above = {tag: name for tag, name in parts[-1][0].items() if tag < block.tag}
        # A heading with nothing under it, not even another, would otherwise be lost.
        if not parts[-1][1] and len(above) < len(parts[-1][0]):
            parts[-1][1].append(list(parts[-1][0].values())[-1])
        parts.append((above | {block.tag: _name(block)}, []))
        if len(_content(block)) > _LONGEST_HEADING:
            parts[-1][1].extend(prose_chunks(_content(block)))
    if not parts[-1][1]:
        parts[-1][1].extend(list(parts[-1][0].values())[-1:])
    return [
        Section(_packed(pieces, "\n\n"), " > ".join(list(trail.values())[int(is_titled) :][-2:]), title=title)
        for trail, pieces in parts
    ]


def _pieces(block: SyntaxTreeNode, lines: Sequence[str]) -> list[str]:
    source = "\n".join(lines[slice(*block.map)]) if block.map else ""
    if block.type == "table":
        # From the source, because the parser drops what follows a stray bar in a cell.
        header, _rule, *rows = (" ".join(line.split()) for line in source.split("\n"))
        return list(_table_chunks(header, rows)) if rows else prose_chunks(source)
    if block.type in ("fence", "code_block"):
        return _split(source, MAX_TOKENS)
    return [] if block.type == "hr" else prose_chunks(source)


def _table_chunks(header: str, rows: list[str]) -> Iterator[str]:
    """Whole rows under their header. A row that is too long for that has each cell labelled instead."""
    room, names = MAX_TOKENS - tokens(f"{header}\n"), _cells(header)
    for fits, run in groupby(rows, lambda row: tokens(row) <= room):
        if fits:
            yield from (f"{header}\n{lines}" for lines in _packed(list(run), "\n", room))
            continue
        for row in run:
            cells = [f"{name}: {cell}" for name, cell in zip(names, _cells(row, len(names)), strict=False) if cell]
            # Each part says whose row it is.
            lead = f"{cells.pop(0)}\n" if len(cells) > 1 and tokens(cells[0]) < MAX_TOKENS / 3 else ""
            yield from (lead + part for part in _split("\n".join(cells), MAX_TOKENS - tokens(lead)))


def _cells(row: str, count: int = 0) -> list[str]:
    inner = row.removeprefix("|").removesuffix("|")
    return [inner.strip()] if count == 1 else [cell.strip() for cell in _BAR.split(inner, max(count - 1, 0))]


def _packed(pieces: list[str], joint: str, room: int = MAX_TOKENS) -> list[str]:
    chunks: list[str] = []
    for piece in filter(None, pieces):
        if chunks and tokens(joined := chunks[-1] + joint + piece) <= room:
            chunks[-1] = joined
        else:
            chunks.append(piece)
    return chunks


def _split(text: str, room: int) -> list[str]:
    chunks, start = [], 0
    while word := _NOT_SPACE.search(text, start):
        window = text[word.start() : word.start() + room * _LONGEST_TOKEN]
        if too_many := next(islice(_TOKEN.finditer(window), room, None), None):
            window = window[: too_many.start()]
        if word.start() + len(window) < len(text):
            # Not near the start, so that a short line such as a caption stays with what follows it.
            ends = ([each.end() for each in kind.finditer(window, len(window) // 4)] for kind in _BREAKS)
            window = window[: next((found[-1] for found in ends if found), None)]
        chunks.append(window.rstrip())
        start = word.start() + len(window)
    return chunks


def _unwrapped(text: str) -> str:
    """A line that only ran out of room is no place to cut."""
    return _WRAPPED.sub(lambda line: line[1] + ("" if re.match(rf"[{CJK}，、]", line[1][-1]) else " "), text)


def _content(node: SyntaxTreeNode) -> str:
    return " ".join(node.children[0].content.split())


def _name(heading: SyntaxTreeNode) -> str:
    return _content(heading).strip("*`")[:_LONGEST_HEADING]
