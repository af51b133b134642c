import argparse
import tempfile
from pathlib import Path

from benchmarks import (
    amendments,
    audit,
    backups,
    crowd,
    definitions,
    erasures,
    fairness,
    forum,
    full_tables,
    growth,
    holds,
    host,
    largest,
    memory,
    moves,
    organisers,
    phone,
    push,
    read_models,
    reports,
    signing,
    size,
    throughput,
    write_path,
)

TABLES = {"growth": growth, "reports": reports, "fairness": fairness, "crowd": crowd, "amendments": amendments}
TABLES |= {"moves": moves, "forum": forum, "phone": phone, "memory": memory, "size": size}
TABLES |= {"full_tables": full_tables, "largest": largest, "definitions": definitions, "host": host}
TABLES |= {"backups": backups, "read_models": read_models, "erasures": erasures, "organisers": organisers}

parser = argparse.ArgumentParser(prog="make bench ARGS=")
parser.add_argument("--only", choices=["throughput", "write_path", "audit", "signing", "push", "holds", *TABLES])
parser.add_argument("--rounds", type=int, default=9, help="how many turns each side takes, where two are compared")
parser.add_argument("--chart", type=Path, help="write the throughput chart to this SVG file")
parser.add_argument("--seed", type=int, default=0, help="of the search for the worst inputs, in holds")
parser.add_argument("--keep", action="store_true", help="let what that search finds replace the inputs that it beats")
options = parser.parse_args()

with tempfile.TemporaryDirectory(prefix="greffier-bench-") as folder:
    scratch = Path(folder)
    if options.only in (None, "throughput"):
        figures = throughput.measure(scratch, options.rounds)
        throughput.report(figures)
        if options.chart:
            options.chart.write_text(throughput.chart(figures))
    for name, table in (("write_path", write_path), ("audit", audit), ("signing", signing), ("push", push)):
        if options.only in (None, name):
            print()
            table.measure(scratch, options.rounds)
    if options.only in (None, "holds"):
        print()
        holds.measure(scratch, options.seed, keep=options.keep)
    for name, table in TABLES.items():
        if options.only in (None, name):
            print()
            table.measure(scratch)
