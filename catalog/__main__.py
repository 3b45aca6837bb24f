"""Write src/catalog/tables from the fact files."""
import sys
from pathlib import Path

from catalog.facts import FactError, Facts
from catalog.tables import generate

HERE = Path(__file__).resolve().parent

try:
    for name, source in generate(Facts(HERE)).items():
        (HERE.parent / "src/catalog/tables" / name).write_text(source)
except FactError as error:
    sys.exit(str(error))
