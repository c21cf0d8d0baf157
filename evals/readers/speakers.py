"""Which role a speaker's name stands for. A name that does not settle it is asked about."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache

from evals.readers.fields import folded

_NAMES = {
    "user": "user human customer client visitor enduser guest caller lead contact prompter you "
    "cliente kunde usuario usuário utilisateur benutzer nutzer utente 用户 客户 ユーザー 사용자",
    "assistant": "assistant ai bot chatbot model gpt chatgpt claude gemini bard bing copilot llm "
    "aiassistant aiagent virtualagent virtualassistant answerbot supportbot "
    "asistente assistente assistent 助手 アシスタント",
    "human": "humanagent liveagent supervisor",
    "agent": "agent supportagent",
    "system": "system developer",
    "tool": "tool function observation ipython toolresult functionresponse",
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}
_ASIDE = re.compile(r"\s*\([^()]*\)\s*$")
_NUMBERED_VISITOR = re.compile(r"(visitor|webuser|guest)[0-9a-f]{4,}")


@lru_cache(maxsize=256)
def meaning(name: str) -> str | None:
    """What a name says alone: a role, "human" (agent), "agent" (of either kind) or nothing."""
    key = folded(_ASIDE.sub("", name[:100]))
    return "user" if _NUMBERED_VISITOR.fullmatch(key) else _ROLES.get(key)


def cast(names: Collection[str], answers: Mapping[str, str]) -> dict[str, str | None]:
    """The role of each of the speakers who appear together, or None where it takes an answer."""
    answered = {folded(name) or name: role for name, role in answers.items()}
    roles = {name: answered.get(folded(name) or name, meaning(name)) for name in names}
    has_bot = "assistant" in roles.values()
    users = {folded(name) for name, role in roles.items() if role == "user"}
    for name, role in roles.items():
        if role == "agent":
            roles[name] = "human" if has_bot else "assistant"
        elif len(users) > 1 and folded(name) == "human" and "human" not in answered:
            roles[name] = None  # Beside "customer", it may well be the human agent.
    return roles
