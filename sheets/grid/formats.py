"""Shows a value as a cell does in en_US, by Google's number and date patterns."""

import calendar
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

from sheets.grid.cells import CURRENCY, DATE, DATE_TIME, TIME, Cell, Error, NumberFormat, Value, moment_of

DEFAULT_PATTERNS = {
    "NUMBER": "#,##0.00",
    "PERCENT": "0.00%",
    "SCIENTIFIC": "0.00E+00",
    "TEXT": "@",
    **{format.type: format.pattern for format in (CURRENCY, DATE, TIME, DATE_TIME)},
}
MAX_DECIMALS = 300

_TOKEN = re.compile(
    r'"[^"]*"?|\\.|[_*].|\[[^\]]*\]|am/pm|a/p|general|e[+-]|y+|m+|d+|h+|s+|.', re.IGNORECASE | re.DOTALL
)
_DATE_TOKEN = re.compile(r"y+|m+|d+|h+|s+|am/pm|a/p|\[(h+|m+|s+)\]", re.IGNORECASE)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?[0-9]+\.?[0-9]*)\]")
_DIGITS = ("0", "#", "?")
_PADDING = {"0": "0", "#": "", "?": " "}
_EXACT = Context(prec=1000, rounding=ROUND_HALF_UP)

Tokens = tuple[str, ...]


def shown(cell: Cell) -> str:
    return show(cell.value, cell.number_format)


def show(value: Value, format: NumberFormat | None = None) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, Error):
        return value.code
    pattern = format and (format.pattern or DEFAULT_PATTERNS.get(format.type))
    if isinstance(value, str):
        return _text(value, pattern) if pattern else value
    return _by_pattern(value, pattern) if pattern else general(value)


def general(number: float, digits: int = 10) -> str:
    """A number that has no format: `digits` significant digits, but a whole part in full up to 15."""
    size = abs(number)
    if size < 1e15 and number == int(number):
        return str(int(number))
    if size >= 1e15 or size < 1e-9:
        mantissa, exponent = f"{number:.{5 if digits == 10 else digits - 1}E}".split("E")
        return f"{mantissa.rstrip('0').rstrip('.')}E{exponent}"
    text = f"{rounded(number, max(digits - 1 - Decimal(size).adjusted(), 0)):f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def rounded(number: float, places: int, mode: str = ROUND_HALF_UP) -> Decimal:
    """Rounds the decimal that a person sees, not the float beneath it, so 2.675 gives 2.68."""
    step = Decimal(1).scaleb(-max(min(places, MAX_DECIMALS), -MAX_DECIMALS))
    return Decimal(f"{number:.15g}").quantize(step, mode, _EXACT)


def type_of_pattern(pattern: str) -> str:
    """Google's type for a pattern that came without one, as from an xlsx file."""
    tokens = _sections(pattern)[0]
    parts = {token.lower().strip("[")[0] for token in tokens if _DATE_TOKEN.fullmatch(token)}
    if parts:
        has_time = bool(parts & {"h", "s"})
        return "DATE" if not has_time else "DATE_TIME" if parts & {"y", "d"} else "TIME"
    if tokens == ("@",):
        return "TEXT"
    if "%" in tokens:
        return "PERCENT"
    if any(token.lower() in ("e+", "e-") for token in tokens):
        return "SCIENTIFIC"
    return "CURRENCY" if re.search("[$€£¥]", pattern) else "NUMBER"


@lru_cache(maxsize=512)
def _sections(pattern: str) -> tuple[Tokens, ...]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(pattern):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return tuple(tuple(section) for section in sections)


def _literal(token: str) -> str:
    if token.startswith('"'):
        return token.strip('"')
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if len(token) > 1 and token[0] in "\\_*[":
        return {"\\": token[1], "_": " "}.get(token[0], "")
    return token


def _text(text: str, pattern: str) -> str:
    sections = _sections(pattern)
    if len(sections) < 4 and "@" not in sections[-1]:
        return text
    before, at, after = _partition(sections[-1], ("@",))
    return "".join(map(_literal, before)) + (text if at else "") + "".join(map(_literal, after))


@lru_cache(maxsize=1024)
def _by_pattern(number: float, pattern: str) -> str:
    tokens, signed = _section_for(number, _sections(pattern))
    if any(_DATE_TOKEN.fullmatch(token) for token in tokens):
        try:
            return _date(number, tokens)
        except OverflowError:
            return general(number)
    text = _number(abs(number), tokens)
    return "-" + text if signed and number < 0 and re.search("[1-9]", text) else text


def _section_for(number: float, sections: tuple[Tokens, ...]) -> tuple[Tokens, bool]:
    """The section that applies, and whether it leaves the minus sign to us."""
    sections = tuple(section for section in sections[:3] if "@" not in section) or (("General",),)
    conditions = [next(filter(None, map(_CONDITION.fullmatch, section)), None) for section in sections]
    if any(conditions):
        for section, condition in zip(sections, conditions, strict=True):
            if not condition or _holds(number, condition[1], float(condition[2])):
                return section, True
        return ("General",), True
    if number < 0 and len(sections) > 1:
        return sections[1], False
    return sections[2 if number == 0 and len(sections) > 2 else 0], True


def _holds(number: float, operator: str, limit: float) -> bool:
    return ("<" if number < limit else ">" if number > limit else "=") in operator


def _partition(tokens: Tokens, marks: Tokens) -> tuple[Tokens, str, Tokens]:
    for index, token in enumerate(tokens):
        if token.lower() in marks:
            return tokens[:index], token, tokens[index + 1 :]
    return tokens, "", ()


def _number(number: float, tokens: Tokens) -> str:
    if not any(token in _DIGITS for token in tokens):
        return "".join(general(number) if one.lower() == "general" else _literal(one) for one in tokens)
    if fraction := re.fullmatch(r"(?:([#0,]+) +)?[?#0]+/([?#0]{1,6}|[1-9][0-9]{0,5})", "".join(tokens)):
        return _fraction(number, bool(fraction[1]), fraction[2])
    mantissa, marker, exponent_tokens = _partition(tokens, ("e+", "e-"))
    last_digit = max((index for index, token in enumerate(mantissa) if token in _DIGITS), default=0)
    scale = 2 * tokens.count("%") - 3 * mantissa[last_digit:].count(",")
    exact = Decimal(f"{number:.15g}").scaleb(max(min(scale, MAX_DECIMALS), -MAX_DECIMALS))
    grouped = "," in mantissa[:last_digit]
    whole, point, decimals = _partition(tuple(token for token in mantissa if token != ","), (".",))
    step = Decimal(1).scaleb(-min(sum(token in _DIGITS for token in decimals), MAX_DECIMALS))
    suffix = ""
    if marker:
        width = max(sum(token in _DIGITS for token in whole), 1)
        exponent = exact.adjusted() // width * width if exact else 0
        if exact.scaleb(-exponent).quantize(step, context=_EXACT) >= 10**width:
            exponent += width
        exact = exact.scaleb(-exponent)
        sign = "-" if exponent < 0 else marker[1].strip("-")
        suffix = marker[0] + sign + _whole_part(str(abs(exponent)), exponent_tokens, False)
    before, _, after = f"{exact.quantize(step, context=_EXACT):f}".partition(".")
    return _whole_part(before.lstrip("0"), whole, grouped) + point + _decimal_part(after, decimals) + suffix


def _whole_part(digits: str, tokens: Tokens, grouped: bool) -> str:
    """Fills the placeholders from the right. The first one takes the digits that are left."""
    first = next((index for index, token in enumerate(tokens) if token in _DIGITS), None)
    if first is None:
        return "".join(map(_literal, tokens)) + digits
    left = list(digits)
    backwards = []
    written = 0
    for index in reversed(range(len(tokens))):
        if tokens[index] not in _DIGITS:
            backwards.append(_literal(tokens[index]))
            continue
        count = len(left) if index == first else min(len(left), 1)
        for digit in [left.pop() for _ in range(count)] or _PADDING[tokens[index]]:
            if grouped and written and written % 3 == 0 and digit != " ":
                backwards.append(",")
            backwards.append(digit)
            written += 1
    return "".join(reversed(backwards))


def _decimal_part(digits: str, tokens: Tokens) -> str:
    left = list(reversed(digits.rstrip("0")))
    return "".join(
        _literal(token) if token not in _DIGITS else left.pop() if left else _PADDING[token]
        for token in tokens
    )


def _fraction(number: float, mixed: bool, denominator: str) -> str:
    if denominator[0] in _DIGITS:
        nearest = Fraction(number).limit_denominator(10 ** len(denominator) - 1)
        above, below = nearest.numerator, nearest.denominator
    else:
        below = int(denominator)
        above = round(Fraction(number) * below)
    whole, rest = divmod(above, below)
    if not mixed:
        return f"{above}/{below}"
    return f"{whole or ''} {rest}/{below}".strip() if rest else str(whole)


def _date(serial: float, tokens: Tokens) -> str:
    if "0" not in tokens:
        serial = round(serial * 86_400) / 86_400
    moment = moment_of(serial)
    codes = [token.lower() if _DATE_TOKEN.fullmatch(token) else "" for token in tokens]
    parts = [code.strip("[")[0] for code in codes if code]
    hour = (moment.hour % 12 or 12) if "a" in parts else moment.hour
    month, weekday = calendar.month_name[moment.month], calendar.day_name[moment.weekday()]
    elapsed = any(code.startswith("[") for code in codes)
    seconds = round(abs(serial) * 86_400_000) // 1000
    if elapsed:
        moment = moment_of(abs(serial))
    milliseconds = list(f"{moment.microsecond // 1000:03}")
    texts = ["-"] if elapsed and serial < 0 else []
    position = -1
    for token, code in zip(tokens, codes, strict=True):
        if not code:
            is_decimal = token == "0" and position >= 0 and parts[position] == "s" and milliseconds
            texts.append(milliseconds.pop(0) if is_decimal else _literal(token))
            continue
        position += 1
        width = min(len(code), 2)
        # `m` is minutes after hours or before seconds, and otherwise the month.
        by_time = parts[max(position - 1, 0)] == "h" or parts[position + 1 : position + 2] == ["s"]
        if code[0] == "[":
            texts.append(f"{seconds // {'h': 3600, 'm': 60, 's': 1}[code[1]]:0{len(code) - 2}}")
        elif code[0] == "a":
            texts.append(("AM" if moment.hour < 12 else "PM")[: 2 if code == "am/pm" else 1])
        elif code[0] == "y":
            texts.append(f"{moment.year % 100:02}" if len(code) <= 2 else str(moment.year))
        elif code[0] == "m" and len(code) > 2:
            texts.append({3: month[:3], 5: month[0]}.get(len(code), month))
        elif code[0] == "d" and len(code) > 2:
            texts.append(weekday[:3] if len(code) == 3 else weekday)
        else:
            minute_or_month = moment.minute if by_time else moment.month
            number = {"m": minute_or_month, "d": moment.day, "h": hour, "s": moment.second}[code[0]]
            texts.append(f"{number:0{width}}")
    return "".join(texts)
