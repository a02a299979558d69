from pathlib import Path

import click
import yaml

from workspace_worlds.cli.output import force_option, json_option, print_json, print_rows
from workspace_worlds.client import Client

paths_argument = click.argument(
    "paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path)
)


@click.group()
def seed() -> None:
    """Load, check, list, export and delete seeds."""


@seed.command()
@paths_argument
@click.option("--name", help="The first file's name, if left out.")
@force_option
@json_option
def load(paths: tuple[Path, ...], name: str | None, force: bool, as_json: bool) -> None:
    """Make one seed, or a new version of it, from these files."""
    loaded = Client().load_seed(name or paths[0].stem, *paths, force=force)
    if as_json:
        print_json(loaded)
    else:
        click.echo(f"{loaded['name']}@{loaded['version']}")


@seed.command()
@paths_argument
def check(paths: tuple[Path, ...]) -> None:
    """List every fault that loading would find, and store nothing."""
    Client().load_seed("", *paths, check=True)
    click.echo("No faults.")


@seed.command("list")
@json_option
def list_seeds(as_json: bool) -> None:
    """List the seeds, with their latest versions."""
    print_rows(Client().pages("seeds"), ["name", "version", "created_at"], as_json)


@seed.command()
@click.argument("name")
@json_option
def export(name: str, as_json: bool) -> None:
    """Print the source of NAME or NAME@VERSION."""
    print_document(Client().request("GET", "seeds", name)["source"], as_json)


@seed.command()
@click.argument("name")
def rm(name: str) -> None:
    """Delete a seed with all its versions. Its worlds live on."""
    Client().request("DELETE", "seeds", name)


def print_document(document: object, as_json: bool) -> None:
    if as_json:
        print_json(document)
    else:
        click.echo(as_yaml(document), nl=False)


def as_yaml(document: object) -> str:
    # Escaped where YAML would otherwise take a character for a line break.
    text = yaml.safe_dump(document, sort_keys=False, allow_unicode=True, width=110)
    read_back = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    return text if read_back == document else yaml.safe_dump(document, sort_keys=False)


COMMANDS = [seed]
