from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

from tests.book.browser.page import by_id
from tests.book.tiny import ODD_NAME


def test_odd_characters_stay_text_in_search(browser, book):
    browser.get((book / "search.html").as_uri() + "?q=cash")
    WebDriverWait(browser, 30, 0.05).until(lambda _: ODD_NAME in by_id(browser, "search-results").text)


def test_a_cell_of_the_matrix_opens_its_example(browser, book):
    browser.get((book / "interactions.html").as_uri())
    browser.find_element(By.CSS_SELECTOR, "a[title^='Alchemist and Gunk']").click()
    shown = WebDriverWait(browser, 30, 0.05).until(
        lambda _: browser.find_element(By.CSS_SELECTOR, "details[open]:target")
    )
    assert "Gunk changes the main move from 4 to 3." in shown.text


def test_no_page_is_wider_than_a_phone(phone, book):
    too_wide = []
    for page in (*book.glob("*.html"), *book.glob("rules/*-moving.html"), book / "cards" / "copycat.html"):
        phone.get(page.as_uri())
        phone.execute_script("document.querySelectorAll('details').forEach((fold) => (fold.open = true));")
        too_wide += [page.name] * phone.execute_script("return document.documentElement.scrollWidth > innerWidth;")
    assert too_wide == []
