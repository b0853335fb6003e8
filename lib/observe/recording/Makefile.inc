libcldbg_a_SOURCES += \
	lib/observe/recording/archive.cpp lib/observe/recording/archive.hpp \
	lib/observe/recording/breakpoints.cpp lib/observe/recording/breakpoints.hpp \
	lib/observe/recording/check.cpp lib/observe/recording/check.hpp \
	lib/observe/recording/choice.cpp lib/observe/recording/choice.hpp \
	lib/observe/recording/comparison.cpp lib/observe/recording/comparison.hpp lib/observe/recording/comparison_text.cpp \
	lib/observe/recording/correspondence.cpp lib/observe/recording/correspondence.hpp \
	lib/observe/recording/endings.cpp lib/observe/recording/endings.hpp \
	lib/observe/recording/file.cpp lib/observe/recording/file.hpp \
	lib/observe/recording/index.hpp \
	lib/observe/recording/layout.cpp lib/observe/recording/layout.hpp \
	lib/observe/recording/listing.cpp lib/observe/recording/listing.hpp \
	lib/observe/recording/log_buffer.cpp lib/observe/recording/log_buffer.hpp \
	lib/observe/recording/log_gap.cpp lib/observe/recording/log_gap.hpp \
	lib/observe/recording/log_plan.cpp lib/observe/recording/log_plan.hpp \
	lib/observe/recording/log_reader.cpp lib/observe/recording/log_reader.hpp \
	lib/observe/recording/outputs.cpp lib/observe/recording/outputs.hpp \
	lib/observe/recording/playback.cpp lib/observe/recording/playback.hpp \
	lib/observe/recording/private_state.cpp lib/observe/recording/private_state.hpp \
	lib/observe/recording/recording.cpp lib/observe/recording/recording.hpp \
	lib/observe/recording/request.cpp lib/observe/recording/request.hpp \
	lib/observe/recording/search.hpp \
	lib/observe/recording/shared_memory.cpp lib/observe/recording/shared_memory.hpp \
	lib/observe/recording/local_writes.cpp lib/observe/recording/local_writes.hpp \
	lib/observe/recording/spoilt_values.cpp lib/observe/recording/spoilt_values.hpp \
	lib/observe/recording/stops.cpp lib/observe/recording/stops.hpp \
	lib/observe/recording/sought_element.cpp lib/observe/recording/sought_element.hpp \
	lib/observe/recording/suspects.cpp lib/observe/recording/suspects.hpp \
	lib/observe/recording/value.cpp lib/observe/recording/value.hpp \
	lib/observe/recording/value_difference.cpp lib/observe/recording/value_difference.hpp \
	lib/observe/recording/value_text.cpp lib/observe/recording/value_text.hpp
unit_tests_SOURCES += \
	testsuite/self/unit/recording_choice_test.cpp \
	testsuite/self/unit/recording_comparison_test.cpp \
	testsuite/self/unit/recording_queries.hpp \
	testsuite/self/unit/recording_samples.hpp \
	testsuite/self/unit/recording_test.cpp

# The library brings whole folders, so the files below come twice. The first, with sanitizers, wins.
fuzz-recording: fuzz_libraries = $(LDADD) -Wl,--allow-multiple-definition
fuzz-recording: testsuite/self/fuzz/recording.cpp \
		$(addprefix lib/observe/recording/,archive.cpp check.cpp comparison.cpp correspondence.cpp \
		  endings.cpp file.cpp layout.cpp listing.cpp playback.cpp private_state.cpp recording.cpp \
		  shared_memory.cpp suspects.cpp value.cpp value_difference.cpp value_text.cpp) \
		lib/base/support/utf8.cpp $(fuzz_clc) $(fuzz_support) libcldbg.a
	$(fuzz)
