from pydantic import Field, SecretStr

from evals.value import Value


class JudgeSettings(Value):
    url: str  # The part before /chat/completions, which usually ends in /v1.
    model: str
    api_key: SecretStr = SecretStr("")
    concurrency: int = Field(default=8, ge=1)
    timeout: float = Field(default=120, gt=0)  # Seconds, for each request.
    context_tokens: int | None = Field(default=None, gt=0)  # Prompt plus reply, when known.
