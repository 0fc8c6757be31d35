"""Shows a number as a workbook's format code does: `100%`, `007`, `$100`, `1/2`."""

import re
from datetime import date
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from cardforge.tables.grid import DateCell, NumberCell, UnusableCell

_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^\]-]*)[^\]]*\]|\[[A-Za-z]+\d*\]|[_*].'
    r"|(?P<fraction>(?P<whole>[#0]+\\? )?[?#0]{1,5}/(?P<under>[?#]{1,5}|[1-9]\d{0,4}))"
    r"|(?P<digits>(?i:general)|(?:[#0?]+,)*[#0?]*\.[#0?]{1,30}|(?:[#0?]+,)*[#0?]+)"
    r"|(?P<sign>[^\w\[,.@])|(?P<unknown>.)",
    re.DOTALL,
)
_SECTION = re.compile(r'((?:"[^"]*"|\\.|[^;])*)(?:;|$)')


class OddFormatCell(UnusableCell, NumberCell):
    fault = "in a number format that cardforge cannot show; format the cell as text and retype it"


def bare_number(number: float) -> str:
    return f"{number:.15g}"


def shown_as(text: str, number: float) -> str:
    cell = NumberCell(text)
    cell.bare = text if "%" in text else bare_number(number)  # 50% is neither 50 nor, to see, 0.5.
    return cell


def date_cell(moment: object, code: str) -> DateCell:
    cell, code = DateCell(str(moment).removesuffix(" 00:00:00")), re.sub(r'["\\]|;@', "", code)
    if isinstance(moment, date) and re.fullmatch(r"[dm]{1,2}\W[dm]{1,2}\.?", code):
        parts = {"d": moment.day, "m": moment.month}
        cell.shown = re.sub("d+|m+", lambda x: str(parts[x[0][0]]).zfill(len(x[0])), code)
    return cell


def formatted(number: float, code: str) -> str:
    if code.lower() in ("general", "@", ""):
        return bare_number(number)
    sections = _SECTION.findall(code[:300])[:-1] or [code]
    index = 1 if number < 0 else 2 if number == 0 else 0
    has_own = index < len(sections)
    tokens = list(_TOKEN.finditer(sections[index if has_own else 0]))
    kinds = [token.lastgroup for token in tokens]
    if "unknown" in kinds or kinds.count("digits") + kinds.count("fraction") > 1:
        odd = OddFormatCell(bare_number(number))
        odd.bare = str(odd)
        return odd
    size = abs(number) * (100 if any(token["sign"] == "%" for token in tokens) else 1)
    text = "".join(_piece(token, size) for token in tokens).strip()
    return shown_as(f"-{text}" if number < 0 and not has_own else text, number)


def _piece(token: re.Match[str], size: float) -> str:
    if token["fraction"]:
        return _fraction(size, bool(token["whole"]), token["under"])
    if not token["digits"]:
        return token[token.lastgroup] if token.lastgroup else ""
    if token["digits"].lower() == "general":
        return bare_number(size)
    before, _, after = token["digits"].partition(".")
    step, exact = Decimal(10) ** -len(after), Context(prec=400, rounding=ROUND_HALF_UP)
    whole, _, part = f"{exact.quantize(Decimal(bare_number(size)), step):f}".partition(".")
    whole = f"{int(whole):,}" if "," in before else whole.lstrip("0").zfill(before.count("0"))
    part = part.rstrip("0").ljust(after.count("0"), "0")
    return f"{whole}.{part}" if part else whole


def _fraction(size: float, is_mixed: bool, under: str) -> str:
    if under.isdecimal():
        below, above = int(under), round(size * int(under))
    else:
        above, below = Fraction(size).limit_denominator(10 ** len(under) - 1).as_integer_ratio()
    whole, above = divmod(above, below) if is_mixed else (0, above)
    return " ".join(filter(None, [str(whole or ""), f"{above}/{below}" if above else ""])) or "0"
