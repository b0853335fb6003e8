libcldbg_a_SOURCES += \
	lib/harness/results/causes.cpp lib/harness/results/causes.hpp \
	lib/harness/results/compare.cpp lib/harness/results/compare.hpp \
	lib/harness/results/folder.cpp lib/harness/results/folder.hpp \
	lib/harness/results/html.cpp lib/harness/results/html.hpp \
	lib/harness/results/json.cpp lib/harness/results/json.hpp \
	lib/harness/results/junit.cpp lib/harness/results/junit.hpp \
	lib/harness/results/merge.cpp lib/harness/results/merge.hpp \
	lib/harness/results/run.cpp lib/harness/results/run.hpp \
	lib/harness/results/sum.cpp lib/harness/results/sum.hpp \
	lib/harness/results/tables.cpp lib/harness/results/tables.hpp \
	lib/harness/results/transcript.cpp lib/harness/results/transcript.hpp \
	lib/harness/results/variables.cpp lib/harness/results/variables.hpp

nobase_dist_pkgdata_DATA += \
	lib/harness/results/page/audit.css lib/harness/results/page/audit.js \
	lib/harness/results/page/check.js lib/harness/results/page/model.js \
	lib/harness/results/page/report.css lib/harness/results/page/report.html lib/harness/results/page/report.js

unit_tests_SOURCES += testsuite/self/unit/causes_test.cpp testsuite/self/unit/results_test.cpp
unit_tests_SOURCES += testsuite/self/unit/report_test.cpp

fuzz-results: testsuite/self/fuzz/results.cpp lib/harness/results/compare.cpp lib/harness/results/json.cpp \
		lib/harness/results/run.cpp lib/harness/results/sum.cpp lib/harness/results/variables.cpp \
		lib/base/support/utf8.cpp $(fuzz_support)
	$(fuzz)
