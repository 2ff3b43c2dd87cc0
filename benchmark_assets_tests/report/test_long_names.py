"""The simulated study of 15 long-named tools and 15 relatives, on the pages that are made of tables."""

import pytest

from benchmark_assets_tests import wide_study
from benchmark_assets_tests.report.browsing import downloaded_rows, visit

BROKEN_WORDS = """() => {
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const [broken, range] = [[], new Range()];
  while (texts.nextNode()) {
    for (const {0: word, index} of texts.currentNode.data.matchAll(/[A-Za-z0-9]{2,}/g)) {
      range.setStart(texts.currentNode, index);
      range.setEnd(texts.currentNode, index + word.length);
      if (range.getClientRects().length > 1) broken.push(word);
    }
  }
  return broken;
}"""


@pytest.fixture
def site(wide):
    return wide / "report"


@pytest.mark.parametrize("name", ["index.html", "tools.html", "coverage.html", "methods.html"])
def test_no_word_breaks_and_no_page_is_wider_than_its_window(page, site, name):
    visit(page, site, name, relative="Pan_troglodytes", expand="reduced_alphabet_kmers")
    for width in (1280, 360):
        page.set_viewport_size({"width": width, "height": 720})
        assert page.evaluate(BROKEN_WORDS) == []
        assert page.evaluate("document.documentElement.scrollWidth") == width


def test_a_long_list_of_gaps_is_whole(page, site):
    visit(page, site, "coverage.html")
    rows = downloaded_rows(page, page.locator(".card", has_text="What is missing"))
    assert {row["Tool"]: set(row["Relatives"].split(", ")) for row in rows} == {
        tool: set(relatives) for tool, relatives in wide_study.NOT_RUN.items()
    }
