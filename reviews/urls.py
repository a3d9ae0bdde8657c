from django.urls import include, path

from reviews.views import accounts, deleting, history, protocol, team

in_review = [
    path("protocol/", protocol.protocol, name="protocol"),
    path("protocol/edit/", protocol.edit_protocol, name="edit_protocol"),
    path("team/", team.team, name="team"),
    path("team/invite/", team.invite, name="invite"),
    path("team/invitations/<int:pk>/revoke/", team.revoke, name="revoke"),
    path("team/invitations/<int:pk>/renew/", team.renew, name="renew"),
    path("team/<int:pk>/role/", team.set_role, name="set_role"),
    path("team/<int:pk>/remove/", team.remove, name="remove"),
    path("delete/", deleting.delete, name="delete"),
    path("recover/", deleting.recover, name="recover"),
    path("history/", history.history, name="history"),
]

app_name = "reviews"
urlpatterns = [
    path("accounts/", accounts.account, name="account"),
    path("accounts/first/<token>/", accounts.first_account, name="first_account"),
    path("accounts/password/<int:pk>/<slug:token>/", accounts.set_password, name="set_password"),
    path("accounts/password/reset/", accounts.reset_password, name="reset_password"),
    path("accounts/signup/", accounts.sign_up, name="sign_up"),
    path("accounts/signup/<token>/", accounts.finish_sign_up, name="finish_sign_up"),
    path("accounts/confirm/", accounts.send_confirmation, name="send_confirmation"),
    path("accounts/confirm/<token>/", accounts.confirm_address, name="confirm_address"),
    path("join/<slug:token>/", accounts.join, name="join"),
    path("reviews/new/", protocol.create, name="create"),
    path("r/<slug:slug>/", include(in_review)),
]
