"""The study as Markdown."""

from collections.abc import Iterable, Sequence

from measurements import BASELINE_LEVEL, LEVELS, OPERATIONS, Measurement, Study

TIME_COLUMNS = [operation.capitalize() for operation in OPERATIONS]


def format_number(value: float) -> str:
    """Rounds to three significant digits."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.{(rounded < 100) + (rounded < 10)}f}"


def format_table(
    caption: str, header: Sequence[str], rows: Iterable[Sequence[str]]
) -> str:
    separator = "|---|" + "--:|" * (len(header) - 1)
    first, *rest = ("| " + " | ".join(row) + " |" for row in [header, *rows])
    return "\n".join([caption, "", first, separator, *rest, ""])


def format_builds(study: Study) -> str:
    return format_table(
        f"Time of an exchange, as a multiple of that on `{study.best_target}` at `{BASELINE_LEVEL}`: the "
        f"geometric mean over {len(study.kems)} KEMs.",
        ["Target", *(f"`{level}`" for level in LEVELS)],
        (
            [
                f"`{t}`",
                *(
                    format_number(study.compute_slowdown(study.kems, t, x))
                    for x in LEVELS
                ),
            ]
            for t in study.targets
        ),
    )


def format_schemes(study: Study) -> str:
    columns = {target: (target, BASELINE_LEVEL) for target in study.targets[1:]}
    columns |= {
        level: (study.best_target, level) for level in LEVELS if level != BASELINE_LEVEL
    }
    return format_table(
        f"The same by scheme: the other targets at `{BASELINE_LEVEL}`, and the other levels on "
        f"`{study.best_target}`.",
        ["Scheme", "Sets", *(f"`{column}`" for column in columns)],
        (
            [scheme, str(len(kems))]
            + [
                format_number(study.compute_slowdown(kems, *build))
                for build in columns.values()
            ]
            for scheme, kems in study.schemes.items()
        ),
    )


def format_costs(measurement: Measurement) -> list[str]:
    return [f"{measurement.wire_size:,}", *map(format_number, measurement.times)]


def format_references(study: Study) -> str:
    return format_table(
        f"{study.references[0].target} called directly, in microseconds. The wire carries a "
        "public key and a ciphertext.",
        ["Reference", "Bytes on the wire", *TIME_COLUMNS],
        (
            [measurement.name, *format_costs(measurement)]
            for measurement in study.references
        ),
    )


def format_composites(study: Study) -> str:
    def format_ratios(measurement: Measurement) -> list[str]:
        if not (parts := study.get_components(measurement)):
            return ["", ""]
        denominators = (parts[:1], parts)
        return [
            format_number(
                sum(measurement.times[1:])
                / sum(sum(part.times[1:]) for part in denominator)
            )
            for denominator in denominators
        ]

    return format_table(
        "Composite mode, in microseconds. The ratios are of encapsulation plus decapsulation, "
        "since RSA's key generation is mostly chance.",
        [
            "KEM",
            "Bytes on the wire",
            *TIME_COLUMNS,
            "Over the first part",
            "Over both parts",
        ],
        (
            [measurement.label, *format_costs(measurement), *format_ratios(measurement)]
            for measurement in study.composites
        ),
    )


def format_summary(study: Study) -> str:
    machine = f"{study.context['processor']}; {study.context['compiler and flags']}\n"
    formatters = (format_builds, format_schemes, format_references, format_composites)
    return "\n".join([machine, *(formatter(study) for formatter in formatters)])


def format_details(study: Study) -> str:
    """Returns a table of key and ciphertext sizes, and a table of times for each level."""
    sizes = format_table(
        "## Sizes in bytes",
        ["KEM", "Level", "Public key", "Secret key", "Ciphertext"],
        (
            [kem.name, study.security_levels[kem.name]]
            + [
                str(size)
                for size in (
                    kem.public_key_size,
                    kem.secret_key_size,
                    kem.ciphertext_size,
                )
            ]
            for kem in study.kems
        ),
    )
    times = (
        format_table(
            f"## `{level}`\n\nMedian microseconds to generate / encapsulate / decapsulate, "
            "and the number of exchanges.",
            ["KEM", *(f"`{target}`" for target in study.targets)],
            (
                [kem.name]
                + [
                    f"{' / '.join(map(format_number, measurement.times))} ({measurement.exchange_count})"
                    for measurement in (
                        study.grid[kem.name, t, level] for t in study.targets
                    )
                ]
                for kem in study.kems
            ),
        )
        for level in LEVELS
    )
    return "\n".join([sizes, *times])
