"""The base of every row that belongs to a world. It keeps layers out of sight of the service apps."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, ClassVar, Self, TypeVar

from django.apps import apps
from django.contrib.postgres.indexes import GinIndex, OpClass
from django.core.exceptions import EmptyResultSet
from django.db import connection, models
from django.db.models.sql import Query

from worlds.db import statements
from worlds.db.layers import chain_of
from worlds.db.plain import PlainQuery, merged_heads, newest_heads
from worlds.db.visibility import Visible
from worlds.models import writing
from worlds.models.guard import FrozenLayerGuard
from worlds.models.layers import Call, JournalEntry, JournalRow, Layer, Shadow
from worlds.scope import current_world

R = TypeVar("R", bound="Record")

_NOT_BUILT = Query(None)

# Their rows are only ever added, and are read in the order of their ids.
LOG_MODELS: tuple[type[models.Model], ...] = (Call, JournalRow, JournalEntry)


class RecordQuerySet(models.QuerySet[R]):
    """While it is `plain`, the ORM's query is not built. Anything that asks for that query ends this."""

    plain: PlainQuery | None = None
    _query: Query

    @classmethod
    def of(cls, plain: PlainQuery) -> Self:
        made = cls(plain.model, _NOT_BUILT)
        made.plain = plain
        return made

    @property
    def query(self) -> Query:
        if plain := self.plain:
            self.plain, self._query = None, Query(self.model)
            self._query.add_q(models.Q(Visible(self.model, plain.world), *plain.filters))
            if plain.names:
                self._query.add_immediate_loading(plain.names)
            if plain.order is not None:
                self._query.clear_ordering(force=True, clear_default=False)
                self._query.add_ordering(*plain.order)
        return super().query

    @query.setter
    def query(self, query: Query) -> None:
        self.plain = None
        models.QuerySet.query.fset(self, query)  # type: ignore[attr-defined]

    def all(self) -> Self:
        return self.of(self.plain) if self.plain else super().all()

    def filter(self, *args: Any, **kwargs: Any) -> Self:
        plain = self.plain and self.plain.filter(*args, *kwargs.items())
        return self.of(plain) if plain else super().filter(*args, **kwargs)

    def exclude(self, *args: Any, **kwargs: Any) -> Self:
        plain = self.plain and self.plain.filter(~models.Q(*args, **kwargs))
        return self.of(plain) if plain else super().exclude(*args, **kwargs)

    def only(self, *fields: Any) -> Self:
        plain = self.plain and self.plain.only(fields)
        return self.of(plain) if plain else super().only(*fields)

    def defer(self, *fields: Any) -> Self:
        plain = self.plain and self.plain.defer(fields)
        return self.of(plain) if plain else super().defer(*fields)

    def exists(self) -> bool:
        if self.plain:
            return bool(self.plain._replace(order=(), names=("id",)).records(head=1))
        return super().exists()

    def order_by(self, *field_names: Any) -> Self:
        plain = self.plain and self.plain.order_by(field_names)
        return self.of(plain) if plain else super().order_by(*field_names)

    def get(self, *args: Any, **kwargs: Any) -> R:
        found = self.filter(*args, **kwargs)
        if found.plain and len(records := found.plain.records()) == 1:
            only: R = records[0]
            return only
        return super().get(*args, **kwargs)

    def first(self) -> R | None:
        if self.plain and self.plain.order != ():
            return next(iter(self.plain.records(head=1)), None)
        return super().first()

    def _fetch_all(self) -> None:
        if self.plain and self._result_cache is None:
            self._result_cache = self.plain.records()
        super()._fetch_all()

    def head(self, count: int) -> list[R]:
        """`list(self[:count])` at a cost that does not grow with the world.

        Each layer is read in order from its own `record_index`, and the heads are merged. The
        ordering may name only the model's own fields.
        """
        if self.plain:
            return self.plain.records(head=count)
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
        order = tuple(map(str, self.query.order_by or self.model._meta.ordering or ()))
        one_layer = self.filter(layer_id=models.expressions.RawSQL("chain.layer", []))
        chain = chain_of(self.model)
        if bounded := len(chain.ids) > 1 and order and order[0] in _newest_first(self.model):
            one_layer = one_layer.filter(
                **{f"{order[0][1:]}__gte": models.expressions.RawSQL("chain.oldest", [])}
            )
        rows = one_layer.values_list(*fields) if fields else one_layer
        sql, params = rows[:count].query.sql_with_params()
        if bounded:
            return newest_heads(sql, order), [chain.ids[-1], *params, count, chain.array, *params, count]
        return merged_heads(sql, order), [chain.array, *params, count]

    def bulk_create(self, objs: Iterable[R], *, shuffled: bool = False) -> list[R]:  # type: ignore[override]
        writing.add(self.model, records := list(objs), shuffled=shuffled)
        return records

    def bulk_update(self, objs: Iterable[R], fields: Iterable[str]) -> int:  # type: ignore[override]
        writing.change(self.model, records := list(objs), fields)
        return len(records)

    def update(self, **values: Any) -> int:
        records = list(self.of(self.plain._replace(names=())) if self.plain else self.defer(None))
        top = current_world().top
        writing.change(self.model, [record for record in records if record.layer_id != top], ["serial"])
        keys = [record.key for record in records]
        writing.note(self.model, keys)
        return self.model._base_manager.filter(layer_id=top, key__in=keys).update(**values)

    def delete(self) -> tuple[int, dict[str, int]]:
        return writing.remove(self.model, list(self.values_list("key", flat=True)))


@cache
def _newest_first(model: type[models.Model]) -> set[str]:
    """The orderings by a time that every record has."""
    times = (field for field in model._meta.concrete_fields if isinstance(field, models.DateTimeField))
    return {f"-{field.name}" for field in times if not field.null}


class RecordManager(models.Manager[R]):
    def get_queryset(self) -> RecordQuerySet[R]:
        return RecordQuerySet.of(PlainQuery(self.model, current_world()))

    def all(self) -> RecordQuerySet[R]:
        return self.get_queryset()

    def filter(self, *args: Any, **kwargs: Any) -> RecordQuerySet[R]:
        return self.get_queryset().filter(*args, **kwargs)

    def exclude(self, *args: Any, **kwargs: Any) -> RecordQuerySet[R]:
        return self.get_queryset().exclude(*args, **kwargs)

    def find(self, key: str) -> R | None:
        query = PlainQuery(self.model, current_world(), order=()).filter(("key", key))
        return next(iter(query.records() if query else self.filter(key=key)), None)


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
    # False for indexes, logs and caches, which no kind reads to describe an object.
    journaled: ClassVar[bool] = True

    class Meta:
        abstract = True
        ordering = ["serial"]
        constraints = [
            models.UniqueConstraint(fields=["layer", "key"], name="%(app_label)s_%(class)s_key"),
            FrozenLayerGuard(name="%(app_label)s_%(class)s_guard"),
        ]

    def save(self, *, update_fields: Iterable[str] | None = None, **_: Any) -> None:
        if update_fields is not None and not (update_fields := list(update_fields)):
            return
        if self._state.adding:
            writing.add(type(self), [self])
        elif self.layer_id == current_world().top:
            writing.note(type(self), [self.key])
            statements.update(self, update_fields or [f.name for f in writing.stored_fields(type(self))])
        else:
            writing.change(type(self), [self], update_fields or ())

    def delete(self, *_: Any, **__: Any) -> tuple[int, dict[str, int]]:
        return writing.remove(type(self), [self.key])

    def __str__(self) -> str:
        return self.key


def record_models() -> list[type[Record]]:
    return [model for model in apps.get_models() if issubclass(model, Record) and not model._meta.proxy]


def layered_models() -> list[type[models.Model]]:
    """Everything that a layer holds. Calls come first, as the likeliest to be there."""
    return [*LOG_MODELS, Shadow, *record_models()]


def record_index(*fields: str, name: str, condition: models.Q | None = None) -> models.Index:
    """An index on a record's fields that serves lookups and `head` inside one world."""
    return models.Index(fields=["layer", *fields], name=name, condition=condition)


def record_gin_index(*columns: str | OpClass, name: str) -> GinIndex:
    """The same for arrays, text vectors and trigrams."""
    return GinIndex(models.F("layer"), *columns, name=name, fastupdate=False)


def record_text_index(column: str, *, name: str) -> GinIndex:
    """For any part of a long text. Its trigrams wait in a short list, and are indexed many rows at a time.

    One by one they cost several times as much, and more as the table grows.
    """
    return GinIndex(models.F("layer"), OpClass(column, "gin_trgm_ops"), name=name, gin_pending_list_limit=256)
