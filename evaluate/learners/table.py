"""The kinds of learner, by the name under which their heads are stored, and which one reads an encoder."""

from ... import zoo
from ..features.specs import Encoder
from .attention import Attention
from .base import Learner
from .finetune import Finetune
from .linear import Linear
from .mlp import Mlp

LEARNERS: dict[str, type[Learner]] = {each.kind: each for each in (Linear, Mlp, Attention, Finetune)}


def probe_for(encoder: Encoder | None, seed: int, device: str) -> Learner:
    """The attention probe for an encoder that gives tokens, and else the linear one."""
    if encoder is None or not encoder.gives_tokens:
        return Linear(seed=seed, device=device)
    (tokens, width), _ = zoo.sizes(str(encoder.zoo_name), str(encoder.readout), encoder.image_size)
    return Attention(tokens=tokens, width=width, seed=seed, device=device)
