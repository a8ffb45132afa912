import asyncio
from datetime import UTC, datetime
from typing import Annotated

from pydantic import Field, StringConstraints

from datamind.knowledge.skills.calculator import calculate, written
from datamind.knowledge.skills.clock import find_zone
from datamind.knowledge.skills.text import TextCounts, count_text
from datamind.methods.words import count
from datamind.tools.context import Context
from datamind.tools.tool import Arguments, Evidence, Result, Tool, tool

UnitName = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80)]


class Calculate(Arguments):
    expression: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1000)] = Field(
        description="Such as (1250 - 980) / 980, or 15% of 80.", coerce_numbers_to_str=True
    )


class Calculated(Result):
    expression: str
    result: int | float
    text: str = Field(description="The result with all of its digits.")

    def evidence(self) -> list[Evidence]:
        return [Evidence(source="Calculator", text=f"{self.expression.strip('=? ')} = {self.text}")]


@tool("read", takes_operation=False)
async def calculator(context: Context, arguments: Calculate) -> Calculated:
    """Work out arithmetic on given numbers, with percentages, powers and roots."""
    value = await asyncio.to_thread(calculate, arguments.expression)
    text = written(value)
    result = int(text) if text.removeprefix("-").isdigit() else float(value)
    return Calculated(expression=arguments.expression, result=result, text=text)


class Convert(Arguments):
    value: float
    from_unit: UnitName = Field(description="Such as kg, miles or °F.")
    to_unit: UnitName


class Converted(Result):
    value: float
    from_unit: str
    result: float
    to_unit: str

    def evidence(self) -> list[Evidence]:
        result = f"{self.result:.0f}" if 1e6 <= abs(self.result) < 1e15 else f"{self.result:.6g}"
        return [
            Evidence(source="Unit conversion", text=f"{self.value:.15g} {self.from_unit} = {result} {self.to_unit}")
        ]


@tool("read", takes_operation=False)
async def unit_convert(context: Context, arguments: Convert) -> Converted:
    """Convert a weight, length, volume, temperature, speed, duration or data size to another unit."""

    def run() -> Converted:
        from datamind.knowledge.skills.units import convert

        done = convert(arguments.value, arguments.from_unit, arguments.to_unit)
        return Converted(value=arguments.value, from_unit=done.from_unit, result=done.value, to_unit=done.to_unit)

    return await asyncio.to_thread(run)


class AskTime(Arguments):
    timezone: Annotated[str, StringConstraints(strip_whitespace=True, max_length=80)] | None = Field(
        default=None, description="Such as Europe/Paris. Leave it out for this computer's."
    )


class Time(Result):
    time: str = Field(description="ISO 8601, with the offset from UTC.")
    timezone: str
    weekday: str

    def evidence(self) -> list[Evidence]:
        text = f"It is {self.weekday}, {self.time[:10]}, {self.time[11:16]} ({self.timezone})."
        return [Evidence(source="Clock", text=text)]


@tool("read", takes_operation=False)
async def get_current_time(context: Context, arguments: AskTime) -> Time:
    """Give today's date and the time now, here or in another time zone."""
    name = arguments.timezone
    zone = await asyncio.to_thread(find_zone, name) if name and name.lower() != "local" else None
    now = datetime.now(UTC).astimezone(zone)
    return Time(time=now.isoformat(timespec="seconds"), timezone=str(now.tzinfo), weekday=f"{now:%A}")


class Analyze(Arguments):
    text: str = Field(max_length=1_000_000)
    top: int = Field(default=10, ge=0, le=100, description="How many of the commonest terms to give.")


class Analyzed(TextCounts, Result):
    def evidence(self) -> list[Evidence]:
        counts = count(self.words, "word"), count(self.characters, "character"), count(self.sentences, "sentence")
        terms = ", ".join(f"{each.term} ({each.count})" for each in self.top_terms)
        text = f"The text has {', '.join(counts)}." + (f" Its commonest terms: {terms}." if terms else "")
        return [Evidence(source="Text counts", text=text)]


@tool("read", takes_operation=False)
async def analyze_text(context: Context, arguments: Analyze) -> Analyzed:
    """Count the words, characters and sentences of a given text, and find its commonest terms."""
    return Analyzed(**(await asyncio.to_thread(count_text, arguments.text, arguments.top)).model_dump())


TOOLS: tuple[Tool, ...] = (calculator, unit_convert, get_current_time, analyze_text)
