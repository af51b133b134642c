import argparse
import tempfile
from pathlib import Path

from benchmarks import growth, memory, moves, throughput

PARTS = ("throughput", "growth", "moves", "memory")

parser = argparse.ArgumentParser(prog="make bench ARGS=")
parser.add_argument("--only", choices=PARTS)
parser.add_argument("--rounds", type=int, default=5, help="how many turns each server takes")
parser.add_argument("--chart", type=Path, help="write the throughput chart to this SVG file")
options = parser.parse_args()

with tempfile.TemporaryDirectory(prefix="greffier-bench-") as folder:
    scratch = Path(folder)
    if options.only in (None, "throughput"):
        figures = throughput.measure(scratch, options.rounds)
        throughput.report(figures)
        if options.chart:
            options.chart.write_text(throughput.chart(figures))
    if options.only in (None, "growth"):
        growth.measure(scratch)
    if options.only in (None, "moves"):
        moves.measure(scratch)
    if options.only in (None, "memory"):
        memory.measure(scratch)
