"""Saving a buffer in the formats of "cldbg run --save"."""

from __future__ import annotations

import ctypes
import json
import os
from typing import Any

import gdb

from .arguments import Buffer
from .evaluator import Refusal, library
from .types import is_array, is_skeletons_vector, length_of, scalar_name, target_of

_KINDS = {
    gdb.TYPE_CODE_STRUCT: "struct",
    gdb.TYPE_CODE_UNION: "union",
    gdb.TYPE_CODE_PTR: "pointer",
}


def layout_of(kind: gdb.Type, member: str = "", offset: int = 0) -> dict[str, Any]:
    """A SourceType of lib/opencl/source/info.hpp."""
    plain, scalar = kind.strip_typedefs(), scalar_name(kind)
    layout: dict[str, Any] = {
        "kind": "scalar" if scalar else _KINDS.get(plain.code, "other"),
        "name": scalar or str(kind),
        "size": kind.sizeof,
        "alignment": 1,
        "count": 0,
        "parts": [],
        "member_name": member,
        "member_offset": offset,
    }
    if is_array(kind):
        layout["kind"] = "vector" if is_skeletons_vector(kind) else "array"
        layout.update(count=length_of(kind), parts=[layout_of(target_of(kind))])
    elif layout["kind"] in ("struct", "union"):
        layout["parts"] = [
            layout_of(it.type, it.name or "", it.bitpos // 8) for it in plain.fields()
        ]
    return layout


def save(buffer: Buffer, file: str) -> None:
    if buffer.size is None or not buffer.address:
        raise Refusal(f'"{buffer.name}" is no memory of a known size.')
    if missing := buffer.missing():
        raise Refusal(f'{missing} of the elements of "{buffer.name}" are unavailable.')
    content = bytes(gdb.selected_inferior().read_memory(buffer.address, buffer.size))
    parameter: dict[str, object] = {
        "name": buffer.name,
        "type": layout_of(buffer.element or gdb.lookup_type("void")),
    }
    parameter.update(
        spelling="", line=0, is_pointer=True, space="global", is_const=False, access=""
    )
    write = library().cldbg_save
    write.restype = ctypes.c_char_p
    described = json.dumps([parameter]).encode()
    if cause := write(os.fsencode(file), described, content, ctypes.c_size_t(len(content))):
        raise Refusal(os.fsdecode(cause))
