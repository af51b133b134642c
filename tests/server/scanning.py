"""The law of the read models: each answer equals what reading the whole journal gives."""

import re
from collections import Counter
from dataclasses import replace
from functools import cache
from random import Random

from greffier_domain.aggregates.character import Character
from greffier_domain.aggregates.duel import Duel
from greffier_domain.refusals import Refused
from greffier_domain.support.keys import Key
from greffier_domain.support.names import fold
from greffier_projections.read_models.postings import candidates
from greffier_projections.reports.log import Log
from greffier_projections.views.filters import Filters
from greffier_projections.views.sessions import session_spans
from greffier_projections.views.sheet_history import Field, Moment, history_item
from greffier_projections.visibility import STRANGER, Viewer
from greffier_server.storage.queries.extracts import read_log
from greffier_server.storage.queries.finding import Finder
from greffier_server.storage.queries.reading import Reader, marked
from tests.histories import next_move
from tests.tabletop import GM, Tabletop


def generated(game, seed, steps):
    """Random play with secrets and disputes, and a mask or an erasure now and then."""
    rng, table = Random(seed), Tabletop(game, seed=seed)
    villain = table.pregens(owner=table.join("ana"))[-1]
    table.join("bob")
    table.play("character.update", {"character": villain, "hidden": True, "alias": "L’inconnu"})
    secret = table.play("roll", {"notation": "d8", "character": villain}, visibility="blind")
    table.play("reveal", {"entry": secret["seq"]})
    for step in range(steps):
        move = next_move(rng, table.state(), table.world.seq, table.entry, game, changes_secrecy=True)
        try:
            if step % 25 == 24:
                note = table.play("note", {"text": f"Secret n°{step} {'très' * rng.randrange(60)}"}, by="bob")
                table.play(rng.choice(["mask", "erase"]), {"entry": rng.choice([note["seq"], 3]), "reason": "Hors jeu"})
            elif move.type in ("undo", "correct", "reroll"):
                table.play(move.type, {**move.args, "drop": table.preview(move.type, move.args)["drop"]})
            else:
                table.play(move.type, move.args, by=move.by, **move.envelope)
        except Refused:
            continue
    return table


def disagreements(journal, seed=0):
    """The questions that get another answer from the read models than from the journal."""
    rng, world = Random(seed), journal.world(journal.seq)
    members = sorted(world.register.members, key=lambda member: member != GM)[:2]
    viewers = [STRANGER.under(world.register), *(Viewer.of(world.register, member) for member in members)]
    entries = list(marked(journal, journal.lines(1, journal.seq)))
    keys = sorted({record.on for entry, _ in entries for record in entry.events if record.on.id})
    finder = Finder(journal)
    having = cache(lambda word: set(candidates(finder.saying(f".{word}."), range(1, journal.seq + 1))))
    for viewer in viewers:
        reader = Reader(journal, viewer, rng.choice(["fr", "en"]))
        views = list(reader.views())
        for question, found, scanned in (
            *_statistics(reader, entries),
            *_duels(reader, world, entries, keys),
            *_words(views, having),
            *_searches(reader, views, keys, rng),
            *_histories(reader, views, keys, rng),
            *_logs(Log(journal, world, viewer, reader.language), reader, entries, keys, rng),
        ):
            if found != scanned:
                yield viewer.id, question, found, scanned


def _some(rng, choices, count):
    return rng.sample(sorted(choices), min(count, len(choices)))


def _statistics(reader, entries):
    for session in (None, *session_spans(reader.journal)):
        faces, names = Counter(), {}
        for entry, marks in entries[session["first"] - 1 : session["last"]] if session else entries:
            for die in entry.dice if reader.viewer.sees_entry(entry, marks) else ():
                if die.from_seq is None:
                    faces[entry.member, die.sides, die.source, die.face] += 1
                    names[entry.member] = entry.names[entry.member]
        finder = Finder(reader.journal)
        throws = list(finder.throws(reader.viewer, session))
        yield session, {(each.member, *die): n for each in throws for die, n in each.faces.items()}, dict(faces)
        yield session, {each.member: each.latest[1] for each in throws}, names
        yield session, session and finder.session(session["id"]), session


def _duels(reader, world, entries, keys):
    """From each duel's own stream, and the entries that the viewer sees."""
    viewer, journal, seen, scores = reader.viewer, reader.journal, {}, Counter()
    for key in (key for key in keys if key.kind == "duel"):
        duel = journal.part(Duel, key).current
        fighters = (
            {each: journal.part(Character, Key.character(each)).current for each in duel.characters} if duel else {}
        )
        told = (
            viewer.sees_entry(entry, marks)
            for entry, marks in entries
            if any(record.on == key and record.type != "Restored" for record in entry.events)
        )
        is_own = any(fighter.owner == viewer.member for fighter in fighters.values())
        if duel and all(map(viewer.knows, fighters.values())) and (is_own or any(told)):
            seen[key.id] = (
                duel.status,
                duel.turn,
                duel.winner,
                {each: re.sub(r"\[…[\d.]+]", "Nameless character", viewer.name_of(c)) for each, c in fighters.items()},
            )
            scores.update((each, each == duel.winner) for each in fighters if duel.winner)
    duel_queries = Finder(journal).duel_queries(world, viewer)
    for statuses in (("challenged", "open", "ended"), ("open",)):
        for character in (None, *sorted({each for *_, names in seen.values() for each in names})[:2]):
            listed, page = [], {"more": True}
            while page["more"]:
                before = listed[-1]["seq"] if listed else None
                page = duel_queries.duels(statuses, character=character, duel=None, before=before, limit=2)
                listed += page["duels"]
            found = sorted((d["id"], (d["status"], d.get("turn"), d.get("winner"), d["names"])) for d in listed)
            wanted = (item for item in seen.items() if item[1][0] in statuses and character in (None, *item[1][3]))
            yield (statuses, character), found, sorted(wanted)
    counted = {
        (each["character"], won): each["wins" if won else "losses"]
        for each in duel_queries.standings()
        for won in (0, 1)
    }
    yield "standings", +Counter(counted), scores


def _words(views, having):
    for view in views:
        words = re.findall(r"[^\W_]+", fold(view.get("text", "")))
        yield view.get("text"), [word for word in words if view["seq"] in having(word)], words


def _searches(reader, views, keys, rng):
    shown = [view for view in views if "text" in view]
    asked = [Filters(**{"duel" if key.kind == "duel" else "character": key.id}) for key in _some(rng, keys, 4)]
    asked += [Filters(author=member) for member in _some(rng, {view["author"] for view in shown}, 1)]
    types = {name for view in shown for name in (view["command"]["type"], *(e["type"] for e in view["events"]))}
    asked += [Filters(type=name) for name in sorted(types)]
    for view in rng.choices(shown, k=4):
        start = rng.randrange(len(view["text"]))
        asked.append(Filters(text=view["text"][start : start + rng.choice([4, 25, 120])].upper()))
    asked.append(replace(asked[-1], author=shown[-1]["author"]))
    for filters in asked:
        scanned = [view["seq"] for view in views if filters.matches(view, lambda seq: views[seq - 1])]
        backwards = rng.random() < 0.5
        found = [view["seq"] for view in reader.views(filters=filters, backwards=backwards)]
        yield filters, found, scanned[:: -1 if backwards else 1]


def _histories(reader, views, keys, rng):
    for key in _some(rng, [key for key in keys if key.kind == "character"], 1):
        moments = {}
        for seq, was, became in reader.journal.until(0).part(Character, key).follow(reader.journal.stream(key)):
            moments[seq] = Moment(moments[seq].before if seq in moments else was, became)
        later = list(moments.values())[1:]
        changed = sorted({change["field"] for moment in later for change in moment.changes(reader.viewer)})
        paths = [rng.choice([path, f"{path}.0", f"{path}.1.name"]) for path in rng.choices(changed or ["notes"], k=3)]
        for field in (None, *(Field.of(path, reader.character(key.id), reader.viewer) for path in paths)):
            changes = ((seq, moment.changes(reader.viewer, field)) for seq, moment in reversed(moments.items()))
            reading = (key, reader.journal.games, reader.viewer, reader.language, field)
            items = (
                history_item(views[seq - 1], some, moments[seq].moved(*reading))
                for seq, some in changes
                if some or not field
            )
            yield (key, field), list(reader.sheet_history(key.id, field)), [item for item in items if item]


def _logs(log, reader, entries, keys, rng):
    for filters in (Filters(character=key.id) for key in _some(rng, keys, 1)):
        scanned = log.lines(0, entries, lambda view, filters=filters: filters.matches(view, reader.entry))
        yield filters, list(read_log(log, reader.journal, range(1, len(entries) + 1), filters)), list(scanned)
