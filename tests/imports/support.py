import io
import zipfile
from pathlib import Path
from typing import NamedTuple

from tests.support.world import TestWorld
from worlds.seeding.files import read_files

SAM = "sam@example.com"
SAMPLES = Path(__file__).parent / "samples"


class Imported(NamedTuple):
    world: TestWorld
    warnings: dict[str, str]  # By place.


def sample(name):
    return (SAMPLES / name).read_text(encoding="utf-8")


def source(name, data):
    return read_files([(name, data.encode() if isinstance(data, str) else data)], SAM).source


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()
