import pytest


@pytest.fixture(scope="module")
def tab(browser):
    """One for a module's tests, since opening a tab takes longer than most of them."""
    page, problems = browser.new_page(), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("request", lambda request: request.url.startswith(("file:", "blob:")) or problems.append(request.url))
    return page, problems


@pytest.fixture
def page(tab):
    """A blank page that fails its test on any console error or alert, and on any request that leaves the disk."""
    page, problems = tab
    page.goto("about:blank")
    page.set_viewport_size({"width": 1280, "height": 720})
    problems.clear()
    yield page
    assert not problems
