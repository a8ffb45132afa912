"""What a step did to a table."""

from pydantic import BaseModel, ConfigDict

from datamind.datasets.clean.steps import (
    Cap,
    Convert,
    DropColumn,
    DropDuplicates,
    Impute,
    MergeSpellings,
    Number,
    SentinelToMissing,
    Step,
    Trim,
    Value,
    quoted,
)
from datamind.methods.words import count, listing


class Change(BaseModel):
    """A step, with the values that it took from the table. `count` is the cells changed or lost, or the rows."""

    model_config = ConfigDict(frozen=True)

    step: Step
    count: int = 0
    fill: Value | None = None
    lower: Number | None = None
    upper: Number | None = None
    whole: bool = False

    def words(self) -> str:
        """One sentence. It quotes no text from the table, since it goes wherever a finding goes."""
        cells = count(self.count, "cell")
        match step := self.step:
            case Trim():
                return f"Trimmed the spaces around {cells} of {step.column}."
            case MergeSpellings():
                return f"Merged the spellings of {count(len(step.groups), 'label')} in {step.column} ({cells})."
            case SentinelToMissing():
                codes = listing([quoted(value) for value in step.values])
                return f"Treated {codes} in {step.column} as missing ({cells})."
            case Convert():
                lost = f"; {cells} held no {step.to} and became missing" if self.count else ""
                return f"Converted {step.column} from text to {step.to}s{lost}."
            case DropDuplicates():
                return f"Dropped {count(self.count, 'row')} that repeated an earlier row."
            case DropColumn():
                return f"Dropped the column {step.column}."
            case Cap():
                limits = [quoted(limit) for limit in (self.lower, self.upper) if limit is not None]
                if not limits:
                    return f"Found nothing to cap in {step.column}."
                return f"Capped {step.column} at {listing(limits)} ({cells})."
            case Impute():
                return f"Filled {count(self.count, 'gap')} in {step.column} with {self._filling(step)}."

    def _filling(self, step: Impute) -> str:
        if step.value is not None:
            return quoted(step.value)
        if step.using == "commonest" or self.fill is None:
            return "its commonest value"
        return f"its {step.using}, {quoted(self.fill)}"
