import json
import os
import subprocess
import sys

LOAD = "import sys, pathlib, datamind.sandbox.fonts as f; print(*f.load_fonts(pathlib.Path(sys.argv[1])), sep='\\n')"


def test_the_font_list_is_reused_until_a_font_is_installed(tmp_path):
    def load(name):
        environment = os.environ | {"HOME": str(tmp_path), "MPLCONFIGDIR": str(tmp_path / name)}
        return subprocess.check_output([sys.executable, "-c", LOAD, tmp_path / "cache"], env=environment, text=True)

    assert "DejaVuSans.ttf" in load("first")
    [saved] = (tmp_path / "cache").glob("*/fontlist*.json")
    listing = json.loads(saved.read_text())
    listing["ttflist"][0]["fname"] = "/only/in/the/saved/list.ttf"
    saved.write_text(json.dumps(listing))
    assert "/only/in/the/saved/list.ttf" in load("second")

    (tmp_path / ".fonts").mkdir()
    assert "/only/in/the/saved/list.ttf" not in load("third")
