"""The skills of a profile, a project and the package. The folders are read on each call, so an edit shows at once."""

import asyncio
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from pathlib import Path

from pydantic import BaseModel

from datamind.errors import NotFound, RecallUnavailable, Refused, StorageError, UnreadableData
from datamind.knowledge.skills.skill import Broken, Origin, Procedure, Skill, read_skill
from datamind.knowledge.skills.text import stems
from datamind.vectors import Embedding

SHIPPED = Path(__file__).parent / "shipped"


class Listing(BaseModel):
    skills: list[Skill]
    broken: list[Broken]


class Skills:
    def __init__(self, profile_folder: Path, embedding: Embedding, working_folder: Path | None = None) -> None:
        self._embedding = embedding
        # In order of precedence.
        self._roots: dict[Origin, Path] = {"profile": profile_folder / "skills"}
        if working_folder:
            self._roots["project"] = working_folder / ".claude" / "skills"
        self._roots["package"] = SHIPPED

    async def get(self, name: str) -> Procedure:
        found = await self._named(name)
        best = next((each for each in found if isinstance(each, Procedure)), found[0])
        if isinstance(best, Broken):
            raise UnreadableData(f"{best.path} cannot be used. {best.problem}")
        return best

    async def remove(self, name: str) -> None:
        """Delete the folder of one of the profile's own skills, even a broken one."""
        skill = (await self._named(name))[0]
        if skill.origin != "profile":
            where = "comes with DataMind" if skill.origin == "package" else f"belongs to the project, at {skill.path}"
            raise Refused(f"The skill {skill.name} {where}. Only the profile's own skills can be removed.")
        folder = skill.path.parent
        try:
            await asyncio.to_thread(os.unlink if folder.is_symlink() else shutil.rmtree, folder)
        except OSError as error:
            raise StorageError(f"Cannot remove {folder}: {error.strerror}.") from error

    async def search(self, query: str, limit: int = 3) -> list[tuple[Skill, float]]:
        """The nearest in meaning, by cosine. Without the embedder, by the share of the query's words that each has."""
        skills = (await self.list()).skills
        texts = [f"{skill.name.replace('-', ' ')}: {skill.description}" for skill in skills]
        try:
            asked, *vectors = await self._embedding.embed_often([query, *texts])
            scores = [float(asked @ vector) for vector in vectors]
        except RecallUnavailable:
            wanted = stems(query)
            scores = [len(wanted & stems(text)) / max(len(wanted), 1) for text in texts]
        ranked = sorted(zip(skills, scores, strict=True), key=lambda pair: -pair[1])
        return [(skill, score) for skill, score in ranked[:limit] if score > 0]

    async def _named(self, name: str) -> Sequence[Procedure | Broken]:
        """A name is only ever compared with those that were found, and never made into a path."""
        everything = await self._read()
        if found := [each for each in everything if _key(each.name) == _key(name)]:
            return found
        near = " or ".join(get_close_matches(_key(name), {each.name for each in everything}, n=2))
        advice = f"Did you mean {near}?" if near else "skill_list names them all."
        raise NotFound(f"There is no skill called {name[:80]!r}. {advice}")

    async def _read(self) -> Sequence[Procedure | Broken]:
        return await asyncio.to_thread(lambda: [each for root in self._roots.items() for each in _read_folder(*root)])

    # Last, because from here on its name hides the built-in in annotations.
    async def list(self) -> Listing:
        """Without their bodies. Of several skills with one name, the first that can be read."""
        everything = await self._read()
        skills: dict[str, Skill] = {}
        for each in everything:
            if isinstance(each, Procedure):
                skills.setdefault(_key(each.name), Skill(**each.model_dump(exclude={"body"})))
        broken = [each for each in everything if isinstance(each, Broken)]
        return Listing(skills=[skills[name] for name in sorted(skills)], broken=broken)


def _read_folder(origin: Origin, root: Path) -> Iterator[Procedure | Broken]:
    # Unlike iterdir, this passes over a folder that is missing or may not be read.
    _, folders, _ = next(os.walk(root), ("", [], []))
    for folder in (root / name for name in sorted(folders) if not name.startswith(".")):
        path = folder / "SKILL.md"
        try:
            _check_inside(folder, root)
            path = next((file for file in sorted(folder.iterdir()) if file.name.casefold() == "skill.md"), path)
            _check_inside(path, root)
            yield read_skill(path, origin)
        except (UnreadableData, OSError) as error:
            problem = f"{error.strerror}." if isinstance(error, OSError) else str(error)
            yield Broken(name=folder.name, origin=origin, path=path, problem=problem)


def _check_inside(path: Path, root: Path) -> None:
    if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(root)):
        raise UnreadableData(f"It is a link that leads out of {root}. Copy the skill there instead.")


def _key(name: str) -> str:
    return re.sub(r"[\s_-]+", "-", name.strip().casefold())
