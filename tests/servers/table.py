"""One small table with awkward names and a placement, which every storage must plan alike."""

from __future__ import annotations

import random
from pathlib import Path

from support.fsck import Host, cut_blocks, fsck_report, hosts_file
from support.orcfile import Stripe, write_orc

MIB = 1 << 20
SCHEMA = "struct<a:bigint,b:string>"
PARTITIONS = ("ts=10%3A00", "ts=a b+c;d&e", "ts=日志")
# Names sort the other way from addresses.
HOSTS = [Host(f"node-{9 - n}", f"127.0.1.{n}", f"/r{n % 2}") for n in range(1, 7)]
ETL = ("--set", "hive.exec.orc.split.strategy=ETL")
BI = ("--set", "hive.exec.orc.split.strategy=BI")


class Table:
    """Its files lie under `root`/w/t, and are /w/t on a server. Stripes are 50 units long, and blocks 128."""

    def __init__(self, root: Path, files_each: int = 4, unit: int = MIB):
        self.root = root
        self.local = root / "w/t"
        self.blocks = {}
        dice = random.Random(1)
        for partition in PARTITIONS:
            for number in range(files_each):
                path = f"/w/t/{partition}/{number:06}_0"
                stripes = [Stripe(50 * unit, rows=2 * unit)] * dice.randint(1, 7)
                length = write_orc(root / path[1:], SCHEMA, stripes)
                self.blocks[path] = cut_blocks(length, 128 * unit, lambda: dice.sample(HOSTS, 3))
        (self.local / PARTITIONS[0] / "_SUCCESS").write_text("not data")
        self.report = root / "fsck.txt"
        self.report.write_text(fsck_report(self.blocks), encoding="utf-8")
        self.hosts = root / "hosts.txt"
        self.hosts.write_text(hosts_file(HOSTS))
        self.mount = ("--mount", f"/w={root}/w")
        self.placement = ("--blocks", self.report, "--hosts", self.hosts, *self.mount)


def shape(plan):
    """Returns the splits and groups of a plan made with --detail, wherever the table lies."""
    splits = [{**split, "path": split["path"].rpartition("/w/t/")[2]} for split in plan["splits"]]
    assert splits
    return splits, plan["groups"]


def site_file(path, settings):
    path.parent.mkdir(parents=True, exist_ok=True)
    rows = "".join(
        f"<property><name>{key}</name><value>{value}</value></property>" for key, value in settings.items()
    )
    path.write_text(f"<configuration>{rows}</configuration>")
    return path
