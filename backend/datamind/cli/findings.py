"""Findings as a person reads them in a terminal, and the exit code that they add up to."""

from collections.abc import Sequence

import typer
from rich.console import RenderableType
from rich.padding import Padding
from rich.text import Text

from datamind.analysis.finding import Finding
from datamind.cli.terminal import out, plain
from datamind.errors import DataMindError

_TAGS = {
    "supported": ("supported", "green"),
    "not_supported": ("no clear effect", "dim"),
    "unchecked": ("unchecked: the model wrote this code", "yellow"),
    "failed": ("failed", "red"),
    "declined": ("declined", "yellow"),
}


def print_finding(finding: Finding) -> None:
    heading = plain(finding.question, "bold")
    if tag := _TAGS.get(finding.verdict or finding.status):
        heading = Text.assemble(heading, "  ", (f"[{tag[0]}]", tag[1]))
    out.print(heading)
    print_indented(plain(finding.text))
    for caveat in finding.caveats:
        print_indented(plain(f"Caveat: {caveat.text}", "yellow"))
    for note in finding.knowledge:
        print_indented(plain(f"Used, from {note.source}: {note.text}", "cyan"))
    for each in finding.recalled:
        source = f"{each.dataset} (similarity {each.similarity:.2f})"
        print_indented(plain(f"Recalled for its {each.used_for}, from {source}: {each.question}", "dim"))


def print_indented(text: RenderableType) -> None:
    out.print(Padding(text, (0, 0, 0, 2), expand=False))


def exit_if_all_failed(findings: Sequence[Finding]) -> None:
    """Declining is an answer. Where nothing but failures came back, the command failed too."""
    if findings and all(finding.status == "failed" for finding in findings):
        if fixable := next((finding for finding in findings if finding.error), None):
            raise DataMindError(fixable.text)
        raise typer.Exit(1)
