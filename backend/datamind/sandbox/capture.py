"""Keeps a bounded part of what a script prints."""

import os


class Capture:
    """Reads a pipe and keeps its start and its end, where the result or the error is."""

    def __init__(self, descriptor: int, limit_kb: int) -> None:
        os.set_blocking(descriptor, False)
        self.descriptor = descriptor
        self.open = True
        self.total = 0
        self._limit = limit_kb * 1024
        self._kept = bytearray()

    def read(self) -> bool:
        """Take what is waiting, and say whether there was anything."""
        try:
            chunk = os.read(self.descriptor, 1 << 16)
        except BlockingIOError:
            return False
        self.open = bool(chunk)
        self.total += len(chunk)
        self._kept += chunk
        if len(self._kept) > self._limit:
            del self._kept[self._limit // 2 : -self._limit // 2]
        return self.open

    def text(self) -> str:
        if self.total <= self._limit:
            return _decode(self._kept)
        note = f"[Output cut: {self.total:,} bytes is past the limit (DATAMIND__SANDBOX__OUTPUT_KB).]"
        half = (self._limit - len(note)) // 2 - 1
        head, tail = self._kept[:half], self._kept[-half:]
        # Whole lines where there are any: half a number would read as another number.
        head = head.rpartition(b"\n")[0] or head
        tail = tail.partition(b"\n")[2] or tail
        return f"{_decode(head)}\n{note}\n{_decode(tail)}"


def _decode(data: bytearray) -> str:
    # PostgreSQL cannot store a NUL.
    return data.decode(errors="replace").replace("\0", "\ufffd")
