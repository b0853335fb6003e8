libcldbg_a_SOURCES += \
	lib/harness/known/audited.cpp lib/harness/known/audited.hpp \
	lib/harness/known/cause.cpp lib/harness/known/cause.hpp \
	lib/harness/known/failures.cpp lib/harness/known/failures.hpp \
	lib/harness/known/page.cpp lib/harness/known/page.hpp \
	lib/harness/known/pattern.cpp lib/harness/known/pattern.hpp \
	lib/harness/known/place.hpp \
	lib/harness/known/reader.cpp \
	lib/harness/known/records.cpp lib/harness/known/records.hpp \
	lib/harness/known/usage.cpp lib/harness/known/usage.hpp \
	lib/harness/known/versions.cpp lib/harness/known/versions.hpp \
	lib/harness/known/words.cpp lib/harness/known/words.hpp

tools_PROGRAMS += cldbg-known
cldbg_known_SOURCES = runner/known.cpp

# Keeps the page's introduction, up to its comment, and writes the rest anew.
known-bugs: cldbg-known$(EXEEXT) source-tree
	{ sed '/^<!--/q' $(srcdir)/docs/known-bugs.md && ./cldbg-known page; } >known-bugs.md
	mv known-bugs.md $(srcdir)/docs/known-bugs.md
.PHONY: known-bugs

unit_tests_SOURCES += testsuite/self/unit/known_test.cpp

# The tables of runtimes and debuggers come from the libraries.
fuzz_known = $(addprefix lib/harness/known/,audited.cpp cause.cpp failures.cpp pattern.cpp reader.cpp \
	records.cpp versions.cpp words.cpp) $(fuzz_support) libcldbg.a libcldbg-host.a
fuzz-known: fuzz_libraries = $(OPENCL_LIBS)
fuzz-known: testsuite/self/fuzz/known.cpp $(fuzz_known)
	$(fuzz)
