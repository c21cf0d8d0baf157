from django.urls import URLPattern, URLResolver, include, path

from portal.accounts import urls as accounts
from portal.api import urls as api
from portal.audit import urls as audit
from portal.judges import urls as judges
from portal.overview.views import overview
from portal.sample.views import sample
from portal.upkeep import urls as upkeep

FEATURES = (
    *("accounts", "transcripts", "datasets", "imports", "redaction"),
    *("rubrics", "runs", "calibration", "schedules", "gates"),
    *("triage", "modes", "reductions", "webhooks", "scripts", "audit", "api"),
)
project_patterns: list[URLPattern | URLResolver] = [
    path("", overview, name="overview"),
    *(path("", include(f"portal.{feature}.urls")) for feature in FEATURES),
]

urlpatterns = [
    *accounts.instance_patterns,
    *judges.instance_patterns,
    *audit.instance_patterns,
    *upkeep.instance_patterns,
    path("api/", include(api.instance_patterns)),
    path("sample/", sample, name="sample"),
    path("p/<project>/", include(project_patterns)),
]
