from django import forms
from django.http import QueryDict
from pydantic import SecretStr

from evals.judge import JudgeSettings
from portal.accounts.names import MAX_LENGTH
from portal.embedded import local_judge
from portal.judges.addresses import clean_address
from portal.judges.default import MOST_AT_ONCE
from portal.judges.keys import key_of
from portal.judges.models import Judge


def _price(label: str) -> forms.DecimalField:
    return forms.DecimalField(
        label=label, required=False, min_value=0, max_digits=10, decimal_places=4
    )


class EndpointForm(forms.Form):
    url = forms.CharField(
        label="Address",
        max_length=500,
        widget=forms.TextInput({"placeholder": "https://api.openai.com/v1"}),
        help_text="Any OpenAI-compatible endpoint. Sanitized transcripts are sent to it.",
    )
    model = forms.CharField(max_length=200, help_text="As the provider names it.")
    key = forms.RegexField(
        r"^[!-~]*$",
        label="API key",
        required=False,
        strip=True,
        max_length=4000,
        widget=forms.PasswordInput({"autocomplete": "off"}, render_value=True),
        help_text="Encrypted at rest, and never shown again.",
        error_messages={"invalid": "A key has no spaces or accented letters. Paste it again."},
    )
    name = forms.CharField(
        required=False, max_length=MAX_LENGTH, help_text="What members see. By default, the model."
    )
    concurrency = forms.IntegerField(
        label="Requests at once", initial=8, min_value=1, max_value=MOST_AT_ONCE
    )
    requests_per_minute = forms.IntegerField(
        label="Requests a minute", required=False, min_value=1, max_value=1_000_000
    )
    prompt_price = _price("Price of a million tokens read")
    completion_price = _price("Price of a million tokens written")
    timeout = forms.IntegerField(
        label="Seconds to wait for an answer", initial=120, min_value=1, max_value=3600
    )
    context_tokens = forms.IntegerField(
        label="Context in tokens",
        required=False,
        min_value=512,
        max_value=100_000_000,
        help_text="If known. Longer conversations are then unscored without a call.",
    )

    def __init__(self, data: QueryDict | None, *, judge: Judge | None) -> None:
        stored = {name: getattr(judge, name) for name in self.base_fields if hasattr(judge, name)}
        super().__init__(data, initial=stored)
        self.judge = judge
        if judge and judge.sealed_key:
            keeping = "Leave it empty to keep the stored key. Changing the address drops that key."
            self.fields["key"].help_text = keeping

    def clean_url(self) -> str:
        return clean_address(self.cleaned_data["url"])

    def clean_name(self) -> str:
        return str(self.cleaned_data["name"] or self.cleaned_data.get("model", "")[:MAX_LENGTH])

    def settings_to_test(self) -> JudgeSettings:
        url, model, key = (self.cleaned_data[name] for name in ("url", "model", "key"))
        if self.judge and self.judge.url == url:
            key = key or key_of(self.judge)
        return JudgeSettings(url=url, model=model, api_key=SecretStr(key))


class LocalModelForm(forms.Form):
    model = forms.CharField(
        label="Another model",
        max_length=500,
        help_text="Its name on Hugging Face, or a folder on this machine. GGUF or safetensors.",
    )

    def clean_model(self) -> str:
        model: str = self.cleaned_data["model"]
        if "confirmed" not in self.data:
            try:
                self.size = local_judge.download_size(model)
            except local_judge.LocalJudgeError as error:
                raise forms.ValidationError(str(error)) from None
        return model
