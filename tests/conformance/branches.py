"""Names the branches that Hive and Tez took, going by their own answers."""

from __future__ import annotations

import re

LOGGED = {
    "strategy: BI": r"Split strategy: BI",
    "strategy: ETL": r"Split strategy: ETL",
    "strategy: both in one scan": r"(?s)(?=.*Split strategy: BI).*Split strategy: ETL",
    "splits: none": r"Number of input splits: 0\.",
    "splits: minimum size raised": r"The preferred split size is",
    "desired: 0 raised to 1": r"Estimated number of tasks: 0 ",
    "desired: overridden by split-count": r"Desired numSplits overridden",
    "grouping: skipped": r"Using original number of splits",
    "grouping: by length": r"Grouping by length: true count: false",
    "grouping: by count": r"Grouping by length: false count: true",
    "grouping: by length and count": r"Grouping by length: true count: true",
    "grouping: rack phase": r"Doing rack local",
    "grouping: small groups in the rack phase": r"(?s)Doing rack local.*Allowing small groups after",
    "grouping: small groups in the node phase": r"nodeLocalOnly: \w+\nAllowing small groups after",
    "grouping: small groups for node-local-only": r"Allowing small groups early",
}
# Tez 0.10.5 has one line for both bounds.
BOUNDS = re.compile(r"Desired splitLength:? (\d+) (?:Max splitLength|.*?Min splitLength: (\d+))")


def _bounds(log):
    for length, minimum in BOUNDS.findall(log):
        yield (
            "desired: lowered by min-size"
            if minimum and int(length) < int(minimum)
            else "desired: raised by max-size"
        )


def taken(answer):
    if "error" in answer:
        return {
            "fails: " + re.sub(r"\S*[/\d]\S*", "_", answer["error"].splitlines()[0].partition(": ")[2])[:50]
        }
    log = "\n".join(answer["log"])
    names = {name for name, pattern in LOGGED.items() if re.search(pattern, log)}
    names.update(_bounds(log))
    if any(split["weight"] != split["length"] for split in answer["splits"]):
        names.add("splits: weighed by columns")
    return names
