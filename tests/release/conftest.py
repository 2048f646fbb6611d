from pathlib import Path

import pytest

from support.release import write_photos

RELEASES = [file.parent for file in sorted(Path(__file__).parent.glob("*/decompose.json"))]


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    """The folder of what one release wrote."""
    return request.param


@pytest.fixture
def photos(tmp_path):
    return write_photos(tmp_path / "photos")
