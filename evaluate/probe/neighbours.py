"""The weighted nearest-neighbour classifier, as DINO reports it (Caron et al. 2021).

The 20 training rows of highest cosine similarity each vote for their class, with the weight
exp(similarity / 0.07). Under the balanced metric, a vote is also divided by the size of its class.
"""

import numpy as np
import torch
from torch import Tensor

from ..data.labels import Labels
from ..numerics.arrays import Array, Indices, row_chunks
from ..numerics.devices import pick_device
from .algebra import product

NEIGHBOURS = 20
TEMPERATURE = 0.07
_QUERIES = 2048


def vote(X: Array, labels: Labels, queries: Array | None = None, *, device: str = "auto") -> Indices:
    """The class code that the training rows `X` give each row of `queries`.

    Without queries, each training row is classified by the others, less those of its own group. The rows
    are streamed, so memory does not grow with them.
    """
    where, asked = pick_device(device), X if queries is None else queries
    y, weights = torch.tensor(labels.y, device=where), torch.tensor(labels.weights.astype("f4"), device=where)
    groups = torch.tensor(labels.units, device=where)
    answers = []
    for start in range(0, len(asked), _QUERIES):
        block = _unit(asked[start : start + _QUERIES], where)
        best, rows = block.new_empty(len(block), 0), y.new_empty(len(block), 0)
        for chunk in row_chunks(X, 4096 * X.shape[1]):
            similar = product(block[None], _unit(X[chunk], where)[None])[0]
            if queries is None:
                similar.masked_fill_(groups[start : start + _QUERIES, None] == groups[chunk], -torch.inf)
            similar, found = similar.topk(min(NEIGHBOURS, similar.shape[1]))
            best, kept = torch.cat([best, similar], 1).topk(min(NEIGHBOURS, chunk.stop))
            rows = torch.cat([rows, found + chunk.start], 1).gather(1, kept)
        votes = block.new_zeros(len(block), len(labels.target.names))
        answers.append(votes.scatter_add_(1, y[rows], (best / TEMPERATURE).exp() * weights[rows]).argmax(1))
    return torch.cat(answers).cpu().numpy()


def _unit(rows: Array, device: torch.device) -> Tensor:
    # Dividing by the largest value first keeps the squares within the range of float32.
    values = torch.tensor(rows.astype(np.result_type(rows, np.float32), copy=False))
    values /= values.abs().amax(1, keepdim=True).clamp(min=torch.finfo(values.dtype).tiny)
    return torch.nn.functional.normalize(values.float().to(device))
