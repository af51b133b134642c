"""A digest of the code that builds read models. Any change to how entries are worded makes the word index stale."""

import sys
from collections.abc import Iterator
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

import greffier_projections
from greffier_domain.journal.games import Games
from greffier_projections.read_models.journal_scan import folded

_TEXTS = {".py", ".json", ".toml", ".yaml", ".yml", ".csv", ".tsv", ".txt", ".po"}


@lru_cache(maxsize=8)
def source_digest(games: Games) -> str:
    """A digest of the source of the projections, and of every package that the commands come from."""
    digest = sha256()
    for source in _sources(games):
        digest.update(source)
    return digest.hexdigest()[:16]


@lru_cache(maxsize=1)
def wording_of(games: Games) -> str:
    """That source, folded. It has every word that a description adds to what an entry holds."""
    return " ".join({word for source in _sources(games) for word in folded(source).split()})


def _sources(games: Games) -> Iterator[bytes]:
    modules = {greffier_projections.__name__, *(command.__module__ for command in games.commands.values())}
    for name in sorted({module.partition(".")[0] for module in modules}):
        if file := getattr(sys.modules.get(name), "__file__", None):
            path = Path(file)
            files = sorted(path.parent.rglob("*.*")) if path.stem == "__init__" else [path]
            yield from (each.read_bytes() for each in files if each.suffix in _TEXTS)
