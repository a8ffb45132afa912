"""The datasets as tables, from their stored profiles."""

from contextlib import suppress

from sqlalchemy import select

from datamind.datasets import profile as profiles
from datamind.datasets.load import load_cleaned
from datamind.db import Database, tables
from datamind.db.knowledge_tables import TableName
from datamind.errors import NotFound
from datamind.knowledge.sql.model import Column, Table
from datamind.knowledge.sql.names import name_new_datasets

MAX_LABELS = 12

_FILE, _READ, _CLEANED = tables.Dataset, tables.DatasetProfile, tables.CleanedTable
_CURRENT = (
    select(TableName.name, _FILE, _READ, _CLEANED)
    .join(_FILE, _FILE.id == TableName.dataset_id)
    .join(_READ, tables.IS_CURRENT_PROFILE)
    .outerjoin(_CLEANED, (_CLEANED.dataset_id == _FILE.id) & (_CLEANED.revision == _READ.basis))
    .order_by(TableName.name)
)


async def dataset_tables(db: Database) -> list[Table]:
    """Each holds the cleaned table that an analysis would use."""
    await name_new_datasets(db)
    async with db.read() as session:
        rows = (await session.execute(_CURRENT)).all()
    found = []
    for name, file, read, cleaned in rows:
        # Another process may delete it meanwhile.
        with suppress(NotFound):
            if read.recipe is None:
                dataset = await load_cleaned(db, file.id)
                path, profile = dataset.table, dataset.profile
            else:
                stored = cleaned or read
                path, profile = db.folder / stored.table_path, profiles.Profile.model_validate(stored.profile)
            found.append(
                Table(
                    name=name,
                    dataset_id=file.id,
                    filename=file.filename,
                    row_count=profile.row_count,
                    columns=[_column(column, profile.row_count) for column in profile.columns],
                    parquet=path,
                )
            )
    return found


def _column(column: profiles.Column, rows: int) -> Column:
    private, is_text = column.personal or column.role in ("identifier", "text"), column.type == "text"
    has_labels = is_text and not private and column.role != "constant"
    return Column(
        name=column.name,
        type=column.type,
        labels=[str(top.value) for top in column.top_values[:MAX_LABELS]] if has_labels else [],
        unique=column.distinct == rows and column.type in ("text", "integer"),
        has_all_labels=has_labels and column.distinct <= min(MAX_LABELS, len(column.top_values)),
        is_text=is_text,
        private=private,
    )
