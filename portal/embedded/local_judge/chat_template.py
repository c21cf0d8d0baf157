"""Tells Ollama how a model expects to be spoken to.

Ollama cannot run a model's Jinja template. It guesses among its own, and when none is close it
sends the bare prompt, to which a chat model answers badly. A judge gets one message from a user,
so rendering the model's template around one such message gives all that is needed.
"""

import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import gguf
from jinja2.sandbox import ImmutableSandboxedEnvironment

_MESSAGE = "TURNMARK-MESSAGE"


def for_ollama(files: list[Path]) -> str | None:
    """Return a Go template, or None if the model has no template that we can follow."""
    jinja = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
    )
    try:
        source, end = _from_gguf(files[0]) if files[0].suffix == ".gguf" else _from_config(files)
        conversation = jinja.from_string(source).render(
            messages=[{"role": "user", "content": _MESSAGE}],
            add_generation_prompt=True,
            enable_thinking=False,
            bos_token="",  # The tokenizer adds it.
            eos_token=end,
            strftime_now=datetime.now(UTC).strftime,
        )
        before, after = conversation.split(_MESSAGE)
    except Exception:  # The template is a stranger's program, and can fail in any way.
        return None
    return _literal(before) + "{{ .Prompt }}" + _literal(after)


def _from_gguf(file: Path) -> tuple[str, str]:
    fields = gguf.GGUFReader(file).fields
    end = fields["tokenizer.ggml.tokens"].contents(fields["tokenizer.ggml.eos_token_id"].contents())
    return fields["tokenizer.chat_template"].contents(), end


def _from_config(files: list[Path]) -> tuple[str, str]:
    named = {file.name: file for file in files}
    config: dict[str, Any] = json.loads(named["tokenizer_config.json"].read_bytes())
    end = config.get("eos_token") or ""
    apart = named.get("chat_template.jinja")
    source = apart.read_text(encoding="utf-8") if apart else config["chat_template"]
    return source, end["content"] if isinstance(end, dict) else end


def _literal(text: str) -> str:
    return text.replace("{{", '{{ "{{" }}')
