"""Replays answers that the real planners gave, without Java."""

import pytest

from conformance import outcome
from conformance.case import Workspace
from conformance.family import all_families, replay_command

RECORDED = [
    pytest.param(family, profile, seed, digest, id=f"{family.name}-{profile}-{seed}")
    for family in all_families().values()
    for (profile, seed), digest in family.recorded().items()
]


@pytest.mark.parametrize(("family", "profile", "seed", "digest"), RECORDED)
def test_plan_is_hives(family, profile, seed, digest, tmp_path):
    case = family.case(seed, Workspace(tmp_path, profile))
    actual, _ = outcome.of_orcplan(case, profile, tmp_path)
    if case.relax:
        case.relax(actual)
    assert outcome.digest(actual) == digest, actual.get("orcplan") or replay_command(family, profile, seed)
