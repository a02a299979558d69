"""Figures beside their targets, as a Markdown table and a plot."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.speed import Figure

LIFECYCLE = ("provision", "reset", "fork")
# As multiples of E: the most time, or the least throughput.
AT_MOST = {
    **dict.fromkeys(LIFECYCLE, 10),
    "diff": 30,
    "database per idle world": 5,
    "memory of the web server": 1.1,
}
AT_LEAST = {
    "messages.get": 0.22,
    "messages.list": 0.18,
    "search, rare word": 0.12,
    "search, common word": 0.12,
    "episode": 0.01,
    "seed loading": 0.4,
}
# How much of its throughput at the middle size some work must keep at the largest.
KEEPS = {"messages.list": 1 / 2, "search, rare word": 1 / 3, "search, common word": 1 / 3}
LARGEST_GROWTH = 1.3


def table(figures: list[Figure]) -> str:
    rows = ["| Work | Size | Measured | Against | Ratio | Target | Holds |", "|---|--:|--:|--:|--:|---|---|"]
    for figure in sorted(figures, key=lambda figure: [f.work for f in figures].index(figure.work)):
        targets = dict(_targets(figure, [f for f in figures if f.work == figure.work]))
        cells = [
            figure.work,
            f"{figure.size:,}" if figure.size else "",
            _amount(figure.value, figure.unit),
            _amount(figure.empty, figure.unit) if figure.empty else "",
            f"{figure.ratio:.3g}" if figure.empty else "",
            "; ".join(targets),
            ", ".join("yes" if holds else "**no**" for holds in targets.values()),
        ]
        rows.append(f"| {' | '.join(cells)} |")
    return "\n".join(rows)


def plot(figures: list[Figure], path: Path) -> None:
    from matplotlib.figure import Figure as Canvas

    canvas = Canvas((9, 3.2), layout="constrained")
    reads = ("messages.get", "messages.list", "search, rare word", "search, common word")
    panels = {"Median time (ms)": (*LIFECYCLE, "diff"), "Requests a second": reads}
    for number, (title, works) in enumerate(panels.items(), 1):
        axes = canvas.add_subplot(1, 2, number, title=title, xlabel="Messages in the seed", xscale="log")
        for work in works:
            own = [figure for figure in figures if figure.work == work]
            axes.plot([f.size for f in own], [f.value for f in own], marker="o", label=work)
        axes.set_ylim(0, axes.get_ylim()[1] * 1.3)
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(frameon=False, ncols=2, loc="upper center", fontsize="small")
    canvas.savefig(path, dpi=110)


def _targets(figure: Figure, series: list[Figure]) -> Iterator[tuple[str, bool]]:
    work, is_largest = figure.work, len(series) > 1 and figure is series[-1]
    if is_largest and work in KEEPS:
        kept = figure.value / series[-2].value
        yield f"≥ {KEEPS[work]:.2g} of that at {series[-2].size:,} (is {kept:.2f})", kept >= KEEPS[work]
    elif work in AT_LEAST:
        yield f"≥ {AT_LEAST[work]}", figure.ratio >= AT_LEAST[work]
    elif work in AT_MOST:
        yield f"≤ {AT_MOST[work]}{'' if figure.empty else ' ' + figure.unit}", figure.ratio <= AT_MOST[work]
    if is_largest and work in LIFECYCLE:
        growth = figure.value / series[0].value
        yield f"≤ {LARGEST_GROWTH} of that at {series[0].size:,} (is {growth:.2f})", growth <= LARGEST_GROWTH


def _amount(value: float, unit: str) -> str:
    number = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return number + unit if unit.startswith("/") else f"{number} {unit}"
