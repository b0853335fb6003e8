"""A program's index, as the layer would send it."""

import json

from cldbg_gdb.core.programs import Programs


def named(keys, *rows):
    return [dict(zip(keys, row)) for row in rows]


def index(identity, file="/src/blur.cl"):
    """A helper on lines 1 to 4, and a kernel on lines 8 to 14 with a statement on lines 10 to 11."""
    lines = ("file", "first_line", "last_line")

    def stretch(first, last):
        return named(lines, (file, first, last))

    functions = named(
        ("name", "stretches", "is_kernel", "has_barriers", "start_site"),
        ("twice", stretch(1, 4), False, False, 0),
        ("blur", stretch(8, 14), True, True, 2),
    )
    places = [(0, 2, 2), (0, 3, 3), (1, 9, 9), (1, 10, 11), (1, 14, 14)]
    sites = named(("function", *lines), *((it[0], file, *it[1:]) for it in places))
    variables = named(
        ("function", "name", "stretches", "is_parameter", "is_private", "is_addressable", "layout"),
        (0, "n", stretch(1, 4), True, True, True, 0),
        (1, "tile", stretch(9, 14), False, False, True, 0),
    )
    for it in sites:  # As if each line had 100 characters.
        it.update(offset=100 * it["first_line"] + 2, is_stop=True, is_in_loop_head=False)
    for it in variables:
        (scope,) = it["stretches"]
        it.update(start=100 * scope["first_line"] + 10, end=100 * scope["last_line"] + 3)
    tables = {"functions": functions, "sites": sites, "variables": variables, "stops": ""}
    tables["user_names"] = {"_cl_twice": "twice"}
    return json.dumps({"id": str(identity), "layouts": [{"name": "int", "size": 4}], **tables})


def programs_of(*indexes):
    programs = Programs()
    for it in indexes:
        programs.add(it)
    return programs
