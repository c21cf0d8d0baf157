import httpx
from django import forms


class AddressForm(forms.Form):
    url = forms.CharField(
        label="Address",
        max_length=2000,
        help_text="Such as one of Slack's incoming webhooks. It is stored encrypted.",
        widget=forms.URLInput({"autocomplete": "off"}),
    )

    def clean_url(self) -> str:
        typed: str = self.cleaned_data["url"]
        try:
            url = httpx.URL(typed)
            is_usable = url.scheme in ("http", "https") and url.host and (url.port or 0) < 2**16
        except (httpx.InvalidURL, ValueError):
            is_usable = False
        if not is_usable or " " in typed:
            raise forms.ValidationError("Give a full address that starts with https:// or http://.")
        if url.userinfo:
            raise forms.ValidationError("Leave the password out. Each message is signed instead.")
        return typed
