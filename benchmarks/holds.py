"""The longest that one input keeps a real server's event loop from running: a seeded search, and the worst so far."""

import json
import secrets
import time
from itertools import count
from random import Random
from statistics import median

from benchmarks.probed import ProbedServer
from tests import costly

SEARCH_SECONDS, PARENTS, ROUNDS = 60, 5, 3
_SALTS = count(1)


def cost_of(server, recipe):
    """Each command is previewed, then sent, over HTTP and the socket in turn. That socket asks for moves."""
    gm, salt = server.campaign(costly.game_of(recipe)), next(_SALTS)
    with gm.socket(waiting=True) as socket:

        def send(type, args):
            if salt % 2:
                reply = gm.send(type, args)
                assert reply.status_code < 500, reply.text
                return reply.json()["entry"]["result"] if reply.is_success else None
            socket.send({"type": "command", "command": {"id": secrets.token_hex(8), "type": type, "args": args}})
            answer = socket.receive("result", "error")
            return gm.get(f"entries/{answer['seq']}")["entry"]["result"] if answer["type"] == "result" else None

        def preview_and_send(type, args):
            result = send(type, args)
            assert gm.send(type, args, route="preview").status_code < 500
            return result

        socket.receive("state")
        with server.costing() as cost:
            costly.play(recipe, preview_and_send, salt)
    return cost


def search(server, kind, seed, seconds):
    """It changes a few genes of one of the costliest recipes so far, by either measure, or draws a new one."""
    rng, genes, tried, deadline = Random(f"{kind} {seed}"), costly.GENES[kind], [], time.monotonic() + seconds

    def worst(measure):
        return sorted(tried, key=lambda each: -getattr(each[1], measure))

    while time.monotonic() < deadline:
        recipe = {"kind": kind} | {gene: rng.choice(values) for gene, values in genes.items()}
        if len(tried) > 4 * PARENTS and rng.random() < 0.7:
            parent, _ = rng.choice(worst(rng.choice(["hold", "cpu"]))[:PARENTS])
            recipe = parent | {gene: recipe[gene] for gene in rng.sample(sorted(genes), rng.randint(1, 3))}
        if all(recipe != earlier for earlier, _ in tried):
            tried.append((recipe, cost_of(server, recipe)))
    print(f"{len(tried)} {kind}s tried")
    return {f"The {kind} that {how}": worst(measure)[0][0] for measure, how in _MEASURES.items()}


_MEASURES = {"hold": "holds the loop longest", "cpu": "takes the most CPU"}


def _worst_of_rounds(server, recipe):
    """One round's CPU may include read models that catch up with earlier inputs."""
    costs = [cost_of(server, recipe) for _ in range(ROUNDS)]
    return {"hold": max(cost.hold for cost in costs), "cpu": median(cost.cpu for cost in costs)}


def measure(scratch, seed=0, *, keep=False):
    """With `keep`, what is found replaces the kept inputs that it beats."""
    inputs = costly.worst_inputs()
    with ProbedServer(scratch / "holds.sqlite3", backups="off") as server:
        found = {}
        for kind in costly.GENES:
            found |= search(server, kind, seed, SEARCH_SECONDS)
        costs = {title: _worst_of_rounds(server, recipe) for title, recipe in inputs.items()}
        for title, recipe in found.items():
            cost, by = _worst_of_rounds(server, recipe), "hold" if title.endswith(_MEASURES["hold"]) else "cpu"
            if title not in costs or cost[by] > costs[title][by]:
                inputs[title], costs[title] = recipe, cost
    print("\n| Input | Longest hold | CPU in all |\n| --- | --- | --- |")
    for title, cost in costs.items():
        print(f"| {title} | {cost['hold']:.0f} ms | {cost['cpu'] / 1000:.2f} s |")
    if keep:
        lines = (f"  {json.dumps(title)}: {json.dumps(recipe, ensure_ascii=False)}" for title, recipe in inputs.items())
        costly.WORST.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
