"""The numbers of any sheet, under the names by which a notation reads them."""

from collections.abc import Iterator

from greffier_domain.notation.syntax import key_of
from greffier_domain.support.pacing import paced
from greffier_domain.values import Json


def numbers_in(sheet: Json) -> dict[str, int]:
    """Each has its whole path, as in `domains.epee`, and every ending of it that no shorter path claims."""
    claims: dict[str, tuple[int, set[int]]] = {}
    for path, number in paced(_paths(sheet, ())):
        for start in range(len(path)):
            name = ".".join(path[start:])
            if name not in claims or start < claims[name][0]:
                claims[name] = (start, set())
            if start == claims[name][0]:
                claims[name][1].add(number)
    return {name: min(numbers) for name, (_, numbers) in paced(claims.items()) if len(numbers) == 1}


def _paths(data: object, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], int]]:
    """A named item of a list, such as a skill, also stands for its first number."""
    if type(data) is int:
        yield path, data
    elif isinstance(data, dict):
        for name, value in data.items():
            yield from _paths(value, (*path, key_of(name)))
    elif isinstance(data, list):
        for item in data:
            if isinstance(item, dict) and isinstance(item.get("name"), str):
                own = (*path, key_of(item["name"]))
                yield from [(own, value) for value in item.values() if type(value) is int][:1]
                yield from _paths(item, own)
