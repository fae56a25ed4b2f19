import pytest

from tools import generate_docs


@pytest.mark.parametrize("page", generate_docs.PAGES)
def test_the_page_is_current(page):
    text = (generate_docs.DOCS / page).read_text("utf-8")
    assert text == generate_docs.current_text(page), "run: python tools/generate_docs.py"
