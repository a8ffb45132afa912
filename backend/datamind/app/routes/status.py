from typing import Literal

from fastapi import APIRouter
from pydantic import Field

from datamind import __version__
from datamind.app.events import last_seq
from datamind.app.problems import problems
from datamind.app.schemas import Reply
from datamind.app.services import Served
from datamind.jobs.worker import Activity
from datamind.sandbox import Protection

public = APIRouter(tags=["Status"])
router = APIRouter(prefix="/status", tags=["Status"])


class Health(Reply):
    status: Literal["ok"] = "ok"


class ChosenModel(Reply):
    spec: str
    reason: str
    hosted: bool = Field(description="Whether prompts leave this machine.")


class ModelStatus(Reply):
    state: Literal["starting", "ready", "failed"]
    activity: Activity | None = Field(description="What it is doing while it starts, such as a download.")
    error: str | None = Field(description="Why it failed. The next job tries it again.")
    choices: list[ChosenModel]


class Status(Reply):
    version: str
    model: ModelStatus
    hosted_embedder: str | None = Field(description="The provider's model that documents and searches are sent to.")
    sample_rows: int = Field(description="How many rows of a table a model is shown.")
    recall: bool
    max_upload_mb: int
    last_seq: int = Field(description="The latest event. Read this before any list, and give it to /ws as `since`.")


@public.get("/health")
async def get_health() -> Health:
    return Health()


@router.get("")
async def get_status(services: Served) -> Status:
    keeper, settings = services.workshop.models, services.workshop.settings
    choices = [ChosenModel.model_validate(choice) for choice in keeper.models.choices]
    embedding = services.workspace.embedding
    return Status(
        version=__version__,
        model=ModelStatus(state=keeper.state, activity=keeper.activity, error=keeper.error, choices=choices),
        hosted_embedder=embedding.name if embedding.is_hosted else None,
        sample_rows=settings.data.sample_rows,
        recall=settings.recall.enabled,
        max_upload_mb=settings.server.max_upload_mb,
        last_seq=await last_seq(services.db),
    )


@router.get("/sandbox", responses=problems(503))
async def list_protections(services: Served) -> list[Protection]:
    """Which protections hold, found by scripts that try to get past each. The first call takes seconds."""
    if not services.protections:
        services.protections[:] = await services.workshop.sandbox.protections()
    return services.protections
