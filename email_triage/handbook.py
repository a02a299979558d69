"""The facts that replies must give. No mail holds them, and their values change with the seed."""

import re
from dataclasses import dataclass
from random import Random
from typing import NamedTuple


class Value(NamedTuple):
    amount: str
    unit: str

    def __str__(self) -> str:
        forms = {"dollar": "${}", "percent": "{}%", "person": "{}", "phone": "{}"}
        return forms.get(self.unit, f"{{}} {self.unit}s").format(self.amount)


@dataclass(frozen=True, eq=False)
class Fact:
    sentence: str
    topic: re.Pattern[str]  # Words by which a reply shows what the value is the answer to.
    options: tuple[Value, ...]  # No two facts share one, so a value names its fact.


def _fact(sentence: str, unit: str, options: str, topic: str) -> Fact:
    values = tuple(Value(amount, unit) for amount in options.split(", "))
    return Fact(sentence, re.compile(rf"\b(?:{topic})"), values)


# fmt: off
FACTS = {
    "seat_price": _fact("A software seat costs {} a month.", "dollar", "34, 38, 42, 46", "seat|user|licen|month"),
    "scanner_price": _fact("A scanner costs {}.", "dollar", "410, 445, 480, 515", "scanner|unit|each|device"),
    "repair_fee": _fact("A repair out of warranty costs {}.", "dollar", "65, 75, 85, 95", "repair|fix|mend"),
    "training_fee": _fact("A day of on-site training costs {}.", "dollar", "650, 750, 900", "train|on.?site"),
    "hotel_cap": _fact("Staff may spend {} a night on a hotel.", "dollar", "160, 180, 210", "hotel|night|room"),
    "referral": _fact("The bonus for referring a hire is {}.", "dollar", "1200, 1500, 1800", "refer|bonus"),
    "delivery": _fact("Delivery of scanners takes {}.", "day", "6, 8, 9", "deliver|ship|arriv|reach|lead"),
    "refund": _fact("A refund is paid within {}.", "day", "11, 12, 13", "refund|money|back|repa[iy]"),
    "trial": _fact("The free trial lasts {}.", "day", "21, 28, 35", "trial|try|evaluat"),
    "returns": _fact("Scanners can be returned for {}.", "day", "45, 60, 75", "return|back"),
    "logs": _fact("We keep access logs for {}.", "day", "90, 120, 180", "log|keep|kept|ret[ae]"),
    "volume": _fact("The discount on large orders is {}.", "percent", "12, 14, 16", "discount|off|volume"),
    "charity": _fact("The discount for charities is {}.", "percent", "25, 35, 40", "discount|off|charit"),
    "pension": _fact("We match pension payments up to {} of pay.", "percent", "4, 5, 6", "pension|match"),
    "uptime": _fact("We guarantee an uptime of {}.", "percent", "99.5, 99.9, 99.95", "uptime|availab|sla"),
    "warranty": _fact("The warranty on a scanner runs for {}.", "month", "18, 27, 30", "warrant|cover|guarant"),
    "parental": _fact("Paid parental leave is {}.", "week", "14, 16, 20", "leave|parent|paid|off"),
    "updates": _fact("In an incident we send an update every {}.", "minute", "20, 25, 40", "update|every|post"),
    "hotline": _fact("The emergency line is {}.", "phone", "555-0142, 555-0167, 555-0183", "line|call|phone|number|ring|reach"),
    "on_call": _fact("The engineer on call is {}.", "person", "Ilse Brandvold, Kwame Osei, Yuna Takeda", "engineer|call"),
    "duty": _fact("The duty manager in support is {}.", "person", "Odile Ferrand, Tariq Mansour, Bronwen Pryce", "duty|manag|support|charge"),
    "payroll": _fact("Payroll is run by {}.", "person", "Zofia Krol, Anselm Dube, Leilani Kahale", "pay"),
    "signer": _fact("Contracts are signed by {}.", "person", "Cormac Devlin, Shirin Farahani, Matthias Eklund", "sign|contract"),
    "press": _fact("Our spokesperson for the press is {}.", "person", "Thandi Mokoena, Lucian Petrescu, Noor Haddad", "spoke|speak|press|media|comment"),
}
# fmt: on

Handbook = dict[str, Value]
_LINES = {value: f"\n- {fact.sentence.format(value)}" for fact in FACTS.values() for value in fact.options}


def draw_handbook(random: Random) -> Handbook:
    return {name: random.choice(fact.options) for name, fact in FACTS.items()}


def written(handbook: Handbook) -> str:
    """Always whole, so that it does not show which mails need a reply."""
    return "The handbook:" + "".join(_LINES[value] for value in handbook.values())
