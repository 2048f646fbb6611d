import json
import lzma
from pathlib import Path

import pytest

from support.release import write_photos


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*/interface.json.xz")), ids=lambda f: f.parent.name)
def release(request):
    """The folder of what one release wrote."""
    return request.param.parent


@pytest.fixture
def promised(release):
    return json.loads(lzma.decompress((release / "interface.json.xz").read_bytes()))


@pytest.fixture
def photos(tmp_path):
    return write_photos(tmp_path / "photos")
