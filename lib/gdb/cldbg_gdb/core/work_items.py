"""A work-item's ids."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Tuple

Id = Tuple[int, ...]


def parse_id(text: str) -> Id | None:
    """X[,Y[,Z]] as three numbers."""
    if not re.fullmatch(r"\d{1,18}( *, *\d{1,18}){0,2}", text):
        return None
    return (*map(int, text.split(",")), 0, 0)[:3]


def format_id(numbers: Id, dimensions: int = 1) -> str:
    """Leaves out the zeros at the end, but shows at least DIMENSIONS numbers."""
    count = len(numbers)
    while count > max(dimensions, 1) and numbers[count - 1] == 0:
        count -= 1
    return ",".join(map(str, numbers[:count]))


@dataclass
class WorkItem:
    global_id: Id
    local_id: Id
    group_id: Id
    local_size: Id
    global_size: Id
    dimensions: int
    row: int  # Its place in its group.

    def __str__(self) -> str:
        own, local, group = (
            format_id(it, self.dimensions) for it in (self.global_id, self.local_id, self.group_id)
        )
        return f"{own} (local {local} in group {group})"
