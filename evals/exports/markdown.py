"""Users' text in GitHub's Markdown."""

import re

from evals.gating import one_line

# With what would start a bare link, a mention, an emoji or a formula.
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~#$!]|:(?=\S)|(?<=www)\.", re.IGNORECASE)


def plain(text: object) -> str:
    """Text that stays text inside a line or a table's cell."""
    # GitHub finds mentions after it has read the escapes, so they need an invisible break.
    return _MARKUP.sub(r"\\\g<0>", one_line(str(text))).replace("@", "@&#8203;")
