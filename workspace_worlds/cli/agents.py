"""Commands that connect agents and other people's runners."""

from pathlib import Path

import click


@click.group()
def shim() -> None:
    """Write commands that stand in for other mocks."""


@shim.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--seed", default="fws", show_default=True)
def fws(folder: Path, seed: str) -> None:
    """Write an `fws` command for PinchBench's runner. Put DIR on PATH."""
    from workspace_worlds.shim import write_fws

    click.echo(write_fws(folder, seed))


COMMANDS = [shim]
