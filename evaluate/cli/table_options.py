"""Options of the commands that read a table of results."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from ..errors import InputError

if TYPE_CHECKING:
    import pandas as pd

Dataset = Annotated[
    str, Option(help="imagenet for the study; else what `regenerate` measured: names with commas, or all.")
]
Root = Annotated[Path | None, Option(help="The folder of measured results, if not riskzoo's own.")]
Measured = Annotated[
    bool, Option("--measured", help="On ImageNet, riskzoo's results in place of the study's.")
]
AsPublished = Annotated[bool, Option("--as-published", help="Leave the study's design facts uncorrected.")]
Input = Annotated[
    Path | None,
    Option("--input", help="A file saved by `riskzoo decompose --json` or `riskzoo results --output`."),
]
MaxParams = Annotated[str | None, Option(metavar="SIZE", help="The largest encoder, such as 100M.")]
Commercial = Annotated[bool, Option("--commercial", help="Only licences known to allow commercial use.")]
Plot = Annotated[Path | None, Option(help="Also save a plot, as .png, .svg or .pdf.")]


def load_table(
    file: Path | None, dataset: str, root: Path | None, measured: bool, as_published: bool
) -> "pd.DataFrame":
    """The flat table that these options name."""
    from ...metadata import results_df
    from ..analysis.table.flat import flat_table

    if file is None:
        names = [name.strip() for name in dataset.split(",") if name.strip()] if "," in dataset else dataset
        return flat_table(
            results_df(False, dataset=names, root=root, measured=measured, as_published=as_published)
        )
    if dataset != "imagenet" or root or measured or as_published:
        raise InputError(
            "--input is the whole table. Leave out --dataset, --root, --measured and --as-published."
        )
    return flat_table(file)


Estimator = Annotated[
    str,
    Option(help="curve, or study to take the training error for the floor; auto picks by the data."),
]
