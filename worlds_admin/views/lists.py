"""The lists of seeds, worlds, tasks and runs: Django's change lists, with search, filters and sorting."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any

from django.contrib import admin
from django.db.models import Exists, Max, OuterRef, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.timesince import timeuntil
from unfold.admin import ModelAdmin

from families.builtin import FAMILIES
from graders.actions.tasks import task_setup
from graders.models import UNFINISHED, Ending, Grade, Purpose, Status, Task
from worlds.models import Draft, Seed, World
from worlds.runtime import clock
from worlds_admin import access, scoreboard
from worlds_admin.models import Run
from worlds_admin.pages import Button, Link, frame
from worlds_admin.site import site, url
from worlds_admin.templatetags.worlds_admin import ago

LAST_CALL = """
    SELECT method FROM worlds_call WHERE layer_id = ANY(worlds_world.chain)
    ORDER BY layer_id DESC, id DESC LIMIT 1
"""
MOST_CHOICES = 200
TITLES = {scoreboard.NO_EXPERIMENT: "No experiment"}
RESULTS = {
    "Passed": Q(passed=True),
    "Failed": Q(passed=False),
    "Error": Q(status=Status.ERROR),
    "Crashed": Q(run__ending=Ending.CRASHED),
    "Timed out": Q(run__ending=Ending.TIMED_OUT),
    "Waiting": Q(status__in=UNFINISHED),
}


def choice_filter(
    name: str, choices: Callable[[HttpRequest], Any], condition: Callable[[str], Q]
) -> type[admin.SimpleListFilter]:
    """In place of Django's filters on relations, which would offer every team's names."""

    class Filter(admin.SimpleListFilter):
        title = parameter_name = name

        def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
            # Django skips a filter that has no choices, even one that a link has set.
            values = filter(None, [*choices(request), self.value()])
            return [(value, TITLES.get(value, value)) for value in dict.fromkeys(values)]

        def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
            value = (self.value() or "").replace("\0", "")
            return queryset.filter(condition(value)) if value else queryset

    return Filter


def _names(visible: Callable[[HttpRequest], QuerySet[Any]]) -> Callable[[HttpRequest], Any]:
    return lambda request: visible(request).order_by("name").values_list("name", flat=True)


BY_TEAM = choice_filter("team", _names(access.teams), lambda name: Q(team__name=name))


class Listing(ModelAdmin):  # type: ignore[misc]
    """Only the list: each object's own pages go through its actions, and not through a model form."""

    change_list_template = "worlds_admin/list.html"
    actions = list_display_links = None
    list_per_page = 50
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    title: str
    empty: str
    buttons: Sequence[tuple[str, str, str, str]] = ()

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission

    def get_list_display(self, request: HttpRequest) -> list[str]:
        return [*self.list_display, *["team"] * (access.teams(request).count() > 1)]

    def get_list_filter(self, request: HttpRequest) -> list[Any]:
        return [*self.list_filter, *[BY_TEAM] * ("team" in request.GET or access.teams(request).count() > 1)]

    def changelist_view(self, request: HttpRequest) -> HttpResponse:
        buttons = [Button(title, url(name), icon, style) for title, name, icon, style in self.buttons]
        response: HttpResponse = super().changelist_view(request, frame([Link(self.title)], buttons))
        return response


class Seeds(Listing):
    title, empty = "Seeds", "A seed says who lives in a world, and what they have."
    buttons = [
        ("Import", "seed_import", "upload", ""),
        ("Generate a company", "seed_generate", "domain", ""),
        ("New seed", "seed_new", "add", "primary"),
    ]
    list_display = ["seed", "version", "draft_state", "published"]
    search_fields = ordering = ["name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Seed]:
        edited = Exists(Draft.objects.filter(seed=OuterRef("pk"), edited_at__isnull=False))
        latest = {"latest": Max("versions__number"), "published_at": Max("versions__created_at")}
        return access.seeds(request).annotate(edited=edited, **latest)

    @admin.display(ordering="name")
    def seed(self, seed: Seed) -> str:
        return _link(url("seed", seed.pk), seed.name)

    def version(self, seed: Any) -> int:
        return int(seed.latest)

    @admin.display(description="Draft", ordering="edited")
    def draft_state(self, seed: Any) -> str:
        return (
            format_html('<span class="chip amber">{}</span>', "Has changes") if seed.edited else "No changes"
        )

    @admin.display(ordering="published_at")
    def published(self, seed: Any) -> str:
        return _ago(seed.published_at)


class Worlds(Listing):
    title, empty = "Worlds", "A world is a seed's own copy for one agent to act in."
    buttons = [("New world", "world_new", "add", "primary")]
    list_display = ["world", "seed", "age", "last_call", "its_time", "expires"]
    list_filter = [choice_filter("seed", _names(access.seeds), lambda name: Q(seed__startswith=f"{name}@"))]
    search_fields, ordering = ["id", "seed"], ["-created_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[World]:
        return access.worlds(request).annotate(last_method=RawSQL(LAST_CALL, []))

    def world(self, world: World) -> str:
        return _link(url("world", world.id), world.id, "mono")

    @admin.display(ordering="-created_at")
    def age(self, world: World) -> str:
        return ago(world.created_at).removesuffix(" ago").replace("just now", "New")

    def last_call(self, world: Any) -> str:
        return (
            format_html('<span class="mono">{}</span>', world.last_method)
            if world.last_method
            else "None yet"
        )

    @admin.display(description="Its time (UTC)")
    def its_time(self, world: World) -> str:
        return f"{clock.reading(world):%Y-%m-%d %H:%M}"

    @admin.display(ordering="expires_at")
    def expires(self, world: World) -> str:
        return f"in {timeuntil(world.expires_at, depth=1)}" if world.expires_at else "Never"


class Tasks(Listing):
    title, empty = "Tasks", "A task is a prompt, a seed, and the checks that grade the result."
    buttons = [("New task", "task_new", "add", "primary")]
    list_display = ["task", "what", "category", "seed", "version"]
    search_fields, ordering = ["name", "source"], ["name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Task]:
        return access.tasks(request).filter(latest=True)

    @admin.display(ordering="name")
    def task(self, task: Task) -> str:
        return _link(url("task", task.pk), task.name)

    @admin.display(description="Title")
    def what(self, task: Task) -> str:
        return task_setup(task.pk).front.name

    def category(self, task: Task) -> str:
        return task_setup(task.pk).front.category

    def seed(self, task: Task) -> str:
        return task_setup(task.pk).front.seed


def _experiments(request: HttpRequest) -> list[str]:
    named = access.runs(request).exclude(run__experiment=None).order_by("run__experiment")
    names = named.values_list("run__experiment", flat=True).distinct()[:MOST_CHOICES]
    return [*map(str, names), scoreboard.NO_EXPERIMENT]


def _of_task(reference: str) -> Q:
    """`NAME` or `NAME@VERSION`."""
    name, _, version = reference.partition("@")
    return Q(task__name=name, task__version=version) if version.isdecimal() else Q(task__name=reference)


class Runs(Listing):
    title, empty = "Runs", "A run is an agent's work on a task, with its grade."
    list_display = ["link", "task_version", "experiment", "result", "points", "graded"]
    list_filter = [
        choice_filter("result", lambda request: RESULTS, lambda name: RESULTS.get(name, Q(pk=None))),
        choice_filter("experiment", _experiments, scoreboard.of_experiment),
        choice_filter("purpose", lambda request: Purpose.values, lambda name: Q(purpose=name)),
        choice_filter("family", lambda request: FAMILIES, lambda name: Q(task__name__startswith=f"{name}:")),
        choice_filter(
            "level", lambda request: scoreboard.LEVELS, lambda name: Q(task__name__contains=f":{name}:")
        ),
        choice_filter("task", _names(lambda request: access.tasks(request).filter(latest=True)), _of_task),
    ]
    search_fields, ordering = ["id", "world", "task__name", "run__experiment"], ["-created_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Grade]:
        return access.runs(request)

    @admin.display(description="Run")
    def link(self, run: Grade) -> str:
        return _link(url("run", run.id), run.id, "mono")

    @admin.display(description="Task", ordering="task__name")
    def task_version(self, run: Grade) -> str:
        return str(run.task)

    @admin.display(ordering="run__experiment")
    def experiment(self, run: Grade) -> str:
        name = run.run.experiment if hasattr(run, "run") else None
        return name or ("" if run.purpose == Purpose.AGENT else f"({run.purpose})")

    def result(self, run: Grade) -> str:
        return render_to_string("worlds_admin/parts/result.html", {"run": run})

    @admin.display(description="Score", ordering="score")
    def points(self, run: Grade) -> str:
        return "" if run.score is None else f"{run.score:.2f}"

    @admin.display(ordering="created_at")
    def graded(self, run: Grade) -> str:
        return _ago(run.created_at)


def _link(to: str, text: str, style: str = "") -> str:
    return format_html('<a class="row-link {}" href="{}">{}</a>', style, to, text)


def _ago(moment: datetime) -> str:
    return render_to_string("worlds_admin/parts/ago.html", {"moment": moment})


seeds, worlds, tasks, runs = Seeds(Seed, site), Worlds(World, site), Tasks(Task, site), Runs(Run, site)
