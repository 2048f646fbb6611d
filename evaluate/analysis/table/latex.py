"""Results as a LaTeX table. It needs the package booktabs."""

import re
from collections.abc import Iterable, Sequence

import pandas as pd

_SPECIAL = {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}",
} | {each: f"\\{each}" for each in "&%$#_{}"}  # fmt: skip


def escaped(text: object) -> str:
    """Text that LaTeX prints as it stands."""
    return "".join(_SPECIAL.get(each, each) for each in re.sub(r"[\s\x00-\x1f]+", " ", str(text)))


def tabular(header: Sequence[object], rows: Iterable[Sequence[str]], comment: str) -> str:
    """A table whose `rows` are LaTeX already."""
    head, *body = (" & ".join(row) + r" \\" for row in ([*map(escaped, header)], *rows))
    begin = rf"\begin{{tabular}}{{l{'r' * (len(header) - 1)}}}"
    lines = [f"% {escaped(comment)}", begin, r"\toprule", head, r"\midrule", *body, r"\bottomrule"]
    return "\n".join([*lines, r"\end{tabular}", ""])


def errors_as_latex(errors: pd.DataFrame, low: pd.DataFrame, high: pd.DataFrame, comment: str) -> str:
    """Errors by encoder and data set, with their intervals. The lowest of each column is bold."""

    def cell(name: str, dataset: str) -> str:
        if pd.isna(error := errors.at[name, dataset]):
            return "--"
        text = rf"\textbf{{{error:.1f}}}" if error == errors[dataset].min() else f"{error:.1f}"
        ends = low.at[name, dataset], high.at[name, dataset]
        return text if any(map(pd.isna, ends)) else rf"{text} {{\scriptsize({ends[0]:.1f}--{ends[1]:.1f})}}"

    rows = ([escaped(name), *(cell(name, dataset) for dataset in errors)] for name in errors.index)
    return tabular(["encoder", *errors], rows, comment)
