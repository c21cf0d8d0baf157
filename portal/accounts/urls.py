from allauth.account import views as allauth
from django.urls import path

from portal.accounts import views

instance_patterns = [
    path("", views.home, name="home"),
    path("join/<token>/", views.join, name="join"),
    path("sign-in/", allauth.login, name="account_login"),
    path("sign-out/", allauth.logout, name="account_logout"),
    path("password/", allauth.password_change, name="account_change_password"),
    path("inactive/", allauth.account_inactive, name="account_inactive"),
]

urlpatterns = [
    path("members/", views.members, name="members"),
    path("members/<int:pk>/", views.change_roles, name="change_roles"),
    path("invitations/<int:pk>/revoke/", views.revoke_invitation, name="revoke_invitation"),
    path("delete/", views.delete_project, name="delete_project"),
]
