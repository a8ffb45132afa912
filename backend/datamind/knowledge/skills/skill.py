"""One SKILL.md file: YAML front matter, and then a procedure in Markdown."""

import hashlib
import re
from pathlib import Path
from typing import Literal

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from datamind.datasets.read.remarks import Remarks
from datamind.datasets.read.text import decode
from datamind.errors import UnreadableData

Origin = Literal["profile", "project", "package"]

MAX_BYTES = 100_000
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)


class FrontMatter(BaseModel):
    model_config = ConfigDict(frozen=True, str_strip_whitespace=True)

    name: str = Field(pattern=r"^\w[\w .-]*$", max_length=64)
    description: str = Field(min_length=1, max_length=2000)
    version: str | None = Field(default=None, max_length=40)


class Skill(FrontMatter):
    sha256: str = Field(description="Of the whole file, so it shows an edit that kept the version.")
    origin: Origin
    path: Path


class Procedure(Skill):
    body: str


class Broken(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    origin: Origin
    path: Path
    problem: str


def read_skill(path: Path, origin: Origin) -> Procedure:
    if path.stat().st_size > MAX_BYTES or not path.is_file():
        raise UnreadableData(f"It has to be a file of at most {MAX_BYTES // 1000} kB.")
    try:
        _, text = decode(path, None, Remarks())
    except UnreadableData as error:
        raise UnreadableData("It is not text. Save it as Markdown in UTF-8.") from error
    if not (parts := _FRONT_MATTER.match(text)):
        raise UnreadableData("It has no front matter. Start it with a name and a description between two --- lines.")
    if not (body := text[parts.end() :].strip()):
        raise UnreadableData("It has no procedure after its front matter.")
    front = _front_matter(parts[1].replace("\xa0", " "), path.parent.name)
    sha256 = hashlib.sha256(path.read_bytes()).hexdigest()
    return Procedure(**front.model_dump(), sha256=sha256, origin=origin, path=path, body=body)


def _front_matter(text: str, folder_name: str) -> FrontMatter:
    try:
        # This loader builds only strings, lists and dictionaries, so version 1.10 does not become 1.1.
        fields = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 2}" if mark else ""
        raise UnreadableData(f"Its front matter is not YAML{where}. Put a value that has a colon in quotes.") from error
    if not isinstance(fields, dict):
        raise UnreadableData("Its front matter has to be lines such as `description: ...`.")
    # The Agent Skills format keeps the version under `metadata`.
    metadata = fields.get("metadata")
    version = metadata.get("version") if isinstance(metadata, dict) else None
    try:
        return FrontMatter.model_validate({"name": folder_name, "version": version} | fields)
    except ValidationError as error:
        problem = error.errors()[0]
        is_spelling = problem["type"] == "string_pattern_mismatch"
        cause = "Use only letters, digits, spaces, dots and hyphens" if is_spelling else problem["msg"]
        raise UnreadableData(f"The {problem['loc'][0]} in its front matter is wrong. {cause}.") from error
