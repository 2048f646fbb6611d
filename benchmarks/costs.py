"""Counts the operations of every architecture in the zoo, and writes metadata/costs.yaml.

python benchmarks/costs.py
"""

from pathlib import Path

import torch
from torch.utils.flop_counter import FlopCounterMode

from riskzoo import zoo
from riskzoo.zoo import networks

HEAD = """\
# Billions of floating-point operations for one image, by ARCHITECTURE@SIDE, as torch's FlopCounterMode
# counts them. A product and a sum count as two. `python benchmarks/costs.py` writes this file.
schema: 1
"""


def cost(architecture, side):
    model = networks.outline(architecture)
    networks.resize(model, architecture, side)
    with FlopCounterMode(display=False) as counter:
        model(torch.zeros(1, 3, side, side, device=next(model.parameters()).device))
    return counter.get_total_flops() / 1e9


if __name__ == "__main__":
    kinds = sorted({(each.architecture, each.preprocess.crop) for each in map(zoo.record, zoo.names())})
    lines = "".join(f"{name}@{side}: {float(f'{cost(name, side):.3g}'):g}\n" for name, side in kinds)
    Path(__file__).parents[1].joinpath("metadata/costs.yaml").write_text(HEAD + lines)
