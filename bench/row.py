"""One measured cost, beside its target and its peer."""
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    work: str
    ours: float
    unit: str = "instructions"
    target: float | None = None
    peer: str = ""
    peers_cost: float | None = None

    def cells(self) -> list[str]:
        verdict = "" if self.target is None else "met" if self.ours <= self.target else "MISSED"
        peer = f"{self.peer} {figure(self.peers_cost)}".strip()
        return [self.work, figure(self.ours), self.unit, figure(self.target), verdict, peer]


HEADINGS = ["Work", "pmukit", "Unit", "Target", "Result", "Peer"]


def figure(value: float | None) -> str:
    return "" if value is None else f"{value:,.0f}"
