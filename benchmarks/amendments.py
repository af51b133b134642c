"""What a reroll costs in each game, near and far, against the undo of the same roll, on random play."""

import re
from statistics import median

from benchmarks.growth import ms
from greffier_kit import Playtest
from greffier_kit.histories import histories
from tests.histories import moves_of
from tests.installed import GAMES
from tests.serving import FreshServer, Member, greffier

TRIES, DISTANCES, ROLLS = 1_600, (20, 1_000), 9


def imported(server, game, scratch):
    [history] = histories(Playtest(GAMES.system(game), moves_of(game), stored=scratch, seeds=1, tries=TRIES))
    (file := scratch / f"{game}.jsonl").write_bytes(history.table.export().read())
    token = re.search(r"#token=(\S+)", greffier("import", file, database=server.database).stdout)[1]
    return Member(server, history.table.id, "gm", token, {})


def timed(gm, seq):
    """The previews of its undo and of its reroll, then the reroll itself, which is taken back."""
    args, replies = {"entry": seq, "reason": "Cocked die"}, []
    undoing = ms(lambda: gm.preview("undo", args))
    foreseeing = ms(lambda: replies.append(gm.preview("reroll", args)))
    rerolling = ms(lambda: replies.append(gm.play("reroll", args | {"drop": replies[0]["drop"]})))
    back = {"entry": replies[1]["seq"], "reason": "Cocked die"}
    gm.play("undo", back | {"drop": gm.preview("undo", back)["drop"]})
    return undoing, foreseeing, rerolling


def measure(scratch):
    print("| Game | Entries back | Undo’s preview | Reroll’s preview | The slowest | Reroll | Against the undo |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    for game in GAMES.systems:
        with FreshServer(scratch / f"amendments-{game}.sqlite3") as server:
            gm = imported(server, game, scratch)
            entries = gm.entries()
            standing = (each for each in entries if each["status"] == "standing" and each["dice"])
            rolls = [each["seq"] for each in standing if each["command"]["type"].startswith(game)]
            for distance in DISTANCES:
                nearest = sorted(rolls, key=lambda seq: abs(len(entries) - distance - seq))[:ROLLS]
                undoing, foreseeing, rerolling = zip(*(timed(gm, seq) for seq in nearest), strict=True)
                figures = (median(undoing), median(foreseeing), max(foreseeing), median(rerolling))
                cells = " | ".join(f"{figure:,.0f} ms" for figure in figures)
                print(f"| {game} | {distance:,} | {cells} | {figures[1] / figures[0]:.1f}x |", flush=True)
