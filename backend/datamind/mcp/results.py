"""What a host gets back: the result as JSON, the same in brief as text, and its charts as images."""

import base64
import io
from collections.abc import Iterator
from pathlib import Path

from mcp import types
from pydantic import BaseModel

from datamind.tools.toolbox import Outcome

MOST_CHARTS = 4
_LONGEST_TEXT = 8000
_LONGEST_SIDE = 1200
_MOST_CHART_BYTES = 500_000


def success(outcome: Outcome) -> types.CallToolResult:
    result = outcome.result
    text = "\n".join(f"[{each.source}] {each.text}" for each in result.evidence()) or result.why_empty()
    if len(text) > _LONGEST_TEXT:
        text = f"{text[:_LONGEST_TEXT]}…\nThe structured result has the rest."
    charts = list(_charts(result))
    images = [image for chart in charts[:MOST_CHARTS] if (image := _image(chart))]
    if len(images) < len(charts):
        text += f"\nCharts attached: {len(images)} of {len(charts)}. The structured result has the path of each."
    return types.CallToolResult(content=[types.TextContent(text=text), *images], structured_content=outcome.to_json())


def failure(message: str) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=message)], is_error=True)


def _charts(value: object) -> Iterator[Path]:
    """The file of every field called `chart`, at any depth."""
    if isinstance(value, list):
        for item in value:
            yield from _charts(item)
    elif isinstance(value, BaseModel):
        for name, item in value:
            yield from [item] if name == "chart" and isinstance(item, Path) else _charts(item)


def _image(chart: Path) -> types.ImageContent | None:
    """Encoded anew, since a script can put anything in the file, and a model's API rejects a bad or a huge image."""
    from PIL import Image

    png = io.BytesIO()
    try:
        with Image.open(chart, formats=["PNG"]) as image:
            image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
            image.save(png, "PNG")
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        return None
    if png.tell() > _MOST_CHART_BYTES:
        return None
    return types.ImageContent(data=base64.b64encode(png.getvalue()).decode(), mime_type="image/png")
