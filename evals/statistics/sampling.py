import random
from collections import defaultdict
from collections.abc import Mapping


def draw_sample(strata: Mapping[int, str], *, size: int, seed: int) -> list[int]:
    """Draw ids at random, from each stratum in proportion. Equal arguments draw equal samples."""
    if size >= len(strata):
        return sorted(strata)
    members = defaultdict(list)
    for member in sorted(strata):
        members[strata[member]].append(member)
    chance = random.Random(seed)
    groups = list(members.values())
    chance.shuffle(groups)
    lined_up = [member for group in groups for member in chance.sample(group, len(group))]
    # Evenly spaced picks from a random start give every member the same chance, however small
    # its stratum, and every stratum its share to within one.
    start = chance.randrange(len(lined_up))
    return sorted(lined_up[(start + pick * len(lined_up)) // size] for pick in range(size))
