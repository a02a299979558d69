"""What happens around each call in a world that has faults or conditions."""

from living import faults, timeline
from worlds.calls import WATCHERS, Entry
from worlds.errors import Refusal


class CallWatcher:
    def __init__(self) -> None:
        self.counters: list[faults.Counter] = []

    def fault(self, entry: Entry, *, writes: bool) -> Refusal | None:
        """Every rule for the method counts the call, and the first that picks it decides how it fails."""
        self.counters = faults.counters_of(entry.method)
        for counter in self.counters:
            if counter.fails_next():
                entry.fault = "applied" if writes and counter.rule.applied else "refused"
                return faults.error_for(counter.rule, entry.method)
        return None

    def after(self) -> None:
        for counter in self.counters:
            counter.count()
        timeline.look_at_conditions()


WATCHERS.append(CallWatcher)
