import pytest

from tests.mail.support import ADA, BO, NOW, SAM
from tests.support.world import refusal

LEE = {
    "names": [{"givenName": "Lee", "familyName": "Adams"}],
    "emailAddresses": [{"value": "Lee@partner.example", "type": "work"}, {"value": "lee@home.example"}],
    "phoneNumbers": [{"value": "+1 555-0101", "type": "workMobile"}],
    "organizations": [{"name": "Partner Works", "title": "Buyer"}],
}
PROFILES = {"sources": "DIRECTORY_SOURCE_TYPE_DOMAIN_PROFILE", "readMask": "names,phoneNumbers"}


@pytest.fixture
def world(make_world):
    contacts = [
        {"id": "c1", "email": BO, "name": "Bo Lind", "phone": "555 0199", "starred": True},
        {"id": "c2", "email": ADA, "name": "Ada M. Novak"},
        {"id": "c3", "email": "once@vendor.example", "name": "Once Met", "other": True},
    ]
    sam = {
        "email": SAM,
        "name": "Sam Reyes",
        "contacts": contacts,
        "contact_groups": [{"id": "a1", "name": "Team", "members": [ADA]}],
    }
    others = [
        {"email": ADA, "name": "Ada Novak"},
        {"email": BO, "name": "Bo Lind"},
        {"email": "bo@other.example"},
    ]
    return make_world({"now": NOW, "users": [sam, *others]})


@pytest.fixture
def client(world):
    return world.client("people")


def names(people):
    return [one.get("person", one)["names"][0]["displayName"] for one in people]


def connections(client, **parameters):
    return client.people().connections().list(resourceName="people/me", personFields="names", **parameters)


def groups_of(client, resource_name):
    found = client.people().get(resourceName=resource_name, personFields="memberships").execute()
    return [one["contactGroupMembership"]["contactGroupId"] for one in found["memberships"]]


def test_me_is_the_users_profile(client):
    me = client.people().get(resourceName="people/me", personFields="names,emailAddresses").execute()

    assert (names([me]), me["emailAddresses"][0]["value"]) == (["Sam Reyes"], SAM)
    again = (
        client.people()
        .get(resourceName=me["resourceName"], requestMask_includeField="person.names")
        .execute()
    )
    assert again == {key: me[key] for key in ("resourceName", "etag", "names")}
    assert refusal(client.people().get(resourceName="people/me"))[:2] == (400, "INVALID_ARGUMENT")
    assert (
        refusal(client.people().get(resourceName="people/me", personFields="name"))[2]
        == 'Invalid personFields mask path: "name".'
    )


def test_a_contact_is_created_with_what_google_derives(world, client):
    lee = client.people().createContact(body=LEE).execute()

    assert (lee["names"][0]["displayName"], lee["names"][0]["displayNameLastFirst"]) == (
        "Lee Adams",
        "Adams, Lee",
    )
    assert [one["metadata"].get("primary") for one in lee["emailAddresses"]] == [True, None]
    assert (lee["phoneNumbers"][0]["canonicalForm"], lee["phoneNumbers"][0]["formattedType"]) == (
        "+15550101",
        "Work Mobile",
    )
    assert lee["metadata"]["sources"][0]["updateTime"] == "2026-04-07T12:00:01Z"
    assert groups_of(client, lee["resourceName"]) == ["myContacts"]
    [added] = world.diff()["added"]
    assert (added["kind"], added["after"]["name"], added["after"]["emails"][0]) == (
        "mail.contact",
        "Lee Adams",
        "lee@partner.example",
    )
    assert refusal(client.people().createContact(body={"names": LEE["names"] * 2}))[0] == 400
    assert (
        refusal(
            world.client("people", ADA).people().get(resourceName=lee["resourceName"], personFields="names")
        )[0]
        == 404
    )


def test_an_update_replaces_the_masked_fields_of_the_version_that_was_read(client):
    def update(mask, **body):
        return client.people().updateContact(resourceName="people/c1", updatePersonFields=mask, body=body)

    etag = client.people().get(resourceName="people/c1", personFields="metadata").execute()["etag"]
    assert "must set person.etag" in refusal(update("names"))[2]
    assert refusal(update("memberships", etag=etag))[0] == 400

    bo = update(
        "names,phoneNumbers", etag=etag, names=LEE["names"], emailAddresses=LEE["emailAddresses"]
    ).execute()

    assert (names([bo]), "phoneNumbers" in bo, bo["emailAddresses"][0]["value"]) == (["Lee Adams"], False, BO)
    assert refusal(update("names", etag=etag))[1] == "FAILED_PRECONDITION"
    in_team = [{"contactGroupMembership": {"contactGroupResourceName": "contactGroups/a1"}}]
    update("memberships", metadata=bo["metadata"], memberships=in_team).execute()
    assert groups_of(client, "people/c1") == ["a1"]


def test_batches_succeed_or_fail_whole_but_for_reads(world, client):
    people = client.people()
    made = people.batchCreateContacts(
        body={"contacts": [{"contactPerson": LEE}] * 2, "readMask": "names"}
    ).execute()
    first, second = (one["person"] for one in made["createdPeople"])
    renamed = {first["resourceName"]: {"etag": first["etag"], "names": [{"unstructuredName": "Kim Li"}]}}

    updated = people.batchUpdateContacts(
        body={"contacts": renamed, "updateMask": "names", "readMask": "names"}
    ).execute()

    assert updated["updateResult"][first["resourceName"]]["person"]["names"][0]["familyName"] == "Li"
    assert refusal(people.batchDeleteContacts(body={"resourceNames": ["people/c1", "people/c9"]}))[0] == 404
    assert (
        people.batchDeleteContacts(
            body={"resourceNames": [first["resourceName"], second["resourceName"]]}
        ).execute()
        == {}
    )
    read = people.getBatchGet(
        resourceNames=["people/c1", first["resourceName"]], personFields="names"
    ).execute()
    assert [(one["httpStatusCode"], one["status"].get("code")) for one in read["responses"]] == [
        (200, None),
        (404, 5),
    ]
    assert world.changes() == []


def test_connections_come_in_pages_in_the_order_asked_for(client):
    client.people().createContact(body=LEE).execute()
    for order, expected in [
        (None, "Bo Ada Lee"),
        ("LAST_MODIFIED_DESCENDING", "Lee Ada Bo"),
        ("FIRST_NAME_ASCENDING", "Ada Bo Lee"),
        ("LAST_NAME_ASCENDING", "Lee Bo Ada"),
    ]:
        first = connections(client, sortOrder=order, pageSize=2).execute()
        rest = connections(client, sortOrder=order, pageToken=first["nextPageToken"]).execute()
        assert (
            " ".join(name.split()[0] for name in names(first["connections"] + rest["connections"]))
            == expected
        )
        assert (first["totalItems"], "nextPageToken" in rest) == (3, False)
    assert refusal(connections(client, pageToken=first["nextPageToken"]))[0] == 400
    assert refusal(connections(client, pageSize=1001))[0] == 400


def test_a_sync_token_gives_the_changes_of_its_own_history_for_a_week(world, client):
    start, sibling = (
        connections(client, requestSyncToken=True).execute()["nextSyncToken"],
        world.fork().client("people"),
    )
    client.people().deleteContact(resourceName="people/c2").execute()
    sibling.people().deleteContact(resourceName="people/c1").execute()

    changes = connections(client, syncToken=start, requestSyncToken=True).execute()

    assert [(one["resourceName"], one["metadata"]) for one in changes["connections"]] == [
        ("people/c2", {"deleted": True})
    ]
    assert world.changes() == [("changed", "mail.contact_group", SAM), ("removed", "mail.contact", SAM)]
    assert connections(client, syncToken=changes["nextSyncToken"]).execute() == {}
    assert "Sync token is expired" in refusal(connections(sibling, syncToken=changes["nextSyncToken"]))[2]
    world.advance("8d")
    assert "Sync token is expired" in refusal(connections(client, syncToken=changes["nextSyncToken"]))[2]


def test_search_matches_the_start_of_a_phrase(client):
    client.people().createContact(body=LEE).execute()
    for query, expected in [
        ("ada", ["Ada M. Novak", "Lee Adams"]),
        ("lee a", ["Lee Adams"]),
        ("ee a", []),
        ("bo@exam", ["Bo Lind"]),
        ("5550199", ["Bo Lind"]),
        ("works", ["Lee Adams"]),
        ("once", []),
        ("", []),
    ]:
        assert (
            names(client.people().searchContacts(query=query, readMask="names").execute().get("results", []))
            == expected
        )


def test_other_contacts_stand_apart_until_they_are_copied(client):
    other = client.otherContacts()
    assert names(other.list(readMask="names").execute()["otherContacts"]) == ["Once Met"]
    [found] = other.search(query="once@", readMask="names").execute()["results"]
    assert refusal(other.list(readMask="birthdays"))[0] == 400

    copy = other.copyOtherContactToMyContactsGroup(
        resourceName=found["person"]["resourceName"], body={"copyMask": "names"}
    ).execute()

    assert set(copy) == {"resourceName", "etag", "names", "metadata", "memberships"}
    assert names(connections(client).execute()["connections"])[-1] == "Once Met"


def test_the_directory_holds_the_users_of_the_callers_domain(client):
    people = client.people()
    first = people.listDirectoryPeople(pageSize=2, **PROFILES).execute()
    rest = people.listDirectoryPeople(
        pageToken=first["nextPageToken"], requestSyncToken=True, **PROFILES
    ).execute()
    merged = people.searchDirectoryPeople(
        query="bo", mergeSources="DIRECTORY_MERGE_SOURCE_TYPE_CONTACT", **PROFILES
    ).execute()

    assert names(first["people"] + rest["people"]) == ["Sam Reyes", "Ada Novak", "Bo Lind"]
    assert people.listDirectoryPeople(syncToken=rest["nextSyncToken"], **PROFILES).execute() == {}
    assert (merged["totalSize"], merged["people"][0]["phoneNumbers"][0]["value"]) == (1, "555 0199")
    assert refusal(people.listDirectoryPeople(readMask="names"))[0] == 400


def test_groups_are_made_renamed_filled_and_deleted(world, client):
    groups = client.contactGroups()
    listed = groups.list().execute()
    counts = {
        group["name"]: group["memberCount"] for group in listed["contactGroups"] if "memberCount" in group
    }
    assert (counts, listed["totalItems"]) == ({"Team": 1, "all": 2, "myContacts": 2, "starred": 1}, 9)
    assert refusal(groups.create(body={"contactGroup": {"name": "Team"}}))[:2] == (409, "ALREADY_EXISTS")

    made = groups.create(body={"contactGroup": {"name": "Club"}}).execute()
    club, renamed = made["resourceName"], {"contactGroup": {"name": "Choir", "etag": made["etag"]}}
    assert groups.update(resourceName=club, body=renamed).execute()["formattedName"] == "Choir"
    assert refusal(groups.update(resourceName=club, body=renamed))[1] == "FAILED_PRECONDITION"
    added = (
        groups.members()
        .modify(resourceName=club, body={"resourceNamesToAdd": ["people/c1", "people/c9"]})
        .execute()
    )
    assert added == {"notFoundResourceNames": ["people/c9"]}
    assert groups.get(resourceName=club, maxMembers=5).execute()["memberResourceNames"] == ["people/c1"]
    assert [(c["kind"], c["after"]["members"]) for c in world.diff()["added"]] == [
        ("mail.contact_group", [BO])
    ]

    groups.delete(resourceName=club, deleteContacts=True).execute()

    assert world.changes() == [("removed", "mail.contact", SAM)]
    [gone] = groups.list(syncToken=listed["nextSyncToken"]).execute()["contactGroups"]
    assert (gone["resourceName"], gone["metadata"]["deleted"]) == (club, True)
    read = groups.batchGet(resourceNames=[club, "contactGroups/a1"], groupFields="name").execute()[
        "responses"
    ]
    assert (read[0]["status"]["code"], read[1]["contactGroup"]["name"]) == (5, "Team")


def test_a_contact_is_always_in_a_group(client):
    def modify(group, **body):
        return client.contactGroups().members().modify(resourceName=f"contactGroups/{group}", body=body)

    assert modify("myContacts", resourceNamesToRemove=["people/c2"]).execute() == {}
    stuck = modify("a1", resourceNamesToRemove=["people/c2"]).execute()
    assert stuck == {"canNotRemoveLastContactGroupResourceNames": ["people/c2"]}
    assert refusal(modify("family", resourceNamesToAdd=["people/c2"]))[0] == 400
    assert refusal(client.contactGroups().delete(resourceName="contactGroups/starred"))[0] == 400
    client.contactGroups().delete(resourceName="contactGroups/a1").execute()
    assert groups_of(client, "people/c2") == ["myContacts"]


def test_a_profile_shows_only_inside_its_organization(make_world):
    addresses = [SAM, ADA, "eve@gmail.com", "kim@gmail.com"]
    world = make_world({"users": [{"email": address} for address in addresses]})
    sam, ada, eve, kim = (world.client("people", address).people() for address in addresses)

    def shows(owner, reader):
        name = owner.get(resourceName="people/me", personFields="names").execute()["resourceName"]
        return "emailAddresses" in reader.get(resourceName=name, personFields="emailAddresses").execute()

    assert [shows(ada, sam), shows(eve, eve), shows(ada, eve), shows(kim, eve)] == [True, True, False, False]
    assert refusal(eve.listDirectoryPeople(**PROFILES))[:2] == (400, "FAILED_PRECONDITION")


def test_a_date_that_does_not_exist_is_refused(client):
    people = client.people()
    leap = people.createContact(body={"birthdays": [{"date": {"month": 2, "day": 29}}]}).execute()
    for body in (
        {"birthdays": [{"date": {"year": 2025, "month": 2, "day": 29}}]},
        {"events": [{"date": {"month": 13}}]},
        {"organizations": [{"endDate": {"year": -1}}]},
    ):
        update = people.updateContact(
            resourceName=leap["resourceName"],
            updatePersonFields=",".join(body),
            body=body | {"etag": leap["etag"]},
        )
        assert refusal(people.createContact(body=body)) == refusal(update)
        assert refusal(update)[2].endswith("is not a valid date.")
