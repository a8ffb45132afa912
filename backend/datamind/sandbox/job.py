"""What passes between the caller and the sandbox's processes."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal, Self

from datamind.sandbox.mechanisms import Mechanisms

MB = 1024 * 1024
MAX_FILES = 1000
MAX_OPEN_FILES = 256
MAX_TASKS = 64

Limit = Literal["time", "cpu", "memory", "file_size", "disk", "files", "tasks"]


@dataclass(frozen=True)
class Execution:
    """One run of a script. A script that a signal ended has exit code 128 plus the signal's number."""

    exit_code: int
    stdout: str
    stderr: str
    duration_ms: int
    output_files: tuple[str, ...]

    @property
    def ok(self) -> bool:
        return self.exit_code == 0


@dataclass(frozen=True)
class Limits:
    """The numbers of `SandboxSettings`, as plain data, so that the server starts without Pydantic."""

    timeout_seconds: float
    cpu_seconds: int
    memory_mb: int
    file_size_mb: int
    disk_mb: int
    output_kb: int

    def explain(self, limit: Limit) -> str:
        """The line that ends stderr when this limit ends a script."""
        passed = {
            "time": f"time limit of {self.timeout_seconds:g} s (DATAMIND__SANDBOX__TIMEOUT_SECONDS)",
            "cpu": f"CPU limit of {self.cpu_seconds} s (DATAMIND__SANDBOX__CPU_SECONDS)",
            "memory": f"memory limit of {self.memory_mb} MB (DATAMIND__SANDBOX__MEMORY_MB)",
            "file_size": f"file size limit of {self.file_size_mb} MB (DATAMIND__SANDBOX__FILE_SIZE_MB)",
            "disk": f"disk limit of {self.disk_mb} MB (DATAMIND__SANDBOX__DISK_MB)",
            "files": f"fixed limit of {MAX_FILES} files and folders, all of which must be readable",
            "tasks": f"fixed limit of {MAX_TASKS} threads and processes",
        }
        return f"Stopped: the script passed the {passed[limit]}."


@dataclass(frozen=True)
class Job:
    code: str
    table: str | None
    columns: list[str] | None
    folder: str
    limits: Limits
    mechanisms: Mechanisms

    @property
    def output(self) -> Path:
        return Path(self.folder, "output")

    def encode(self) -> bytes:
        return json.dumps(asdict(self)).encode() + b"\n"

    @classmethod
    def decode(cls, line: bytes) -> Self:
        fields = json.loads(line)
        return cls(**fields | {"limits": Limits(**fields["limits"]), "mechanisms": Mechanisms(**fields["mechanisms"])})


@dataclass(frozen=True)
class Ending:
    """The supervisor's account of a script. The script has no way to write to it, beyond its own output."""

    exit_code: int
    stdout: str
    stderr: str
    limit: Limit | None

    def encode(self) -> bytes:
        return json.dumps(asdict(self)).encode() + b"\n"

    @classmethod
    def decode(cls, line: bytes) -> Self:
        return cls(**json.loads(line))
