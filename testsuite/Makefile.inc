unit_tests_SOURCES += testsuite/self/unit/support_test.cpp testsuite/self/unit/cache_test.cpp
unit_tests_SOURCES += testsuite/self/unit/launch_readers_test.cpp testsuite/self/unit/launch_types.hpp \
	testsuite/self/unit/launch_values_test.cpp

EXTRA_PROGRAMS += host-tests
host_tests_SOURCES = testsuite/self/unit/host_test.cpp $(host_sources)
host_tests_CFLAGS = $(AM_CFLAGS) $(SANITIZER_FLAGS)
host_tests_LDFLAGS = $(AM_LDFLAGS) $(SANITIZER_FLAGS)
host_tests_LDADD = $(GTEST_LIBS) $(OPENCL_LIBS)

# RUNTESTFLAGS='GDB=/path/gdb cldbg.types/vectors.exp' chooses the debugger and the tests.
check-local: $(if $(RUNTESTFLAGS),,unit-tests$(EXEEXT) host-tests$(EXEEXT) inspect-tests$(EXEEXT))
	@$(srcdir)/testsuite/check-all $(RUNTESTFLAGS)

# A test is added by adding its file: these folders are distributed and installed whole.
suite_patterns = testsuite/run-dejagnu testsuite/known-failures.txt testsuite/config/*.exp \
	testsuite/boards/*.exp testsuite/lib/*.exp testsuite/cldbg.*/* kernels/*/*
suite_files = cd $(srcdir) && find $(suite_patterns) -type f ! -name '*~'
EXTRA_DIST += testsuite/check-all testsuite/self

dist-hook:
	@($(suite_files)) | while read -r file; do \
	  $(MKDIR_P) "$(distdir)/$${file%/*}" && cp -fp "$(srcdir)/$$file" "$(distdir)/$$file" || exit; \
	done

install-data-local:
	@($(suite_files)) | while read -r file; do \
	  if test -x "$(srcdir)/$$file"; then mode=755; else mode=644; fi; \
	  $(MKDIR_P) "$(DESTDIR)$(pkgdatadir)/$${file%/*}" && \
	  $(INSTALL) -m $$mode "$(srcdir)/$$file" "$(DESTDIR)$(pkgdatadir)/$$file" || exit; \
	done

uninstall-local:
	@($(suite_files)) | while read -r file; do rm -f "$(DESTDIR)$(pkgdatadir)/$$file"; done

clean-local:
	rm -rf outputs kernel-cache self-tests audit-results cldbg.work cldbg.previous
CLEANFILES += cldbg.sum cldbg.log results.json junit.xml index.html suite

# Not part of "make check": docs/validation.md.
check-regressions: all
	$(srcdir)/testsuite/check-regressions $(REGRESSIONS)
.PHONY: check-regressions
EXTRA_DIST += testsuite/check-regressions

check-real-programs: all
	$(srcdir)/testsuite/real-programs/check.py ./cldbg real-programs --piglit $(PIGLIT) \
	  $(REAL_PROGRAMS_FLAGS)
.PHONY: check-real-programs
EXTRA_DIST += testsuite/real-programs
