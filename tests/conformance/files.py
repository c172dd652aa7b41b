"""Draws tables of any format. Only the names, lengths and first bytes of their files are real."""

from __future__ import annotations

import os
from dataclasses import replace

from conformance.case import Partition
from conformance.cluster import Cluster
from conformance.routes import Relaxation
from conformance.tables import OrcTable

HEADS = {
    "textfile": b"id,name\n1,a\n2,b\n3,c\n",
    "sequencefile": b"SEQ\x06\x00",
    "rcfile": b"RCF\x01\x00",
    "parquet": b"PAR1\x15\x00",
    "avro": b"Obj\x01\x00",
}
PLAIN_FORMATS = ("textfile", "textfile", *HEADS)
SUFFIXES = (
    ".gz",
    ".gz",
    ".bz2",
    ".snappy",
    ".deflate",
    ".lz4",
    ".zst",
    ".lzo",
    ".GZ",
    ".csv",
    ".gz.txt",
    "gz",
)


class LevelCluster(Cluster):
    """HDFS and FileInputFormat both refuse a topology whose racks lie at different depths."""

    def _draw_hosts(self, count):
        hosts = super()._draw_hosts(count)
        deepest = max((host.rack for host in hosts), key=lambda rack: rack.count("/"), default="")
        return [
            host if host.rack.count("/") == deepest.count("/") else replace(host, rack=deepest)
            for host in hosts
        ]


class FileTable(OrcTable):
    """A table whose partitions each have a format; `stored_as` is the table's own."""

    def __init__(self, dice, workspace, stored_as, cluster=None):
        super().__init__(dice, workspace, cluster or LevelCluster(dice), columns=2)
        self.fields = {"id": "bigint", "name": "string"}
        self.stored_as = stored_as
        self.formats = {}
        self.properties = {}
        self.buckets = None

    def set_format(self, directory, stored_as):
        """Gives a partition a format of its own, which orcplan then has to probe."""
        name = str(directory.relative_to(self.workspace.table))
        self.formats[directory] = stored_as
        self.partitions = [Partition(name, stored_as) if old.name == name else old for old in self.partitions]

    def format_of(self, path):
        path = self.workspace.directory / path
        return next((self.formats[up] for up in (path, *path.parents) if up in self.formats), self.stored_as)

    def write_file(self, path, size):
        stored_as = self.format_of(path)
        if stored_as == "orc" and size:
            self.write_sized(path, size)
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        head = HEADS.get(stored_as, b"")
        with path.open("wb") as file:
            file.write(head[:size])
            if size > 2 * len(head):
                file.seek(size - len(head))
                file.write(head)  # lines for a footer
        os.truncate(path, size)
        self.cluster.place(path)

    def _write_definition(self):
        keys = self.partitions[0].values if self.partitions else ()
        clauses = [f"create table t ({', '.join(f'{name} {kind}' for name, kind in self.fields.items())})"]
        if keys:
            clauses.append(f"partitioned by ({', '.join(f'`{key}` string' for key in keys)})")
        if self.buckets:
            clauses.append(f"clustered by ({next(iter(self.fields))}) into {self.buckets} buckets")
        clauses.append(f"stored as {self.stored_as}")
        if self.properties:
            pairs = ", ".join(f"'{key}'='{value}'" for key, value in self.properties.items())
            clauses.append(f"tblproperties ({pairs})")
        path = self.workspace.directory / "t.sql"
        path.write_text("\n".join(clauses))
        return path

    def routed_case(self, route, settings, *, defined=False, is_sized=None, skips_lines=False, **options):
        """`defined` gives orcplan the table's DDL. `is_sized` is as for Relaxation."""
        case = self.case(
            {**settings, **route.settings},
            engine=route.engine,
            stored_as=self.stored_as,
            names_format=not self.formats and not defined,
            request_extras={"properties": self.properties, "buckets": self.buckets},
            extra_arguments=["--table-ddl", self._write_definition()] if defined else [],
            **options,
        )
        is_sized = is_sized or (lambda path: self.format_of(path) != "orc")
        case.relax = Relaxation(route, self.cluster, self.workspace.directory, is_sized, skips_lines)
        return case

    def fill(self, directory, count, draw_size, *, odd=15):
        """Writes `count` files, each with that chance of a suffix, of being empty and of lying deeper."""
        dice = self.dice
        is_orc = self.format_of(directory) == "orc"
        for number in range(count):
            # The first file shows a partition's format.
            shows_format = number == 0 and self.formats
            suffix = dice.choice(SUFFIXES) if dice.chance(odd) else ""
            parent = dice.choice(("sub", "sub/deeper")) if dice.chance(odd // 5) else ""
            is_empty = dice.chance(odd // 3) and not (
                shows_format or (is_orc and self.workspace.profile == "0.13")
            )
            self.write_file(
                directory / parent / f"{number:06}_0{suffix}", 0 if is_empty else max(draw_size(), 20)
            )
        if count and dice.chance(odd):
            self.write_bytes(directory / "_SUCCESS", b"")

    def draw_directories(self, count, formats, mixed=20):
        """Returns (directory, the least number of files that it may have)."""
        directories = self.directories(count)
        if len(directories) > 1 and self.dice.chance(mixed):
            for directory in directories:
                self.set_format(directory, self.dice.choice(formats))
        # The judge writes text in place of an empty directory, which has no bytes as Hive's own text and ORC.
        may_be_empty = self.stored_as == "textfile" or (
            self.stored_as == "orc" and self.workspace.profile != "0.13"
        )
        return [(directory, int(bool(self.formats) or not may_be_empty)) for directory in directories]
