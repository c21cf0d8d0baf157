"""Decides whether each incoming conversation is new, grown, a duplicate or deleted."""

from collections import defaultdict
from collections.abc import Collection

from portal.accounts.models import Project
from portal.transcripts.identity import Identity
from portal.transcripts.models import Transcript


class Ledger:
    """What the project already knows under some source keys."""

    def __init__(self, project: Project, identities: Collection[Identity]) -> None:
        keys = {identity.source_key for identity in identities}
        self._stored = defaultdict[str, list[Transcript]](list)
        self._deleted = defaultdict[str, list[bytes]](list)
        known = project.transcripts.filter(source_key__in=keys)
        for transcript in known.only("project", "source_key", "trail", "family", "fields"):
            self.add(transcript)
        for tombstone in project.tombstones.filter(source_key__in=keys):
            self._deleted[tombstone.source_key].append(bytes(tombstone.trail))

    def add(self, transcript: Transcript) -> None:
        self._stored[transcript.source_key].append(transcript)

    def was_deleted(self, identity: Identity) -> bool:
        trails = self._deleted[identity.source_key]
        return any(identity.is_within(trail) or identity.continues(trail) for trail in trails)

    def duplicate_of(self, identity: Identity) -> Transcript | None:
        """The same conversation or, if an older export comes late, its shortest later form."""
        holders = (
            t for t in self._stored[identity.source_key] if identity.is_within(bytes(t.trail))
        )
        return min(holders, key=_length, default=None)

    def earlier_forms(self, identity: Identity) -> list[Transcript]:
        """Shortest first."""
        forms = (t for t in self._stored[identity.source_key] if identity.continues(bytes(t.trail)))
        return sorted((t for t in forms if _length(t) < len(identity.trail)), key=_length)

    def later_forms(self, identity: Identity) -> list[Transcript]:
        """The same conversation, as it is and as it has grown."""
        return [t for t in self._stored[identity.source_key] if identity.is_within(bytes(t.trail))]

    def same_source(self, identity: Identity) -> Transcript | None:
        return next(iter(self._stored[identity.source_key]), None)

    def is_settled(self, identity: Identity) -> bool:
        return self.was_deleted(identity) or bool(self.duplicate_of(identity))


def _length(transcript: Transcript) -> int:
    return len(transcript.trail)
