"""A program's description, as the layer would send it."""

import json

from cldbg_gdb.core.programs import Programs


def named(keys, *rows):
    return [dict(zip(keys, row)) for row in rows]


def description(place, file="/src/blur.cl"):
    """A helper on lines 1 to 4, and a kernel on lines 8 to 14. PLACE counts the earlier programs."""
    base = 1000 * (place + 1)
    loaded = {"first_site": 5 * place, "first_variable": 2 * place, "first_function": 2 * place}
    loaded["entries"] = [base, base + 100, base + 200]
    loaded["stops"] = [base + 10, base + 20, base + 110, 0, base + 130]
    lines = ("file", "first_line", "last_line")
    tables = {"user_names": {}, "definitions": "", "marked_file": "cldbg-marked-1.cl"}
    tables["functions"] = named(
        ("name", *lines, "is_kernel", "has_barriers", "start_site"),
        ("twice", file, 1, 4, False, False, 0),
        ("blur", file, 8, 14, True, True, 2),
    )
    places = [(0, 2, 2), (0, 3, 3), (1, 9, 9), (1, 10, 11), (1, 14, 14)]
    tables["sites"] = named(
        ("function", "is_stop", *lines), *((it[0], True, file, *it[1:]) for it in places)
    )
    tables["variables"] = named(
        ("function", "name", "size", "is_parameter", "is_private", "is_local"),
        (0, "n", 4, True, True, False),
        (1, "tile", 16, False, False, True),
    )
    return f"{json.dumps(loaded)}\n{json.dumps(tables)}"


def programs_of(*descriptions):
    programs = Programs()
    for it in descriptions:
        programs.add(it)
    return programs
