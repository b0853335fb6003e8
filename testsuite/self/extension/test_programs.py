from unittest import TestCase

from cldbg_gdb.core.locations import parse_location
from sample import index, programs_of


def sites_at(programs, location):
    return [site.number for site in programs.sites_at(parse_location(location))]


class Sites(TestCase):
    def test_a_function_means_its_first_statement(self):
        self.assertEqual(sites_at(programs_of(index(1)), "blur"), [2])

    def test_a_line_means_the_statement_on_it_or_the_next(self):
        programs = programs_of(index(1))
        for line, site in {9: 2, 11: 3, 12: 4, 6: 2}.items():
            self.assertEqual(sites_at(programs, f"blur.cl:{line}"), [site], line)

    def test_other_places_have_none(self):
        for location in ("blur.cl:15", "other.cl:9", "other.cl:blur", "main", "*0x1000"):
            self.assertEqual(sites_at(programs_of(index(1)), location), [], location)

    def test_each_build_has_its_own(self):
        programs = programs_of(index(1), index(2), index(3, "/src/copy.cl"))
        self.assertEqual(sites_at(programs, "blur.cl:9"), [2, 7])
        self.assertEqual(sites_at(programs, "twice"), [0, 5, 10])


class Builds(TestCase):
    def test_numbers_go_on_from_the_earlier_programs(self):
        second = programs_of(index(1), index(2)).by_id[2]
        self.assertEqual((second.first_site, second.first_variable), (5, 2))
        self.assertEqual(second.functions[1].variables[0].number, 3)

    def test_the_same_build_counts_once(self):
        self.assertEqual(len(programs_of(index(1), index(1)).sites), 5)

    def test_the_running_program_comes_first(self):
        programs = programs_of(index(1), index(2))
        running = programs.by_id[2]
        self.assertIs(programs.function_named("blur", 9, running).program, running)

    def test_a_frame_is_found_by_the_runtimes_spelling_or_by_its_place(self):
        programs = programs_of(index(1))
        self.assertEqual(programs.function_named("_cl_twice", 2, None).name, "twice")
        self.assertEqual(programs.function_around(2, "/src/blur.cl", None).name, "twice")
        self.assertIsNone(programs.function_around(2, "/src/other.cl", None))

    def test_a_withdrawn_program_lacks_markers(self):
        programs = programs_of(index(1))
        self.assertFalse(programs.lacks_markers(parse_location("twice")))
        programs.withdraw(index(1))
        self.assertTrue(programs.lacks_markers(parse_location("twice")))
        self.assertEqual(sites_at(programs, "blur"), [])
