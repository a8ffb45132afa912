"""Run a report's scripts again, on its own tables or on a new file, and compare what they give. No model is called."""

from datamind.reports.replay.new_data import NewFile
from datamind.reports.replay.result import Difference, Replay, Replayed
from datamind.reports.replay.run import replay_report

__all__ = ["Difference", "NewFile", "Replay", "Replayed", "replay_report"]
