"""The base of every row that belongs to a world. It keeps layers out of sight of the service apps."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Self, TypeVar

from django.apps import apps
from django.contrib.postgres.indexes import GinIndex, OpClass
from django.core.exceptions import EmptyResultSet
from django.db import connection, models

from worlds.errors import DuplicateKey
from worlds.models.guard import FrozenLayerGuard
from worlds.models.layers import Call, Layer, Shadow, Step
from worlds.scope import current_world

R = TypeVar("R", bound="Record")


def unshadowed_sql(table: str) -> str:
    """A condition on `table`'s rows. Its parameters are the chain and the record's kind."""
    return (
        "NOT EXISTS (SELECT FROM worlds_shadow shadow WHERE shadow.layer_id = ANY(%s::bigint[]) "
        f"AND shadow.kind = %s AND shadow.key = {table}.key AND shadow.layer_id > {table}.layer_id)"
    )


def stored_fields(model: type[models.Model]) -> "list[models.Field[Any, Any]]":
    """What a copy of a row into another layer takes along."""
    return [
        field
        for field in model._meta.concrete_fields
        if field.name not in ("id", "layer") and not field.generated
    ]


class Visible(models.Func):
    """True for the rows that a chain shows: in one of its layers, and not hidden by a higher one."""

    output_field = models.BooleanField()

    def __init__(self, kind: str, chain: Sequence[int]) -> None:
        super().__init__("layer_id")
        self.kind, self.chain = kind, list(chain)

    def as_sql(self, compiler: Any, connection: Any, *args: Any, **kwargs: Any) -> Any:
        column: Any = self.source_expressions[0]
        table = compiler.quote_name_unless_alias(column.alias)
        if len(self.chain) == 1:
            return f"{table}.layer_id = %s", self.chain
        sql = f"({table}.layer_id = ANY(%s::bigint[]) AND {unshadowed_sql(table)})"
        return sql, [self.chain, self.chain, self.kind]


class RecordQuerySet(models.QuerySet[R]):
    def head(self, count: int) -> list[R]:
        """`list(self[:count])` at a cost that does not grow with the world.

        Each layer is read in order from its own `record_index`, and the heads are merged. The
        ordering may name only the model's own fields.
        """
        try:
            return list(self.model._base_manager.raw(*self._merged_heads(count)))
        except EmptyResultSet:
            return []

    def head_values(self, count: int, *fields: str) -> list[tuple[Any, ...]]:
        """`head` without the cost of building records. `fields` must include those of the ordering."""
        try:
            sql, params = self._merged_heads(count, fields)
        except EmptyResultSet:
            return []
        with connection.cursor() as cursor:
            cursor.execute(sql, params)
            return list(cursor.fetchall())

    def _merged_heads(self, count: int, fields: Sequence[str] = ()) -> tuple[str, list[Any]]:
        order = ", ".join(
            f'page."{self.model._meta.get_field(name.lstrip("-")).column}"'  # type: ignore[union-attr]
            + (" DESC" if name.startswith("-") else "")
            for name in map(str, self.query.order_by or self.model._meta.ordering or ())
        )
        one_layer = self.filter(layer_id=models.expressions.RawSQL("chain.layer", []))
        rows = one_layer.values_list(*fields) if fields else one_layer
        sql, params = rows[:count].query.sql_with_params()
        merged = (
            f"SELECT page.* FROM unnest(%s::bigint[]) chain(layer), LATERAL ({sql}) page "
            f"ORDER BY {order} LIMIT %s"
        )
        return merged, [current_world().chain, *params, count]

    def bulk_create(self, objs: Iterable[R], batch_size: int | None = 1000) -> list[R]:  # type: ignore[override]
        records = list(objs)
        _admit(self.model, records)
        return self.model._base_manager.bulk_create(records, batch_size)

    def bulk_update(self, objs: Iterable[R], fields: Iterable[str], batch_size: int | None = 1000) -> int:
        records = list(objs)
        _write_to_top(self.model, records, list(fields), batch_size)
        return len(records)

    def update(self, **values: Any) -> int:
        records = list(self.defer(None))
        top = current_world().top
        _write_to_top(self.model, [record for record in records if record.layer_id != top], ["serial"])
        keys = [record.key for record in records]
        _note(self.model, keys)
        return self.model._base_manager.filter(layer_id=top, key__in=keys).update(**values)

    def delete(self) -> tuple[int, dict[str, int]]:
        return _remove(self.model, list(self.values_list("key", flat=True)))


class RecordManager(models.Manager[R]):
    def get_queryset(self) -> RecordQuerySet[R]:
        visible = Visible(self.model._meta.label_lower, current_world().chain)
        return RecordQuerySet(self.model, using=self._db).filter(visible)

    def all(self) -> RecordQuerySet[R]:
        return self.get_queryset()

    def filter(self, *args: Any, **kwargs: Any) -> RecordQuerySet[R]:
        return self.get_queryset().filter(*args, **kwargs)

    def find(self, key: str) -> R | None:
        return next(iter(self.filter(key=key).order_by()), None)


class Record(models.Model):
    """A row of the active world, known by its `key`.

    Saving an inherited row copies it, which changes its primary key. So records refer to each other
    by key, never by a foreign key, and a key is never edited.
    """

    layer = models.ForeignKey(Layer, models.DO_NOTHING, db_index=False, editable=False, related_name="+")
    key = models.TextField(db_collation="C")
    # Order of creation in the world: the default order, and a tie-break that survives copying.
    serial = models.BigIntegerField(editable=False)

    objects: ClassVar[RecordManager[Self]] = RecordManager()

    class Meta:
        abstract = True
        ordering = ["serial"]
        constraints = [
            models.UniqueConstraint(fields=["layer", "key"], name="%(app_label)s_%(class)s_key"),
            FrozenLayerGuard(name="%(app_label)s_%(class)s_guard"),
        ]

    def save(self, *, update_fields: Iterable[str] | None = None, **_: Any) -> None:
        if self._state.adding:
            _admit(type(self), [self])
            super().save(force_insert=True)
        elif self.layer_id == current_world().top:
            _note(type(self), [self.key])
            super().save(update_fields=update_fields, force_update=True)
        else:
            _write_to_top(type(self), [self], list(update_fields or ()))

    def delete(self, *_: Any, **__: Any) -> tuple[int, dict[str, int]]:
        return _remove(type(self), [self.key])

    def __str__(self) -> str:
        return self.key


def record_models() -> list[type[Record]]:
    return [model for model in apps.get_models() if issubclass(model, Record) and not model._meta.proxy]


def layered_models() -> list[type[models.Model]]:
    """Everything that a layer holds. Calls come first, as the likeliest to be there."""
    return [Call, Step, Shadow, *record_models()]


def record_index(*fields: str, name: str, condition: models.Q | None = None) -> models.Index:
    """An index on a record's fields that serves lookups and `head` inside one world."""
    return models.Index(fields=["layer", *fields], name=name, condition=condition)


def record_gin_index(*columns: str | OpClass, name: str) -> GinIndex:
    """The same for arrays, text vectors and trigrams."""
    return GinIndex(models.F("layer"), *columns, name=name, fastupdate=False)


def _admit(model: type[R], records: Sequence[R]) -> None:
    """Check that new records' keys are free, and give them their place in the world."""
    world = current_world()
    taken = set(
        model.objects.filter(key__in=[record.key for record in records]).values_list("key", flat=True)
    )
    for record in records:
        if record.key in taken:
            raise DuplicateKey(f"There is already a {model._meta.verbose_name} {record.key!r}.")
        taken.add(record.key)
        record.layer_id, record.serial = world.top, world.next_number()
    _note(model, taken)


def _write_to_top(model: type[R], records: Sequence[R], fields: list[str], batch: int | None = 1000) -> None:
    """Copy rows into the top layer; where a copy is already there, change only its `fields`."""
    top = current_world().top
    _note(model, [record.key for record in records])
    _hide(model, [record.key for record in records if record.layer_id != top])
    for record in records:
        if deferred := record.get_deferred_fields():
            record.refresh_from_db(fields=list(deferred))
        record.pk, record.layer_id = None, top
    model._base_manager.bulk_create(
        records,
        batch,
        update_conflicts=True,
        unique_fields=["layer", "key"],
        update_fields=fields or [field.name for field in stored_fields(model)],
    )


def _remove(model: type[R], keys: list[str]) -> tuple[int, dict[str, int]]:
    _note(model, keys)
    _hide(model, keys)
    with connection.cursor() as cursor:
        cursor.execute(
            f'DELETE FROM "{model._meta.db_table}" WHERE layer_id = %s AND key = ANY(%s)',
            [current_world().top, keys],
        )
    return len(keys), {model._meta.label: len(keys)}


def _hide(model: type[R], keys: list[str]) -> None:
    top, kind = current_world().top, model._meta.label_lower
    Shadow.objects.bulk_create(
        [Shadow(layer_id=top, kind=kind, key=key) for key in keys], ignore_conflicts=True
    )


def _note(model: type[R], keys: Iterable[str]) -> None:
    if not (world := current_world()).seeding:
        world.written.setdefault(model._meta.label_lower, set()).update(keys)
