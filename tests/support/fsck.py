"""Writes what `hdfs fsck -files -blocks -locations` prints, and the tables that go with it."""

from __future__ import annotations

from dataclasses import dataclass

PORT = 9866
DEFAULT_RACK = "/default-rack"


@dataclass(frozen=True)
class Host:
    name: str
    address: str
    rack: str = DEFAULT_RACK


@dataclass(frozen=True)
class Block:
    length: int
    hosts: tuple


def cut_blocks(length, block_size, choose_hosts):
    """Returns a file's blocks, calling `choose_hosts()` for the replicas of each."""
    return [
        Block(min(block_size, length - start), tuple(choose_hosts()))
        for start in range(0, length, block_size)
    ]


def _replica(host, racks):
    if racks:
        return f"{host.rack}/{host.address}:{PORT}"
    return f"DatanodeInfoWithStorage[{host.address}:{PORT},DS-5f0c1a52-7be1-4c07-9d3e-2a6b8c41d9e0,DISK]"


def fsck_report(files, *, racks=True, hadoop=3):
    """Returns the report for `files`, a dict of absolute path to list of `Block`.

    `racks` is fsck's -racks option, and `hadoop` the major version whose wording is used.
    """
    lines = ["FSCK started by hive (auth:SIMPLE) from /127.0.0.1 for path / at Mon Jan 01 00:00:00 UTC 2024"]
    number = 1000
    for path, blocks in files.items():
        replication = max((len(block.hosts) for block in blocks), default=3)
        layout = f"replicated: replication={replication}, " if hadoop >= 3 else ""
        lines.append(
            f"{path} {sum(block.length for block in blocks)} bytes, {layout}{len(blocks)} block(s):  OK"
        )
        for index, block in enumerate(blocks):
            number += 1
            name = f"BP-1-127.0.0.1-1500000000000:blk_{1073740824 + number}_{number}"
            count = f"Live_repl={len(block.hosts)} " if hadoop >= 3 else f"repl={len(block.hosts)}"
            replicas = ", ".join(_replica(host, racks) for host in block.hosts)
            lines.append(f"{index}. {name} len={block.length} {count} [{replicas}]")
        lines.append("")
    lines += [
        "Status: HEALTHY",
        f" Total files:\t{len(files)}",
        "",
        "The filesystem under path '/' is HEALTHY",
        "",
    ]
    return "\n".join(lines)


def hosts_file(hosts):
    """Returns hosts-file text that names each address."""
    return "".join(f"{host.address} {host.name}\n" for host in hosts)


def topology_table(hosts):
    """Returns Hadoop's `host rack` table, by name and by address."""
    return "".join(
        f"{key} {host.rack}\n" for host in hosts for key in dict.fromkeys((host.name, host.address))
    )
