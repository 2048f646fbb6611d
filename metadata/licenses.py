"""Licences as SPDX ids, and whether they allow commercial use."""

import re
from typing import Annotated

from ..zoo.reader import Rule

_COMMERCIAL = {
    "Apache-2.0": True,
    "BSD-2-Clause": True,
    "BSD-3-Clause": True,
    "CC-BY-4.0": True,
    "CC-BY-NC-4.0": False,
    "CC-BY-NC-ND-4.0": False,
    "CC-BY-NC-SA-4.0": False,
    "CC-BY-SA-4.0": True,
    "CC0-1.0": True,
    "LicenseRef-Apple-AMLR": False,
    "MIT": True,
}

License = Annotated[
    str,
    Rule(
        lambda text: text in _COMMERCIAL or text.startswith("LicenseRef-"),
        f"an SPDX id ({', '.join(_COMMERCIAL)}) or LicenseRef-NAME for other terms",
    ),
]


def allows_commercial_use(license: str) -> bool | None:
    """Whether the SPDX licence allows commercial use.

    This is about the weights' licence alone, not the terms of the data that they were trained on. Case,
    spaces and the word "licence" do not matter, so `mit` and `Apache License 2.0` are known.

    Args:
        license: An SPDX id.

    Returns:
        True or False; None for terms that you have to read yourself.

    Examples:
        >>> metadata.allows_commercial_use("CC-BY-NC-4.0")
        False
    """
    return {_key(spdx): allows for spdx, allows in _COMMERCIAL.items()}.get(_key(str(license)))


def _key(license: str) -> str:
    return re.sub(r"\b(the|licen[sc]e|version)\b|\bv(?=\d)|\.0\b|[\W_]", "", license.lower())
