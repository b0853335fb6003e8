libcldbg_a_SOURCES += \
	lib/export/bug_report.cpp lib/export/bug_report.hpp \
	lib/export/bundle.cpp lib/export/bundle.hpp \
	lib/export/cause_test.cpp lib/export/cause_test.hpp \
	lib/export/directive_test.cpp lib/export/directive_test.hpp \
	lib/export/host_program.cpp lib/export/host_program.hpp \
	lib/export/kernel_files.cpp lib/export/kernel_files.hpp \
	lib/export/quoting.cpp lib/export/quoting.hpp

# Copied beside the tests that need them.
nobase_dist_pkgdata_DATA += lib/export/support/cl-checks.tcl lib/export/support/cl-host.h \
	lib/export/support/cl-kernel.tcl

# Not part of "make check": docs/export.md.
check-export: all
	EXPORT_SWEEP=1 $(srcdir)/testsuite/check-all --part export
.PHONY: check-export
