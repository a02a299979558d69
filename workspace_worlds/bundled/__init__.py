"""The seeds and tasks that every team starts with."""

import logging
from pathlib import Path

from graders.actions.tasks import load_task
from worlds.actions.seeds import load_seed
from worlds.errors import Refusal
from worlds.models import Origin, Team
from worlds.seeding.files import read_files

logger = logging.getLogger(__name__)

FOLDER = Path(__file__).parent


def load_bundled(team: Team) -> None:
    """A name that the team has loaded or edited for itself is left alone."""
    for path in sorted(FOLDER.glob("seeds/*.yaml")):
        load_seed(team, path.stem, read_files([(path.name, path.read_bytes())]).source, Origin.BUNDLED)
    for path in sorted(FOLDER.glob("tasks/*.md")):
        try:
            load_task(team, path.read_text("utf-8"), origin=Origin.BUNDLED)
        except Refusal as refusal:  # The team's own version of the seed may lack a ref.
            logger.warning("The bundled task %s does not fit the team %s: %s", path.stem, team, refusal)
