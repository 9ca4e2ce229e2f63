"""The study as plots."""

from pathlib import Path

import charts
from measurements import BASELINE_LEVEL, LEVELS, OPERATIONS, Study

MARKERS = {"1": "o", "3": "s", "5": "^"}  # By NIST level.
NO_LEVEL_MARKER = "x"


def plot_time_against_size(study: Study, path: Path) -> None:
    """The second panel shows only this library's KEMs."""
    overview, detail = charts.create_panels(12, 5.2, 2)
    for index, (scheme, kems) in enumerate(study.schemes.items()):
        color = f"C{index}"
        detail.plot([], [], linewidth=6, color=color, label=scheme)
        for kem in kems:
            marker = MARKERS.get(study.security_levels[kem.name], NO_LEVEL_MARKER)
            for axes in (overview, detail):
                axes.plot(kem.wire_size, kem.total_time, marker, color=color, alpha=0.8)
    for level, marker in MARKERS.items():
        detail.plot([], [], marker, color="gray", label=f"level {level}")
    detail.plot([], [], NO_LEVEL_MARKER, color="gray", label="no NIST level")
    detail.legend(frameon=False, fontsize="small", loc="upper left", ncol=2)

    for measurement in study.references:
        overview.plot(
            measurement.wire_size,
            measurement.total_time,
            "D",
            color="black",
            markersize=4,
        )
        label_on_left = measurement.scheme == "ML-KEM"  # Avoids this library's KEMs.
        overview.annotate(
            measurement.name,
            (measurement.wire_size, measurement.total_time),
            xytext=(-6 if label_on_left else 6, 0),
            textcoords="offset points",
            ha="right" if label_on_left else "left",
            va="center",
            fontsize="small",
        )
    overview.set_title(f"Beside {study.references[0].target}")
    detail.set_title(f"qcmdpc on {study.best_target} at {BASELINE_LEVEL}")
    for axes, subdivisions in ((overview, (1,)), (detail, (1, 2, 5))):
        axes.set(xscale="log", yscale="log")
        axes.set_xlabel("bytes on the wire: public key and ciphertext")
        axes.set_ylabel("µs to generate, encapsulate and decapsulate")
        charts.set_decimal_ticks(axes.xaxis, subdivisions)
        charts.set_decimal_ticks(axes.yaxis, subdivisions)
    charts.save_figure(overview, path)


def plot_builds(study: Study, path: Path) -> None:
    (axes,) = charts.create_panels(9, 4)
    series = {
        target: [study.compute_slowdown(study.kems, target, level) for level in LEVELS]
        for target in study.targets
    }
    charts.plot_grouped_bars(axes, LEVELS, series, "{:.3g}")
    axes.set(
        yscale="log",
        ylabel=f"time, as a multiple of {study.best_target} at {BASELINE_LEVEL}",
    )
    axes.set_title(f"An exchange: the geometric mean over {len(study.kems)} KEMs")
    axes.set_ylim(bottom=0.5)
    charts.set_decimal_ticks(axes.yaxis)
    charts.save_figure(axes, path)


def plot_composites(study: Study, path: Path) -> None:
    (axes,) = charts.create_panels(12, 4.5)
    series = {
        operation: [measurement.times[i] for measurement in study.composites]
        for i, operation in enumerate(OPERATIONS)
    }
    labels = [
        measurement.label.replace(" + ", "\n+ ") for measurement in study.composites
    ]
    charts.plot_grouped_bars(axes, labels, series, "{:,.0f}")
    axes.set(yscale="log", ylabel="µs", title="Composite KEMs beside their parts")
    axes.set_ylim(bottom=1)
    charts.set_decimal_ticks(axes.yaxis)
    charts.save_figure(axes, path)
