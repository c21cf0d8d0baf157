import secrets
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from evals.scoring.judge_check import JudgeCheck
from portal.accounts.names import MAX_LENGTH, find_by_name, slug_of
from portal.embedded import local_judge
from portal.judges import default
from portal.judges.keys import key_of, seal_key
from portal.judges.models import Activity, Judge, Source
from portal.work.actions import enqueue

RESERVED = ("local", "default")
LOCAL_TIMEOUT = 900  # A long conversation takes minutes on a CPU.


@transaction.atomic
def save_endpoint(
    *, judge: Judge | None, name: str, url: str, model: str, key: str, **limits: Any
) -> Judge:
    """Another address or model is another judge. The stored key follows only the same address."""
    slug = slug_of(name)
    if slug in RESERVED or any(other != judge for other in Judge.objects.filter(slug=slug)):
        raise ValidationError("That name is taken. Choose another.")
    if judge and judge.url == url:
        key = key or key_of(judge)
    columns = {"name": name, "slug": slug, "sealed_key": seal_key(key, url), **limits}
    if judge and (judge.url, judge.model) == (url, model):
        Judge.objects.filter(pk=judge.pk).update(**columns)
        return judge
    if judge:
        retire_judge(judge=judge)
    return Judge.objects.create(source=Source.ENDPOINT, url=url, model=model, **columns)


def retire_judge(*, judge: Judge) -> None:
    Judge.objects.filter(pk=judge.pk).update(
        is_retired=True, sealed_key=None, activity="", slug=_unique_slug()
    )


def _unique_slug() -> str:
    return secrets.token_hex(8)


def default_judge() -> Judge | None:
    """It is stored, key included, so that workers with another environment can reach it."""
    if not (given := default.described()):
        return None
    identity = {"source": Source.ENVIRONMENT, "url": given.url, "model": given.model}
    settings = {"concurrency": given.concurrency, "sealed_key": seal_key(given.key, given.url)}
    if judge := Judge.objects.filter(is_retired=False, **identity).order_by("pk").first():
        Judge.objects.filter(pk=judge.pk).update(**settings)
        judge.refresh_from_db()
        return judge
    return Judge.objects.create(
        name=given.model[:MAX_LENGTH], slug=_unique_slug(), **identity, **settings
    )


def usable_judges() -> QuerySet[Judge]:
    added = Judge.objects.filter(is_retired=False).exclude(source=Source.ENVIRONMENT)
    return added | Judge.objects.filter(pk=judge.pk) if (judge := default_judge()) else added


def choose_judge(*, name: str | None) -> Judge:
    """For commands: the one named, or the environment's, or the only one that was added."""
    added = Judge.objects.filter(is_retired=False).exclude(source=Source.ENVIRONMENT)
    if name == "local":
        return local_judge_for(model=local_judge.default_model())
    if name and name != "default":
        return find_by_name(added, name)
    if judge := default_judge():
        return judge
    if not name and len(added) == 1:
        return added[0]
    raise ValidationError(
        "This needs a judge. Set TURNMARK_JUDGE_URL and TURNMARK_JUDGE_MODEL, or pass --judge with "
        f"one of: {', '.join([*added.values_list('slug', flat=True), 'local'])}."
    )


def local_judge_for(*, model: str) -> Judge:
    if judge := Judge.objects.filter(source=Source.LOCAL, model=model, is_retired=False).first():
        return judge
    name = f"{model.rstrip('/').rpartition('/')[2][: MAX_LENGTH - 10]} (local)"
    is_taken = Judge.objects.filter(slug=slug_of(name)).exists()
    return Judge.objects.create(
        source=Source.LOCAL,
        model=model,
        name=name,
        slug=_unique_slug() if is_taken else slug_of(name),
        concurrency=1,
        timeout=LOCAL_TIMEOUT,
    )


@transaction.atomic
def begin_activity(*, judge: Judge, activity: Activity) -> None:
    idle = Judge.objects.filter(pk=judge.pk, activity="")
    if idle.update(
        activity=activity, activity_started_at=Now(), problem="", bytes_total=0, bytes_done=0
    ):
        job = "install_model" if activity == Activity.INSTALLING else "check"
        enqueue(f"portal.judges.jobs.{job}", judge.pk, aside=True)


def report_download(*, judge: Judge, done: int, total: int) -> bool:
    """False once the download has been cancelled."""
    installing = Judge.objects.filter(pk=judge.pk, activity=Activity.INSTALLING)
    return bool(installing.update(bytes_done=done, bytes_total=total))


def end_activity(*, judge: Judge, problem: str = "") -> None:
    Judge.objects.filter(pk=judge.pk).update(activity="", problem=problem)


def record_check(*, judge: Judge, check: JudgeCheck) -> None:
    if not check.is_conclusive:  # An outage or a wrong key says nothing about the model.
        end_activity(judge=judge, problem=check.summary)
        return
    stored = check.model_dump(mode="json")
    Judge.objects.filter(pk=judge.pk).update(
        activity="", stored_check=stored, failed_check=not check.passed
    )
