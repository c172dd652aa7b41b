"""Draws an engine and an input format, and puts aside what their answers leave to chance."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

_IO = "org.apache.hadoop.hive.ql.io."
HIVE, COMBINE, BUCKETIZED = (f"{_IO}{kind}HiveInputFormat" for kind in ("", "Combine", "Bucketized"))
RECURSIVE = "mapreduce.input.fileinputformat.input.dir.recursive"
# No drawn header or footer is longer.
LINES_BYTES = 24


@dataclass
class Route:
    engine: str
    input_format: str
    in_client: bool = False
    settings: dict = field(default_factory=dict)

    @property
    def is_grouped(self):
        return (self.engine, self.input_format, self.in_client) == ("tez", HIVE, False)


def draw_route(dice, profile, input_format, *, tez=50, client=25):
    """`tez` and `client` are the chances of that engine, and there of making the splits in the client."""
    on_tez, in_client = dice.chance(tez), dice.chance(client)
    route = (
        Route("tez", input_format, in_client) if on_tez and profile != "0.13" else Route("mr", input_format)
    )
    if input_format != (HIVE if route.engine == "tez" else COMBINE):
        route.settings["hive.tez.input.format" if route.engine == "tez" else "hive.input.format"] = (
            input_format
        )
    if route.in_client:
        route.settings["hive.compute.splits.in.am"] = False
    if dice.chance(50):
        route.settings[dice.choice(("mapreduce.job.maps", "mapred.map.tasks"))] = dice.spread(0, 200)
    return route


def _ranked_hosts(blocks, offset, end, tie_order):
    """The hosts that FileInputFormat gives a range, if it breaks ties by `tie_order`."""
    host_bytes, rack_bytes, start, replicas = Counter(), Counter(), 0, 0
    for block in blocks:
        overlap = min(end, start + block.length) - max(offset, start)
        start += block.length
        if overlap > 0:
            replicas = len(block.hosts)
            host_bytes.update(dict.fromkeys(block.hosts, overlap))
            rack_bytes.update({host.rack: overlap for host in block.hosts})
    hosts = sorted(host_bytes, key=lambda host: host.name, reverse=tie_order)
    hosts.sort(key=lambda host: -host_bytes[host])
    hosts.sort(key=lambda host: host.rack, reverse=tie_order)
    hosts.sort(key=lambda host: -rack_bytes[host.rack])
    return set(hosts[:replicas])


class Relaxation:
    """A Case's `relax`. `is_sized(path)` tells the files that FileInputFormat cuts."""

    def __init__(self, route, cluster, directory, is_sized=lambda path: False, skips_lines=False):
        self.route = route
        self.cluster = cluster
        self.directory = directory
        self.is_sized = is_sized
        self.skips_lines = skips_lines
        # Whether the last outcome's groups could not be compared.
        self.dropped_groups = False

    def __call__(self, outcome):
        if "splits" not in outcome:
            return None
        chance = {self._settle_hosts(split) for split in outcome["splits"]} - {None}
        if self.skips_lines and not self.route.is_grouped:
            # The count does not depend on where the lines end, so orcplan does not look.
            chance = {"header and footer lengths, where they move no count"}
            outcome["splits"] = [
                {"path": path} for path in sorted(split["path"] for split in outcome["splits"])
            ]
        self.dropped_groups = self.route.is_grouped and bool(chance)
        if self.dropped_groups:
            outcome.update(groups=[], log=[])
        elif self.skips_lines and not self.route.is_grouped:
            outcome.update(groups=[{}] * len(outcome["groups"]), log=[])
        elif not self.route.is_grouped:
            self._forget_order(outcome)
        return max(chance, default=None)

    def _settle_hosts(self, split):
        if split["path"].endswith("/emptyFile"):
            split["path"] = "emptyFile"  # Hive's is in a scratch directory with a random name
        blocks = self.cluster.blocks_of(self.directory / split["path"])
        offset, end = split["offset"], split["offset"] + split["length"]
        if blocks and self.skips_lines and split["length"] > 1:
            # Hosts are chosen before the lines come off.
            length = sum(block.length for block in blocks)
            offset, end = 0 if offset < LINES_BYTES else offset, length if end > length - LINES_BYTES else end
        if not blocks or end <= offset or offset // blocks[0].length == (end - 1) // blocks[0].length:
            return None
        if not self.is_sized(split["path"]):
            return None
        if _ranked_hosts(blocks, offset, end, False) != _ranked_hosts(blocks, offset, end, True):
            split["hosts"] = None
            return "ties among hosts"
        split["hosts"].sort()
        return None

    def _forget_order(self, outcome):
        """Threads decide the order of ORC splits. Hive keeps no piece's hosts, and nothing uses weights."""
        mappers = []
        for group in outcome["groups"]:
            splits = [outcome["splits"][index] for index in group["splits"]]
            ranges = [[split["path"], split["offset"], split["length"]] for split in splits]
            is_combined = self.route.input_format == COMBINE and not self.is_sized(splits[0]["path"])
            hosts = group["hosts"] if is_combined else splits[0]["hosts"]
            mappers.append({"splits": ranges, "hosts": hosts and sorted(hosts)})
        outcome.update(splits=[], groups=sorted(mappers, key=lambda mapper: mapper["splits"]), log=[])


def examine_accuracy(case, answer, plan, judge):
    """A `cross_examine`: a count that cannot be compared must own up, and the others must be Hive's."""
    if "error" in answer:
        return
    hives = len(answer["groups"])
    if not case.relax.dropped_groups or plan["accuracy"] != "estimate":
        assert plan["mappers"] == hives, f"{plan['mappers']} mappers, {plan['accuracy']}, for Hive's {hives}"
        return
    error = abs(plan["mappers"] - hives) / hives
    yield "estimates: " + ("right" if error == 0 else "within 10%" if error <= 0.1 else "further off")
