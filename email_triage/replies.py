"""Judges a reply by whether it gives the facts that its mail asked for."""

import re

from email_triage.handbook import FACTS, Handbook, Value
from email_triage.models import MAX_TEXT

OFF_TOPIC = 0.5  # For the right value, with no word on what it is.
NOT_PROSE = 0.2
MIN_GLUE_SHARE = 1 / 6

# Words that sentences have and lists of keywords lack.
_GLUE = """a an the is are was be will would can may it its it's that that's this there i i'm i'll we we'll
we're you you'll your our us they their of to for in on at by with within from up per have has get gets do
does if so as please cost costs take takes lasts runs covers handles signs"""
GLUE = frozenset(_GLUE.split())

_SMALL = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBERS = {word: n for n, word in enumerate(_SMALL.split(), 1)}
NUMBERS |= {word: n * 10 for n, word in enumerate(_TENS.split(), 2)}
SPELLED = re.compile(rf"\b(?:({'|'.join(_TENS.split())})[ -](?=\w))?({'|'.join(NUMBERS)})\b")

QUOTATION = re.compile(
    r"^(?:-{2,} ?(?:original|forwarded) message.*|>[^\n]*|on [^\n]* wrote:\r?$)", re.MULTILINE | re.DOTALL
)
SENTENCE_END = re.compile(r"(?<=[.?!])\s+|\n")
WORD = re.compile(r"[\w']+")
QUANTITY = re.compile(
    r"(?<![\w.,])(?:(?P<phone>555)[ .-]?(?P<line>\d{4})\b|(?P<dollar>(?:us)?\$|usd)? ?"
    r"(?P<amount>\d{1,9}(?:,\d{3})*(?:\.\d+)?)"
    r"(?:[ -]?(?:(?:working|business|calendar|full|paid|free) )?"
    r"(?P<unit>%|per ?cent|dollar|usd|day|week|month(?!ly)|min))?)"
)
DENIAL = re.compile(r"(?:\bnot|n't|\bnever|\bno longer)(?: be| cost| take| last)? ?$")
UNITS = {"%": "percent", "per cent": "percent", "usd": "dollar", "min": "minute"}
PEOPLE = {
    name: value
    for fact in FACTS.values()
    for value in fact.options
    if value.unit == "person"
    for name in value.amount.casefold().split()
}


def reply_quality(reply: str, mail: str, asks: tuple[str, ...], handbook: Handbook) -> float:
    """From 0 to 1: the questions answered, over those asked plus the facts given that nobody asked for."""
    if not asks:
        return 0.0
    text = own_words(reply, mail)
    words = WORD.findall(text)
    given = values_in(text)
    wanted = {handbook[name] for name in asks}
    rivals = {value for name in asks for value in FACTS[name].options}
    strays = given.intersection([*handbook.values(), *rivals]) - wanted
    answered = sum(
        1 if FACTS[name].topic.search(text) else OFF_TOPIC for name in asks if handbook[name] in given
    )
    glue = [word for word in words if word in GLUE]
    is_prose = len(set(glue)) >= 2 and len(glue) >= MIN_GLUE_SHARE * len(words)
    return answered / (len(asks) + len(strays)) * (1 if is_prose else NOT_PROSE)


def own_words(reply: str, mail: str) -> str:
    """In lower case, without quotations or sentences that were copied from the mail."""
    original = " ".join(_plain(mail).split())
    sentences = SENTENCE_END.split(QUOTATION.sub("", _plain(reply[:MAX_TEXT])))
    tidied = (" ".join(sentence.split()) for sentence in sentences)
    return " ".join(sentence for sentence in tidied if sentence not in original)


def values_in(text: str) -> set[Value]:
    """The amounts and people that a text in lower case states, and does not deny."""
    words = WORD.findall(text.replace("'s", ""))
    found = {PEOPLE[word] for word in PEOPLE.keys() & words if not _denies(text, PEOPLE[word], word)}
    if not NUMBERS.keys().isdisjoint(words):
        text = SPELLED.sub(lambda match: str(NUMBERS.get(match[1], 0) + NUMBERS[match[2]]), text)
    for match in QUANTITY.finditer(text):
        if _follows_denial(text, match.start()):
            continue
        if match["phone"]:
            found.add(Value(f"555-{match['line']}", "phone"))
        elif unit := "dollar" if match["dollar"] else match["unit"]:
            found.add(Value(f"{float(match['amount'].replace(',', '')):g}", UNITS.get(unit, unit)))
    return found


def _denies(text: str, person: Value, name: str) -> bool:
    whole = text.find(person.amount.casefold())
    return _follows_denial(text, whole if whole >= 0 else text.find(name))


def _follows_denial(text: str, position: int) -> bool:
    return bool(DENIAL.search(text, max(position - 16, 0), position))


def _plain(text: str) -> str:
    return text.casefold().replace("’", "'").replace("‑", "-").replace("–", "-").replace("*", "")
