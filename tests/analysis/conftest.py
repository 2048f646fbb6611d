import pytest

from riskzoo import metadata
from riskzoo.metadata.tables import tabulate
from support.browser import launched, visits
from support.results import make_result


@pytest.fixture(scope="session")
def published():
    return metadata.results_df(is_multiindex=False, as_published=True)


@pytest.fixture(scope="session")
def awkward():
    """A user's table: names that look like code, a missing approx and negative components."""
    return tabulate(
        [
            make_result("<script>alert(1)</script>", (None, 5.0, 6.0, -2.0), notes=("Class '<b>' is rare.",)),
            make_result("$x$", (2.0, -1.0, 12.0, 1.0)),
            make_result("=1+1", (1.0, 14.0, 1.0, 0.5)),
            make_result(r"_$\bad{$", (1.0, 15.0, 9.0, 1.0)),
        ],
        is_multiindex=False,
    )


@pytest.fixture(scope="module", params=["chromium", pytest.param("firefox", marks=pytest.mark.slow)])
def browser(request):
    with launched(request.param) as running:
        yield running


@pytest.fixture
def visit(browser):
    with visits(browser) as open_page:
        yield open_page
