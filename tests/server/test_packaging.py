"""The app's launcher and its list of licences. `.ci/app` and `.ci/windows` build the app, and play with it."""

import os
import sqlite3
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import SimpleNamespace

import certifi
import pytest
import segno

APP = Path(__file__).parents[2] / "server/app"


def load(name):
    module = module_from_spec(spec := spec_from_file_location(name, APP / f"{name}.py"))
    spec.loader.exec_module(module)
    return module


@pytest.fixture
def launch(monkeypatch):
    """With a `sys` and an environment of its own. `done` has each command that it ran and each program it started."""
    launch = load("launch")
    launch.done = []
    launch.sys = SimpleNamespace(platform="linux", argv=["greffier"], executable="greffier")
    launch.main = lambda: launch.done.append(launch.sys.argv[1:])
    launch.subprocess = SimpleNamespace(DEVNULL=None, Popen=lambda command, **_: launch.done.append(command))
    monkeypatch.setattr(os, "environ", dict(os.environ))
    return launch


@pytest.mark.parametrize(("args", "run"), [([], ["app"]), (["verify", "a b"], ["verify", "a b"])])
def test_it_is_the_command_line_and_by_default_the_app(launch, args, run):
    launch.sys.argv += args
    launch.launch()
    assert launch.done == [run]


@pytest.mark.parametrize(("saved", "left"), [({}, None), ({"LD_LIBRARY_PATH_ORIG": "/mine"}, "/mine")])
def test_other_programs_get_the_library_path_that_the_user_had(launch, saved, left):
    os.environ = environment = {"LD_LIBRARY_PATH": "/app/_internal:/mine", **saved}
    launch.launch()
    assert (environment.get("LD_LIBRARY_PATH"), environment.get("LD_LIBRARY_PATH_ORIG")) == (left, None)


def test_on_macos_it_goes_on_in_another_process_unless_it_has_a_terminal(launch):
    for has_terminal in (False, True):
        launch.sys.platform, launch.sys.stdout = "darwin", SimpleNamespace(isatty=has_terminal.__bool__)
        launch.launch()
    assert launch.done == [["greffier", "app"], ["app"]]


def test_it_brings_certificates_only_to_a_machine_where_none_is_found(launch, tmp_path):
    launch.ssl = SimpleNamespace(get_default_verify_paths=lambda: SimpleNamespace(cafile=None, capath=str(tmp_path)))
    launch.provide_certificates(lacking := {})
    (tmp_path / "own.pem").touch()
    launch.provide_certificates(provided := {})
    assert (lacking, provided) == ({"SSL_CERT_FILE": certifi.where()}, {})


def test_the_licences_are_those_of_what_is_carried(tmp_path):
    licences = load("licences")
    licences.distributions = lambda: map(licences.Distribution.from_name, ["segno", "pytest"])
    text = licences.licences([Path(segno.__file__), Path(sqlite3.__file__)], [tmp_path / "libnowhere.so"])
    assert [words in text for words in ("Python Software Foundation", "Lars Heuer", "libnowhere.so")] == [True] * 3
    assert "pytest" not in text
