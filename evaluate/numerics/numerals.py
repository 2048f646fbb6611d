"""Numbers as a table spells them: with a decimal point or comma, and perhaps with thousands marked."""

import math
import re
import warnings
from collections.abc import Sequence

MISSING = frozenset(
    {"", "na", "n/a", "#n/a", "nan", "null", "none", "?", "-", ".", "\N{EN DASH}", "\N{EM DASH}"}
)

_GAP = r"[ '\N{RIGHT SINGLE QUOTATION MARK}\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}]"
# For each decimal mark, the numbers that can be written with it.
_FORMS = {
    mark: re.compile(
        rf"[+-]?((\d+|[1-9]\d{{0,2}}(({_GAP}|\{other})\d{{3}})+)(\{mark}\d*)?|\{mark}\d+)(e[+-]?\d+)?",
        re.A | re.I,
    )
    for mark, other in (".,", ",.")
}
_EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2}[,.]\d{3}", re.A)


class Numerals:
    """Reads the numbers of one table, whose cells as a whole show which mark is the decimal one.

    Alone, `1.224` may be a fraction or 1224. It is read only if the table settles that, or `decimal` does.
    """

    def __init__(self, columns: Sequence[Sequence[str]], separator: str, decimal: str | None = None) -> None:
        plain = [[_plain(cell) for cell in column] for column in columns]
        marked = {cell for column in plain for cell in column if "." in cell or "," in cell}
        # The cells that only one of the two marks can read.
        proofs = {cell: marks[0] for cell in marked if len(marks := _marks(cell)) == 1}
        proven = set(proofs.values())
        doubtful = {cell for column in plain for cell in _beside_hundreds(column)}
        # With no fraction anywhere, a mark that appears only from 1000 on is that of thousands.
        is_whole = (
            not proven
            and separator != ","
            and len({cell[-4] for cell in marked if _EITHER_WAY.fullmatch(cell)}) == 1
        )
        is_grouped = not any(re.fullmatch(r"[+-]?\d{4,}", cell) for column in plain for cell in column)
        if decimal is None and doubtful and is_whole and is_grouped:
            decimal = _other((example := min(doubtful))[-4])
            warnings.warn(
                f"The table has whole numbers below 1000 beside numbers such as {example}, which is read as "
                f"{example[:-4]}{example[-3:]}. If it is a fraction, give the decimal mark (`riskzoo causes "
                "--decimal`), or write one number with other decimals.",
                stacklevel=2,
            )
        self.decimal = decimal or ("," if proven == {","} else ".")
        self._reads_thousands = decimal is not None or (
            len(proven) == 1 and any(_other(self.decimal) in cell for cell in proofs)
        )
        self._reads_fractions = decimal is not None or bool(proven) or separator == ","
        self._doubtful = set() if decimal else doubtful

    def is_ambiguous(self, cell: str) -> bool:
        """Whether the cell has two readings, such as 1.224, and nothing says which is meant."""
        if not _EITHER_WAY.fullmatch(text := _plain(cell)):
            return False
        if self.decimal in text:
            return text in self._doubtful or not self._reads_fractions
        return not self._reads_thousands

    def read(self, cell: str) -> float:
        """The cell's value; NaN if it has none, or two."""
        if not _FORMS[self.decimal].fullmatch(text := _plain(cell)) or self.is_ambiguous(cell):
            return math.nan
        return float(re.sub(_GAP, "", text).replace(_other(self.decimal), "").replace(",", "."))


def _plain(cell: str) -> str:
    return cell.replace("\N{MINUS SIGN}", "-")


def _other(mark: str) -> str:
    return "." if mark == "," else ","


def _marks(cell: str) -> list[str]:
    return [mark for mark, form in _FORMS.items() if form.fullmatch(cell)]


def _beside_hundreds(column: Sequence[str]) -> list[str]:
    """The cells such as 1.224, in a column that has whole numbers such as 850 and no sure fraction."""
    marked = [cell for cell in column if re.search(r"\d[.,]", cell) and not re.search(r"[.,]\d{3}[.,]", cell)]
    has_hundreds = any(re.fullmatch(r"[+-]?\d{3}", cell) for cell in column)
    return marked if has_hundreds and all(map(_EITHER_WAY.fullmatch, marked)) else []
