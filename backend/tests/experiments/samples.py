"""Designs and trials that a test writes out, for everything that comes after running them."""

from datetime import UTC, datetime

from datamind.experiments.design import Condition, Design
from datamind.experiments.results import Results
from datamind.experiments.trial import Call, Run, Trial

BASELINE = Condition(name="baseline", model="groq:m", strategy="auto")
RAG = Condition(name="RAG", model="groq:m", strategy="auto", recall=True)


def design(tested, **changes):
    usual = {"kind": "rag", "conditions": [BASELINE, RAG], "primary": "supported_findings", "seeds": [0]}
    usual |= {"questions": 10, "index_model": "none", "judge": "none", "settings": {}, "version": "1"}
    return Design(tables={name: f"{place:064}" for place, name in enumerate(tested)}, tested=tested, **usual | changes)


def run(*columns, **changes):
    usual = {"question": f"What about {' and '.join(columns)}?", "category": "eda", "origin": "scan", "text": "This."}
    usual |= {"methods": ["correlation"], "grounded": True, "status": "succeeded", "verdict": "supported"}
    usual |= {"private": False, "attempts": 1, "sandbox_ms": 100, "rejected_wordings": 0, "recalled_from": []}
    return Run(columns=columns, **usual | changes)


def call(purpose, **changes):
    usual = {"model": "groq:m", "prompt_tokens": 1000, "completion_tokens": 100, "cached_tokens": 0}
    return Call(purpose=purpose, **usual | {"duration_ms": 2000, "error": None} | changes)


def trial(runs, calls=(), **changes):
    return Trial(runs=runs, calls=calls, **{"columns": list("abcdefgh"), "seconds": 9, "proposals": []} | changes)


def results(plan, trial_for, judgements=None, prices=None):
    """`trial_for` takes a slot, and gives None for one that has not run."""
    trials = {slot: done for slot in plan.schedule() if (done := trial_for(slot))}
    finished = len(trials) == len(plan.schedule())
    return Results(plan, datetime(2026, 1, 2, tzinfo=UTC), trials, judgements or {}, prices or {}, finished)
