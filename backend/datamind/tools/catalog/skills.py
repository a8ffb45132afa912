from pydantic import Field

from datamind.knowledge.revisions import operations
from datamind.knowledge.revisions.shapes import FetchedSkill
from datamind.knowledge.skills import Listing, Skill
from datamind.knowledge.skills.skill import Procedure
from datamind.tools.context import Context
from datamind.tools.tool import Arguments, Change, Evidence, Result, Tool, Words, tool

# Below this, a skill is about something else.
_LEAST_SIMILARITY = 0.2


class Listed(Listing, Result):
    def evidence(self) -> list[Evidence]:
        broken = [
            Evidence(source=f"Skill {each.name}", text=f"{each.name} is broken. {each.problem}") for each in self.broken
        ]
        return [*map(_described, self.skills), *broken]


class Match(Skill):
    similarity: float


class Matches(Result):
    skills: list[Match]

    def evidence(self) -> list[Evidence]:
        return [_described(skill) for skill in self.skills]


class Loaded(Procedure, Result):
    def evidence(self) -> list[Evidence]:
        return [Evidence(source=_source(self), text=self.body)]


def _source(skill: Skill) -> str:
    return f"Skill {skill.name} {skill.version or ''}".strip()


def _described(skill: Skill) -> Evidence:
    return Evidence(source=_source(skill), text=f"{skill.name}: {skill.description}")


@tool("read")
async def skill_list(context: Context, arguments: Arguments) -> Listed:
    """List the skills, which are written procedures for kinds of analysis."""
    listing = await context.workspace.skills.list()
    return Listed(skills=listing.skills, broken=listing.broken)


class Search(Arguments):
    query: Words = Field(description="The task.")
    limit: int = Field(default=3, ge=1, le=50)


@tool("read")
async def skill_search(context: Context, arguments: Search) -> Matches:
    """Find a written procedure for how to do a task."""
    found = await context.workspace.skills.search(arguments.query, arguments.limit)
    near = [(skill, round(similarity, 3)) for skill, similarity in found if similarity >= _LEAST_SIMILARITY]
    return Matches(skills=[Match(**skill.model_dump(), similarity=similarity) for skill, similarity in near])


class Get(Arguments):
    name: Words = Field(description="The skill's name.")


@tool("read")
async def skill_get(context: Context, arguments: Get) -> Loaded:
    """Read the steps of a skill."""
    skill = await context.workspace.skills.get(arguments.name)
    if context.operation:
        await operations.note_skill(context.live_db, context.operation.id, FetchedSkill.model_validate(skill))
    return Loaded(**skill.model_dump())


@tool("destroy")
async def skill_remove(context: Context, arguments: Get) -> Change:
    """Delete one of this profile's own skills."""
    await context.workspace.skills.remove(arguments.name)
    return Change(changed=True, summary=f"Deleted the skill {arguments.name}.")


TOOLS: tuple[Tool, ...] = (skill_list, skill_search, skill_get, skill_remove)
