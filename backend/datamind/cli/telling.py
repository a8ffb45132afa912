"""What a server or a worker says on stderr: notes for a person, or with a JSON log, only log lines."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass

from datamind.analysis.models import Models
from datamind.cli import terminal
from datamind.cli.session import tell_models
from datamind.config import Settings
from datamind.logs import start_logging

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Telling:
    note: Callable[[str], None]
    warn: Callable[[str], None]
    sample_rows: int

    def model_outcome(self, opening: asyncio.Task[Models]) -> None:
        if opening.cancelled():
            return
        if error := opening.exception():
            self.warn(f"The model did not start, and is tried again later. {error}")
        else:
            tell_models(opening.result(), self.sample_rows, self.note)


def start_telling(settings: Settings) -> Telling:
    start_logging(settings.log)
    if settings.log.format == "json":
        return Telling(log.info, log.warning, settings.data.sample_rows)
    return Telling(terminal.note, terminal.warn, settings.data.sample_rows)
