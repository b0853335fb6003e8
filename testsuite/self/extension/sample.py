"""A program's index, as the layer would send it."""

import json

from cldbg_gdb.core.programs import Programs


def named(keys, *rows):
    return [dict(zip(keys, row)) for row in rows]


def index(identity, file="/src/blur.cl"):
    """A helper on lines 1 to 4, and a kernel on lines 8 to 14 with a statement on lines 10 to 11."""
    lines = ("first_line", "last_line")
    functions = named(
        ("name", "file", *lines, "is_kernel", "has_barriers"),
        ("twice", file, 1, 4, False, False),
        ("blur", file, 8, 14, True, True),
    )
    sites = named(("function", *lines), (0, 2, 2), (0, 3, 3), (1, 9, 9), (1, 10, 11), (1, 14, 14))
    variables = named(
        ("function", "name", *lines, "is_parameter", "is_private", "is_addressable", "layout"),
        (0, "n", 1, 4, True, True, True, 0),
        (1, "tile", 9, 14, False, False, True, 0),
    )
    tables = {"functions": functions, "sites": sites, "variables": variables}
    return json.dumps({"id": str(identity), "layouts": [{"name": "int", "size": 4}], **tables})


def programs_of(*indexes):
    programs = Programs()
    for it in indexes:
        programs.add(it)
    return programs
