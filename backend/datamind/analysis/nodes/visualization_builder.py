"""Describe the chart that the script drew. The figure speaks for itself; a model only supplies a missing title."""

from contextlib import suppress

from langgraph.runtime import Runtime
from pydantic import BaseModel, Field, ValidationError

from datamind.analysis.checking.numbers import unsupported_numbers
from datamind.analysis.state import AnalysisState, RunContext, Update
from datamind.errors import ModelError
from datamind.methods.outcome import CHART_LABELS_FILE, ChartLabels
from datamind.prompts import render

MAX_TITLE_TOKENS = 40


class Title(BaseModel):
    title: str = Field(min_length=3)


async def visualization_builder(state: AnalysisState, runtime: Runtime[RunContext]) -> Update:
    context, question = runtime.context, state["question"].text
    labels = ChartLabels(kind="chart", title="", x_label="", y_label="")
    # A script can write chart.png without matplotlib, and can overwrite the labels' file.
    with suppress(FileNotFoundError, ValidationError):
        folder = context.journal.output_folder(state["attempt"])
        labels = ChartLabels.model_validate_json((folder / CHART_LABELS_FILE).read_bytes())
    if labels.title:
        return {"chart_labels": labels}

    title = question
    if llm := context.models.wording:
        with suppress(ModelError):
            prompt = render("chart_title", question=question)
            reply = await llm.structured(prompt, Title, max_tokens=MAX_TITLE_TOKENS, record=context.journal.model_call)
            if not unsupported_numbers(reply.title, [], question):
                title = reply.title
    return {"chart_labels": labels.model_copy(update={"title": title})}
