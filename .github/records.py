"""The encoders whose weights a workflow should download, one name a line.

python .github/records.py changed BASE    those whose loading differs from that in the checkout BASE
python .github/records.py unpinned WEEK   that week's share of those with a source that has no digest
"""

import importlib
import sys
import types
from pathlib import Path

# A runner has some 14 GB of disk, and every source is downloaded.
WEEKLY_PARAMETERS, WEEKLY_ENCODERS = 1_200_000_000, 15


def records(checkout):
    """Each checkout's zoo is a package of its own."""
    package = f"checkout_{len(sys.modules)}"
    sys.modules.setdefault(package, types.ModuleType(package)).__path__ = [str(checkout)]
    zoo = importlib.import_module(f"{package}.zoo")
    return {
        name: entry for name in zoo.names() if (entry := zoo.record(name)).weights and not entry.unavailable
    }


def changed(checkout, base):
    def loading(entry):
        return entry and (entry.architecture, entry.prefixes, entry.base, [*map(vars, entry.weights)])

    before = records(base)
    return [name for name, entry in records(checkout).items() if loading(entry) != loading(before.get(name))]


def unpinned(checkout, week):
    """The shares take turns, so that a dead link holds up no other encoder."""
    entries = {entry.backbone: entry for entry in records(checkout).values()}.values()
    shares = [[]]
    for entry in (each for each in entries if not all(source.sha256 for source in each.weights)):
        size = sum(each.n_parameters * len(each.weights) for each in (*shares[-1], entry))
        if shares[-1] and (size > WEEKLY_PARAMETERS or len(shares[-1]) == WEEKLY_ENCODERS):
            shares.append([])
        shares[-1].append(entry)
    return [entry.name for entry in shares[int(week) % len(shares)]]


if __name__ == "__main__":
    job = {"changed": changed, "unpinned": unpinned}[sys.argv[1]]
    print(*job(Path(__file__).resolve().parents[1], sys.argv[2]), sep="\n")
