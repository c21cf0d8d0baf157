from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone

from portal.work.delivery import worker_is_alive


@dataclass(frozen=True)
class Progress:
    done: int
    total: int
    started_at: datetime

    @property
    def time_left(self) -> timedelta | None:
        elapsed = timezone.now() - self.started_at
        if not self.done or elapsed < timedelta(seconds=3):
            return None
        return elapsed * max(self.total - self.done, 0) / self.done

    @property
    def is_unattended(self) -> bool:
        return not worker_is_alive()
