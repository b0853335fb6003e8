"""Reads a value as gdb prints it, and holds it against one from recorded_values.cpp."""

import ast
import math
import re
import struct

import gdb

STRING = r'"(?:\\.|[^"\\])*"'
CHARACTER = r"'(?:\\.|[^'\\])*'"
LEAF = re.compile(rf"(?:{STRING}|{CHARACTER}|<[^>]*>|[^,{{}}])+")
MEMBER = re.compile(r"[\w$]+ = ")
FLOATS = {"half": "e", "float": "f", "double": "d"}


def parse(text):
    """Nested lists of the scalars' texts. A string becomes bytes."""
    open_lists, at = [[]], 0
    while at < len(text):
        if text[at] == "{":
            open_lists[-1].append([])
            open_lists.append(open_lists[-1][-1])
        elif text[at] == "}":
            open_lists.pop()
        elif member := MEMBER.match(text, at):
            at = member.end() - 1
        elif text[at] not in ", ":
            leaf = LEAF.match(text, at)[0]
            is_string = re.fullmatch(STRING, leaf)
            open_lists[-1].append(bytes_of(leaf) if is_string else leaf)
            at += len(leaf) - 1
        at += 1
    (value,) = open_lists[0]
    return value


def bytes_of(string):
    return ast.literal_eval("b" + re.sub(r"\\(.)", lambda it: it[0].replace("e", "033"), string))


def integer_of(text):
    word = re.sub(r"^\(.*?\) ", "", text).split()[0]  # Without a pointer's type.
    if word in ("true", "false"):
        return int(word == "true")
    return int(word, 0) if word[0] in "-0123456789" else int(gdb.parse_and_eval(word))


def is_same_float(kind, recorded, shown):
    numbers = [float(re.sub(r"\(0x\w+\)", "", it)) for it in (recorded, shown)]
    bits = [struct.pack(FLOATS[kind], it) for it in numbers]
    return bits[0] == bits[1] or all(map(math.isnan, numbers))


def agrees(recorded, shown, is_address_of):
    """IS_ADDRESS_OF(region, address) tells whether a region starts there. None agrees with all."""
    if recorded is None:
        return True
    if isinstance(recorded, list):
        if isinstance(shown, bytes):  # gdb leaves out a last zero.
            characters = shown + b"\0" * (len(shown) == len(recorded) - 1)
            pairs = zip(recorded, characters)
            is_same = all(it is None or int(it.split()[1]) % 256 == own for it, own in pairs)
            return is_same and len(recorded) == len(characters)
        if isinstance(shown, str):
            is_unavailable = shown.startswith("<unavailable")
            return is_unavailable and all(agrees(it, shown, is_address_of) for it in recorded)
        pairs = zip(recorded, shown)
        return len(recorded) == len(shown) and all(agrees(*it, is_address_of) for it in pairs)
    kind, _, text = recorded.partition(" ")
    if not isinstance(shown, str):
        return False
    if kind == "opaque":
        return shown.startswith("<an opaque ")
    if kind == "unavailable" or shown.startswith("<"):
        return shown == f"<unavailable: {text}>"
    if kind == "pointer":
        region, offset = map(int, text.split())
        return is_address_of(region, integer_of(shown) - offset)
    if kind in FLOATS:
        return is_same_float(kind, text, shown)
    return integer_of(shown) == int({"true": "1", "false": "0"}.get(text, text))
