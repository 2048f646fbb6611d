"""Design choices and results of the encoders, as checked text records and as tables.

docs/api.md lists the public names. The others in `__all__` are for the rest of riskzoo.
"""

from .catalog import ENCODERS, design, design_template, designs
from .choices import UNKNOWN, Design
from .columns import column_types
from .errors import MetadataError
from .licenses import allows_commercial_use
from .measured import (
    COMPONENTS,
    Estimate,
    FewShot,
    Provenance,
    Result,
    budget_column,
    column_budget,
    dataset_folder,
    datasets,
    read_result,
    read_results,
    write_result,
)
from .others import costs, others_df
from .reported import reported_errors
from .study import errata, published_approx, published_setting
from .suites import SuiteSet, suite
from .tables import metadata_df, metadata_dict, results_df, tabulate

__all__ = [
    "COMPONENTS",
    "ENCODERS",
    "UNKNOWN",
    "Design",
    "Estimate",
    "FewShot",
    "MetadataError",
    "Provenance",
    "Result",
    "SuiteSet",
    "allows_commercial_use",
    "budget_column",
    "column_budget",
    "column_types",
    "costs",
    "dataset_folder",
    "datasets",
    "design",
    "design_template",
    "designs",
    "errata",
    "metadata_df",
    "metadata_dict",
    "others_df",
    "published_approx",
    "published_setting",
    "read_result",
    "read_results",
    "reported_errors",
    "results_df",
    "suite",
    "tabulate",
    "write_result",
]
