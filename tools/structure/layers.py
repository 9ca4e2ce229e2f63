"""Checks that each directory of the library includes only those above it in docs/architecture.md,
and that Botan, Highway and dispatch are each confined to one directory."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

LIBRARY = Path("include/qcmdpc")
ARCHITECTURE = Path("docs/architecture.md")


class Restriction(NamedTuple):
    """Only `directory` may contain code that matches `pattern`, such as each of `examples`."""

    subject: str
    directory: str
    pattern: str
    examples: list[str]


RESTRICTIONS = [
    Restriction(
        "Botan",
        "backend",
        r"\bbotan/|\bBotan::|\bnamespace Botan\b|\bBOTAN_",
        ["#include <botan/hash.h>", "Botan::HashFunction* hash;", "#if BOTAN_HAS_AES"],
    ),
    # The inline namespace of core/abi.hpp records one Highway setting, without including Highway.
    Restriction(
        "Highway",
        "simd",
        r"\bhwy(/|::)|\bHWY_(?!COMPILE_ONLY_SCALAR\b)",
        ["#include <hwy/highway.h>", "hwy::SupportedTargets();", "#if HWY_ARCH_X86"],
    ),
    Restriction(
        "dispatch",
        "simd",
        r"\bdispatch\b|\bTargetTag\b",
        ["simd::dispatch(run);", "void add(simd::TargetTag tag);"],
    ),
    Restriction(
        "the kernel definitions",
        "simd",
        r"simd/(\w+/definitions|detection)\.hpp|-inl\.hpp",
        [
            '#include "qcmdpc/simd/gf2x/linear-inl.hpp"',
            '#include "qcmdpc/simd/gf2x/definitions.hpp"',
        ],
    ),
    # Naming an enumerator is what every comparison with a specific target has in common.
    Restriction(
        "a specific Target",
        "simd",
        r"\bTarget::|\busing enum (\w+::)*Target\b",
        ["if (target >= Target::avx2)", "case Target::neon:", "using enum Target;"],
    ),
]


def check_line(line: str, directory: str, layers: list[str]) -> Iterator[str]:
    code = line.partition("//")[0]
    for restriction in RESTRICTIONS:
        if directory != restriction.directory and re.search(restriction.pattern, code):
            yield f"only {restriction.directory}/ may use {restriction.subject}"
    if not (include := re.match(r'\s*#\s*include\s*([<"])(\S*)[>"]', code)):
        return
    parts = include[2].split("/")
    allowed_layers = layers[: layers.index(directory) + 1]
    if ".." in parts or (include[1] == '"' and parts[0] != "qcmdpc"):
        yield f'write {include[2]} from the root, as "qcmdpc/directory/name.hpp"'
    elif parts[0] == "qcmdpc" and parts[1] not in allowed_layers:
        yield f"{directory} may not include {include[2]}, which is not above it"


def check_planted_violations(layers: list[str]) -> Iterator[str]:
    """Each restriction must report its examples in the last layer, which may include any header."""
    for restriction in RESTRICTIONS:
        for example in restriction.examples:
            if not list(check_line(example, layers[-1], layers)):
                yield f"the check for {restriction.subject} does not report: {example}"


def check_library(layers: list[str]) -> Iterator[str]:
    for path in sorted(LIBRARY.rglob("*.*")):
        directory = path.relative_to(LIBRARY).parts[0]
        if directory not in layers:
            yield f"{path}: {directory} has no row in {ARCHITECTURE}"
            continue
        for line_number, line in enumerate(path.read_text().splitlines(), start=1):
            for violation in check_line(line, directory, layers):
                yield f"{path}:{line_number}: {violation}"


def main() -> None:
    directories = re.findall(r"^\| `(\w+)/` \|", ARCHITECTURE.read_text(), re.MULTILINE)
    layers = [*directories, "qcmdpc.hpp"]
    if violations := [*check_planted_violations(layers), *check_library(layers)]:
        sys.exit("\n".join(violations))
    print("in order:", ", ".join(directories))


if __name__ == "__main__":
    main()
