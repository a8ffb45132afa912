import json
import subprocess
import sys

import psutil

from tests.app.server import eventually

NOISY_HOOK = """
import atexit, os, subprocess
print("on import")
atexit.register(print, "at exit")

def noisy(call):
    os.write(1, b"from a library\\n")
    subprocess.run("cat; echo from a child", shell=True)
"""


def test_only_protocol_reaches_stdout_and_term_ends_the_sandbox(tmp_path, monkeypatch, penguins):
    (tmp_path / "hooks.py").write_text(NOISY_HOOK)
    (tmp_path / "mcp.py").write_text("raise SystemExit('The project shadowed the SDK.')")
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("DATAMIND__TOOLS__HOOKS", "hooks.py:noisy")
    monkeypatch.setenv("TMPDIR", str(temporary))
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    script = {"dataset": "penguins", "script": "open('started', 'w'); import time; time.sleep(100)"}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "dataset_run_script", "arguments": script}},
    ]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-m", "datamind.mcp"], text=True, **pipes) as server:
        print("not JSON", file=server.stdin)
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
        eventually(lambda: server.poll() is not None or list(temporary.glob("*/*/started")))
        children = psutil.Process(server.pid).children(recursive=True)
        server.terminate()
        server.wait(60)
        stdout, stderr = server.communicate()

    assert server.returncode == 0, stderr
    assert {json.loads(line)["jsonrpc"] for line in stdout.splitlines()} == {"2.0"}
    assert all(noise in stderr for noise in ("on import", "from a library", "from a child", "at exit"))
    assert "Traceback" not in stderr
    assert children
    eventually(lambda: not any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in children))
    assert list(temporary.glob("datamind-*")) == []
