"""Write src/catalog/tables from the fact files."""
import shlex
from pathlib import Path

HERE = Path(__file__).parent
implementers, cores = [], []
for line in (HERE / "cores.txt").read_text().splitlines():
    match shlex.split(line, comments=True):
        case ["implementer", code, name]:
            implementers.append(f'\t{{ {code}, "{name}" }},\n')
        case ["core", part, name, _, _]:
            cores.append(f'\t{{ {code}, {part}, "{name}" }},\n')
(HERE.parent / "src/catalog/tables/cores.inc").write_text(
    "/* Generated from catalog/ by `python3 -m catalog`. Do not edit. */\n"
    f"static const struct implementer implementers[] = {{\n{''.join(implementers)}}};\n"
    f"static const struct pmk_core cores[] = {{\n{''.join(cores)}}};\n")
