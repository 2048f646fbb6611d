"""Checks that `zoo` and `metadata`, which cannot import each other, describe the same encoders alike.

Each check returns its problems as lines that start with the file and the field. It passed if there are none.
"""

from collections.abc import Iterable

from ... import metadata, zoo
from ..errors import closest

# A field of the zoo's record, and the field of the design record that must equal it.
_SHARED_FACTS = {"spelling": "name", "dim": "z_dim", "n_parameters": "n_parameters", "license": "license"}


def check_schema() -> list[str]:
    """Every record and result can be read, and `zoo` and `metadata` have the same names."""
    problems = []
    try:
        names = set(zoo.names())
    except zoo.ZooError as error:
        problems.append(str(error))
    try:
        designs = metadata.designs()
        results = [result for dataset in metadata.datasets() for result in metadata.read_results(dataset)]
    except metadata.MetadataError as error:
        problems.append(str(error))
    if problems:
        return problems
    only_zoo, only_metadata = names - designs.keys(), designs.keys() - names
    for name in sorted(only_zoo):
        problems.append(
            f"{zoo.record(name).place}: no record in metadata/encoders.{closest(name, only_metadata)}"
        )
    for name in sorted(only_metadata):
        problems.append(f"{designs[name].file}: {name}: no record in zoo/records.{closest(name, only_zoo)}")
    for result in results:
        name = zoo.parse_spec(result.encoder).name
        if name not in names and not name.startswith("timm/"):
            folder = metadata.dataset_folder(result.dataset)
            problems.append(f"{folder}: {result.encoder}: a result of an encoder that the zoo lacks.")
    return problems


def check_facts(names: Iterable[str]) -> list[str]:
    """Each of these encoders has the same facts in its two records."""
    designs = metadata.designs()
    return [
        f"{entry.place}.{field}: {ours}, but {designs[entry.name].file}: {twin} is {theirs}."
        for entry in map(zoo.record, names)
        for field, twin in _SHARED_FACTS.items()
        if (ours := getattr(entry, field)) != (theirs := getattr(designs[entry.name], twin))
    ]
