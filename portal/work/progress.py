from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone

from portal.work.delivery import worker_is_alive


@dataclass(frozen=True)
class Progress:
    done: int
    total: int
    started_at: datetime
    done_at_start: int = 0

    @property
    def time_left(self) -> timedelta | None:
        elapsed = timezone.now() - self.started_at
        if self.done <= self.done_at_start or elapsed < timedelta(seconds=3):
            return None
        return elapsed * max(self.total - self.done, 0) / (self.done - self.done_at_start)

    @property
    def is_unattended(self) -> bool:
        return not worker_is_alive()
