"""An evaluation of Arm's telemetry files that shares nothing with pmukit's: exact fractions."""
import ast
import json
import operator
import random
from fractions import Fraction

OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul,
             ast.Div: operator.truediv}


def specifications(shared_data):
    """(core with its revision, specification) for each file that is of a core."""
    for path in sorted(shared_data.glob("arm-telemetry/metrics/*_pmu.json")):
        if "sme2" not in path.name:
            spec = json.loads(path.read_text())
            core = "{product_name}:r{major_revision}p{minor_revision}"
            yield core.format(**spec["product_configuration"]), spec


def evaluate(formula, counts):
    def value(node):
        match node:
            case ast.BinOp(left, op, right):
                return OPERATORS[type(op)](value(left), value(right))
            case ast.Name(name):
                return Fraction(counts[name])
            case ast.Constant(number):
                return Fraction(number)
        raise ValueError(ast.dump(node))

    return float(value(ast.parse(formula, mode="eval").body))


def random_counts(spec, seed):
    """Odd seeds give any sizes. Even ones give fewer stalls than cycles, as top-down needs."""
    draw = random.Random(seed)
    counts = {name: int(10 ** draw.uniform(8, 10)) for name in spec["events"]}
    if seed % 2 == 0:
        cycles = draw.randrange(10 ** 11, 10 ** 12)
        counts |= {name: int(cycles * draw.uniform(1.2, 2))
                   for name in counts if name.startswith("STALL_SLOT")}
        counts |= {"CPU_CYCLES": cycles}
        if "IMP_WFX_CLOCK_CYCLES" in counts:
            counts["IMP_WFX_CLOCK_CYCLES"] = draw.randrange(10 ** 7)
    return counts
