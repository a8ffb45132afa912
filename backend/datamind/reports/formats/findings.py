"""The findings in full precision, for programs."""

import json
from pathlib import Path
from typing import Any

from datamind.reports.charts import Charts
from datamind.reports.report import Report


def render(report: Report, charts: Charts) -> bytes:
    # Relative paths, so that the folder can be moved or sent.
    text = json.dumps(document(report, charts, Path()), indent=2, ensure_ascii=False)
    return f"{text}\n".encode(errors="replace")


def document(report: Report, charts: Charts, folder: Path) -> dict[str, Any]:
    dataset = report.dataset
    paths = {place: (folder / chart.path).as_posix() for place, chart in charts.items()}
    return {
        "dataset": {
            "id": dataset.id,
            "filename": dataset.filename,
            "sha256": dataset.sha256,
            "row_count": dataset.profile.row_count,
            "column_count": len(dataset.profile.columns),
        },
        "model": report.model,
        "goal": report.goal,
        "findings": [
            json.loads(finding.model_dump_json()) | {"chart": paths.get(place)}
            for place, finding in enumerate(report.findings, start=1)
        ],
    }
