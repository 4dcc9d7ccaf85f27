from django.contrib.auth import views as auth
from django.urls import path, reverse_lazy

from triage_site.accounts import views

set_password = auth.PasswordResetConfirmView.as_view(
    template_name="accounts/set_password.html",
    post_reset_login=True,
    post_reset_login_backend="django.contrib.auth.backends.ModelBackend",
    success_url=reverse_lazy("topics"),
)

urlpatterns = [
    path("login/", auth.LoginView.as_view(template_name="accounts/login.html"), name="login"),
    path("logout/", auth.LogoutView.as_view(), name="logout"),
    path("welcome/<token>/", views.first_admin, name="first-admin"),
    path("password/<uidb64>/<token>/", set_password, name="set-password"),
    path("account/", views.account, name="account"),
    path("account/tokens/<int:token_id>/revoke/", views.revoke_token, name="revoke-token"),
    path("team/", views.team, name="team"),
    path("team/<int:user_id>/", views.change_person, name="change-person"),
]
