import shlex
import sys
import tomllib

import pytest

from datamind.extras import EXTRAS, missing_extra
from tests.conftest import ROOT

PYTHON = "/Ana's work/.venv/bin/python"


def test_each_extra_is_installed_as_the_project_declares_it():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    assert {extra: [requirement] for extra, requirement in EXTRAS.items()} == declared


@pytest.mark.parametrize(
    ("has_pip", "install"),
    [(True, [PYTHON, "-m", "pip", "install"]), (False, ["uv", "pip", "install", "--python", PYTHON])],
)
def test_the_command_installs_into_the_running_python(has_pip, install, monkeypatch):
    monkeypatch.setattr(sys, "executable", PYTHON)
    monkeypatch.setattr("datamind.extras.find_spec", lambda _name: has_pip)

    command = missing_extra("postgres", "This").split("`")[1]

    assert shlex.split(command) == [*install, EXTRAS["postgres"]]
    # Unquoted, a shell would take the version's `>` for a redirection.
    assert command.endswith(f" '{EXTRAS['postgres']}'")
