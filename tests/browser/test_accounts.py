"""OpenID Connect and two-factor sign-in, on a real installation."""

from playwright.sync_api import expect

from tests.authenticator import code_for
from tests.browser.identity_provider import identity_provider
from tests.installation import Installation

PASSWORD = "a long test phrase"
NIA = {"sub": "1", "email": "Nia@example.org", "email_verified": True, "name": "Nia (fictional)"}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).or_(page.get_by_role("link", name=name, exact=True)).click()


def sees(page, text):
    expect(page.locator("main")).to_contain_text(text, timeout=20_000)


def test_people_join_and_sign_in_through_a_provider_and_with_codes(browser, tmp_path, console_errors):
    with identity_provider() as provider, browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        oidc = {"ISSUER": provider.url, "CLIENT_ID": "concord", "CLIENT_SECRET": "hush", "NAME": "Example University"}
        site = Installation(tmp_path, **{f"CONCORD_OIDC_{name}": value for name, value in oidc.items()})
        context.on("console", lambda message: message.type == "error" and console_errors.append(message.text))
        page = context.new_page()

        def come_as(person, path="/", verb="Sign in"):
            provider.person = person
            context.clear_cookies()
            page.goto(site.url + path)
            press(page, f"{verb} with Example University")

        with site.serving("serve", "--no-worker"):
            page.goto(site.run("invite", "lead@example.org").stdout.split()[-1])
            page.get_by_label("Your name").fill("Lead (fictional)")
            page.get_by_label("Password").fill(PASSWORD)
            press(page, "Set password and sign in")
            page.goto(f"{site.url}/reviews/new/")
            page.get_by_label("Title").fill("Falls")
            page.get_by_label("Title").press("Enter")
            page.wait_for_url("**/r/falls/**")
            page.goto(f"{site.url}/r/falls/team/")
            press(page, "Make a link")
            invitation = page.get_by_label("Link of").input_value().removeprefix(site.url)

            provider.person = lead = {"sub": "2", "email": "l.lead@example.org"}
            page.goto(f"{site.url}/accounts/")
            press(page, "Connect to Example University")
            sees(page, "Confirm that it is you")
            page.get_by_label("Password").fill(PASSWORD)
            press(page, "Continue")
            sees(page, "Your account is connected to")
            come_as(lead)
            sees(page, "Falls")

            come_as(NIA)
            sees(page, "has no account here")
            come_as(None)
            sees(page, "did not complete")
            provider.audience = "another client"
            come_as(NIA, invitation, "Join")
            sees(page, "did not complete")
            provider.audience = "concord"
            come_as(NIA, invitation, "Join")
            sees(page, "Falls")
            expect(page.get_by_role("banner")).to_contain_text(NIA["name"])

            page.goto(f"{site.url}/accounts/")
            press(page, "Turn on")
            key = page.locator("#key").inner_text()
            page.get_by_label("Authenticator code").fill(code_for(key))
            press(page, "Turn on")
            sees(page, "Confirm that it is you")
            page.get_by_label("Code").fill(code_for(key))
            press(page, "Continue")
            recovery = page.get_by_label("are unused").input_value().split()
            assert len(recovery) == 10

            come_as(NIA)
            sees(page, "Two-factor sign-in")
            page.get_by_label("Code").fill(recovery[0])
            press(page, "Sign in")
            sees(page, "Falls")
