"""The findings in full precision, for programs and for replay."""

import json
from pathlib import Path
from typing import Any

from datamind.reports.attachments import Attachments
from datamind.reports.report import Report
from datamind.reports.stored import FORMAT_VERSION, Inputs


def render(report: Report, attachments: Attachments) -> bytes:
    # Relative paths, so that the folder can be moved or sent.
    text = json.dumps(document(report, attachments, Path()), indent=2, ensure_ascii=False)
    return f"{text}\n".encode(errors="replace")


def document(report: Report, attachments: Attachments, folder: Path) -> dict[str, Any]:
    dataset = report.dataset
    paths = {place: (folder / chart.path).as_posix() for place, chart in attachments.charts.items()}
    inputs = Inputs(
        read_options=dataset.options,
        columns={column.name: column.type for column in dataset.as_read.profile.columns},
        recipe=dataset.recipe,
        tables=dict(attachments.tables),
    )
    # An option that is left out means "decide", in this release and in any other.
    chosen = {"read_options": dataset.options.model_dump(mode="json", exclude_defaults=True)}
    return {
        "format_version": FORMAT_VERSION,
        "dataset": {
            "id": dataset.id,
            "filename": dataset.filename,
            "sha256": dataset.sha256,
            "row_count": dataset.profile.row_count,
            "column_count": len(dataset.profile.columns),
        },
        "model": report.model,
        "goal": report.goal,
        "created": report.created.isoformat(timespec="seconds"),
        "versions": report.versions,
        "summary": str(report.summary),
        "inputs": inputs.model_dump(mode="json") | chosen,
        "findings": [
            json.loads(finding.model_dump_json()) | {"chart": paths.get(place)}
            for place, finding in enumerate(report.findings, start=1)
        ],
    }
