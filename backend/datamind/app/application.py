"""The routes, put together behind the guard."""

from fastapi import Depends, FastAPI
from fastapi.responses import RedirectResponse
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline

from datamind import __version__
from datamind.app.dashboard import Dashboard
from datamind.app.guard import Guard
from datamind.app.mcp_endpoint import McpEndpoint
from datamind.app.problems import problems, translate_errors
from datamind.app.routes import (
    chat,
    cleaning,
    datasets,
    documents,
    experiments,
    insights,
    jobs,
    live,
    login,
    profile,
    provenance,
    questions,
    report,
    runs,
    status,
    tools,
    workspace,
)
from datamind.app.schemas import check_json
from datamind.app.services import Services

_PROTECTED = (
    *(datasets, profile, cleaning, questions, runs, insights, report, provenance, jobs),
    *(chat, tools, documents, workspace, experiments, status),
)
_DESCRIPTION = """While the padlocks are open, get a token from `/auth/login` and give it to **Authorize**.

`WS /ws?token=TOKEN&since=SEQ` sends every change as `{seq, type, dataset_id, ...}`.
"""


def create_app(services: Services, mcp: McpEndpoint) -> FastAPI:
    app = describe_api()
    app.state.services = services
    app.add_middleware(Guard, settings=services.workshop.settings.server, tokens=services.tokens)
    app.mount("/ui", Dashboard())
    app.add_route("/", RedirectResponse("/ui/"), include_in_schema=False)  # type: ignore[arg-type]
    app.add_route("/mcp", mcp, include_in_schema=False)  # type: ignore[arg-type]
    return app


def describe_api() -> FastAPI:
    """The routes alone, which is enough for the OpenAPI document."""
    app = FastAPIOffline(
        title="DataMind",
        version=__version__,
        description=_DESCRIPTION,
        redoc_url=None,
        static_url="/docs/assets",
        # Swagger UI would otherwise send this server's address to a validator on the web.
        swagger_ui_parameters={"validatorUrl": None, "persistAuthorization": True},
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
        generate_unique_id_function=lambda route: route.name,
    )
    translate_errors(app)

    app.include_router(login.router, dependencies=[Depends(check_json)])
    app.include_router(status.public)
    # The guard checks the token. This only says so in the OpenAPI document.
    bearer = Depends(HTTPBearer(bearerFormat="JWT", auto_error=False))
    for module in _PROTECTED:
        app.include_router(module.router, dependencies=[bearer, Depends(check_json)], responses=problems(401, 413, 422))
    app.include_router(live.router)
    return app
