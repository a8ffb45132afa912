"""Back up a data folder while it is in use, and restore it, on either kind of database."""

from datamind.backup.archive import Summary
from datamind.backup.restoring import restore
from datamind.backup.saving import back_up

__all__ = ["Summary", "back_up", "restore"]
