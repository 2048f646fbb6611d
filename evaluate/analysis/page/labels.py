"""The report's audit of the labels."""

import warnings
from typing import Any

from ...auditing.audit import PROBLEMS, TWO_LABELS, WRONG_LABEL, examine
from ...errors import InputError
from ...features.specs import Encoder
from .paths import short_path
from .thumbnails import Thumbnails

_SUSPECTS = 24
_UNCACHED = (
    "The labels were not checked, because without the cache every image would go through the encoder again. "
    "`riskzoo audit` checks them."
)


def doubtful_labels(encoder: Encoder, data: Any, thumbnails: Thumbnails, **options: Any) -> dict[str, Any]:
    """What an audit finds: the `counts` of problems, the worst `tiles`, and `remarks`.

    It reads the features that a run with this frozen encoder left in the cache. Those of a joined pair are
    kept by member, so the first member stands for it.
    """
    if not options.get("cache", True):
        return _unchecked(_UNCACHED)
    options |= {"progress": False}
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        try:
            findings = examine(encoder.members[0], data, **options)
        except InputError as reason:
            return _unchecked(str(reason))
    places, tiles = findings.places, []
    for problem, most in ((WRONG_LABEL, _SUSPECTS), (TWO_LABELS, _SUSPECTS // 3)):
        for at, row in findings.with_problem(problem)[:most].iterrows():
            doubt = f"looks like {row['suggested']}"
            if problem == TWO_LABELS:
                doubt = f"but its copy {short_path(row['copy_of'])} has another label"
            caption = f"labelled {row['label']}, {doubt}"
            tiles.append({"path": row["path"], "caption": caption, "picture": thumbnails.of(places[at])})
    return {
        "counts": {problem: len(findings.with_problem(problem)) for problem in PROBLEMS},
        "tiles": tiles,
        "remarks": [str(each.message) for each in caught if issubclass(each.category, UserWarning)],
    }


def _unchecked(reason: str) -> dict[str, Any]:
    return {"counts": None, "tiles": [], "remarks": [reason]}
