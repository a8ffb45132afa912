"""From findings to a report that can be handed on. No model is called here."""

from datamind.reports.folder import prepare_folder, write_report
from datamind.reports.record import save_report
from datamind.reports.report import Report, build_report

__all__ = ["Report", "build_report", "prepare_folder", "save_report", "write_report"]
