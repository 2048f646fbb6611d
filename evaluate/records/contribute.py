"""Writing the two records of a new encoder: the zoo's, and that of its design."""

from pathlib import Path
from typing import Any

from ... import metadata, zoo
from ..errors import InputError


def new_encoder(name: str, **facts: Any) -> tuple[zoo.Record, Path]:
    """Write both records, or on an error neither. `facts` are the keywords of `zoo.new_record`.

    Returns the zoo's record and the path of the design record.
    """
    designs, path = metadata.designs(), metadata.ENCODERS / f"{name.lower()}.yaml"
    if name.lower() in designs or path in metadata.ENCODERS.iterdir():
        raise InputError(f"The name {name!r} is taken, and names ignore case. Choose another.")
    with zoo.new_record(name, **facts) as entry:
        # `metadata` has its own names for architectures, so take that of an encoder with the same one.
        alike = (
            design
            for design in designs.values()
            if zoo.record(design.name).architecture == entry.architecture
        )
        text = metadata.design_template(
            name,
            backbone=next((design.backbone for design in alike), entry.architecture),
            n_parameters=entry.n_parameters,
            z_dim=entry.dim,
            z_layer=entry.readout,
            img_size=entry.preprocess.crop,
            where=entry.homepage or metadata.UNKNOWN,
            license=entry.license,
        )
        try:
            path.write_text(text, encoding="utf-8")
            metadata.design(name)
        except BaseException:
            path.unlink(missing_ok=True)
            raise
    return entry, path
