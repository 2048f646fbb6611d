"""The decompositions of many encoders."""

from collections.abc import Sequence

from ..features.jobs import run_jobs
from ..features.specs import Encoder, by_backbone
from ..risk.from_images import Study
from ..risk.result import Decomposition


def decompose_many(
    encoders: Sequence[Encoder], study: Study, *, ray: str | None = None
) -> tuple[list[Decomposition], dict[str, Exception]]:
    """The results in the encoders' order, and why each of the others failed. One failure stops no other."""
    results: dict[str, Decomposition] = {}
    failures: dict[str, Exception] = {}
    for group, outcome in run_jobs(study.decompose, by_backbone(encoders), ray=ray):
        if isinstance(outcome, Exception):
            failures |= {encoder.name: outcome for encoder in group}
        else:
            results |= {result.encoder: result for result in outcome}
    return [results[encoder.name] for encoder in encoders if encoder.name in results], failures
