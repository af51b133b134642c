import os
import shutil

import pytest


class Site:
    """A folder on the path of the processes that a test starts, where packages lie as pip would leave them."""

    def __init__(self, folder):
        self.folder = folder

    def install(self, package, source, key="tightrope"):
        (self.folder / f"{package}.py").write_text(source, encoding="utf-8")
        info = self.folder / f"{package}-2.0.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 2.0\n")
        (info / "entry_points.txt").write_text(f"[greffier.games]\n{key} = {package}:SYSTEM\n")

    def uninstall(self, package):
        (self.folder / f"{package}.py").unlink()
        shutil.rmtree(self.folder / f"{package}-2.0.dist-info")


@pytest.fixture
def site(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("site")
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    return Site(folder)
