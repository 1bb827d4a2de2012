"""Quality against speed, from what the two benchmark commands left in the work folder."""

import json
from itertools import cycle
from pathlib import Path

from benchmarks.harness import NAMES, ROOT
from benchmarks.systems import PEERS

MEANS_FILE = "means.json"
SPEEDS_FILE = "speeds.json"
PLOT = ROOT / "docs" / "reference" / "quality-against-speed.svg"


def redraw(work: Path, target: Path = PLOT) -> None:
    """Does nothing until both commands have run."""
    files = work / MEANS_FILE, work / SPEEDS_FILE
    means, speeds = (json.loads(file.read_text() if file.exists() else "{}") for file in files)
    if not (measured := [system for system in NAMES if system in means and system in speeds]):
        return
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 4.5), layout="constrained")
    axes = figure.subplots()
    for system, marker in zip(measured, cycle("oDd^v<>*sPX")):
        colour, label = "#666666" if system in PEERS else "#0b62a4", NAMES[system].replace("`", "")
        axes.scatter(speeds[system], means[system], 55, colour, marker=marker, label=label)
    # The points lie too close together to carry their names.
    figure.legend(loc="outside right upper", frameon=False)
    axes.set(xscale="log", xlabel="abstracts a second", ylabel="present F1@5, mean of five sets")
    axes.set(xlim=(min(speeds.values()) / 1.5, max(speeds.values()) * 1.8))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter(lambda x, _: f"{x:g}" if f"{x:e}"[0] in "25" else "")
    axes.grid(alpha=0.2, which="both")
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "kptk"}):
        figure.savefig(target, metadata={"Date": None})
