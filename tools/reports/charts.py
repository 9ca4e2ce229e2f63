"""Matplotlib helpers for the benchmark plots."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter


def create_panels(width: float, height: float, count: int = 1) -> list[Axes]:
    """Returns `count` axes of a new figure, side by side. The sizes are in inches."""
    figure = Figure(figsize=(width, height), layout="constrained")
    for index in range(count):
        axes = figure.add_subplot(1, count, index + 1)
        axes.spines[["top", "right"]].set_visible(False)
        axes.set_axisbelow(True)
    return figure.axes


def set_decimal_ticks(axis: Axis, subdivisions: Sequence[float] = (1,)) -> None:
    """Labels a logarithmic axis with decimal numbers instead of powers."""
    axis.set_major_locator(LogLocator(subs=subdivisions))
    axis.set_major_formatter(FuncFormatter(lambda x, _: f"{x:,.10g}"))
    axis.set_minor_formatter(NullFormatter())
    axis.grid(alpha=0.3)


def plot_grouped_bars(
    axes: Axes,
    groups: Sequence[str],
    series: Mapping[str, Sequence[float]],
    value_format: str,
) -> None:
    """Draws one bar of each series in each group, labelled with its value in `value_format`."""
    width = 0.8 / len(series)
    for index, (name, values) in enumerate(series.items()):
        positions = [i - 0.4 + (index + 0.5) * width for i in range(len(groups))]
        bars = axes.bar(positions, values, width, label=name)
        axes.bar_label(bars, [value_format.format(v) for v in values], fontsize="small")
    axes.set_xticks(range(len(groups)), groups)
    axes.legend(frameon=False, fontsize="small")


def save_figure(axes: Axes, path: Path) -> None:
    """Writes the figure of `axes`, in the format of the suffix. An SVG keeps its text as text."""
    assert isinstance(axes.figure, Figure)
    try:
        with rc_context({"svg.fonttype": "none", "svg.hashsalt": "qcmdpc"}):
            axes.figure.savefig(path, dpi=100)
    except (OSError, ValueError) as error:
        sys.exit(f"cannot write {path}: {error}")
