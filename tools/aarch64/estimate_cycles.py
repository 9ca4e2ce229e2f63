"""Weights the block counts of qemu_plugin.cpp by llvm-mca's cycles, and prints Markdown tables.

Usage: estimate_cycles.py PROGRAM FUNCTION_COUNT CPU.counts...      CPU is a name that LLVM knows.
"""

import re
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

INSTRUCTION_SIZE = 4
ITERATION_COUNT = 50
# llvm-mca simulates a block as a loop. In a short block that is not one, the dependencies between
# iterations would dominate, so the bound from its execution units is used instead.
MIN_SIMULATED_LENGTH = 32

SYMBOL_LINE = re.compile(r"[0-9a-f]+ <(.*)>:$")
INSTRUCTION_LINE = re.compile(r"\s*([0-9a-f]+):\s+(.*)")
CODE_ADDRESS = re.compile(r"0x([0-9a-f]+) <.*")
# LLVM's model of Neoverse N1 lacks these, so they are estimated as load-acquires.
ATOMIC = re.compile(r"^(swp|cas|ldadd|ldclr|ldeor|ldset)\w*\s+\w+, ")
BRANCH = re.compile(r"(bl?r?|b\.\w+|[ct]bn?z|ret)(\s|$)")
TEMPLATE_OR_CALL_ARGUMENTS = re.compile(r"<[^<>()]*>|\([^()]*\)")


class Instruction(NamedTuple):
    function: str
    text: str  # With "." for any code address, so that it assembles alone.
    target: int | None


class Block(NamedTuple):
    function: str
    assembly: str
    is_simulated: bool


class Phase(NamedTuple):
    kem: str
    name: str
    target: str
    executions: Counter[int]  # By instruction address.


def run_command(command: list[str], standard_input: str = "") -> str:
    result = subprocess.run(
        command, input=standard_input, capture_output=True, text=True, check=False
    )
    if result.returncode != 0 or "error:" in result.stderr:
        errors = re.sub(r"(?m)^(warning: |note: (call|program)).*\n", "", result.stderr)
        sys.exit(f"{command[0]} failed:\n{errors[:2000]}")
    return result.stdout


def read_phases(path: Path) -> Iterator[Phase]:
    for counts, label in pairwise(path.read_text().split("\n\n")):
        if not label.startswith("phase\t"):
            continue
        executions: Counter[int] = Counter()
        for line in counts.splitlines():
            start, length, execution_count = map(int, line.split())
            for index in range(length):
                executions[start + INSTRUCTION_SIZE * index] += execution_count
        _, kem, name, target = label.split("\t")
        yield Phase(kem, name, target, executions)


def shorten_name(name: str) -> str:
    """Removes the return type, namespaces and arguments, so that instantiations are summed."""
    name = re.sub(r"operator(<<|>>|<=>|->|[<>]=?)", "operator", name)
    while (shorter := TEMPLATE_OR_CALL_ARGUMENTS.sub("", name)) != name:
        name = shorter
    name = re.sub(
        r" const\b|::operator\b(?![^\w\s:])| ?\[.*?\]|::'lambda\d*'", "", name
    )
    parts = name.split()[-1].split("::") if name.split() else [name]
    is_namespace = re.compile(
        r"qcmdpc|simd|detail|N_\w+|\w*(abi|kernels)_\w+|"
    ).fullmatch
    return "::".join(part for part in parts if not is_namespace(part)) or name


def disassemble(program: str, addresses: set[int]) -> dict[int, Instruction]:
    command = [
        "llvm-objdump-22",
        "--disassemble",
        "--demangle",
        "--no-show-raw-insn",
        program,
    ]
    instructions = {}
    function = ""
    for line in run_command(command).splitlines():
        if symbol := SYMBOL_LINE.match(line):
            function = symbol[1]
        elif (match := INSTRUCTION_LINE.match(line)) and int(match[1], 16) in addresses:
            target = CODE_ADDRESS.search(match[2])
            text = ATOMIC.sub("ldar ", CODE_ADDRESS.sub(".", match[2]))
            instructions[int(match[1], 16)] = Instruction(
                function, text, int(target[1], 16) if target else None
            )
    return instructions


def count_blocks(
    executions: Counter[int], instructions: dict[int, Instruction]
) -> Counter[Block]:
    """Rebuilds the basic blocks, since QEMU's overlap, and also end at each page boundary."""
    blocks: Counter[Block] = Counter()
    addresses: list[int] = []
    for address in sorted(executions):
        addresses.append(address)
        last = instructions[address]
        if (
            BRANCH.match(last.text)
            or executions[address + INSTRUCTION_SIZE] != executions[address]
        ):
            assembly = "".join(f"{instructions[a].text}\n" for a in addresses)
            is_simulated = (
                last.target == addresses[0] or len(addresses) >= MIN_SIMULATED_LENGTH
            )
            blocks[Block(last.function, assembly, is_simulated)] += executions[address]
            addresses = []
    return blocks


def estimate_block_cycles(cpu: str, blocks: list[Block]) -> dict[Block, float]:
    """Returns the cycles of one execution of each block."""
    report = run_command(
        [
            "llvm-mca-22",
            "-mtriple=aarch64",
            f"-mcpu={cpu}",
            "-mattr=+aes,+sha2,+sha3",
            f"-iterations={ITERATION_COUNT}",
            "-call-latency=1",
            "-instruction-info=false",
            "-resource-pressure=false",
        ],
        "".join(
            f"# LLVM-MCA-BEGIN\n{block.assembly}# LLVM-MCA-END\n" for block in blocks
        ),
    )
    totals = re.findall(r"^Total Cycles: +(\d+)", report, re.MULTILINE)
    bounds = re.findall(r"^Block RThroughput: +([\d.]+)", report, re.MULTILINE)
    return {
        block: int(total) / ITERATION_COUNT if block.is_simulated else float(bound)
        for block, total, bound in zip(blocks, totals, bounds, strict=True)
    }


class Estimate:
    """The cycles and instructions of each KEM on one processor."""

    def __init__(
        self, cpu: str, phases: list[Phase], instructions: dict[int, Instruction]
    ) -> None:
        self.title = f"{cpu}, target {phases[0].target}"
        self.cycles: defaultdict[tuple[str, str], float] = defaultdict(float)
        self.instruction_counts: Counter[tuple[str, str]] = Counter()
        self.function_cycles: defaultdict[str, defaultdict[str, float]] = defaultdict(
            lambda: defaultdict(float)
        )
        block_counts = [
            count_blocks(phase.executions, instructions) for phase in phases
        ]
        block_cycles = estimate_block_cycles(cpu, list(set().union(*block_counts)))
        for phase, counts in zip(phases, block_counts, strict=True):
            for block, count in counts.items():
                self.function_cycles[phase.kem][shorten_name(block.function)] += (
                    count * block_cycles[block]
                )
            for row in (phase.kem, "exchange"), (phase.kem, phase.name):
                self.cycles[row] += sum(
                    count * block_cycles[block] for block, count in counts.items()
                )
                self.instruction_counts[row] += phase.executions.total()


def print_table(caption: str, estimates: list[Estimate], rows: list[list[str]]) -> None:
    print(f"\n{caption}\n")
    print("| |", " | ".join(estimate.title for estimate in estimates), "|")
    print("|---|" + "--:|" * len(estimates))
    for row in rows:
        print("|", " | ".join(row), "|")


def print_report(estimates: list[Estimate], function_count: int) -> None:
    rows = [
        [" ".join(row)]
        + [
            f"{e.cycles[row] / 1000:,.1f} ({e.instruction_counts[row] / 1000:,.1f})"
            for e in estimates
        ]
        for row in estimates[0].cycles
    ]
    print_table(
        "Estimated thousands of cycles (and counted thousands of instructions)",
        estimates,
        rows,
    )
    for kem in estimates[0].function_cycles:
        columns = [estimate.function_cycles[kem] for estimate in estimates]
        totals = {
            name: sum(column.get(name, 0) for column in columns)
            for name in set().union(*columns)
        }
        rows = [
            [f"`{name}`"]
            + [
                f"{c.get(name, 0) / 1000:,.1f} ({c.get(name, 0) / sum(c.values()):.0%})"
                for c in columns
            ]
            for name in sorted(totals, key=totals.__getitem__, reverse=True)[
                :function_count
            ]
        ]
        print_table(
            f"{kem} exchange: estimated thousands of cycles by function",
            estimates,
            rows,
        )


def main() -> None:
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    program, function_count, *paths = sys.argv[1:]
    phases = {Path(path).stem: list(read_phases(Path(path))) for path in paths}
    addresses = {
        address
        for run in phases.values()
        for phase in run
        for address in phase.executions
    }
    instructions = disassemble(program, addresses)
    print_report(
        [Estimate(cpu, run, instructions) for cpu, run in phases.items()],
        int(function_count),
    )


if __name__ == "__main__":
    main()
