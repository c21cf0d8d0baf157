from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, QuerySet, Window
from django.db.models.functions import RowNumber

from evals.grouping import Vectors, group, smaller_half
from portal.accounts.models import Project
from portal.modes.models import Member, Mode
from portal.rubrics.models import Rubric
from portal.transcripts.actions import lock_transcripts
from portal.triage.models import Failure, Lane
from portal.webhooks.actions import announce_regression

SAMPLED = 100  # A part's earliest members stand for it, so that it cannot drift.


def _stacked(stored: Iterable[bytes | memoryview | None]) -> Vectors:
    return np.stack([np.frombuffer(each, np.float16) for each in stored if each]).astype(np.float32)


@transaction.atomic
def place_failures(*, rubric: Rubric, ids: Iterable[int], vectors: Mapping[str, Vectors]) -> None:
    """Put each in a mode, or renew its vector. `vectors` go by reason, and skip a rewritten one."""
    project = rubric.project
    lock_transcripts(project)
    current = Failure.objects.filter(pk__in=ids).order_by("pk")
    newcomers = {}
    for pk, reason, mode in current.values_list("pk", "result__reason", "member__mode"):
        if reason in vectors and mode:
            Member.objects.filter(pk=pk).update(vector=vectors[reason].astype(np.float16).tobytes())
        elif reason in vectors:
            newcomers[pk] = vectors[reason]
    if newcomers:
        members = Member.objects.bulk_create(_members(rubric, newcomers))
        for mode in {member.mode_id for member in members}:
            _reopen_if_regressed(project.failures.filter(member__mode=mode), among=newcomers)


def _members(rubric: Rubric, newcomers: Mapping[int, Vectors]) -> list[Member]:
    means = _parts_of(rubric)
    labels = np.array(group(stacked := np.stack(list(newcomers.values())), list(means.values())))
    new_labels = range(len(means), labels.max() + 1)
    modes = Mode.objects.bulk_create(Mode(project=rubric.project) for _ in new_labels)
    for label, mode in zip(new_labels, modes, strict=True):
        means[mode.pk, mode.pk] = stacked[labels == label].mean(axis=0)
    parts = list(means)
    return [
        Member(
            failure_id=pk,
            mode_id=parts[label][0],
            part=parts[label][1],
            vector=vector.astype(np.float16).tobytes(),
            typicality=float(vector @ means[parts[label]]),
        )
        for (pk, vector), label in zip(newcomers.items(), labels, strict=True)
    ]


def _parts_of(rubric: Rubric) -> dict[tuple[int, int], Vectors]:
    """The mean vector of each part of each mode, among the rubric's failures."""
    members = Member.objects.filter(failure__rubric=rubric, vector__isnull=False)
    rank = Window(RowNumber(), partition_by=["mode", "part"], order_by="pk")
    earliest = members.annotate(rank=rank).filter(rank__lte=SAMPLED).values("pk")
    stored = defaultdict(list)
    sample = Member.objects.filter(pk__in=earliest).order_by("pk")
    for mode, part, vector in sample.values_list("mode", "part", "vector"):
        stored[mode, part].append(vector)
    return {key: _stacked(vectors).mean(axis=0) for key, vectors in stored.items()}


def _reopen_if_regressed(mode: QuerySet[Failure], among: Iterable[int]) -> None:
    """A stored transcript fails for ever, so only one that is dated after a fix can undo it."""
    fixed = mode.exclude(fixed_at=None)
    arrivals = mode.filter(pk__in=among, transcript__date_is_known=True)
    for lane in (Lane.FAILED, Lane.TRIAL):
        # What a draft finds proves nothing against the fix of an approved version's failure.
        open_to = fixed if lane == Lane.FAILED else fixed.filter(lane=lane)
        if not (since := open_to.order_by("fixed_at").values_list("fixed_at", flat=True).first()):
            continue
        later = arrivals.filter(lane=lane, transcript__date__gt=since)
        if latest := later.annotate(date=F("transcript__date")).order_by("date").last():
            open_to.filter(fixed_at__lt=latest.date).update(fixed_at=None, reopened_by=latest)
            count = later.update(is_regression=True)
            if lane == Lane.FAILED:
                announce_regression(failure=latest, count=count)


def rename_mode(*, mode: Mode, name: str) -> None:
    Mode.objects.filter(pk=mode.pk).update(name=name)


@transaction.atomic
def merge_modes(*, project: Project, modes: Sequence[Mode]) -> Mode:
    """Into the first that a person has named, or else the first."""
    lock_transcripts(project)
    present = project.modes.in_bulk([mode.pk for mode in modes])
    if len(present) < 2:
        raise ValidationError("Tick at least two modes to merge.")
    kept = min((present[mode.pk] for mode in modes if mode.pk in present), key=lambda m: not m.name)
    Member.objects.filter(mode__in=present).exclude(mode=kept).update(mode=kept)
    project.modes.filter(pk__in=present).exclude(pk=kept.pk).delete()
    return kept


@transaction.atomic
def split_mode(*, mode: Mode, failures: QuerySet[Failure] | None = None) -> Mode:
    """Move these to a mode of their own or, given none, the part that differs most."""
    lock_transcripts(mode.project)
    if failures is None:
        rows = list(mode.members.exclude(vector=None).values_list("pk", "vector"))
        half = smaller_half(_stacked(vector for _, vector in rows)) if rows else []
        if not half:
            raise ValidationError("Their reasons all say the same. Tick the ones to split off.")
        leaving = mode.members.filter(pk__in=[rows[index][0] for index in half])
    else:
        leaving = mode.members.filter(failure__in=failures)
    if leaving.count() in (0, mode.members.count()):
        raise ValidationError("Tick some of the mode's failures, but not all.")
    new = mode.project.modes.create()
    leaving.update(mode=new, part=new.pk)
    return new


def drop_empty_modes() -> None:
    """A name goes with the last transcript that it was about."""
    for project in Project.objects.filter(modes__isnull=False, modes__members=None).distinct():
        with transaction.atomic():
            lock_transcripts(project)
            project.modes.filter(members=None).delete()
