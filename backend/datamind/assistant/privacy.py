"""With `sample_rows = 0` a model gets no rows, and a query, a finding or a warning can quote any."""

from datamind.assistant.turn import ToolStep, Turn
from datamind.config import Settings

_CAN_QUOTE_CELLS = ("db_query_", "db_import_", "db_save_", "dataset_", "insight_")


def is_withheld(step: ToolStep, settings: Settings) -> bool:
    if settings.data.sample_rows:
        return False
    # Findings are entities of the graph too.
    return step.tool.startswith(_CAN_QUOTE_CELLS) or (step.tool.startswith("graph_") and "finding" in str(step.result))


def answer_for_model(turn: Turn, settings: Settings) -> str:
    return (
        "(The user was shown the result.)" if any(is_withheld(step, settings) for step in turn.steps) else turn.answer
    )
