import asyncio
import subprocess
import sys

import httpx
import psutil
import pytest

from datamind.errors import ModelUnavailable
from datamind.llm import get_llm
from datamind.llm.local.convert import convert
from datamind.llm.local.process import serve
from datamind.llm.progress import no_progress
from tests.llm.fake_hub import tiny_llama


@pytest.fixture
def tiny_gguf(tmp_path):
    for name, content in tiny_llama().items():
        (tmp_path / name).write_bytes(content)
    convert(tmp_path, tmp_path / "tiny.gguf", lambda done, total: None)
    return tmp_path / "tiny.gguf"


def servers(pid=None):
    alive = [child for child in psutil.Process(pid).children() if child.status() != psutil.STATUS_ZOMBIE]
    return [child for child in alive if "datamind.llm.local.server" in child.cmdline()]


async def start(spec, settings, progress=no_progress):
    async with get_llm(spec, settings, progress) as choice:
        return choice


async def test_two_first_starts_convert_once_and_report_progress(hub, settings):
    hub.repos["lab/tiny"] = files = tiny_llama()
    reports = []
    await asyncio.gather(*(start("local:lab/tiny", settings, lambda *report: reports.append(report)) for _ in "ab"))
    size = len(files["model.safetensors"])
    assert ("Downloading lab/tiny", size, size) in reports
    assert sum(activity == "Converting lab/tiny" and done == total for activity, done, total in reports) == 1
    assert servers() == []


async def test_a_gguf_repository_gives_its_q4_k_m_file(hub, settings, tiny_gguf):
    hub.repos["lab/tiny-GGUF"] = {"tiny-Q8_0.gguf": b"not this", "tiny-Q4_K_M.gguf": tiny_gguf.read_bytes()}
    assert (await start("local:lab/tiny-GGUF", settings)).llm.context_tokens == 2048


async def test_another_architecture_is_refused_before_its_weights_are_fetched(hub, settings):
    hub.repos["lab/other"] = tiny_llama(architectures=["Phi3ForCausalLM"])
    with pytest.raises(ModelUnavailable, match=r"local:lab/other.*Phi3ForCausalLM"):
        await start("local:lab/other", settings)
    assert not any("safetensors" in path for path in hub.requests)


async def test_a_failed_conversion_leaves_no_model(hub, settings):
    files = tiny_llama()
    hub.repos["lab/short"] = files | {"model.safetensors": files["model.safetensors"][:-100]}
    with pytest.raises(ModelUnavailable, match="damaged"):
        await start("local:lab/short", settings)
    assert [path.name for path in (settings.cache_dir / "models").iterdir() if path.suffix != ".lock"] == []


@pytest.mark.parametrize(
    ("name", "message"),
    [("lab/nonesuch", "does not serve it"), ("a/b/c", "neither a repository"), ("gone.gguf", "no model file")],
)
async def test_an_unknown_name_is_explained(name, message, hub, settings):
    with pytest.raises(ModelUnavailable, match=message):
        await start(f"local:{name}", settings)


async def test_a_damaged_file_is_explained(tmp_path, settings):
    (tmp_path / "page.gguf").write_text("<html>Not found</html>")
    with pytest.raises(ModelUnavailable, match=r"Cannot start.*page.gguf is damaged"):
        await start(f"local:{tmp_path / 'page.gguf'}", settings)


async def test_the_server_is_on_loopback_and_needs_its_key(tiny_gguf, settings):
    async with serve("tiny", tiny_gguf, "the-key", settings, no_progress) as address:
        assert address.startswith("http://127.0.0.1:")
        assert httpx.post(f"{address}/completion", json={"prompt": "a"}, trust_env=False).status_code == 401


async def test_a_crash_is_explained(tiny_gguf, settings, prompt, calls):
    async with get_llm(f"local:{tiny_gguf}", settings) as choice:
        (server,) = servers()
        server.kill()
        with pytest.raises(ModelUnavailable, match="has stopped"):
            await choice.llm.text(prompt, max_tokens=5, record=calls)


async def test_cancelling_during_a_fetch_leaves_no_process(hub, settings):
    hub.repos["lab/tiny"] = tiny_llama()
    task = asyncio.create_task(start("local:lab/tiny", settings, lambda *_: task.cancelling() or task.cancel()))
    with pytest.raises(asyncio.CancelledError):
        await task
    assert servers() == []


def test_the_server_ends_when_its_parent_is_killed(tiny_gguf):
    script = """
import asyncio, sys
from datamind.config import LLMSettings
from datamind.llm import get_llm
async def main():
    async with get_llm(sys.argv[1], LLMSettings()):
        print("ready", flush=True)
        await asyncio.sleep(60)
asyncio.run(main())
"""
    with subprocess.Popen([sys.executable, "-c", script, f"local:{tiny_gguf}"], stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline() == b"ready\n"
        (server,) = servers(parent.pid)
        parent.kill()
    _, left = psutil.wait_procs([server], timeout=5)
    # In a container without an init process, nothing collects an orphan.
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in left)
