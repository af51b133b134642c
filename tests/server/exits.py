"""Everything that one member can read of a campaign, over every route that reads."""

import io
import zipfile

from greffier_projections.reports import FORMATS


def everything_read_by(member, *, characters=(), duels=(), game):
    """By request, the reply's text. Refusals count too."""
    head, client = member.get("state")["seq"], member.server.http
    sessions = [session["id"] for session in member.get("sessions")["sessions"]]
    paths = ["me", "state", "entries?limit=1000", "sessions", "waiting", "statistics", "export?view=mine"]
    paths += ["duels", "standings", "results", "results?view=mine", "results?of=standings&view=mine"]
    paths += [f"{route}{seq}" for seq in range(1, head + 1) for route in ("state?at=", "entries/", "entries?at=")]
    paths += [f"entries/{seq}/{part}" for seq in range(1, head + 1) for part in ("moved", "assurance")]
    paths += [f"log?format={name}{view}" for name in FORMATS for view in ("", "&view=mine")] + ["log?short=true"]
    paths += [f"log?format=html&view=mine&session={session}" for session in sessions]
    paths += [f"characters/export?system={game}&format={name}" for name in ("csv", "json", "xlsx")]
    paths += [f"characters/{character}/history" for character in characters]
    paths += [path.format(duel) for duel in duels for path in ("duels/{}", "duels/{}/turns", "log?duel={}")]
    replies = {path: member.request("GET", path) for path in paths}
    pages = [f"e/{seq}" for seq in range(1, head + 1)] + [f"d/{duel}" for duel in duels]
    pages += ["duels", "standings", *(f"f/{character}" for character in characters)]
    replies |= {page: client.get(f"/c/{member.campaign}/{page}") for page in pages}
    assert [path for path, reply in replies.items() if reply.status_code not in (200, 404)] == []
    with member.socket(after=0) as socket:
        frames = [socket.receive() for _ in range(head + 1)]
    return {path: _text(reply.content) for path, reply in replies.items()} | {"socket": str(frames)}


def _text(content):
    if zipfile.is_zipfile(io.BytesIO(content)):
        with zipfile.ZipFile(io.BytesIO(content)) as workbook:
            content = b"".join(workbook.read(name) for name in workbook.namelist() if "docProps" not in name)
    return content.decode()


def showing(read, *words):
    """The requests that showed any of the words."""
    return [path for path, text in read.items() if any(word in text for word in words)]
