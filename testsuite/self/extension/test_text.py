"""What the core reads from the user's words."""

from types import SimpleNamespace
from unittest import TestCase

from cldbg_gdb.core.expressions import split_arguments, split_options
from cldbg_gdb.core.holds import condition_of, for_gdb
from cldbg_gdb.core.locations import Location, parse_location, split_condition
from cldbg_gdb.core.work_items import format_id, parse_id


class Ids(TestCase):
    def test_missing_dimensions_are_zero(self):
        self.assertEqual(parse_id("7"), (7, 0, 0))
        self.assertEqual(parse_id("1 , 2,3"), (1, 2, 3))

    def test_other_text_is_no_id(self):
        for text in ("", "-1", "1,", "1,2,3,4", "0x10", "9" * 19):
            self.assertIsNone(parse_id(text), text)

    def test_zeros_are_shown_only_where_needed(self):
        self.assertEqual(format_id((0, 0, 0)), "0")
        self.assertEqual(format_id((4, 0, 0), 2), "4,0")
        self.assertEqual(format_id((0, 0, 3), 1), "0,0,3")


class Locations(TestCase):
    def test_lines_and_functions(self):
        self.assertEqual(parse_location("a.cl:12"), Location("a.cl", line=12))
        self.assertEqual(parse_location("a.cl:blur"), Location("a.cl", "blur"))
        self.assertEqual(parse_location("-qualified blur"), Location(function="blur"))

    def test_quotes(self):
        for text in ('"my file.cl":3', "'my file.cl':3", "'my file.cl:3'"):
            self.assertEqual(parse_location(text), Location("my file.cl", line=3), text)

    def test_a_quote_in_a_name(self):
        for text in ("bob's.cl:3", '"bob\'s.cl":3', "-source bob's.cl -line 3"):
            self.assertEqual(parse_location(text), Location("bob's.cl", line=3), text)

    def test_a_condition_comes_off(self):
        self.assertEqual(split_condition("iffy.cl:3  if(a) "), ("iffy.cl:3", "(a)"))
        self.assertEqual(split_condition("blur"), ("blur", ""))
        self.assertEqual(split_condition("f if a ? b:2"), ("f", "a ? b:2"))
        self.assertEqual(split_condition("f if c == ':'"), ("f", "c == ':'"))

    def test_a_file_may_have_if_in_its_name(self):
        for place in ("what if.cl:26", "as if (old).cl:f", '"what if it.cl":2'):
            self.assertEqual(split_condition(place), (place, ""))
            self.assertEqual(split_condition(f"{place} if f::n"), (place, "f::n"))

    def test_explicit_locations(self):
        self.assertEqual(parse_location("-source 'a b.cl' -line 3"), Location("a b.cl", line=3))
        self.assertEqual(parse_location("-function blur -label end"), Location())

    def test_a_file_matches_whole_names_at_the_end_of_a_path(self):
        paths = ["/src/blur.cl", "/src/unblur.cl", "/other/blur.cl"]
        self.assertEqual(Location("blur.cl").files_among(paths), [paths[0], paths[2]])
        self.assertEqual(Location("./src/blur.cl").files_among(paths), [paths[0]])
        self.assertEqual(Location("/other/blur.cl").files_among(paths), [paths[2]])


class Expressions(TestCase):
    def test_a_condition_comes_back_from_gdb(self):
        for text in ("a && b", "c == '\\\\' || c == '\"'", '$holds("a") || $holds("b")'):
            self.assertEqual(condition_of(SimpleNamespace(condition=for_gdb(text))), text)
            self.assertEqual(for_gdb(for_gdb(text)), for_gdb(text))

    def test_arguments_part_at_outer_commas(self):
        self.assertEqual(
            split_arguments("\"%d, %d\", max(a, b), m[1, 2], ','"),
            ['"%d, %d"', "max(a, b)", "m[1, 2]", "','"],
        )

    def test_options_come_off(self):
        self.assertEqual(split_options("-pretty -- /x v"), ("-pretty -- /x", " v"))
        self.assertEqual(split_options("-location *p"), ("-location ", "*p"))
        self.assertEqual(split_options("-length"), ("", "-length"))
