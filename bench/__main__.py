"""Run the benchmarks of the named topics, or of all, and print a Markdown table for each."""
import importlib
import pkgutil
import sys

from bench import topics
from bench.row import HEADINGS, Row


def print_table(rows: list[Row]) -> None:
    lines = [HEADINGS] + [row.cells() for row in rows]
    widths = [max(map(len, column)) for column in zip(*lines)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        print("| " + " | ".join(cell.ljust(width) for cell, width in zip(line, widths)) + " |")


def main() -> None:
    known = [module.name for module in pkgutil.iter_modules(topics.__path__)]
    for topic in sys.argv[1:] or known:
        if topic not in known:
            sys.exit(f"no benchmark topic '{topic}'; there are: {', '.join(known)}")
        print(f"\n## {topic}\n", flush=True)
        print_table(importlib.import_module(f"bench.topics.{topic}").measure())


if __name__ == "__main__":
    main()
