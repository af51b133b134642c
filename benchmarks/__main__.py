import argparse
import tempfile
from pathlib import Path

from benchmarks import (
    amendments,
    audit,
    crowd,
    fairness,
    forum,
    growth,
    memory,
    moves,
    phone,
    reports,
    size,
    throughput,
)

TABLES = {"growth": growth, "reports": reports, "fairness": fairness, "crowd": crowd, "amendments": amendments}
TABLES |= {"moves": moves, "forum": forum, "phone": phone, "memory": memory, "size": size}

parser = argparse.ArgumentParser(prog="make bench ARGS=")
parser.add_argument("--only", choices=["throughput", "audit", *TABLES])
parser.add_argument("--rounds", type=int, default=9, help="how many turns each side takes, in throughput and audit")
parser.add_argument("--chart", type=Path, help="write the throughput chart to this SVG file")
options = parser.parse_args()

with tempfile.TemporaryDirectory(prefix="greffier-bench-") as folder:
    scratch = Path(folder)
    if options.only in (None, "throughput"):
        figures = throughput.measure(scratch, options.rounds)
        throughput.report(figures)
        if options.chart:
            options.chart.write_text(throughput.chart(figures))
    if options.only in (None, "audit"):
        print()
        audit.measure(scratch, options.rounds)
    for name, table in TABLES.items():
        if options.only in (None, name):
            print()
            table.measure(scratch)
