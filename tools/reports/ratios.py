"""Plots the table that compare_liboqs prints. Usage: ratios.py PLOT < TABLE"""

import re
import sys
from pathlib import Path

import charts


def main() -> None:
    text = sys.stdin.read()
    rows = {
        line.strip("| ").partition(" |")[0].partition(",")[0]: ratios
        for line in text.splitlines()
        if (ratios := re.findall(r"\*\*([\d.]+)\*\*", line)) and "held to" not in line
    }
    if not rows or not (peer := re.search(r"liboqs [\d.]+", text)):
        sys.exit("the input is not a table of compare_liboqs")
    (axes,) = charts.create_panels(7.5, 3)
    charts.plot_grouped_bars(
        axes,
        [name.replace("batch ", "batch\n") for name in rows],
        {
            f"BIKE-L{level}": [float(ratios[column]) for ratios in rows.values()]
            for column, level in enumerate((1, 3, 5))
        },
        "{:.1f}",
    )
    axes.axhline(1, color="black", linestyle="--", linewidth=0.8)
    axes.set_ylabel(f"times faster than {peer[0]}")
    charts.save_figure(axes, Path(sys.argv[1]))


if __name__ == "__main__":
    main()
