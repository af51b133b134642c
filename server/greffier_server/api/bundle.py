"""The browser table's files, as Vite makes them of `server/web`."""

import hashlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import orjson
from jinja2 import Environment

from greffier_server.protocol.problems import NOT_BUILT

FOLDER = Path(__file__).parents[1] / "static"
MEDIA_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
}
_ENTRY = "src/main.tsx"
_WORKER = "src/device/service-worker.ts"


@dataclass(frozen=True)
class File:
    body: bytes
    media_type: str
    is_immutable: bool = False
    """Its name holds a hash of its content."""


@dataclass(frozen=True)
class Bundle:
    home: str
    table: str
    worker: File
    files: dict[str, File]


def current() -> Bundle:
    """It is read again once it has been rebuilt, as by `make dev`."""
    try:
        return _read((FOLDER / "manifest.json").stat().st_mtime_ns)
    except (FileNotFoundError, orjson.JSONDecodeError):
        raise NOT_BUILT() from None


@lru_cache(1)
def _read(built_at: int) -> Bundle:
    manifest = (FOLDER / "manifest.json").read_bytes()
    template = (FOLDER / "index.html").read_bytes()
    chunks = orjson.loads(manifest)
    hashed = {
        name for each in chunks.values() for name in (each["file"], *each.get("css", ()), *each.get("assets", ()))
    }
    names = hashed | {path.name for path in FOLDER.iterdir() if path.suffix in MEDIA_TYPES}
    files = {name: File((FOLDER / name).read_bytes(), MEDIA_TYPES[Path(name).suffix], name in hashed) for name in names}
    worker = files.pop(chunks[_WORKER]["file"])

    version = hashlib.sha256(manifest + template).hexdigest()[:16]
    kept = ["icon.svg", *sorted(hashed & files.keys())]
    prelude = b"const BUNDLE = %b;\n" % orjson.dumps({"version": version, "files": kept})
    files["version.txt"] = File(version.encode(), MEDIA_TYPES[".txt"])

    *imported, entry = _with_imports(chunks, _ENTRY, set())
    page = Environment(autoescape=True).from_string(template.decode())
    links = {
        "version": version,
        "script": entry["file"],
        "imports": [each["file"] for each in imported],
        "styles": list(dict.fromkeys(name for each in (*imported, entry) for name in each.get("css", ()))),
    }
    # Links are relative, for a proxy with a prefix.
    home, table = (page.render(root=root, **links) for root in (".", ".."))
    return Bundle(home, table, File(prelude + worker.body, worker.media_type), files)


def _with_imports(chunks: dict[str, Any], key: str, seen: set[str]) -> list[dict[str, Any]]:
    """What a chunk needs before it can run, and then the chunk."""
    if key in seen:
        return []
    seen.add(key)
    needed = [each for name in chunks[key].get("imports", ()) for each in _with_imports(chunks, name, seen)]
    return [*needed, chunks[key]]
