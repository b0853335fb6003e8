"""A work-item's ids."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Tuple

import gdb

Id = Tuple[int, ...]
# In the order of lib/debug/shadow/state.h, each with its result in a group of one work-item.
SUB_GROUP_FUNCTIONS = {
    "get_sub_group_size": 1,
    "get_max_sub_group_size": None,
    "get_num_sub_groups": 1,
    "get_sub_group_id": 0,
    "get_sub_group_local_id": 0,
}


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
    # With groups of unequal sizes, these do not follow from the rest.
    group_count: Id = ()
    global_offset: Id = ()
    sub_group: Id = ()  # The device's answers. Unless it was asked, the first is 0 or missing.

    def result_of(self, function: str, dimension: int) -> int | None:
        """What a work-item function of OpenCL C returns. None if that is not known."""
        if function in SUB_GROUP_FUNCTIONS:
            return self._sub_group_result(function)
        if function == "get_work_dim":
            return self.dimensions
        if function == "get_local_linear_id":
            return self.row
        if function == "get_global_linear_id" and self.global_offset:
            x, y, z = (own - first for own, first in zip(self.global_id, self.global_offset))
            return x + self.global_size[0] * (y + self.global_size[1] * z)
        if function == "get_enqueued_local_size" and self.group_count:
            return self._enqueued_local_size(dimension) if dimension < self.dimensions else 1
        # Each with what it returns for a dimension that the launch does not have.
        numbers, otherwise = {
            "get_global_id": (self.global_id, 0),
            "get_local_id": (self.local_id, 0),
            "get_group_id": (self.group_id, 0),
            "get_global_offset": (self.global_offset, 0),
            "get_global_size": (self.global_size, 1),
            "get_local_size": (self.local_size, 1),
            "get_num_groups": (self.group_count, 1),
        }.get(function, ((), 0))
        if not numbers:
            return None
        return numbers[dimension] if dimension < self.dimensions else otherwise

    def _sub_group_result(self, function: str) -> int:
        if self.sub_group and self.sub_group[0]:
            return dict(zip(SUB_GROUP_FUNCTIONS, self.sub_group))[function]
        alone = SUB_GROUP_FUNCTIONS[function]
        if alone is None or self.local_size != (1, 1, 1):
            raise gdb.GdbError(
                f"{function} is known only in a live work-item that has entered a function which "
                "uses sub-groups."
            )
        return alone

    def _enqueued_local_size(self, dimension: int) -> int:
        """Only the last group may be smaller."""
        own, earlier = self.local_size[dimension], self.group_count[dimension] - 1
        is_last = self.group_id[dimension] == earlier > 0
        return (self.global_size[dimension] - own) // earlier if is_last else own

    def __str__(self) -> str:
        own, local, group = (
            format_id(it, self.dimensions) for it in (self.global_id, self.local_id, self.group_id)
        )
        return f"{own} (local {local} in group {group})"
