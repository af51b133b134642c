"""Play at tables whose every member is subscribed at a push service that never answers, beside tables with nobody."""

from statistics import median

from benchmarks.load import AS_THE_BROWSER, cpu_seconds, drive, greffier_tables, wait_for_read_models
from tests.pushing import SILENCE, PushService
from tests.serving import FreshServer, Member, eventually

TABLES, MOVES = 10, 300
FIGURES = ("per_second", "p50_ms", "p99_ms", "cpu")
A_REQUEST = {"command": {"type": "roll", "args": {"notation": "d6"}}}


def _members(server, table):
    return [Member(server, table["id"], None, seat["token"], None) for seat in table["seats"]]


def _round(server, tables):
    """Every player is first asked for a roll that they never make, so each subscriber is due a post."""
    cpu = cpu_seconds(server)
    for table in tables:
        _members(server, table)[0].play("request", A_REQUEST)
    figures = drive("greffier", tables, MOVES, AS_THE_BROWSER)
    wait_for_read_models(server, tables, _members(server, tables[0])[0].get("me")["seq"])
    return figures | {"cpu": cpu_seconds(server) - cpu}


def measure(scratch, rounds):
    with PushService() as service:
        settings = {"push_stand_in": service.url, "push_delay": 0, "backups": "off"}
        with (
            FreshServer(scratch / "unsubscribed.sqlite3", **settings) as quiet,
            FreshServer(scratch / "subscribed.sqlite3", **settings) as subscribed,
        ):
            tables = {server: greffier_tables(server, count=TABLES) for server in (quiet, subscribed)}
            for member in (member for table in tables[subscribed] for member in _members(subscribed, table)):
                service.browser(*[SILENCE] * rounds).subscribe(member)
            turns = [
                {server: _round(server, tables[server]) for server in (quiet, subscribed)[:: (-1) ** number]}
                for number in range(rounds)
            ]
            posts = eventually(lambda: sum(len(browser.posts) for browser in service.browsers.values()))

    print(
        "| Subscribed | Commands a second | Median wait | 99th percentile | Server's CPU |",
        "| --- " * 5 + "|",
        sep="\n",
    )
    for name, server in (("Nobody", quiet), ("Everyone", subscribed)):
        speed, usual, worst, cpu = (median(turn[server][of] for turn in turns) for of in FIGURES)
        print(f"| {name} | {speed:,.0f} | {usual:.1f} ms | {worst:.1f} ms | {cpu:.1f} s |")
    ratios = (median(turn[subscribed][of] / turn[quiet][of] for turn in turns) for of in FIGURES)
    print(f"| Median of the rounds' ratios | {' | '.join(f'{ratio:.2f}x' for ratio in ratios)} |")
    print(f"\n{posts} posts were left unanswered.")
