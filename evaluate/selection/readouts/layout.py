"""The parts of an encoder's output that a read-out is made of.

A part is one pooled vector of one block. A table holds some parts side by side: (rows, parts * width).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

TOKENS = ("cls", "avg")

Part = tuple[str, str]
"""A block, counted from 1, and a token."""


@dataclass(frozen=True)
class Layout:
    """What an encoder offers. Its `readout` gives every token of every block, each of `width` numbers.

    `blocks` and `pools` name the sets of blocks and of tokens that are searched.
    """

    readout: str
    width: int
    blocks: dict[str, tuple[str, ...]]
    pools: dict[str, tuple[str, ...]]

    @classmethod
    def of_blocks(cls, depth: int, width: int) -> "Layout":
        """A transformer with a class token: its last block, an earlier one, the last four, or four spread."""
        quarters = sorted({math.ceil(depth * quarter / 4) for quarter in range(1, 5)})
        last = range(max(1, depth - 3), depth + 1)
        sets: dict[tuple[int, ...], str] = {
            (block,): str(block) for block in (depth, math.ceil(depth * 3 / 4))
        }
        sets.setdefault(tuple(last), f"{last[0]}-{depth}")
        sets.setdefault(tuple(quarters), ",".join(map(str, quarters)))
        blocks = {name: tuple(map(str, members)) for members, name in sets.items()}
        return cls("blocks", width, blocks, {"cls": ("cls",), "avg": ("avg",), "cls+avg": TOKENS})

    @classmethod
    def of_output(cls, readout: str, width: int) -> "Layout":
        """Any other encoder: its output is the only part."""
        return cls(readout, width, {"last": ("last",)}, {readout: (readout,)})

    def parts(self, blocks: str | None = None, pool: str | None = None) -> list[Part]:
        """The parts of one read-out, or without arguments those of all."""
        if blocks is not None and pool is not None:
            return [(block, token) for block in self.blocks[blocks] for token in self.pools[pool]]
        return sorted({part for b in self.blocks for p in self.pools for part in self.parts(b, p)})

    def positions(self, parts: Sequence[Part]) -> list[int]:
        """Where the encoder's `readout` has these parts."""
        if self.readout != "blocks":
            return [0]
        return [len(TOKENS) * (int(block) - 1) + TOKENS.index(token) for block, token in parts]
