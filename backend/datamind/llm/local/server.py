"""The child process: fetches the model if need be, then serves it on loopback until its stdin closes.

It reads one line of JSON, and writes lines of JSON: any number of `progress`, then `address` or `error`.
Downloads and conversion run here too, so that ending this process interrupts them at once.
"""

import json
import os
import sys
from pathlib import Path
from typing import Any

import psutil
import xllamacpp

from datamind.errors import ModelUnavailable
from datamind.lifetime import exit_with_parent

_MIB = 1024**2
_WARNINGS_AND_ERRORS = 2
_GPUS = (
    xllamacpp.ggml_backend_dev_type.GGML_BACKEND_DEVICE_TYPE_GPU,
    xllamacpp.ggml_backend_dev_type.GGML_BACKEND_DEVICE_TYPE_IGPU,
)


def main() -> None:
    order = json.loads(sys.stdin.readline())
    watcher = exit_with_parent()
    path = Path(order["path"])
    try:
        if not path.exists():
            from datamind.llm.local.hub import fetch

            fetch(order["name"], path, lambda *progress: _tell(progress=progress))
    except ModelUnavailable as error:
        _tell(error=str(error))
        return
    _tell(progress=(f"Loading {order['name']}", None, None))
    server = xllamacpp.Server(_parameters(path, order["key"], order["context_tokens"], order["threads"]))
    _tell(address=server.listening_address)
    watcher.join()


def _tell(**news: Any) -> None:
    print(json.dumps(news), flush=True)


def _parameters(path: Path, key: str, context_tokens: int, threads: int | None) -> Any:
    parameters = xllamacpp.CommonParams()
    parameters.model.path = str(path)
    parameters.hostnames = ["127.0.0.1"]
    parameters.api_keys = [key]
    parameters.ui = False
    parameters.endpoint_slots = False
    parameters.n_threads_http = 2
    parameters.verbosity = _WARNINGS_AND_ERRORS
    parameters.warmup = False
    parameters.n_ctx = context_tokens
    parameters.cpuparams.n_threads = parameters.cpuparams_batch.n_threads = threads or _cores()
    if all(device["type"] not in _GPUS for device in xllamacpp.get_device_info()):
        # On a CPU it reads a prompt a little faster, but writes much more slowly.
        parameters.flash_attn_type = xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
        parameters.n_ubatch = 256
    # One slot, whose state moves to the host cache and back as different prompts take turns.
    parameters.n_parallel = 1
    parameters.cache_ram_mib = min(2048, psutil.virtual_memory().total // _MIB // 6)
    # At the default, a prompt that starts like the last one overwrites it in the slot without saving it first.
    # The cache gives back a start only if that is at least a quarter of the prompt that it holds.
    parameters.slot_prompt_similarity = 0.9
    return parameters


def _cores() -> int:
    """Physical cores that this process may use. More threads than that slow llama.cpp down."""
    physical = psutil.cpu_count(logical=False) or 1
    return min(physical, len(os.sched_getaffinity(0))) if sys.platform == "linux" else physical


if __name__ == "__main__":
    main()
