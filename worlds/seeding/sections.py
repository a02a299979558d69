"""The keys that service apps add to the seed format."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from worlds.errors import Problem, Refusal
from worlds.models import Account, Ref

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class SeedPath:
    """Where in the document a loader is. `place[2]["labels"]` goes deeper."""

    path: str = ""
    problems: list[Problem] = field(default_factory=list)
    refs: dict[str, Ref] = field(default_factory=dict)
    memo: dict[str, Any] = field(default_factory=dict)
    """What a loader keeps from one user to the next, under a name of its own."""

    def __getitem__(self, step: int | str) -> "SeedPath":
        path = f"{self.path}[{step}]" if isinstance(step, int) else f"{self.path}.{step}".lstrip(".")
        return SeedPath(path, self.problems, self.refs, self.memo)

    def problem(self, message: str) -> None:
        """Note what is wrong and carry on, so that the author learns of every problem at once."""
        self.problems.append(Problem(self.path, message))

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Turn an action's refusal into a problem at this place.

        It needs no savepoint, since any problem rolls the whole seed back.
        """
        try:
            yield
        except (Refusal, ValueError, OverflowError) as error:
            self.problem(str(error))

    def name(self, ref: str | None, kind: str, id: str, user: str) -> None:
        """Give the object here the `ref` that its author chose, if any."""
        if ref in self.refs:
            self["ref"].problem(f"The ref {ref!r} is used twice.")
        elif ref:
            self.refs[ref] = Ref(key=ref, kind=kind, object_id=id, user=user)


@dataclass(frozen=True)
class Section:
    name: str
    schema: Any
    description: str
    load: Callable[..., None]
    export: Callable[..., Any]
    per_user: bool

    @property
    def path(self) -> str:
        return f"users[].{self.name}" if self.per_user else self.name


# By path. They load in this order, each for every user before the next begins.
SECTIONS: dict[str, Section] = {}


def user_section(
    name: str,
    schema: type[T],
    description: str,
    *,
    load: Callable[[Account, T, SeedPath], None],
    export: Callable[[Account], Any],
) -> Section:
    """The key `users[].NAME`. `schema` is a list type, or a model whose fields all have defaults.

    `load` runs for every user, with an empty value where the key is left out, so it can set up what
    each account starts with. `export` gives plain JSON that loads back the same; nothing, if empty.
    """
    return Section(name, schema, description, load, export, per_user=True)


def world_section(
    name: str,
    schema: type[T],
    description: str,
    *,
    load: Callable[[T, SeedPath], None],
    export: Callable[[], Any],
) -> Section:
    """A top-level key, on the same terms as `user_section`."""
    return Section(name, schema, description, load, export, per_user=False)


def refs_of(kind: str, user: str) -> dict[str, str]:
    """For an export: the ref of each object id that has one."""
    return dict(Ref.objects.filter(kind=kind, user=user).values_list("object_id", "key"))
