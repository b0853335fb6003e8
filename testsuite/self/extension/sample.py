"""A program's index, as the layer would send it."""

import json

from cldbg_gdb.core.programs import Programs


def index(identity, file="/src/blur.cl"):
    """A helper on lines 1 to 4, and a kernel on lines 8 to 14 with a statement on lines 10 to 11."""
    functions = [["twice", file, 1, 4, False, False], ["blur", file, 8, 14, True, True]]
    sites = [[0, 2, 2], [0, 3, 3], [1, 9, 9], [1, 10, 11], [1, 14, 14]]
    variables = [[0, "n", 1, 4, True, True], [1, "tile", 9, 14, False, False]]
    return json.dumps([str(identity), functions, sites, variables])


def programs_of(*indexes):
    programs = Programs()
    for it in indexes:
        programs.add(it)
    return programs
