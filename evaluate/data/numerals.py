"""Numbers as a table spells them: with a decimal point or comma, and perhaps with thousands marked."""

import math
import re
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
        self.decimal = decimal or ("," if proven == {","} else ".")
        self._reads_thousands = decimal is not None or (
            len(proven) == 1 and any(_other(self.decimal) in cell for cell in proofs)
        )
        # Commas between cells suggest a decimal point, unless 850 stands beside 1.224 in one column.
        is_usual = separator == "," and not any(map(_mixes_hundreds_and_thousands, plain))
        self._reads_fractions = decimal is not None or bool(proven) or is_usual

    def is_ambiguous(self, cell: str) -> bool:
        """Whether the cell has two readings, such as 1.224, and nothing says which is meant."""
        if not _EITHER_WAY.fullmatch(text := _plain(cell)):
            return False
        return not (self._reads_fractions if self.decimal in text else self._reads_thousands)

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


def _mixes_hundreds_and_thousands(column: Sequence[str]) -> bool:
    has_hundreds = any(re.fullmatch(r"[+-]?\d{3}", cell) for cell in column)
    return has_hundreds and any(map(_EITHER_WAY.fullmatch, column))
