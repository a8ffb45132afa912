"""End a run that has no attempt left, with the reason."""

from datamind.analysis.state import AnalysisState, Unanswered, Update

MAX_REASON_CHARACTERS = 300


def give_up(state: AnalysisState) -> Update:
    last_line = (state["problem"] or "").rpartition("\n")[2][:MAX_REASON_CHARACTERS]
    # A method raises ValueError, with a sentence meant for the reader, where the data cannot bear it.
    if state["code_history"][-1].plan and last_line.startswith("ValueError: "):
        return {"unanswered": Unanswered("declined", last_line.removeprefix("ValueError: "))}
    if state["code_history"][-1].plan and state["execution"].ok:
        return {"unanswered": Unanswered("declined", last_line)}
    attempts = "1 attempt" if state["attempt"] == 1 else f"{state['attempt']} attempts"
    return {"unanswered": Unanswered("failed", f"No script worked in {attempts}. The last one ended with: {last_line}")}
