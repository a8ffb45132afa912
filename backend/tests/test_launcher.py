"""When the launcher installs. The install itself is what CI's `make test` starts with."""

import importlib.machinery
import importlib.util
import shutil
import sys

import pytest

from tests.conftest import ROOT


def load_launcher(checkout):
    loader = importlib.machinery.SourceFileLoader("launcher", str(checkout / "datamind"))
    module = importlib.util.module_from_spec(importlib.util.spec_from_loader("launcher", loader))
    loader.exec_module(module)
    return module


@pytest.fixture
def installed(tmp_path):
    checkout = tmp_path / "checkout"
    (checkout / ".venv/bin").mkdir(parents=True)
    for name in ("datamind", "requirements.lock"):
        shutil.copy(ROOT / name, checkout)
    launcher = load_launcher(checkout)
    launcher.PYTHON.touch()
    assert not launcher.is_current()
    launcher.STAMP.write_text(launcher.fingerprint())
    assert launcher.is_current()
    return checkout


def test_a_changed_lock_needs_a_new_install(installed):
    (installed / "requirements.lock").write_text("rich==99.0\n")
    assert not load_launcher(installed).is_current()


def test_a_moved_checkout_needs_a_new_install(installed, tmp_path):
    assert not load_launcher(installed.rename(tmp_path / "moved")).is_current()


def test_what_can_be_imported_is_compiled_whatever_else_a_library_ships(installed):
    launcher, packages = load_launcher(installed), installed / ".venv/lib/python3/site-packages"
    launcher.PYTHON = sys.executable
    (packages / "library/tests").mkdir(parents=True)
    for name, code in {"a_template.py": "{% if x %}", "core.py": "x = 1", "tests/test_core.py": "x = 1"}.items():
        (packages / "library" / name).write_text(code)

    launcher.compile_bytecode()

    assert [file.name.partition(".")[0] for file in packages.rglob("*.pyc")] == ["core"]
