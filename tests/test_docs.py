import re
from pathlib import Path

from django.core.management import get_commands

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text() for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}


def test_every_command_is_documented():
    ours = [name for name, app in get_commands().items() if app.startswith("portal.")]
    assert [name for name in ours if f"`{name}" not in PAGES[ROOT / "docs/commands.md"]] == []


def test_every_setting_is_documented():
    source = "".join(
        p.read_text() for top in ("portal", "evals") for p in (ROOT / top).rglob("*.py")
    )
    names = set(re.findall(r"TURNMARK_[A-Z_]*[A-Z]\b", source))
    for prefix, suffixes in re.findall(
        r'f"(TURNMARK_\w+_)\{name\}".*?for name in \((.*?)\)', source, re.S
    ):
        names |= {prefix + suffix for suffix in re.findall(r"\w+", suffixes)}
    assert len(names) > 15
    assert {name for name in names if name not in PAGES[ROOT / "docs/operations.md"]} == {
        "TURNMARK_VERSION"
    }


def test_every_link_between_pages_leads_somewhere():
    for page, text in PAGES.items():
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = (page.parent / path).resolve() if path else page
            assert target.exists(), (page.name, path)
            headings = re.findall(r"^#+ (.*)", PAGES.get(target, ""), re.M)
            anchors = {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}
            assert not anchor or anchor in anchors, (page.name, path, anchor)
