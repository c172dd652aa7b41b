"""Starting inputs that are made afresh: tails, servers' replies, a snapshot's rows, the tests' own texts."""

import ast
import json
import re
import sqlite3
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import pyarrow as pa
from conformance.vertices import record
from servers import metastore
from servers.hadoop_wire import Digest, delimited, token_file
from servers.scripted_hdfs import SASL_CALL, Cluster, Thrown, rpc_frame
from support.fsck import Host, cut_blocks
from support.orcfile import CODECS, Stats, Stripe, orc_tail, write_orc

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
EVERY_DETAIL, BARE_FOOTER = b"\x07", b"\x13"
SCHEMA = (
    "struct<a:int,b:string,c:array<double>,d:map<char(3),binary>,e:uniontype<date,boolean>,"
    "f:decimal(9,2),g:timestamp>"
)
TRANSACTIONAL = (
    "struct<operation:int,originalTransaction:bigint,bucket:int,rowId:bigint,currentTransaction:bigint,"
    "row:struct<_col0:int>>"
)
STATS = {"a": Stats(9, 1, 5, 20), "b": Stats(9, "a", "z", 40), "f": Stats(9, "1.5", "2"), "g": Stats(9, 1, 2)}
ARROW_CODECS = {"SNAPPY": "snappy", "LZ4": "lz4_raw", "ZSTD": "zstd", "BROTLI": "brotli"}


def footer_of(tail: bytes) -> bytes:
    return tail[: -1 - tail[-1]]


def tail_seeds() -> dict[str, bytes]:
    stripes = [Stripe(1000, stats=STATS)] * 2
    footer = footer_of(orc_tail(SCHEMA, [Stripe(1000)] * 2, stats=STATS, user_metadata={"k": "v"})[1])
    found = {
        "footer": BARE_FOOTER + footer,
        "transactional": BARE_FOOTER + footer_of(orc_tail(TRANSACTIONAL, [Stripe(1000)])[1]),
    }
    for codec in CODECS:
        compressor = None
        if codec in ARROW_CODECS:
            compressor = partial(pa.compress, codec=ARROW_CODECS[codec], asbytes=True)
        _, tail = orc_tail(SCHEMA, stripes, stats=STATS, compression=codec, compressor=compressor)
        found[codec] = EVERY_DETAIL + tail
    for example in SHARED.glob("orc-examples/*.orc"):
        found[example.name] = EVERY_DETAIL + example.read_bytes()[-2000:]
    return found


def plan_seeds() -> dict[str, bytes]:
    stats = {**STATS, "h": Stats(9, 0.5, 1e9, 3.0), "i": Stats(9, 19000, 19400), "j": Stats(9, total=3)}
    schema = SCHEMA[:-1] + ",h:double,i:date,j:boolean>"
    conditions = [
        "",
        "a > 3 and b in ('a', 'zz') or p = 2",
        "f between 1.6 and 7 and not g <= timestamp '1970-01-01 00:00:00.001'",
        "h <=> 2e3 or i < date '2022-01-31' or j = true or a is null",
    ]
    # Gigabytes take five bytes, which leaves a mutation room to change them without moving the rest.
    _, tail = orc_tail(schema, [Stripe(1 << 30, stats=stats)] * 2, stats=stats)
    _, transactional = orc_tail(TRANSACTIONAL, [Stripe(1 << 62)])
    found = {
        f"condition-{i}": bytes([i * 11]) + text.encode() + b"\0" + tail for i, text in enumerate(conditions)
    }
    return {**found, "transactional": b"\0\0" + transactional}


def cell(value: object) -> bytes:
    if isinstance(value, bytes):
        return b"b" + value
    if isinstance(value, str) and " " in value:
        value = "words"  # long messages would take most of the mutations
    return b"n" if value is None else (("t" if isinstance(value, str) else "i") + str(value)).encode()


def snapshot_seeds() -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as directory:
        file, report, snapshot = (Path(directory, name) for name in ("w/t/p=1/d/a", "fsck", "snapshot"))
        stripes = [Stripe(1 << 30, stats={"id": Stats(9, 1, 5), "b": Stats(9, "a", "z")})] * 2
        length = write_orc(file, "struct<id:int,b:string,c:array<double>>", stripes)
        file.with_name("broken").write_bytes(b"ORC")
        report.write_text(
            f"{file} {length} bytes, 1 block(s):  OK\n"
            f"0. BP-1:blk_1_1 len={length} repl=1 [/r/10.0.0.1:9866]\n"
            "Status: HEALTHY\n"
        )
        options = [
            "--stripe-statistics",
            "--set=tez.grouping.split-count=2",
            "--blocks",
            report,
            "--output",
            snapshot,
        ]
        scan = subprocess.run(
            [ROOT / "build/orcplan", "scan", Path(directory, "w"), *options], capture_output=True
        )
        assert scan.returncode == 3, scan.stderr
        db = sqlite3.connect(snapshot)
        rows = [
            b"\xfe|".join([table.encode(), *map(cell, row)])
            for (table,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
            for row in db.execute(f"SELECT * FROM {table}")
            if row[-1] != "default"
        ]
    return {f"rows-{choice}": bytes([choice]) + b"\n\xfe\n".join(rows) for choice in (0, 16)}


def hdfs_seeds(target):
    """What the scripted cluster says of a small file."""
    hosts = [Host(f"node-{n}", "127.0.0.1") for n in range(3)]
    challenge = Digest("auth-int", bytes).challenge
    with (
        tempfile.TemporaryDirectory() as root,
        Cluster(Path(root), {"/f": cut_blocks(3000, 2048, lambda: hosts)}, hosts) as cluster,
    ):
        Path(root, "f").write_bytes(bytes(range(250)) * 12)
        if target == "datanode":
            reply = cluster.datanodes[hosts[0]].reply
            return {
                "reads": b"\0" + reply("/f", 0, 0, 700, 600, is_corrupt=False) * 2,
                "to-end": b"\1" + reply("/f", 1, 0, 0, 2000, is_corrupt=False),
                "login": b"\2" + delimited({1: 0, 2: challenge}) + delimited({1: 0, 2: b"rspauth=0"}),
            }
        plain = rpc_frame(0, {1: {1: cluster.status("/f", "f"), 2: 0}})
        cluster.cell, cluster.open_files = 64, {"/f": 2500}
        offer = {1: "TOKEN", 2: "DIGEST-MD5", 3: "", 4: "default", 5: challenge}
        tokens = [(b"i" * 200, b"password", b"kind", b"service")]
        return {
            "listing": b"\0" + plain + rpc_frame(1, Thrown("StandbyException")),
            "coded": b"\4" + rpc_frame(0, {1: {1: cluster.status("/f", "f"), 2: 0}}),
            "login": b"\1" + rpc_frame(SASL_CALL, {2: 1, 4: offer}) + rpc_frame(SASL_CALL, {2: 0, 3: b"x"}),
            **{form: b"\2" + token_file(tokens, form) for form in ("writable", "protobuf")},
        }


def metastore_seeds() -> dict[str, bytes]:
    """A reply of each shape, in the target's order."""
    table = metastore.Table(
        "hdfs://nn/t",
        {"id": "bigint", "tags": "map<string,array<decimal(9,2)>>"},
        keys={"dt": "string", "h": "int"},
        partitions={"dt=a%2Fb/h=1": None, "dt=c/h=2": ("/elsewhere", metastore.TEXT)},
        properties={"transactional": "true", "transactional_properties": "insert_only"},
        serde_properties={"skip.header.line.count": "1"},
        buckets=4,
    )
    ids = metastore.Ids(9, open=(7,), aborted=(3, 4))
    whole = metastore.STRUCT, table.fields()
    partitions = (
        metastore.LIST,
        (metastore.STRUCT, [table.partition(name, True) for name in table.partitions]),
    )
    results = [
        metastore.texts(table.partitions),
        whole,
        (metastore.STRUCT, {1: whole}),
        partitions,
        (metastore.STRUCT, {1: partitions}),
        (metastore.STRUCT, ids.fields(1)),
        (metastore.STRUCT, {1: (metastore.LIST, (metastore.STRUCT, [ids.fields(2)]))}),
    ]
    found = {
        f"shape-{n}": bytes([n]) + metastore.message("m", 1, {0: each}) for n, each in enumerate(results)
    }
    unknown = metastore.message(
        "m", 1, {1: (metastore.STRING, "no"), 2: (metastore.I32, 1)}, metastore.EXCEPTION
    )
    refusal = metastore.message("m", 1, metastore.Refusal(2, "not found").fields)
    return {**found, "unknown": b"\1" + unknown, "refusal": b"\1" + refusal}


def recorded_cases():
    for profile in record.PROFILES:
        with tempfile.TemporaryDirectory() as folder:
            record.unpack(profile, Path(folder))
            for path in sorted(Path(folder).glob("case-*.json"))[::3]:
                yield f"{profile}-{path.stem}", json.loads(path.read_text())


def explain_seeds() -> dict[str, bytes]:
    """Hive's own plans, less the lines that no reader looks at."""
    unread = r"(?m)^ *(serial|serde|output f|file.output|transient|num[A-Z]|totalS|rawD|COLUMN_).*\n"
    return {
        f"{name}-{form}": re.sub(unread, "", plan).encode()
        for name, case in recorded_cases()
        for form, plan in case.get("plans", {}).items()
    }


def text_seeds(tests, kinds) -> dict[str, bytes]:
    """The strings of these command tests, and the recorded faults' files. `kinds` gives the target's first
    byte for those that match each pattern."""
    trees = [ast.parse((ROOT / f"tests/cli/test_{name}.py").read_text()) for name in tests.split()]
    texts = {
        node.value.encode(errors="replace")
        for tree in trees
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    }
    files = [*SHARED.glob("faults/*/*"), *SHARED.glob("logs/*.log")]
    texts |= {path.read_bytes()[:4000] for path in files if path.is_file()}
    found = [first + text for text in sorted(texts) for first, kind in kinds.items() if re.search(kind, text)]
    return {f"text-{number}": seed for number, seed in enumerate(found)}


STATEMENT = (
    rb"(?is)^\s*(select|with|insert|from|set|use|create|alter|drop|merge|update|delete|!|add|load)\b.{9}"
)
DEFINITION = rb"(?is)create .*(table|view)|# col_name"
CONDITION = rb"(?i)^[(\w][^\n]*( [<>=!]+ | in \(| between |like | is )"
SEEDS = {
    "csv": partial(text_seeds, "group scan_export scan_limits", {b"": rb"[,;\t|].*\n"}),
    "explain": explain_seeds,
    **{target: partial(hdfs_seeds, target) for target in ("namenode", "datanode")},
    "listing": partial(text_seeds, "listing placement", {b"\0": rb"rw|Path|\d{4}-", b"\1": rb"blk_|bytes,"}),
    "log": partial(text_seeds, "log log_tasks", {b"": rb"INFO|Map \d|Stage-|[Ss]plit.*\d"}),
    "metastore": metastore_seeds,
    "plan": plan_seeds,
    "print_explain": partial(text_seeds, "print_explain scripts", {b"": STATEMENT}),
    "script": partial(text_seeds, "query_scripts scripts sums", {b"\x10": STATEMENT}),
    "settings": partial(text_seeds, "settings", {b"": rb"(hive|tez|mapre\w+)\.\w.*[=<|]|<configuration"}),
    "snapshot": snapshot_seeds,
    "sql": partial(
        text_seeds,
        "query partition_filters definitions slips",
        {b"\2": STATEMENT, b"\3": CONDITION, b"\4": DEFINITION},
    ),
    "tail": tail_seeds,
}
