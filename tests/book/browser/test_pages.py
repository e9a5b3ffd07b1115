def test_no_page_is_wider_than_a_phone(phone, book):
    too_wide = []
    for page in (*book.glob("*.html"), *book.glob("rules/*-moving.html"), book / "cards" / "copycat.html"):
        phone.get(page.as_uri())
        phone.execute_script("document.querySelectorAll('details').forEach((fold) => (fold.open = true));")
        too_wide += [page.name] * phone.execute_script("return document.documentElement.scrollWidth > innerWidth;")
    assert too_wide == []
