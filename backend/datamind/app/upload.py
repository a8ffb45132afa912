"""Stream a multipart upload to disk. Its name is only ever a label."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import Request
from python_multipart.exceptions import FileError, FormParserError
from python_multipart.multipart import Field, File, FormParser, parse_options_header
from starlette.requests import ClientDisconnect

from datamind.app.problems import malformed
from datamind.datasets.fetch.fetched import Fetched, safe_name
from datamind.datasets.staging import staging_folder
from datamind.errors import StorageError

FIELD = b"file"
_FILE = {"type": "object", "properties": {"file": {"type": "string", "format": "binary"}}, "required": ["file"]}
# For the OpenAPI document.
FILE_BODY = {"multipart/form-data": {"schema": _FILE}}
_ONE_FILE = "Send one file, in the field `file`, as `curl -F file=@table.csv` does."


@asynccontextmanager
async def receive_upload(request: Request, folder: Path) -> AsyncIterator[Fetched]:
    """The file is removed on exit, unless it was moved."""
    files: list[File] = []

    def keep(file: File) -> None:
        if not file.in_memory:
            file.close()
        if files or file.field_name != FIELD:
            raise malformed(_ONE_FILE)
        files.append(file)

    def refuse(_: Field) -> None:
        raise malformed(f"{_ONE_FILE} To choose a sheet or another way of reading it, POST to the dataset's /read.")

    _, parameters = parse_options_header(request.headers["content-type"])
    with staging_folder(folder) as staging:
        # Starlette's own parser spools to the system's temporary folder, which is often in memory.
        config = {"UPLOAD_DIR": str(staging), "UPLOAD_DELETE_TMP": False, "MAX_MEMORY_FILE_SIZE": 0}
        try:
            parser = FormParser(
                "multipart/form-data", refuse, keep, boundary=parameters.get(b"boundary"), config=config
            )
            async for chunk in request.stream():
                await asyncio.to_thread(parser.write, chunk)
        except FileError as error:
            raise StorageError(f"Cannot store the upload in {folder}. Check the free disk space.") from error
        except (FormParserError, ClientDisconnect) as error:
            raise malformed(f"The upload is cut short, or is not multipart data. {_ONE_FILE}") from error
        if not files:
            raise malformed(_ONE_FILE)
        # An empty file never left memory.
        path = staging / os.fsdecode(files[0].actual_file_name or b"empty")
        path.touch()
        name = (files[0].file_name or b"").decode(errors="replace")
        yield Fetched(path, safe_name(name if name.strip(". ") else "upload"), "upload")
