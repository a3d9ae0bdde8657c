"""Resets, sign-up, two-factor sign-in and OpenID Connect, with no mail, open sign-up or provider set up."""

from reviews import links
from tests.acceptance.rules import EVERYONE, LEAD, NEWCOMER, OLD_PASSWORD, SIGNED_IN, Rule


def rules(scene):
    def token(path):
        return path.split("/")[-2]

    return [
        Rule("reviews:renew", [scene.review.slug, scene.invitation], write=LEAD),
        Rule("reviews:reset_password", read=EVERYONE, data={"email": scene.cast.ann.email}),
        Rule("reviews:sign_up", data=NEWCOMER),
        Rule("reviews:finish_sign_up", [token(links.sign_up_path(NEWCOMER["email"]))], data=NEWCOMER),
        Rule("reviews:send_confirmation"),
        Rule("reviews:confirm_address", [token(links.confirmation_path(scene.cast.ann))]),  # It is confirmed already.
        Rule("account_reauthenticate", read=SIGNED_IN, write=SIGNED_IN, data={"password": OLD_PASSWORD}),
        Rule("account_set_password", read=SIGNED_IN),
        Rule("mfa_index", read=SIGNED_IN),
        # Each of these four leads on to a page that asks for a password.
        Rule("mfa_authenticate", read=EVERYONE, data={"code": "123456"}),
        Rule("mfa_reauthenticate", read=SIGNED_IN, data={"code": "123456"}),
        Rule("mfa_activate_totp", read=SIGNED_IN, write=SIGNED_IN),  # The session keeps the post meanwhile.
        Rule("mfa_generate_recovery_codes", read=SIGNED_IN, write=SIGNED_IN),
        Rule("mfa_deactivate_totp"),
        Rule("mfa_view_recovery_codes"),
        Rule("openid_connect_login"),
        Rule("openid_connect_callback"),
        Rule("oidc_disconnect"),
    ]
