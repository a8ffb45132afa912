"""Runs analysis scripts in confined processes. docs/sandbox.md describes the design and its limits."""

from datamind.sandbox.client import Sandbox
from datamind.sandbox.job import Execution
from datamind.sandbox.mechanisms import Mechanisms
from datamind.sandbox.probes import Protection

__all__ = ["Execution", "Mechanisms", "Protection", "Sandbox"]
