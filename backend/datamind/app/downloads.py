"""Files that a route hands out."""

from pathlib import Path
from typing import Any

from fastapi.responses import FileResponse

from datamind.errors import NotFound

_MEDIA_TYPES = {
    "csv": "text/csv",
    "html": "text/html",
    "ipynb": "application/x-ipynb+json",
    "md": "text/markdown",
    "parquet": "application/vnd.apache.parquet",
    "pdf": "application/pdf",
    "png": "image/png",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "zip": "application/zip",
}


def download(path: Path, source: str, what: str) -> FileResponse:
    """An attachment named after the file that it came from, such as sales_cleaned.csv."""
    form = path.suffix.removeprefix(".")
    if not path.is_file():
        raise NotFound(f"The {what} has no {form} file. It could not be made, or has been deleted.")
    name = f"{source.partition('.')[0] or 'table'}_{what}.{form}"
    return FileResponse(path, media_type=_MEDIA_TYPES[form], filename=name)


def downloads(*forms: str) -> dict[int | str, dict[str, Any]]:
    """Describe a route's files in the OpenAPI document."""
    binary, notebook = {"schema": {"type": "string", "format": "binary"}}, {"schema": {"type": "object"}}
    return {200: {"content": {_MEDIA_TYPES[form]: notebook if form == "ipynb" else binary for form in forms}}}
