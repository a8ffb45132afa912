"""Write the next migration from the changes to the tables: `make migration NAME="add a column"`."""

import sys

from alembic import command
from sqlalchemy import create_engine

from datamind.db.migrate import SCRIPTS, alembic_config

if __name__ == "__main__":
    number = len(list((SCRIPTS / "versions").glob("[0-9]*.py"))) + 1
    with create_engine("sqlite://").connect() as connection:
        config = alembic_config(connection)
        command.upgrade(config, "head")
        command.revision(config, sys.argv[1], autogenerate=True, rev_id=f"{number:04}")
