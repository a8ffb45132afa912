"""Every metric, as a function of one trial. None means undefined, and is never counted as zero."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean
from typing import Literal

from datamind.experiments.judge import Scores
from datamind.experiments.prices import Prices, cost
from datamind.experiments.trial import Run, Trial


@dataclass(frozen=True)
class Observed:
    """A trial, with the judge's scores of its findings and the prices."""

    trial: Trial
    scores: list[Scores]
    prices: Prices

    @property
    def runs(self) -> list[Run]:
        return self.trial.runs

    @property
    def exploratory(self) -> list[Run]:
        """Quality checks come from the profile, so they say nothing about how questions are chosen."""
        return [run for run in self.runs if run.category == "eda"]


@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    group: str
    # None for a metric that explains the others, and is neither good nor bad.
    better: Literal["higher", "lower"] | None
    of: Callable[[Observed], float | None]
    percent: bool = False
    undefined_when: str = "no question was asked"

    @property
    def model_labelled(self) -> bool:
        return self.group == JUDGED

    @property
    def label(self) -> str:
        return f"{self.title} (model-labelled)" if self.model_labelled else self.title


def _mean(values: Iterable[float]) -> float | None:
    listed = list(values)
    return fmean(listed) if listed else None


def _percent(part: float, whole: float) -> float | None:
    return 100 * part / whole if whole else None


def _share(flags: Iterable[bool]) -> float | None:
    return _mean(100 * flag for flag in flags)


def _first_pass_success(seen: Observed) -> float | None:
    return _share(run.status == "succeeded" and run.attempts == 1 for run in seen.runs)


def _eventual_success(seen: Observed) -> float | None:
    return _share(run.status == "succeeded" for run in seen.runs)


def _attempts(seen: Observed) -> float | None:
    return _mean(run.attempts for run in seen.runs if run.attempts)


def _supported_findings(seen: Observed) -> float:
    """A relationship that is asked about twice counts once, so that repeating oneself does not pay."""
    supported = (run for run in seen.runs if run.verdict == "supported")
    return len({(frozenset(run.columns), frozenset(run.methods)) for run in supported})


def _wording_failures(seen: Observed) -> float | None:
    drafts = sum(call.purpose == "insight" and not call.error for call in seen.trial.calls)
    return _percent(sum(run.rejected_wordings for run in seen.runs), drafts)


def _column_grounding(seen: Observed) -> float | None:
    return _share(run.grounded for run in seen.exploratory)


def _proposal_grounding(seen: Observed) -> float | None:
    return _share(seen.trial.proposals)


def _column_coverage(seen: Observed) -> float | None:
    used = {column for run in seen.exploratory for column in run.columns}
    return _share(column in used for column in seen.trial.columns)


def _diversity(seen: Observed) -> float | None:
    subjects = [set(run.columns) for run in seen.exploratory if run.columns]
    return _mean(1 - len(one & other) / len(one | other) for one, other in combinations(subjects, 2))


def _redundancy(seen: Observed) -> float | None:
    subjects = [frozenset(run.columns) for run in seen.exploratory if run.columns]
    return _percent(len(subjects) - len(set(subjects)), len(subjects))


def _relevance(seen: Observed) -> float | None:
    return _mean(each.relevance for each in seen.scores)


def _actionability(seen: Observed) -> float | None:
    return _mean(each.actionability for each in seen.scores)


def _summed(field: str, unit: int = 1) -> Callable[[Observed], float]:
    return lambda seen: float(sum(getattr(call, field) for call in seen.trial.calls)) / unit


def _tokens(seen: Observed) -> float:
    return sum(call.prompt_tokens + call.completion_tokens for call in seen.trial.calls)


def _sandbox_seconds(seen: Observed) -> float:
    return sum(run.sandbox_ms for run in seen.runs) / 1000


def _cost(seen: Observed) -> float | None:
    return cost(seen.trial.calls, seen.prices)


def _recalled(seen: Observed) -> float | None:
    return _share(bool(run.recalled_from) for run in seen.runs)


def _cached(seen: Observed) -> float | None:
    return _percent(_summed("cached_tokens")(seen), _summed("prompt_tokens")(seen))


def _failed_calls(seen: Observed) -> float | None:
    return _share(call.error is not None for call in seen.trial.calls)


ANSWERS, QUESTIONS, JUDGED, EFFORT, CONTEXT = "Answers", "Questions", "The judge's scores", "Effort", "Context"
_NO_EDA, _NO_CALL = "no exploratory question was asked", "no model was called"
_NO_DRAFT, _NO_PROPOSAL = "no model worded a finding", "no model proposed a question"
_NO_SCORE = "no judge scored a finding"

_ALL = [
    Metric("supported_findings", "Supported findings", ANSWERS, "higher", _supported_findings),
    Metric("first_pass_success", "First-pass success", ANSWERS, "higher", _first_pass_success, True),
    Metric("eventual_success", "Eventual success", ANSWERS, "higher", _eventual_success, True),
    Metric("attempts", "Attempts", ANSWERS, "lower", _attempts, False, "no script ran"),
    Metric("wording_failures", "Wording that failed its check", ANSWERS, "lower", _wording_failures, True, _NO_DRAFT),
    Metric("column_grounding", "Column grounding", QUESTIONS, "higher", _column_grounding, True, _NO_EDA),
    Metric("proposal_grounding", "Grounded proposals", QUESTIONS, "higher", _proposal_grounding, True, _NO_PROPOSAL),
    Metric("column_coverage", "Column coverage", QUESTIONS, "higher", _column_coverage, True),
    Metric("diversity", "Diversity", QUESTIONS, "higher", _diversity, False, "no two questions could be compared"),
    Metric("redundancy", "Redundancy", QUESTIONS, "lower", _redundancy, True, _NO_EDA),
    Metric("relevance", "Relevance", JUDGED, "higher", _relevance, False, _NO_SCORE),
    Metric("actionability", "Actionability", JUDGED, "higher", _actionability, False, _NO_SCORE),
    Metric("tokens", "Tokens", EFFORT, "lower", _tokens),
    Metric("prompt_tokens", "Prompt tokens", EFFORT, "lower", _summed("prompt_tokens")),
    Metric("completion_tokens", "Completion tokens", EFFORT, "lower", _summed("completion_tokens")),
    Metric("seconds", "Seconds", EFFORT, "lower", lambda seen: seen.trial.seconds),
    Metric("model_seconds", "Seconds in the model", EFFORT, "lower", _summed("duration_ms", 1000)),
    Metric("sandbox_seconds", "Seconds in the sandbox", EFFORT, "lower", _sandbox_seconds),
    Metric("cost", "Cost", EFFORT, "lower", _cost, False, "a model has no --price"),
    Metric("recalled", "Questions that used recall", CONTEXT, None, _recalled, True),
    Metric("cached", "Prompt tokens from the cache", CONTEXT, None, _cached, True, _NO_CALL),
    Metric("failed_calls", "Model calls that failed", CONTEXT, None, _failed_calls, True, _NO_CALL),
]
METRICS = {metric.name: metric for metric in _ALL}
