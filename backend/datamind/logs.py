"""The log of a server or a worker: one line an event on stderr, each with the trace id of the request behind it."""

import logging
from contextlib import AbstractContextManager

import structlog
from structlog import contextvars, processors, stdlib

from datamind.config import LogSettings


def traced(trace_id: str | None, **fields: str) -> AbstractContextManager[None]:
    """Every line that this task logs meanwhile has these fields."""
    return contextvars.bound_contextvars(trace_id=trace_id, **fields)


def current_trace_id() -> str | None:
    return contextvars.get_contextvars().get("trace_id")


def start_logging(settings: LogSettings) -> None:
    """A call's `extra` becomes fields of its line."""
    handler = logging.StreamHandler()
    handler.setFormatter(_formatter(settings))
    # DBOS warns of each failed try while the database is down. At "info", uvicorn logs each WebSocket's token.
    levels = {"": "WARNING", "datamind": settings.level.upper(), "dbos": "ERROR", "uvicorn": "WARNING"}
    for name, level in levels.items():
        logger = logging.getLogger(name)
        logger.handlers, logger.propagate = [handler], False
        logger.setLevel(level)
    logging.captureWarnings(True)


def _formatter(settings: LogSettings) -> logging.Formatter:
    # The colourful traceback would show local variables, which hold users' data.
    as_text = structlog.dev.ConsoleRenderer(
        colors=False, pad_event_to=0, pad_level=False, exception_formatter=structlog.dev.plain_traceback
    )
    as_json = [processors.format_exc_info, processors.EventRenamer("message"), processors.JSONRenderer()]
    return stdlib.ProcessorFormatter(
        foreign_pre_chain=[
            processors.TimeStamper(fmt="iso"),
            stdlib.add_log_level,
            stdlib.add_logger_name,
            contextvars.merge_contextvars,
            stdlib.ExtraAdder(),
        ],
        processors=[
            stdlib.ProcessorFormatter.remove_processors_meta,
            *(as_json if settings.format == "json" else [as_text]),
        ],
    )
