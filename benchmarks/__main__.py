from pathlib import Path

import click

from benchmarks import growth, report, service
from benchmarks.faults import Storm
from benchmarks.speed import Benchmark


@click.group()
def main() -> None:
    """Each command starts a service of its own, and removes it afterwards."""


@main.command()
@click.option("--quick", is_flag=True, help="Small sizes and short runs, to see that it works.")
@click.option("--plot", type=click.Path(dir_okay=False, path_type=Path), help="Write a PNG here.")
def speed(quick: bool, plot: Path | None) -> None:
    """Measure every speed target. Needs wrk."""
    figures = []
    with service.running() as running:
        scale = ([100], 20, 200, 1) if quick else ([100, 3000, 100_000], 10_000, 10_000, 2)
        for figure in Benchmark(running, *scale).run():
            click.echo(figure, err=True)
            figures.append(figure)
    click.echo(report.table(figures))
    if plot:
        report.plot(figures, plot)


@main.command()
@click.option("--seconds", default=15.0, show_default=True, help="Of work between kills.")
def faults(seconds: float) -> None:
    """Kill each part under load, and check that nothing is lost."""
    with service.running() as running:
        for name, count in Storm(running, seconds).run().items():
            click.echo(f"{name}: {count:,}")


@main.command("growth")
@click.option("--episodes", default=20_000, type=click.IntRange(growth.SAMPLES), show_default=True)
def database_growth(episodes: int) -> None:
    """Follow the database's size under short retention."""
    with service.running(**growth.SETTINGS) as running:
        for played, size in growth.sizes(running, episodes):
            click.echo(f"{played:>8,} episodes: {size / 1e6:.1f} MB")


main()
