"""With `sample_rows = 0` a model gets no rows, and a query or a script can return any."""

from datamind.assistant.turn import ToolStep, Turn
from datamind.config import Settings

_CAN_HOLD_ROWS = {"db_query_sql", "db_query_nl", "dataset_ask", "dataset_analyze", "dataset_profile", "insight_search"}


def is_withheld(step: ToolStep, settings: Settings) -> bool:
    return not settings.data.sample_rows and step.tool in _CAN_HOLD_ROWS


def answer_for_model(turn: Turn, settings: Settings) -> str:
    return (
        "(The user was shown the result.)" if any(is_withheld(step, settings) for step in turn.steps) else turn.answer
    )
