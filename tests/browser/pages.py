"""What a person does on the sheet and reconciliation pages."""

from playwright.sync_api import expect


def field(within, key):
    return within.locator(f'.field[data-item="{key}"]')


def box(within, key):
    return field(within, key).locator("input, textarea, select")


def choose(within, key, label):
    field(within, key).get_by_label(label, exact=True).check()


def all_saved(page):
    expect(page.locator("#save-status")).to_have_text("All saved")


def add_row(page, name):
    rows = page.locator(".entry-row")
    count = rows.count()
    page.get_by_role("button", name=f"Add a {name}").click()
    expect(rows).to_have_count(count + 1)
    return rows.nth(count)


def card(page, title):
    return page.locator(".difference").filter(has=page.get_by_role("heading", name=title))
