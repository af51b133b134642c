"""An entry as a preview, a history or a digest quotes it."""

from greffier_domain.support.merge import Json

_PARTS = ("seq", "hidden", "at", "author_name", "text", "parts", "remarks")


def in_parts(view: Json) -> Json:
    played = {"type": view.get("rule", view["command"]["type"])} if "command" in view else {}
    return {name: view[name] for name in _PARTS if name in view} | played
