"""orcplan.h, for ctypes, which releases the GIL for every call."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import POINTER, Structure, c_char_p, c_int, c_int32, c_int64, c_size_t, c_void_p
from itertools import count, takewhile
from pathlib import Path
from typing import Any

from orcplan._results import Error

ERROR_KINDS = ("", "invalid", "no_memory", "not_found", "unreadable", "corrupt")
ERROR_BYTES = 1024


def _pointer_to(*groups: tuple[str, Any]) -> Any:
    fields = [(name, kind) for names, kind in groups for name in names.split()]
    return POINTER(type("Struct", (Structure,), {"_fields_": fields}))


_NOTE = _pointer_to(("code message path", c_char_p))
_COUNT = _pointer_to(
    ("mappers", c_int64),
    ("accuracy", c_int),
    ("mappers_min mappers_max files bytes stripes physical_splits", c_int64),
)
_TOTAL = _pointer_to(
    ("mappers mappers_min mappers_max reducers", c_int64), ("accuracy", c_int), ("unknown_vertices", c_size_t)
)
_VERTEX = _pointer_to(
    ("statement", c_size_t),
    ("source dag name table", c_char_p),
    ("is_reducer", c_int),
    ("tasks tasks_min tasks_max", c_int64),
    ("accuracy", c_int),
)
_SCAN = _pointer_to(("started_ms", c_int64), ("shard shard_count", c_int32))
_RESULT = _pointer_to(("table partition location", c_char_p), ("count", _COUNT), ("small_files", c_int64))

# Each function's result and arguments. Those that return a status take an error last.
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "version": (c_char_p,),
    "table_new": (c_int, c_void_p, c_char_p),
    "table_set": (c_int, c_void_p, c_char_p, c_char_p, c_char_p),
    "table_read": (c_int, c_void_p, c_void_p, c_size_t, c_void_p, c_char_p),
    "table_free": (None, c_void_p),
    "plan_table": (c_int, c_void_p, c_void_p, c_void_p, c_char_p),
    "plan_count": (_COUNT, c_void_p),
    "plan_note": (_NOTE, c_void_p, c_int, c_size_t),
    "plan_free": (None, c_void_p),
    "query_new": (c_int, c_void_p, c_char_p),
    "query_set": (c_int, c_void_p, c_char_p, c_char_p, c_char_p),
    "query_plan": (c_int, c_void_p, c_char_p, c_char_p, c_void_p, c_char_p),
    "query_total": (_TOTAL, c_void_p),
    "query_vertex": (_VERTEX, c_void_p, c_size_t),
    "query_note": (_NOTE, c_void_p, _VERTEX, c_int, c_size_t),
    "query_free": (None, c_void_p),
    "snapshot_read": (c_int, c_void_p, c_char_p, c_int, c_char_p),
    "snapshot_scan": (_SCAN, c_void_p),
    "snapshot_result": (_RESULT, c_void_p, c_size_t),
    "snapshot_note": (_NOTE, c_void_p, _RESULT, c_int, c_size_t),
    "snapshot_free": (None, c_void_p),
}


def _load() -> ctypes.CDLL:
    """OpenMP reads its policy as it loads. Idle workers would spin on cores that other processes need."""
    policy = os.environ.get("OMP_WAIT_POLICY")
    os.putenv("OMP_WAIT_POLICY", policy or "passive")
    try:
        return ctypes.CDLL(str(Path(__file__).parent / "lib/liborcplan.so"))
    finally:
        if not policy:
            os.unsetenv("OMP_WAIT_POLICY")


_library = _load()
_functions = {
    name: ctypes.CFUNCTYPE(*signature)((f"orcplan_{name}", _library))
    for name, signature in _SIGNATURES.items()
}


def encode(text: str | os.PathLike[str]) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise Error(f"{text!r} holds a NUL", "invalid")
    return encoded


def get(function: str, *arguments: object) -> Any:
    return _functions[function](*arguments)


def each(function: str, *arguments: object) -> Iterator[Any]:
    """What the function gives for each index, until it gives NULL."""
    return (found.contents for found in takewhile(bool, (get(function, *arguments, i) for i in count())))


def call(function: str, *arguments: object) -> None:
    error = ctypes.create_string_buffer(ERROR_BYTES)
    status = get(function, *arguments, error)
    if status:
        raise Error(os.fsdecode(error.value), ERROR_KINDS[status])


@contextmanager
def handle(function: str, *arguments: object) -> Iterator[c_void_p]:
    """What "KIND_..." makes, until "KIND_free" frees it."""
    made = c_void_p()
    try:
        call(function, ctypes.byref(made), *arguments)
        yield made
    finally:
        get(f"{function.partition('_')[0]}_free", made)
