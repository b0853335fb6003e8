"""Finds every place where a small edit can be made to GDB's source, and puts a switch there."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from clang.cindex import Cursor, Index, TranslationUnit, TypeKind
from clang.cindex import CursorKind as Kind

# The files, each with the functions to mutate, or with none if that is all of them.
TARGETS = {
    "opencl-lang.c": "",
    # Vectors.
    "valarith.c": "value_vector_widen vector_binop value_binop value_neg value_complement value_pos",
    "gdbtypes.c": "make_vector_type init_vector_type",
    # Locations; frame.c also finds the line of an inlined frame.
    "dwarf2/expr.c": "rw_pieced_value check_pieced_synthetic_pointer indirect_pieced_value "
    "add_piece fetch_result",
    "dwarf2/loc.c": "dwarf2_find_location_expression",
    "findvar.c": "read_frame_register_value",
    "frame.c": "get_frame_register_bytes put_frame_register_bytes find_frame_sal",
    # Inlined frames.
    "inline-frame.c": "",
    "blockframe.c": "get_frame_block get_frame_function",
    # Pending breakpoints.
    "breakpoint.c": "create_breakpoint update_breakpoint_locations location_spec_to_sals "
    "re_set_default all_locations_are_pending disable_breakpoints_in_unloaded_shlib "
    "find_condition_and_thread_for_sals",
}

# An operator, its function object in the standard library, and the operator that replaces it.
OPERATORS = {
    "<": ("less", "<="),
    "<=": ("less_equal", "<"),
    ">": ("greater", ">="),
    ">=": ("greater_equal", ">"),
    "+": ("plus", "-"),
    "-": ("minus", "+"),
    "*": ("multiplies", "+"),
    "/": ("divides", "*"),
    "%": ("modulus", "*"),
}
INTEGERS = {TypeKind.BOOL, TypeKind.INT, TypeKind.UINT, TypeKind.LONG, TypeKind.ULONG}
FUNCTIONS = {Kind.FUNCTION_DECL, Kind.CXX_METHOD}
EFFECTS = {
    Kind.CALL_EXPR,
    Kind.BINARY_OPERATOR,
    Kind.COMPOUND_ASSIGNMENT_OPERATOR,
    Kind.UNARY_OPERATOR,
}


@dataclass
class Mutant:
    name: str  # FILE:LINE:COLUMN:EDIT
    function: str


def span(node: Cursor) -> tuple[int, int]:
    return node.extent.start.offset, node.extent.end.offset


def bare(node: Cursor) -> Cursor:
    """NODE without parentheses and implicit conversions."""
    while node.kind in (Kind.UNEXPOSED_EXPR, Kind.PAREN_EXPR) and (inner := [*node.get_children()]):
        node = inner[0]
    return node


def is_integer(node: Cursor) -> bool:
    return node.type.get_canonical().kind in INTEGERS


class Mutator:
    """Adds the mutants of one file to MUTANTS, where the index of each is its switch's number."""

    def __init__(self, folder: Path, file: str, flags: list[str], mutants: list[Mutant]):
        self.path = folder / file
        self.file = file
        self.mutants = mutants
        self.text = self.path.read_text(encoding="latin-1")
        self.function = ""
        # Each is (offset, order among those at that offset, end of the replaced text, new text).
        self.edits: list[tuple[int, int, int, str]] = []
        unit = Index.create().parse(
            self.path, flags, options=TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD
        )
        own = [*self.own_children(unit.cursor)]
        self.macros = {span(node) for node in own if node.kind == Kind.MACRO_INSTANTIATION}
        for function in self.functions(own):
            if not TARGETS[file] or function.spelling in TARGETS[file].split():
                self.function = function.spelling
                self.visit([*function.get_children()][-1], function)
        missing = set(TARGETS[file].split()) - {mutant.function for mutant in mutants}
        if missing:
            raise SystemExit(f"{self.path} has no function {min(missing)}: is it of GDB 13?")

    def own_children(self, node: Cursor) -> Iterator[Cursor]:
        return (c for c in node.get_children() if str(c.location.file) == str(self.path))

    def functions(self, nodes: list[Cursor]) -> Iterator[Cursor]:
        for node in nodes:
            if node.kind in FUNCTIONS and node.is_definition():
                yield node
            elif node.kind in (Kind.NAMESPACE, Kind.CLASS_DECL):
                yield from self.functions([*self.own_children(node)])

    def source(self) -> str:
        """The file with its switches. Every line keeps its number."""
        pieces, done = [], 0
        for start, _, end, text in sorted(self.edits):
            pieces += [self.text[done:start], text]
            done = end
        return "".join(pieces) + self.text[done:]

    def add(self, offset: int, edit: str) -> int:
        line = self.text.count("\n", 0, offset) + 1
        column = offset - self.text.rfind("\n", 0, offset)
        self.mutants.append(Mutant(f"{self.file}:{line}:{column}:{edit}", self.function))
        return len(self.mutants) - 1

    def wrap(self, node: Cursor, before: str, after: str) -> None:
        start, end = span(node)
        order = len(self.edits) + 1  # Outer nodes come first, so they open first and close last.
        self.edits += [(start, order, start, before), (end, -order, end, after)]

    def operator(self, node: Cursor) -> tuple[str, int]:
        """The spelling and offset of a binary operator."""
        if node.kind != Kind.BINARY_OPERATOR:
            return "", 0
        left, right = node.get_children()
        between = self.text[span(left)[1] : span(right)[0]]
        return between.strip(), span(right)[0] - len(between.lstrip())

    def visit(self, node: Cursor, parent: Cursor) -> None:
        if span(node) in self.macros or node.kind == Kind.DECL_REF_EXPR:
            return
        children = [*node.get_children()]
        operator, offset = self.operator(node)
        if node.kind == Kind.CASE_STMT:
            children = children[1:]
        elif node.kind == Kind.VAR_DECL and node.type.kind == TypeKind.CONSTANTARRAY:
            return

        if node.kind in (Kind.COMPOUND_STMT, Kind.CASE_STMT, Kind.DEFAULT_STMT):
            self.drop_statements(children)
        elif node.kind in (Kind.FOR_STMT, Kind.WHILE_STMT):
            self.drop_statements(children[-1:])
        elif node.kind == Kind.IF_STMT:
            self.force_condition(children[0])
            self.drop_statements(children[1:])
        elif node.kind == Kind.CONDITIONAL_OPERATOR:
            self.force_condition(children[0])
        elif operator in ("&&", "||"):
            for child in children:
                self.force_condition(child)
        elif operator in OPERATORS and is_integer(children[1]):
            self.replace_operator(node, operator, offset)
        elif node.kind in (Kind.INTEGER_LITERAL, Kind.CXX_BOOL_LITERAL_EXPR):
            if (
                parent.type.get_canonical().kind != TypeKind.POINTER
                or parent.kind == Kind.CALL_EXPR
            ):
                self.change_constant(node)
        elif node.kind == Kind.CALL_EXPR:
            self.swap_arguments([*node.get_arguments()])
        for child in children:
            self.visit(child, node)

    def force_condition(self, node: Cursor) -> None:
        if self.operator(bare(node))[0] not in ("&&", "||"):
            number = self.add(span(node)[0], "true")
            self.add(span(node)[0], "false")
            self.wrap(node, f"mutant::condition({number}, bool(", "))")

    def drop_statements(self, statements: list[Cursor]) -> None:
        for node in statements:
            if span(node) in self.macros:
                continue
            if bare(node).kind in EFFECTS:
                number = self.add(span(node)[0], "drop")
                self.wrap(node, f"(mutant::is_on({number}) ? void() : void(", "))")
            elif node.kind in (Kind.BREAK_STMT, Kind.CONTINUE_STMT):
                number = self.add(span(node)[0], "drop")
                self.wrap(node, f"if (mutant::is_on({number})) {{}} else ", "")

    def replace_operator(self, node: Cursor, operator: str, offset: int) -> None:
        original, replacement = OPERATORS[operator]
        number = self.add(offset, replacement)
        objects = f"std::{original}<>, std::{OPERATORS[replacement][0]}<>"
        self.wrap(node, f"mutant::operation<{objects}>({number}, ", ")")
        self.edits.append((offset, 0, offset + len(operator), ","))

    def change_constant(self, node: Cursor) -> None:
        text = self.text[slice(*span(node))]
        other = {"true": "false", "false": "true", "1": "0"}.get(text) or str(int(text, 0) + 1)
        number = self.add(span(node)[0], f"={other}")
        self.wrap(node, f"mutant::value({number}, ", f", {other})")

    def swap_arguments(self, arguments: list[Cursor]) -> None:
        """Swaps the first two neighbours that are variables of one type."""
        for left, right in pairwise(arguments):
            first, second = (self.text[slice(*span(node))] for node in (left, right))
            are_variables = bare(left).kind == bare(right).kind == Kind.DECL_REF_EXPR
            if are_variables and first != second and bare(left).type == bare(right).type:
                number = self.add(span(left)[0], "swap")
                self.wrap(left, f"(mutant::is_on({number}) ? {second} : ", ")")
                self.wrap(right, f"(mutant::is_on({number}) ? {first} : ", ")")
                return
