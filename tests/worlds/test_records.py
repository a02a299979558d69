import pytest
from django.db import IntegrityError, connection, transaction

from worlds.errors import DuplicateKey
from worlds.models import Group
from worlds.models.guard import thaw
from worlds.scope import NoActiveWorld, ReadOnlyWorld

SEED = """
    now: 2026-04-07T12:00:00Z
    users: [{email: sam@example.com}]
    groups:
      - {email: a@example.com, name: A}
      - {email: b@example.com, name: B}
      - {email: c@example.com, name: C}
"""


def names(world):
    with world.reading():
        return [group.name for group in Group.objects.all()]


@pytest.mark.parametrize(
    "use",
    [
        lambda: Group.objects.all(),
        lambda: Group.objects.exists(),
        lambda: Group.objects.count(),
        lambda: Group.objects.update(name="x"),
        lambda: Group.objects.all().delete(),
        lambda: Group.objects.create(key="x"),
        lambda: Group.objects.bulk_create([Group(key="x")]),
        lambda: Group.objects.bulk_update([Group(key="x")], ["name"]),
        lambda: Group(key="x").save(),
        lambda: Group(key="x").delete(),
    ],
)
def test_records_are_out_of_reach_without_a_world(database, use):
    with pytest.raises(NoActiveWorld):
        use()


def test_a_read_cannot_write(make_world):
    with make_world(SEED).reading(), pytest.raises(ReadOnlyWorld):
        Group.objects.update(name="x")


def test_a_changed_row_keeps_its_place_and_its_twin_stays(make_world):
    world = make_world(SEED)
    twin = world.fork()
    with world.writing():
        group = Group.objects.find("a@example.com")
        group.name = "First"
        group.save()
        Group.objects.filter(name="B").delete()
        Group.objects.filter(name="C").update(name="Third")
        Group.objects.create(key="d@example.com", name="D")

    assert names(world) == ["First", "Third", "D"]
    assert names(twin) == ["A", "B", "C"]


def test_two_copies_of_an_inherited_row_each_save_their_own_fields(make_world):
    world = make_world(SEED)
    with world.writing():
        one, other = Group.objects.find("a@example.com"), Group.objects.find("a@example.com")
        one.name, other.members = "First", ["sam@example.com"]
        one.save(update_fields=["name"])
        other.save(update_fields=["members"])
        saved = Group.objects.find("a@example.com")

    assert (saved.name, saved.members) == ("First", ["sam@example.com"])


def test_a_key_is_unique_among_the_visible_rows(make_world):
    world = make_world(SEED)
    with world.writing():
        with pytest.raises(DuplicateKey):
            Group.objects.create(key="a@example.com")
        Group.objects.find("a@example.com").delete()
        Group.objects.create(key="a@example.com", name="Again")

    assert names(world) == ["B", "C", "Again"]


def test_head_merges_the_layers_in_order(make_world):
    world = make_world(SEED)
    with world.writing():
        Group.objects.filter(name="C").update(name="AA")
        Group.objects.create(key="z@example.com", name="Z")
        by_name = Group.objects.all().order_by("-name")

        assert [group.name for group in by_name.head(3)] == ["Z", "B", "AA"]
        assert by_name.filter(key__in=[]).head(3) == []


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE worlds_group SET name = 'x' WHERE layer_id = %s",
        "DELETE FROM worlds_group WHERE layer_id = %s",
        "INSERT INTO worlds_shadow (layer_id, kind, key) VALUES (%s, 'worlds.group', 'x')",
    ],
)
def test_the_database_refuses_to_change_a_frozen_layer(make_world, statement):
    with make_world(SEED).reading():
        layer = Group.objects.first().layer_id

    with pytest.raises(IntegrityError, match="frozen"), transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(statement, [layer])


def test_a_migration_may_change_frozen_layers(make_world):
    world = make_world(SEED)
    with world.reading():
        layer = Group.objects.first().layer_id

    with connection.schema_editor() as editor:
        thaw(editor)
        Group._base_manager.filter(layer=layer).update(name="Migrated")

    assert names(world) == ["Migrated"] * 3
