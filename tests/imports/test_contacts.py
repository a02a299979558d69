import pytest

from tests.imports.support import SAM, sample, source
from worlds.seeding.files import read_files


def contacts(world):
    [user] = world.export()["users"]
    names = {one["id"]: one.get("name") for one in user["contacts"]}
    groups = {one["name"]: [names[key] for key in one["members"]] for one in user.get("contact_groups", [])}
    return user["contacts"], groups


def people(text):
    return [contact["person"] for contact in source("people.csv", text)["users"][0]["contacts"]]


def test_googles_csv(load):
    world, warnings = load({"contacts.csv": sample("contacts.csv")}, user=SAM)

    (zoe, ada, _), groups = contacts(world)
    assert (zoe["name"], zoe["company"], zoe["title"], zoe["starred"]) == (
        "Zoë Müller",
        "Hall, Inc",
        "Manager",
        True,
    )
    assert zoe["person"] == {
        "addresses": [{"city": "Berlin", "postalCode": "01067"}],
        "biographies": [{"value": "Calls back\non Fridays"}],
        "birthdays": [{"date": {"year": 1990, "month": 4, "day": 7}}],
        "emailAddresses": [{"value": "zoe@hall.example", "type": "work"}],
        "phoneNumbers": [{"value": f"+49 30 555010{n}", "type": "mobile"} for n in (0, 1)],
    }
    assert "starred" not in ada
    assert (groups, warnings) == ({"Venues": ["Zoë Müller", "Bo Lind"]}, {})


def test_outlooks_csv(load):
    text = (
        "Title;First Name;Job Title;E-mail Address;Business Fax;Home City;Birthday;Gender;Priority;Hobby\r\n"
        "Dr;Zoë;Manager;zoe@hall.example;0100;Köln;0/0/00;Unspecified;Normal;Chess\r\n"
    )

    world, warnings = load({"outlook.CSV": text.encode("cp1252")}, user=SAM)

    [zoe], _ = contacts(world)
    assert (zoe["email"], zoe["title"]) == ("zoe@hall.example", "Manager")
    assert zoe["person"] == {
        "names": [{"honorificPrefix": "Dr", "givenName": "Zoë", "unstructuredName": "Dr Zoë"}],
        "addresses": [{"city": "Köln", "type": "home"}],
        "phoneNumbers": [{"value": "0100", "type": "workFax"}],
        "userDefined": [{"key": "Hobby", "value": "Chess"}],
    }
    assert warnings == {"outlook.CSV, line 2": "The column 'Hobby' is kept as a custom field."}


def test_vcards_of_several_versions_and_the_same_contacts_in_two_files(load):
    world, warnings = load({"all.vcf": sample("contacts.vcf"), "mine.vcf": sample("contacts.vcf")}, user=SAM)

    (zoe, bo), groups = contacts(world)
    assert zoe["person"] == {
        "addresses": [{"streetAddress": "Am Park 1, Hof", "city": "Berlin", "postalCode": "01067", "country": "Germany", "type": "work"}],
        "biographies": [{"value": "Calls back\non Fridays"}],
        "birthdays": [{"date": {"month": 4, "day": 7}}],
        "emailAddresses": [{"value": "zoe@hall.example", "type": "work"}, {"value": "zoe@home.example", "type": "Weekends"}],
        "organizations": [{"name": "Hall; Sons", "department": "Events", "title": "Manager"}],
        "phoneNumbers": [{"value": "+49 30 5550100", "type": "mobile"}],
    }  # fmt: skip
    assert bo["person"] == {"phoneNumbers": [{"value": "555-0102", "type": "workFax"}]}
    assert groups == {"Venues": ["Zoë Müller", "Bo Lindström"]}
    assert warnings["all.vcf, line 16"] == "PHOTO is left out: a contact has no such field here."
    assert "imported once" in warnings["mine.vcf, line 1 and 1 more"]


@pytest.mark.parametrize(
    "text",
    [
        "NAME;E-Mail\nAda Novak;ada@example.com\n",
        "sep=|\nName|Email\nAda Novak|ada@example.com",
        'Our contacts\n\n full_name \t email address \t\n\t\t\n "Ada Novak" \t ada@example.com \t\n',
        "```csv\nName,Email\nAda\xa0Novak,ada@example.com\n```\n",
        "Email,Name\nada@example.com,Ada Novak\nEmail,Name\n",
    ],
)
def test_a_table_as_people_type_it(text):
    assert people(text) == [
        {"names": [{"unstructuredName": "Ada Novak"}], "emailAddresses": [{"value": "ada@example.com"}]}
    ]


@pytest.mark.parametrize(
    "days",
    [
        ["19900407"],
        ["1990/4/7"],
        ["1990-04-07 00:00:00"],
        ["7 April 1990"],
        ["Apr 7th, 1990"],
        ["07-Apr-1990"],
        ["07.04.1990", "25.12.1985"],
        ["4/7/1990", "12/25/1985"],
    ],
)
def test_a_birthday_in_any_spelling_that_leaves_no_doubt(days):
    first, *_ = people("Name;Birthday\n" + "".join(f"Ada;{day}\n" for day in days))
    assert first["birthdays"] == [{"date": {"year": 1990, "month": 4, "day": 7}}]


@pytest.mark.parametrize("row", ["Zoë,Müller", "Zoë Müller,Müller", "Zoe\u0308,Mu\u0308ller"])
def test_a_name_beside_a_surname(row):
    assert people(f"Name,Surname\n{row}") == [{"names": [{"givenName": "Zoë", "familyName": "Müller"}]}]


def test_rows_that_may_not_be_contacts_are_reported():
    reading = read_files([("a.csv", b"Our people\nName,Phone\nAda,1\nEnd of list\n")], SAM)
    assert [warning.place for warning in reading.warnings] == ["a.csv, line 1", "a.csv, line 4"]


def test_spaces_at_the_ends_of_a_vcards_lines():
    padded = sample("contacts.vcf").replace("=\n", "= \n").replace("VCARD\n", "VCARD \n")
    assert source("a.vcf", padded) == source("a.vcf", sample("contacts.vcf"))


def test_every_doubtful_cell_is_named(faults):
    text = "Name,Phone,Birthday\nA,1,04/07/1990\nB,4.9305E+10,\nC,1,4/4/90\nNovak, Ada,1,1990-04-07\n"

    assert faults(
        {"a.csv": text, "b.csv": 'Name,Phone\nA,1\n"B,2\nC,3\n', "c.csv": "Item,Cost\nTea,2\n"}
    ) == [
        "a.csv, line 2, column Birthday: '04/07/1990' could have its day or its month first. Write it as 1990-04-07.",
        "a.csv, line 3, column Phone: A spreadsheet has rounded this number to 4.9305E+10. Format the column as text.",
        "a.csv, line 4, column Birthday: '4/4/90' does not say which century. Write it as 1990-04-07.",
        "a.csv, line 5, column Birthday: '1' is not a date. Write it as 1990-04-07.",
        "a.csv, line 5, column 4: '1990-04-07' lies past the last header. Is a cell missing its quotes?",
        "b.csv, line 3: A quote here is not closed, or not doubled (unexpected end of data).",
        "c.csv, line 1: No header names a column such as Name, First Name, Email or Phone.",
    ]
