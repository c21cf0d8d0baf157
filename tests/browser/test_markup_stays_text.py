import re

from portal.accounts.models import Project, User
from portal.judges.models import Judge
from tests.support.furnishing import furnish

MARKUP = """x "'></textarea><img src=//a.invalid onerror=f()><u id=planted>{{7}}"""


def test_with_markup_in_every_field_no_page_runs_it_or_reaches_elsewhere(
    visit, cast, project, fake, judge, live
):
    ids = furnish(project, MARKUP, fake, judge, live)
    for model in (User, Project, Judge):
        model.objects.update(name=MARKUP)
    page, seen = visit(cast.operator), set()
    waiting = ["/", f"/p/shop/transcripts/?q={MARKUP}", f"/p/shop/triage/{ids['failure']}/"]

    while waiting:
        path = waiting.pop().partition("#")[0]
        kind = re.sub(r"\d+|(?<=new/).+|=[^&]*", "", path)
        if kind in seen or re.search(r"(rubrics|scripts)/(.*/)?export/|results\.|\.json", path):
            continue
        seen.add(kind)
        response = page.goto(path)
        assert response.ok, path
        assert "default-src 'self'" in response.headers["content-security-policy"]
        assert not page.locator("#planted, [onerror], script:not([src])").count(), path
        waiting += page.locator("a[href^='/']").evaluate_all(
            "all => all.map(a => a.getAttribute('href'))"
        )

    assert len(seen) > 70
