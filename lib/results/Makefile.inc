libcldbg_a_SOURCES += \
	lib/results/causes.cpp lib/results/causes.hpp \
	lib/results/compare.cpp lib/results/compare.hpp \
	lib/results/folder.cpp lib/results/folder.hpp \
	lib/results/html.cpp lib/results/html.hpp \
	lib/results/json.cpp lib/results/json.hpp \
	lib/results/junit.cpp lib/results/junit.hpp \
	lib/results/merge.cpp lib/results/merge.hpp \
	lib/results/run.cpp lib/results/run.hpp \
	lib/results/sum.cpp lib/results/sum.hpp \
	lib/results/tables.cpp lib/results/tables.hpp \
	lib/results/transcript.cpp lib/results/transcript.hpp \
	lib/results/variables.cpp lib/results/variables.hpp

nobase_dist_pkgdata_DATA += \
	lib/results/page/audit.css lib/results/page/audit.js \
	lib/results/page/check.js lib/results/page/model.js \
	lib/results/page/report.css lib/results/page/report.html lib/results/page/report.js

unit_tests_SOURCES += testsuite/self/unit/causes_test.cpp testsuite/self/unit/results_test.cpp
unit_tests_SOURCES += testsuite/self/unit/report_test.cpp

fuzz-results: testsuite/self/fuzz/results.cpp lib/results/compare.cpp lib/results/json.cpp \
		lib/results/run.cpp lib/results/sum.cpp lib/results/variables.cpp \
		lib/support/utf8.cpp $(fuzz_support)
	$(fuzz)
