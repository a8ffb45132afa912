"""A real workspace with its tools. Only the model is scripted."""

from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from datamind.analysis.analyst import Analyst
from datamind.analysis.models import Models
from datamind.config import load_settings
from datamind.db import Location, open_database
from datamind.knowledge.workspace import Workspace
from datamind.tools.context import Context
from datamind.tools.paths import Paths
from datamind.tools.toolbox import Toolbox


class Tools:
    """`await tools("kb_search", query="x")` is the result as JSON. Set `model` to a ScriptedModel to have one."""

    def __init__(self, workspace, sandbox=None):
        self.workspace, self.sandbox, self.model, self.hooks = workspace, sandbox, None, []
        paths = Paths(workspace.db, workspace.settings, Path.cwd())
        self.toolbox = Toolbox(Context(workspace, paths, self._models, self._analyst), self.hooks)

    async def __call__(self, tool, /, **arguments):
        return (await self.toolbox.call(tool, arguments)).to_json()

    @asynccontextmanager
    async def _models(self):
        yield Models(code=self.model and self.model.llm)

    @asynccontextmanager
    async def _analyst(self):
        async with self._models() as models:
            yield Analyst(self.workspace.db, self.workspace.settings, models, self.sandbox, workspace=self.workspace)


@asynccontextmanager
async def open_tools(embedding, **overrides):
    """As another process or another profile would. Overrides are settings, by section."""
    settings = load_settings(**overrides)
    async with open_database(Location.of_profile(settings.data)) as db, AsyncExitStack() as stack:
        yield Tools(Workspace(db, settings, embedding, stack))
