"""The times of tools/study, read from Google Benchmark's files."""

import json
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean
from typing import Any

NAMED_KEMS_PATH = Path(__file__).resolve().parents[1] / "schemes" / "named.txt"
OPERATIONS = ("generate", "encapsulate", "decapsulate")
TARGETS = ("avx512_clmul", "avx512", "avx2", "neon", "portable")
LEVELS = ("-O0", "-O1", "-O2", "-O3", "-Os")
BASELINE_LEVEL = "-O2"


@dataclass(frozen=True)
class Measurement:
    """One KEM, on one target, at one level of optimisation."""

    group: str  # "kem", "composite" or "reference".
    name: str
    target: str  # For a reference, the version of Botan.
    level: str
    exchange_count: int
    times: tuple[float, ...]  # Median microseconds of each operation.
    public_key_size: int
    secret_key_size: int
    ciphertext_size: int

    @property
    def total_time(self) -> float:
        return sum(self.times)

    @property
    def wire_size(self) -> int:
        return self.public_key_size + self.ciphertext_size

    @property
    def label(self) -> str:
        """The name without revisions."""
        return re.sub(r" v\d\S*", "", self.name)

    @property
    def scheme(self) -> str:
        return re.split(r"-(?!ephemeral|KEM)", self.label)[0]


def merge_rounds(files: list[Path]) -> dict[str, Any]:
    """Returns the fastest round of each benchmark, as one document in Google Benchmark's format.

    Each name ends in its level of optimisation.
    """
    context = None
    rounds: dict[str, list[dict[str, Any]]] = {}
    for file in files:
        document = json.loads(file.read_text())
        level = "-" + file.name.partition(".")[0].partition("-")[2]
        if file.name.startswith(f"kems{BASELINE_LEVEL}"):
            context = document["context"]
        for run in document["benchmarks"]:
            name = "/".join([*run["name"].split("/")[:4], level])
            if run.get("error_occurred"):
                sys.exit(f"{name}: {run['error_message']}")
            rounds.setdefault(name, []).append(run)
    # Key generation is left out of the comparison, since its time depends on the random key.
    best_runs = [
        min(runs, key=lambda run: run["encapsulate"] + run["decapsulate"])
        | {"name": name, "run_name": name, "family_index": family}
        for family, (name, runs) in enumerate(rounds.items())
    ]
    return {"context": context, "benchmarks": best_runs}


def parse_measurement(run: dict[str, Any]) -> Measurement:
    _, group, name, target, level = run["name"].split("/")
    times = tuple(run[operation] for operation in OPERATIONS)
    sizes = (int(run[size]) for size in ("public_key", "secret_key", "ciphertext"))
    return Measurement(group, name, target, level, run["iterations"], times, *sizes)


class Study:
    def __init__(self, document: dict[str, Any]) -> None:
        measurements = [parse_measurement(run) for run in document["benchmarks"]]
        self.context: dict[str, Any] = document["context"]
        self.references = [
            measurement
            for measurement in measurements
            if measurement.group == "reference"
        ]
        self.composites = [
            measurement
            for measurement in measurements
            if measurement.group == "composite"
        ]
        self.grid = {
            (c.name, c.target, c.level): c for c in measurements if c.group == "kem"
        }
        self.targets = [t for t in TARGETS if any(c.target == t for c in measurements)]
        self.best_target = self.targets[0]
        # The baseline for all ratios: each KEM on the fastest target at BASELINE_LEVEL.
        self.kems = [
            measurement
            for measurement in self.grid.values()
            if (measurement.target, measurement.level)
            == (self.best_target, BASELINE_LEVEL)
        ]
        self.schemes: dict[str, list[Measurement]] = {}
        for kem in self.kems:
            self.schemes.setdefault(kem.scheme, []).append(kem)
        rows = [line.split("|") for line in NAMED_KEMS_PATH.read_text().splitlines()]
        self.security_levels = {
            row[0].strip(): row[1].strip() for row in rows if row[1:]
        }

    def compute_slowdown(
        self, kems: list[Measurement], target: str, level: str
    ) -> float:
        """Returns the geometric mean of the exchange times, relative to the baseline."""
        return geometric_mean(
            self.grid[kem.name, target, level].total_time / kem.total_time
            for kem in kems
        )

    def get_components(self, composite: Measurement) -> list[Measurement]:
        """Returns an empty list for a KEM that is not composite."""
        by_name = {measurement.name: measurement for measurement in self.composites}
        names = composite.name.split(" + ")
        return [by_name[name] for name in names] if len(names) > 1 else []
