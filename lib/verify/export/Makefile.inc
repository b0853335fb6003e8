libcldbg_a_SOURCES += \
	lib/verify/export/bug_report.cpp lib/verify/export/bug_report.hpp \
	lib/verify/export/bundle.cpp lib/verify/export/bundle.hpp \
	lib/verify/export/cause_test.cpp lib/verify/export/cause_test.hpp \
	lib/verify/export/directive_test.cpp lib/verify/export/directive_test.hpp \
	lib/verify/export/host_program.cpp lib/verify/export/host_program.hpp \
	lib/verify/export/kernel_files.cpp lib/verify/export/kernel_files.hpp \
	lib/verify/export/sighting.cpp lib/verify/export/sighting.hpp \
	lib/verify/export/reproducer.cpp lib/verify/export/reproducer.hpp \
	lib/verify/export/quoting.cpp lib/verify/export/quoting.hpp

# Copied beside the tests that need them.
nobase_dist_pkgdata_DATA += lib/verify/export/support/cl-checks.tcl lib/verify/export/support/cl-host.h \
	lib/verify/export/support/cl-extras.h lib/verify/export/support/cl-kernel.tcl

# Not part of "make check": docs/validation.md.
check-export: all
	EXPORT_SWEEP=1 $(srcdir)/testsuite/check-all --part export
.PHONY: check-export
