libcldbg_a_SOURCES += \
	lib/known/audited.cpp lib/known/audited.hpp \
	lib/known/cause.cpp lib/known/cause.hpp \
	lib/known/failures.cpp lib/known/failures.hpp \
	lib/known/page.cpp lib/known/page.hpp \
	lib/known/pattern.cpp lib/known/pattern.hpp \
	lib/known/place.hpp \
	lib/known/reader.cpp \
	lib/known/records.cpp lib/known/records.hpp \
	lib/known/usage.cpp lib/known/usage.hpp \
	lib/known/versions.cpp lib/known/versions.hpp \
	lib/known/words.cpp lib/known/words.hpp

tools_PROGRAMS += cldbg-known
cldbg_known_SOURCES = runner/known.cpp

# Keeps the page's introduction, up to its comment, and writes the rest anew.
known-bugs: cldbg-known$(EXEEXT) source-tree
	{ sed '/^<!--/q' $(srcdir)/docs/known-bugs.md && ./cldbg-known page; } >known-bugs.md
	mv known-bugs.md $(srcdir)/docs/known-bugs.md
.PHONY: known-bugs

unit_tests_SOURCES += testsuite/self/unit/known_test.cpp

# The tables of runtimes and debuggers come from the libraries.
fuzz_known = $(addprefix lib/known/,audited.cpp cause.cpp failures.cpp pattern.cpp reader.cpp \
	records.cpp versions.cpp words.cpp) $(fuzz_support) libcldbg.a libcldbg-host.a
fuzz-known: fuzz_libraries = $(OPENCL_LIBS)
fuzz-known: testsuite/self/fuzz/known.cpp $(fuzz_known)
	$(fuzz)
