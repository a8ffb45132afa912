"""A real Ollama server of the test's own, with the smallest real model in it."""

import asyncio
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx
from tenacity import retry, retry_if_exception_type, stop_after_delay, wait_fixed

from datamind.config import LLMSettings
from datamind.errors import ModelUnavailable
from datamind.llm import get_llm
from datamind.llm.local.cache import model_path
from tests.needs import missing

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
MODELFILE = '''FROM "{path}"
TEMPLATE """{{{{ range .Messages }}}}<|im_start|>{{{{ .Role }}}}
{{{{ .Content }}}}<|im_end|>
{{{{ end }}}}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
'''


def small_model_file():
    """The converted SmolLM2-135M in the user's cache folder, fetched on first use."""
    settings = LLMSettings()
    path = model_path(SMALL_MODEL, settings.cache_dir)

    async def fetch():
        async with get_llm(f"local:{SMALL_MODEL}", settings):
            pass

    if not path.exists():
        # In a thread, because the caller may be inside an event loop.
        with ThreadPoolExecutor() as pool:
            try:
                pool.submit(asyncio.run, fetch()).result()
            except ModelUnavailable as error:
                missing(str(error))
    return path


@contextmanager
def ollama_server():
    """Yields (base_url, model_name)."""
    program = shutil.which("ollama")
    if not program:
        missing("ollama is not on PATH. conda-forge has it as `ollama=*=cpu*`.")
    weights = small_model_file()
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        base_url = f"http://127.0.0.1:{probe.getsockname()[1]}"
    with tempfile.TemporaryDirectory() as home:
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": home,
            "TMPDIR": home,
            "OLLAMA_HOST": base_url,
            "OLLAMA_MODELS": f"{home}/models",
            "OLLAMA_NO_CLOUD": "1",
        }
        modelfile = Path(home, "Modelfile")
        modelfile.write_text(MODELFILE.format(path=weights))
        server = subprocess.Popen([program, "serve"], env=environment, start_new_session=True)
        try:
            _wait_for(base_url)
            subprocess.run([program, "create", "smollm2-135m", "-f", modelfile], env=environment, check=True)
            yield base_url, "smollm2-135m"
        finally:
            # Asked politely, Ollama also stops the runner that holds the model.
            server.terminate()
            try:
                server.wait(timeout=20)
            except subprocess.TimeoutExpired:
                os.killpg(server.pid, signal.SIGKILL)
                server.wait()


@retry(retry=retry_if_exception_type(httpx.TransportError), stop=stop_after_delay(60), wait=wait_fixed(0.1))
def _wait_for(base_url):
    httpx.get(f"{base_url}/api/version", trust_env=False).raise_for_status()
