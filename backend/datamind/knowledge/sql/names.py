"""What each dataset is called in SQL. A name is given once and stored, so it outlasts other tables."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from itertools import chain, count

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession

from datamind.db import Database, tables
from datamind.db.knowledge_tables import TableName
from datamind.errors import InvalidSetting

MAX_NAME = 63
_SUFFIXES = re.compile(r"(?<=.)(\.[a-z][a-z0-9]{0,6})?(\.(gz|bz2|xz|zip))?$", re.IGNORECASE)
_UNNAMED = (
    select(tables.Dataset)
    .filter_by(status="ready", same_as=None)
    .where(tables.Dataset.id.not_in(select(TableName.dataset_id)))
    .order_by(tables.Dataset.created_at)
)


async def table_names(db: Database) -> dict[str, str]:
    """By dataset id. A dataset that was imported under several names has its first here."""
    await name_new_datasets(db)
    newest_first = select(TableName.dataset_id, TableName.name).order_by(TableName.created_at.desc())
    async with db.read() as session:
        return dict((await session.execute(newest_first)).all())


async def name_new_datasets(db: Database) -> None:
    async with db.read() as session:
        if not await session.scalar(_UNNAMED.limit(1)):
            return
    async with db.write() as session:
        for dataset in list(await session.scalars(_UNNAMED)):
            name = await free_name(session, name_for(dataset.filename))
            session.add(TableName(name=name, dataset_id=dataset.id, parts=[dataset.sha256]))


async def free_name(session: AsyncSession, wanted: str) -> str:
    return numbered(wanted, set(await session.scalars(select(TableName.name))))


def numbered(wanted: str, taken: Collection[str]) -> str:
    candidates = chain([wanted], (f"{wanted}_{number}" for number in count(2)))
    return next(name for name in candidates if name not in taken)


def name_for(filename: str) -> str:
    """`Sales 2024 (final).CSV` is `sales_2024_final`."""
    stem = folded(_SUFFIXES.sub("", filename, count=1))
    words = "".join(letter if f"_{letter}".isidentifier() else "_" for letter in stem)
    name = re.sub("_+", "_", words).strip("_") or "data"
    return (name if name.isidentifier() else f"t_{name}")[:MAX_NAME]


def legal_name(given: str) -> str:
    name = folded(given)
    if not name.isidentifier() or len(name) > MAX_NAME:
        raise InvalidSetting(
            f"{given[:80]!r} cannot name a table. Use up to {MAX_NAME} letters, digits and underscores, "
            f"with no digit first, such as {name_for(given)}."
        )
    return name


def folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().lower()


def nearest(name: str, names: Iterable[str], most: int = 5) -> str:
    return ", ".join(get_close_matches(name[:MAX_NAME], list(dict.fromkeys(names)), n=most, cutoff=0))
