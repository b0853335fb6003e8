"""What differs between runtimes. RUNTIME is a name and a version, such as "pocl 3.1"."""

from __future__ import annotations

import re


def kernel_name(function_name: str) -> str:
    """Clang 21 and later move a kernel's body into a function of its own."""
    return re.sub(r"^__clang_ocl_kern_imp_", "", function_name)


def always_optimises(runtime: str) -> bool:
    name, _, version = runtime.partition(" ")
    major = version.partition(".")[0]
    return name == "pocl" and major.isdigit() and int(major) >= 5


def caveat(runtime: str) -> str:
    """What is known to go wrong in a kernel without markers. docs/debug.md has the evidence."""
    name, _, version = runtime.partition(" ")
    if always_optimises(runtime):
        return (
            f"PoCL {version} loses variables, so that a name may mean a global of the C library, "
            "and after a barrier may show another work-item's values. PoCL 3.1 does neither."
        )
    if name == "pocl":
        return (
            "in a group, PoCL shows each variable as an array [z][y][x] of all work-items' copies."
        )
    if name == "intel":
        return (
            "after a barrier, Intel's runtime shows another work-item's value for a variable that "
            "is not used again. PoCL 3.1 does not."
        )
    return "this runtime's variables have not been checked."
