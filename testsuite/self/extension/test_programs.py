from unittest import TestCase, mock

from cldbg_gdb.core.breakpoints import SKELETON_UNIT, AwaitedPlace
from cldbg_gdb.core.locations import Location
from sample import description, programs_of


class Builds(TestCase):
    def test_numbers_go_on_from_the_earlier_programs(self):
        kernel = programs_of(description(0), description(1)).function_at(2150)
        self.assertEqual((kernel.name, kernel.number, kernel.start_site), ("blur", 3, 7))
        self.assertEqual(kernel.variables[0].number, 3)

    def test_the_same_build_counts_once(self):
        self.assertEqual(len(programs_of(description(0), description(0)).functions()), 2)

    def test_an_address_names_its_site(self):
        stops = programs_of(description(0)).stops
        self.assertEqual([it.first_line for it in stops.values()], [2, 3, 9, 14])

    def test_a_function_that_gdb_cannot_find_is_named_by_its_line(self):
        program = programs_of().add(description(0))
        found = AwaitedPlace(Location(function="blur"), "").new_locations(program)
        self.assertEqual(found, [Location("/src/blur.cl", line=9)])

    @mock.patch("cldbg_gdb.core.breakpoints.is_findable", bool)
    def test_one_breakpoint_serves_a_function_of_all_programs(self):
        programs = programs_of()
        both = [programs.add(description(0)), programs.add(description(1, "/src/other.cl"))]
        by_name, by_line = (
            AwaitedPlace(Location(function="blur"), ""),
            AwaitedPlace(Location(line=3), ""),
        )
        self.assertEqual(
            [[at.file for at in by_name.new_locations(it)] for it in both], [[SKELETON_UNIT], []]
        )
        self.assertEqual([len(by_line.new_locations(it)) for it in both], [1, 1])
