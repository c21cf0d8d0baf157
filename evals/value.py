from pydantic import BaseModel, ConfigDict


class Value(BaseModel):
    """An immutable, validated value whose errors never quote their input."""

    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)
