from unittest import TestCase

from sample import index, programs_of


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
        self.assertFalse(programs.functions()[0].lacks_markers())
        programs.withdraw(index(1))
        self.assertTrue(programs.functions()[0].lacks_markers())
