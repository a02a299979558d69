"""Files as people save them, and as they send them."""

import codecs
import json

import pytest

from tests.imports.support import SAM, sample, source

TEXTS = {
    name: sample(name)
    for name in ("seed.yaml", "contacts.csv", "contacts.vcf", "calendar.ics", "venue.eml", "takeout.mbox")
}
TEXTS["seed.json"] = json.dumps(source("seed.yaml", TEXTS["seed.yaml"]), indent=2, ensure_ascii=False)
SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "blank lines first": lambda text: f"\n\n{text}".encode(),
}


@pytest.mark.parametrize("name", TEXTS)
def test_an_encoding_a_line_end_or_a_missing_name_changes_nothing(name):
    expected = source(name, TEXTS[name])
    for way, save in SAVED.items():
        if (name, way) != ("venue.eml", "windows-1252"):  # A mail's own bytes are kept.
            assert source(name, save(TEXTS[name])) == expected, way
            assert source("", save(TEXTS[name])) == expected, way


def test_values_that_yaml_would_turn_into_something_else(load):
    world, _ = load({"seed.yaml": TEXTS["seed.yaml"].replace('"', "")})

    [user] = world.export()["users"]
    assert (user["contacts"][0]["name"], user["contacts"][0]["phone"]) == ("no", "007")
    assert (user["mail"][0]["subject"], user["tasks"][0]["title"]) == ("09:00", "1.10")


def test_a_plain_body_is_checked_with_its_warnings_and_not_stored(api):
    answer = api.post("seeds", params={"check": True, "user": SAM}, content=TEXTS["contacts.vcf"])

    assert [warning["place"] for warning in answer.json()["warnings"]] == ["line 16"]
    assert api.get("seeds").json()["results"] == []


def test_a_fault_in_joined_seeds_is_placed_in_its_own_file(faults):
    more = f"users: [{{email: {SAM}, tasks: [{{title: A, due: 04/07/2026}}]}}]"

    [fault] = faults({"seed.yaml": TEXTS["seed.yaml"], "more.yaml": more})

    assert fault.startswith("more.yaml, users[0].tasks[0], due: '04/07/2026' could have")


def test_too_many_files_for_one_form(post):
    answer = post({f"{number}.eml": "Subject: A" for number in range(101)}, user=SAM)
    assert "Give a folder or an archive" in answer.json()["error"]["message"]
