libcldbg_a_SOURCES += \
	lib/known/failures.cpp lib/known/failures.hpp \
	lib/known/pattern.cpp lib/known/pattern.hpp \
	lib/known/place.hpp \
	lib/known/records.cpp lib/known/records.hpp \
	lib/known/versions.cpp lib/known/versions.hpp \
	lib/known/words.cpp lib/known/words.hpp

tools_PROGRAMS += cldbg-known
cldbg_known_SOURCES = runner/known.cpp

unit_tests_SOURCES += testsuite/self/unit/known_test.cpp

# The tables of runtimes and debuggers come from the libraries.
fuzz_known = $(addprefix lib/known/,failures.cpp pattern.cpp records.cpp versions.cpp words.cpp) \
	$(fuzz_support) libcldbg.a libcldbg-host.a
fuzz-known: fuzz_libraries = $(OPENCL_LIBS)
fuzz-known: testsuite/self/fuzz/known.cpp $(fuzz_known)
	$(fuzz)
