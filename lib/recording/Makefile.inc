libcldbg_a_SOURCES += \
	lib/recording/archive.cpp lib/recording/archive.hpp \
	lib/recording/check.cpp lib/recording/check.hpp \
	lib/recording/choice.cpp lib/recording/choice.hpp \
	lib/recording/comparison.cpp lib/recording/comparison.hpp lib/recording/comparison_text.cpp \
	lib/recording/correspondence.cpp lib/recording/correspondence.hpp \
	lib/recording/file.cpp lib/recording/file.hpp \
	lib/recording/layout.cpp lib/recording/layout.hpp \
	lib/recording/listing.cpp lib/recording/listing.hpp \
	lib/recording/log_buffer.cpp lib/recording/log_buffer.hpp \
	lib/recording/log_plan.cpp lib/recording/log_plan.hpp \
	lib/recording/log_reader.cpp lib/recording/log_reader.hpp \
	lib/recording/outputs.cpp lib/recording/outputs.hpp \
	lib/recording/playback.cpp lib/recording/playback.hpp \
	lib/recording/private_state.cpp lib/recording/private_state.hpp \
	lib/recording/recording.cpp lib/recording/recording.hpp \
	lib/recording/request.cpp lib/recording/request.hpp \
	lib/recording/search.hpp \
	lib/recording/shared_memory.cpp lib/recording/shared_memory.hpp \
	lib/recording/value.cpp lib/recording/value.hpp \
	lib/recording/value_difference.cpp lib/recording/value_difference.hpp \
	lib/recording/value_text.cpp lib/recording/value_text.hpp
unit_tests_SOURCES += \
	testsuite/self/unit/recording_choice_test.cpp \
	testsuite/self/unit/recording_comparison_test.cpp \
	testsuite/self/unit/recording_queries.hpp \
	testsuite/self/unit/recording_samples.hpp \
	testsuite/self/unit/recording_test.cpp

# The library brings whole folders, so the files below come twice. The first, with sanitizers, wins.
fuzz-recording: fuzz_libraries = $(LDADD) -Wl,--allow-multiple-definition
fuzz-recording: testsuite/self/fuzz/recording.cpp \
		$(addprefix lib/recording/,archive.cpp check.cpp comparison.cpp correspondence.cpp \
		  file.cpp layout.cpp listing.cpp playback.cpp private_state.cpp recording.cpp \
		  shared_memory.cpp value.cpp value_difference.cpp value_text.cpp) \
		lib/support/utf8.cpp $(fuzz_clc) $(fuzz_support) libcldbg.a
	$(fuzz)
