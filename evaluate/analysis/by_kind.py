"""The best encoders for a kind of data, by each source of figures in turn."""

import pandas as pd

from ... import metadata, zoo
from ..errors import check_choice

OURS, ANY = "riskzoo", "any"
_PROTOCOL = (
    "A linear probe on about 700 labels of each set, at each encoder's own size, as `decompose` runs it."
)


def errors_by_kind(kind: str) -> pd.DataFrame:
    """Each encoder's mean linear-probe error over a source's data sets of this kind, if it has them all."""
    figures = pd.concat([_ours(), metadata.others_df().query("probe == 'linear'")])
    check_choice("kind", kind := kind.strip().lower(), [ANY, *sorted(figures["kind"].unique())])
    rows, designs = [], metadata.designs()
    for source, part in figures[(figures["kind"] == kind) | (kind == ANY)].groupby("source", sort=False):
        errors, first = part.pivot(index="encoder", columns="dataset", values="error"), part.iloc[0]
        notes = f"{first['credit']}, on {', '.join(errors.columns)}. {first['protocol']}"
        for encoder, error in errors.dropna().mean(axis="columns").items():
            design = designs[(spec := zoo.parse_spec(encoder)).name]
            rows.append(
                {"enc": encoder, "error": error, "basis": "measured" if source == OURS else "reported"}
                | {"source": source, "n_parameters": design.n_parameters, "license": design.license}
                | {"z_dim": None if spec.readout else design.z_dim, "loader": spec.loader, "notes": notes}
            )
    return pd.DataFrame(rows).set_index("enc").astype({"z_dim": "Int64"})


def _ours() -> pd.DataFrame:
    return pd.DataFrame(
        {
            "source": OURS,
            "encoder": result.encoder,
            "dataset": name,
            "kind": entry.kind,
            "error": result.risk.value,
        }
        | {"credit": "Measured with riskzoo", "protocol": _PROTOCOL}
        for name, entry in metadata.suite().sets.items()
        for result in metadata.read_results(name)
    )
