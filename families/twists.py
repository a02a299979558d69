"""On `hard`, a fact takes further look-ups to establish, and lies among others that turn out not to count."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from companies import Person
from companies.spelling import joined
from families.decoys import Decoys
from families.news import COMMON, Remark, Statement, routes_of
from families.stand_ins import StandIns

if TYPE_CHECKING:
    from families.scene import Scene

DECOY_CHANCE = 0.3
Slot = tuple[Person, int]  # A person's day, in working days before today.


class Twists:
    """A remark points to another by its sender and day, so some slots must hold one thing only."""

    def __init__(
        self,
        scene: "Scene",
        statements: Sequence[Statement],
        retracted: Collection[Slot],
        others: Sequence[Remark],
    ) -> None:
        self.scene, self.dice, self._statements = scene, scene.dice, statements
        self._decoys, self._stand_ins = Decoys(scene, statements), StandIns(scene, self._say)
        self._remarks: list[Remark] = []
        self._used = Counter((one.sender, one.ago) for one in statements)
        self._used.update((one.sender, one.ago) for one in others)
        self._closed = set(retracted)
        self._pending: set[Slot] = set()
        self._values: dict[Slot, list[Any]] = defaultdict(list)
        for one in statements:
            self._values[one.sender, one.ago] += one.values.values()

    def remarks(self) -> list[Remark]:
        for statement in self._statements:
            if statement.sender in self.scene.impostors:
                self._add(statement.sender, self._words(statement), statement.ago)
                continue
            self._establish(statement)
            if self.dice.chance(DECOY_CHANCE):
                self._add_decoy(statement)
        return self._remarks

    def _establish(self, statement: Statement) -> None:
        sender, ago = statement.sender, statement.ago
        twist = self.dice.deal("twist", ["slip", "slip", "false slip", "voice", "voice", "notes", "none"])
        if twist == "slip":
            self._voice(sender, self._words(self._misstated(statement)), ago)
        elif twist == "notes":
            self._check_notes(statement, counts=True)
        elif twist == "none":
            self._add(sender, self._words(statement), ago)
        else:
            self._voice(sender, self._words(statement), ago)
        if twist == "false slip":
            self._add_false_slip(statement)

    def _add_decoy(self, statement: Statement) -> None:
        """It comes no earlier than the truth, so that it would win if it counted."""
        decoy = self._decoys.like(statement)
        ago = self._free_day(statement.sender, statement.ago + 1)
        if not (decoy and ago):
            return
        self._values[decoy.sender, ago] += decoy.values.values()
        if self.dice.chance(0.15) or not self._void(decoy.sender, self._words(decoy), ago):
            self._check_notes(replace(decoy, ago=ago), counts=False)

    def _misstated(self, statement: Statement) -> Statement:
        """With one wrong value, which its sender later corrects. They said it only once on that day."""
        sender, slot = statement.sender, (statement.sender, statement.ago)
        change = self._decoys.change(statement, self._values[slot])
        later = self._free_day(sender, statement.ago)
        if not (change and later):
            return statement
        name, wrong = change
        self._values[slot].append(wrong)
        self._values[sender, later] += [wrong, statement.values[name]]
        self._voice(sender, self._correction(statement, wrong, statement.values[name]), later)
        return replace(statement, values=statement.values | {name: wrong})

    def _add_false_slip(self, statement: Statement) -> None:
        change = self._decoys.change(statement)
        later = self._free_day(statement.sender, statement.ago)
        if change and later:
            name, wrong = change
            self._void(statement.sender, self._correction(statement, statement.values[name], wrong), later)

    def _correction(self, statement: Statement, old: Any, new: Any) -> str:
        """By the difference alone, if its sender said nothing else on that day."""
        slot, day = (statement.sender, statement.ago), self.scene.day_ago(statement.ago)
        sort = date if isinstance(old, date) else int | Decimal
        is_only_one = sum(isinstance(value, sort) for value in statement.values.values()) == 1
        self._closed.add(slot)
        if self._used[slot] > 1 or not (isinstance(old, sort) and is_only_one):
            return COMMON.say("slip", self.dice, day=day, old=old, new=new)
        if isinstance(old, date):
            key = "later_date" if new > old else "earlier_date"
            return COMMON.say(key, self.dice, day=day, count=abs((new - old).days))
        key = "raise_figure" if new > old else "lower_figure"
        return COMMON.say(key, self.dice, day=day, step=abs(new - old))

    def _voice(self, sender: Person, text: str, ago: int) -> None:
        """It counts, whether it is passed on, confirmed later or simply said."""
        way = self.dice.deal("voice", [self._relay, self._hold, None])
        if not (way and way(sender, text, ago, counts=True)):
            self._add(sender, text, ago)

    def _void(self, sender: Person, text: str, ago: int) -> bool:
        """It does not count. False, if there was no way to say it so."""
        ways = self.dice.shuffled([self._relay, self._hold, self._bar])
        return any(way(sender, text, ago, counts=False) for way in ways)

    def _bar(self, sender: Person, text: str, ago: int, counts: bool) -> bool:
        """It comes by the channel that does not count."""
        if counts or not routes_of(self.scene, sender, barred=True):
            return False
        self._note(sender, ago)
        self._remarks.append(Remark(sender, text, ago, is_barred=True))
        return True

    def _relay(self, author: Person, text: str, ago: int, counts: bool) -> bool:
        if not author.team:
            return False
        messenger = self._stand_ins.messenger(author, ago, counts, lambda one: (one, ago) not in self._closed)
        if messenger:
            self._note(author, ago)
            self._say(messenger, "relay", ago, person=author, words=text)
        return bool(messenger)

    def _hold(self, sender: Person, text: str, ago: int, counts: bool) -> bool:
        """It awaits somebody's confirmation."""
        if not sender.team or (sender, ago) in self._pending:
            return False
        key, named, judge = self._judge(sender)
        first = self._free_day(judge, ago)
        if not first:
            return False
        self._pending.add((sender, ago))
        self._add(sender, f"{text} {COMMON.say(key, self.dice, person=named)}", ago)

        about = {"person": sender, "day": self.scene.day_ago(ago)}
        last, opposite = ("confirmed", "denied") if counts else ("denied", "confirmed")
        second = self._free_day(judge, first)
        story = self.dice.deal("verdict", ["once", "changed", "outsider", "false relay"])
        if story == "changed" and second:
            self._say(judge, opposite, first, **about)
            self._say(judge, last, second, **about)
            return True
        if counts or story == "once":
            verdict = COMMON.say(last, self.dice, **about)
            if not (self.dice.chance(0.4) and self._relay(judge, verdict, first, counts=True)):
                self._add(judge, verdict, first)
        if story == "false relay" and second:
            self._relay(judge, COMMON.say(opposite, self.dice, **about), second, counts=False)
        elif story == "outsider":
            other = (
                named if named is not judge and named is not sender else self.scene.colleague(sender, judge)
            )
            if day := self._free_day(other, ago):
                self._say(other, opposite, day, **about)
        return True

    def _judge(self, sender: Person) -> tuple[str, Person, Person]:
        """How the sender points to whoever must confirm, whom they name for that, and who it is."""
        colleagues = self.scene.colleagues
        other = self.scene.colleague(sender)
        ways = [("needs_person", other, other)]
        if sender.manager and sender.manager in colleagues:
            ways.append(("needs_manager", sender, sender.manager))
        if other.manager and other.manager in colleagues and other.manager is not sender:
            ways.append(("needs_manager_of", other, other.manager))
        return self.dice.pick(ways)

    def _check_notes(self, statement: Statement, counts: bool) -> None:
        """The user lists it among things that were misheard, and the sender says which are right."""
        misheard = [self._decoys.like(statement) for _ in range(self.dice.number(1, 2))]
        points = self.dice.shuffled([statement, *filter(None, misheard)])
        right = [str(number) for number, one in enumerate(points, 1) if counts and one is statement]
        wrong = [str(number) for number in range(1, len(points) + 1) if str(number) not in right]
        if right and (not wrong or self.dice.chance(0.5)):
            answer = COMMON.say("right_points", self.dice, numbers=joined(right))
        else:
            answer = COMMON.say("wrong_points" if right else "no_points", self.dice, numbers=joined(wrong))
        self._note(statement.sender, statement.ago)
        self._remarks.append(Remark(statement.sender, answer, statement.ago, list(map(self._words, points))))

    def _free_day(self, person: Person, after: int) -> int | None:
        """A later day on which they can speak."""
        days = [ago for ago in range(1, after) if (person, ago) not in self._closed]
        return self.dice.pick(days) if days else None

    def _words(self, statement: Statement) -> str:
        return self.scene.text(statement.key, **statement.values)

    def _say(self, sender: Person, key: str, ago: int, **values: Any) -> None:
        self._add(sender, COMMON.say(key, self.dice, **values), ago)

    def _add(self, sender: Person, text: str, ago: int) -> None:
        self._note(sender, ago)
        self._remarks.append(Remark(sender, text, ago))

    def _note(self, person: Person, ago: int) -> None:
        self._used[person, ago] += 1
