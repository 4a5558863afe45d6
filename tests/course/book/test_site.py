"""The built site in a real browser, with every request that leaves the disk refused."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from labutils.course.book.build import build_book
from support.browser import chromium

pytestmark = pytest.mark.slow
# axe is slow over a page's thousands of coloured tokens. Their colours are the same everywhere, so one lab
# keeps them.
PLAIN_CODE = "document.querySelectorAll('article pre').forEach(code => code.textContent = code.textContent)"


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    return build_book(tmp_path_factory.mktemp("book")).parent


@pytest.fixture
def phone(browser):
    page = browser.new_page(viewport={"width": 390, "height": 800}, offline=True)
    yield page
    page.close()


def test_every_page_works_offline_on_a_phone_in_light_and_dark(site, phone):
    faults = []
    phone.on("requestfailed", lambda request: faults.append(f"{phone.url}: could not load {request.url}"))
    phone.on("pageerror", lambda error: faults.append(f"{phone.url}: {error}"))
    paths = [*site.glob("docs/**/*.html"), *site.glob("labs/**/*.html")]
    for path in paths:
        phone.goto(path.as_uri())
        name = path.relative_to(site)
        if formulas := phone.locator("article .math").count():
            phone.evaluate("MathJax.startup.promise.then(() => true)")
            if (
                phone.locator("article .math > mjx-container").count() != formulas
                or phone.locator("mjx-merror").count()
            ):
                faults.append(f"{name}: maths did not render")
        if "$$" in " ".join(phone.locator("article p").all_inner_texts()):
            faults.append(f"{name}: raw maths")
        phone.evaluate("document.querySelectorAll('article details').forEach(fold => fold.open = true)")
        if phone.evaluate("document.documentElement.scrollWidth") > 390:
            faults.append(f"{name}: wider than the phone")
        phone.evaluate("document.querySelectorAll('article details.hide').forEach(fold => fold.open = false)")
        if path.stem != "06_attribute_transformation":
            phone.evaluate(PLAIN_CODE)
        for theme, rules in [("light", {}), ("dark", {"runOnly": ["color-contrast", "link-in-text-block"]})]:
            phone.evaluate(f"document.documentElement.dataset.theme = '{theme}'")
            found = (
                Axe()
                .run(phone, "article.bd-article", {"resultTypes": ["violations"], "preload": False, **rules})
                .response
            )
            serious = [rule for rule in found["violations"] if rule["impact"] in ("serious", "critical")]
            faults += [f"{name}, {theme}: {rule['id']} at {rule['nodes'][0]['html'][:120]}" for rule in serious]
    assert paths and not faults, "\n".join(faults)


def test_search_finds_dbscan(site, phone):
    phone.goto((site / "search.html").as_uri() + "?q=DBSCAN")
    expect(phone.locator("#search-results a[href*='labs/21_']").first).to_be_visible(timeout=30_000)


def test_the_phone_menu_opens(site, phone):
    phone.goto((site / "docs" / "index.html").as_uri())
    link = phone.locator("nav a[href*='08_pca_and_lda']").first
    expect(link).not_to_be_visible()
    phone.locator(".primary-toggle:visible").click()
    expect(link).to_be_visible()


def test_a_worksheet_downloads_as_a_notebook(site, phone):
    phone.goto((site / "labs" / "worksheets" / "08_pca_and_lda.html").as_uri())
    phone.locator(".dropdown-download-buttons > button").click()
    expect(phone.locator("a.btn-download-source-button[href$='08_pca_and_lda.ipynb']")).to_be_visible()
