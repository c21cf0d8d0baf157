from allauth.account import views as allauth
from allauth.socialaccount.providers.openid_connect import views as oidc
from django.urls import path, re_path

from portal.accounts import views

instance_patterns = [
    path("", views.home, name="home"),
    path("projects/new/", views.home, name="new_project"),
    path("join/<token>/", views.join, name="join"),
    path("people/", views.people, name="people"),
    path("people/<int:pk>/<slug:change>/", views.change_account, name="change_account"),
    path("sign-in/", allauth.login, name="account_login"),
    path("sign-out/", allauth.logout, name="account_logout"),
    path("password/", allauth.password_change, name="account_change_password"),
    path("password/reset/", allauth.password_reset, name="account_reset_password"),
    path("password/reset/sent/", allauth.password_reset_done, name="account_reset_password_done"),
    re_path(
        r"^password/reset/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>[^/]+)/$",
        allauth.password_reset_from_key,
        name="account_reset_password_from_key",
    ),
    path("password/reset/done/", views.home, name="account_reset_password_from_key_done"),
    path("oidc/<provider_id>/login/", oidc.login, name="openid_connect_login"),
    path("oidc/<provider_id>/login/callback/", oidc.callback, name="openid_connect_callback"),
    path("inactive/", allauth.account_inactive, name="account_inactive"),
]

urlpatterns = [
    path("members/", views.members, name="members"),
    path("members/<int:pk>/", views.change_roles, name="change_roles"),
    path("invitations/<int:pk>/revoke/", views.revoke_invitation, name="revoke_invitation"),
    path("delete/", views.delete_project, name="delete_project"),
]
