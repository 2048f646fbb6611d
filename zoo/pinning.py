"""Tying a record's sources to the very files that were checked."""

from collections.abc import Mapping
from dataclasses import replace

import huggingface_hub
import yaml

from . import documents, registry
from .download import explain, require_network
from .errors import ZooError
from .schema import Record, Source


def at_present_commit(source: Source) -> Source:
    """A source on Hugging Face with the commit that it has now, unless it names one. Any other as it is."""
    if not source.repo or source.revision:
        return source
    require_network()
    try:
        found = huggingface_hub.get_hf_file_metadata(huggingface_hub.hf_hub_url(source.repo, source.file))
    except Exception as error:  # Its HTTP library, and so the errors' classes, change between versions.
        raise ZooError(explain(source, error)) from None
    return replace(source, revision=found.commit_hash)


def pin(entry: Record, checked: Mapping[Source, Source]) -> None:
    """Write the digests and commits that `check` found into a record that lacks them. Comments stay.

    Args:
        entry: The record.
        checked: What `check` found of each of its sources.

    Examples:
        >>> found = zoo.check(["sup_rn18_a1"], download=True)
        >>> zoo.pin(zoo.record("sup_rn18_a1"), found.loaded["sup_rn18_a1"])
    """
    path = documents.FOLDER.parent / str(entry.file)
    text = before = path.read_text(encoding="utf-8")
    for node in sorted(_mappings(yaml.compose(text, yaml.SafeLoader)), key=lambda each: -each.end_mark.index):
        fields = {key.value: value.value for key, value in node.value}
        place = fields.get("url"), fields.get("repo"), fields.get("file", Source.file)
        for found in (
            found for source, found in checked.items() if (source.url, source.repo, source.file) == place
        ):
            added = {name: getattr(found, name) for name in ("revision", "sha256") if name not in fields}
            between = ", " if node.flow_style else "\n" + " " * node.start_mark.column
            end = node.value[-1][1].end_mark.index
            text = text[:end] + "".join(f'{between}{k}: "{v}"' for k, v in added.items() if v) + text[end:]
    if text != before:
        path.write_text(text, encoding="utf-8")
        registry.index.cache_clear()


def _mappings(node: yaml.Node | None) -> set[yaml.MappingNode]:
    if isinstance(node, yaml.MappingNode):
        return {node}.union(*(_mappings(value) for _, value in node.value))
    return set().union(*map(_mappings, node.value)) if isinstance(node, yaml.SequenceNode) else set()
