"""The host does the reasoning, so a model runs only if the user named one."""

from datamind.config import Settings


def is_named(spec: str) -> bool:
    return spec.strip().lower() not in ("auto", "none")


def without_auto(settings: Settings) -> Settings:
    question, code, wording = (spec if is_named(spec) else "none" for spec in settings.llm.specs)
    return settings.but(llm={"question_model": question, "code_model": code, "wording_model": wording})
