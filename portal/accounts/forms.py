from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password

from portal.accounts.models import Project, Role, User


class SignUpForm(forms.Form):
    name = forms.CharField(
        label="Your name", max_length=100, widget=forms.TextInput({"autocomplete": "name"})
    )
    email = forms.EmailField(max_length=254, widget=forms.EmailInput({"autocomplete": "username"}))
    password = forms.CharField(
        strip=False,
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="At least 10 characters.",
    )

    def clean_email(self) -> str:
        email: str = self.cleaned_data["email"].lower()
        if User.objects.filter(email=email).exists():
            raise forms.ValidationError("This address has an account. Sign in to accept.")
        return email

    def new_user(self) -> User:
        user = User(name=self.cleaned_data["name"], email=self.cleaned_data["email"])
        user.set_password(self.cleaned_data["password"])
        return user


class ProjectForm(forms.Form):
    name = forms.CharField(
        label="Project name",
        max_length=100,
        widget=forms.TextInput({"placeholder": "Support bot"}),
    )


class RolesForm(forms.Form):
    roles = forms.MultipleChoiceField(
        choices=Role.choices,
        widget=forms.CheckboxSelectMultiple({"class": "inline"}),
        error_messages={"required": "Choose at least one role."},
    )


class DeleteProjectForm(forms.Form):
    name = forms.CharField(label="Type the project's name to confirm")

    def __init__(self, *args: Any, project: Project) -> None:
        super().__init__(*args)
        self.project = project

    def clean_name(self) -> None:
        if self.cleaned_data["name"] != self.project.name:
            raise forms.ValidationError(f"Type “{self.project.name}”.")
