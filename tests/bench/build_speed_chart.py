"""Draws the results of build_speed.py: a row for each build, with its time and its memory."""

from __future__ import annotations

from pathlib import Path
from typing import Any

STOCK, SHIM, SHIM_WITH_BUDGET = "#9aa0a6", "#1a73e8", "#188038"


def colour(contender: str) -> str:
    return SHIM if contender.startswith("shim,") else SHIM_WITH_BUDGET if contender.startswith("shim") else STOCK


def draw(results: list[dict[str, Any]], path: Path) -> None:
    import matplotlib
    from matplotlib.figure import Figure

    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "", "font.size": 9})
    shapes = {shape: [r for r in results if r["shape"] == shape] for shape in (r["shape"] for r in results)}
    figure = Figure(figsize=(8, 1 + 0.25 * len(results)), layout="constrained")
    heights = [len(rows) for rows in shapes.values()]
    grid = figure.subplots(len(shapes), 2, sharex="col", sharey="row", squeeze=False, height_ratios=heights)
    for (shape, rows), (left, right) in zip(shapes.items(), grid, strict=True):
        names = [row["contender"] for row in rows]
        for axes, values in ((left, [r["seconds"] for r in rows]), (right, [r["peak_mib"] / 1024 for r in rows])):
            axes.bar_label(axes.barh(names, values, color=[colour(name) for name in names]), fmt="%.1f", padding=2)
            axes.spines[["top", "right"]].set_visible(False)
            axes.margins(x=0.12)
        left.invert_yaxis()
        title = {"1": "1 file", "uneven": "Uneven build"}.get(shape, f"{shape} equal files")
        left.set_title(title, loc="left", fontweight="bold")
    grid[-1][0].set_xlabel("wall time, s")
    grid[-1][1].set_xlabel("peak memory, GiB")
    figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)
