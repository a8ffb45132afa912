"""Fill the index, run the trials and have them judged, skipping whatever an earlier start finished."""

import random
from dataclasses import dataclass, field
from pathlib import Path

from datamind.db.location import DATABASE_FILE
from datamind.experiments.bench import Bench
from datamind.experiments.design import Condition, Design, Slot
from datamind.experiments.index import merge_folders
from datamind.experiments.judge import Judgement, cases, judge
from datamind.experiments.trial import Trial
from datamind.experiments.workspace import Workspace

WARM_UP_QUESTIONS = 2


@dataclass
class Runner:
    """`trials` and `judgements` grow as it goes, so they hold what was finished however it stops."""

    design: Design
    tables: Path
    workspace: Workspace
    bench: Bench
    trials: dict[Slot, Trial] = field(default_factory=dict)
    judgements: dict[str, Judgement] = field(default_factory=dict)

    async def run(self) -> None:
        schedule = self.design.schedule()
        for slot in schedule:
            if trial := self.workspace.load(f"trials/{slot.id}.json", Trial):
                self.trials[slot] = trial
        if waiting := [slot for slot in schedule if slot not in self.trials]:
            await self._fill_index()
            for condition in dict.fromkeys(slot.condition for slot in waiting):
                await self._warm_up(condition)
        for slot in waiting:
            place = f"Trial {schedule.index(slot) + 1} of {len(schedule)}"
            self.bench.progress(f"{place}: {slot.table}, {slot.condition.name}, seed {slot.seed}", None, None)
            self.trials[slot] = await self._trial(slot)
        await self._judge()

    async def _fill_index(self) -> None:
        if not (model := self.design.index_model):
            return
        learner = Condition(name="index", model=model, strategy="auto", recall=True)
        for place, table in enumerate(self.design.tables, 1):
            if (self.workspace.folder / self._index_part(table)).exists() or self.design.tested == [table]:
                continue
            self.bench.progress(f"Filling the index, {place} of {len(self.design.tables)}: {table}", None, None)
            with self.workspace.scratch() as home:
                settings = self.bench.settings(home, learner, self.design.seeds[0], self.design.questions, learn=True)
                await self.bench.analyse(self.tables / table, settings, self.design.tables[table])
                self.workspace.keep(settings.data.folder, self._index_part(table))

    def _index_part(self, table: str) -> str:
        return f"index/{self.design.tables[table][:16]}"

    async def _warm_up(self, condition: Condition) -> None:
        """Else the first trial alone would pay for imports, the sandbox's start and the prompts' fixed beginnings."""
        self.bench.progress(f"Warming up: {condition.name}", None, None)
        noise = random.Random(0)
        rows = (f"{'AB'[row % 2]},{noise.gauss(10 + 5 * (row % 2), 1):.2f}\n" for row in range(60))
        with self.workspace.scratch() as home:
            home.mkdir()
            (home / "warm-up.csv").write_text("".join(["batch,length\n", *rows]))
            settings = self.bench.settings(home, condition, self.design.seeds[0], WARM_UP_QUESTIONS, learn=False)
            await self.bench.analyse(home / "warm-up.csv", settings)

    async def _trial(self, slot: Slot) -> Trial:
        with self.workspace.scratch() as home:
            settings = self.bench.settings(home, slot.condition, slot.seed, self.design.questions, learn=False)
            if slot.condition.recall:
                others = [self._index_part(table) for table in self.design.tables if table != slot.table]
                merge_folders([self.workspace.folder / name for name in others], settings.data.folder)
            trial = await self.bench.analyse(self.tables / slot.table, settings, self.design.tables[slot.table])
            # Closing the last connection has folded the write-ahead log into the file.
            self.workspace.keep(settings.data.folder / DATABASE_FILE, f"trials/{slot.id}.db")
        self.workspace.save(f"trials/{slot.id}.json", trial)
        return trial

    async def _judge(self) -> None:
        if not (llm := (await self.bench.model(self.design.judge)).llm):
            return
        docket = cases(self.trials.values(), with_private=self.bench.host.settings.data.sample_rows > 0)
        for place, (key, case) in enumerate(docket.items(), 1):
            if not (judgement := self.workspace.load(f"scores/{key}.json", Judgement)):
                self.bench.progress(f"Judging finding {place} of {len(docket)}", None, None)
                judgement = await judge(llm, case)
                self.workspace.save(f"scores/{key}.json", judgement)
            self.judgements[key] = judgement
