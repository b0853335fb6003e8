libcldbg_a_SOURCES += \
	lib/verify/audit/addresses.cpp lib/verify/audit/addresses.hpp \
	lib/verify/audit/audit.cpp lib/verify/audit/audit.hpp \
	lib/verify/audit/baseline.cpp lib/verify/audit/baseline.hpp \
	lib/verify/audit/bitcode.cpp lib/verify/audit/bitcode.hpp \
	lib/verify/audit/check.hpp \
	lib/verify/audit/circumstances.cpp lib/verify/audit/circumstances.hpp \
	lib/verify/audit/doubt.cpp lib/verify/audit/doubt.hpp \
	lib/verify/audit/evidence.cpp lib/verify/audit/evidence.hpp \
	lib/verify/audit/finding.hpp \
	lib/verify/audit/floors.cpp lib/verify/audit/floors.hpp \
	lib/verify/audit/generated.cpp lib/verify/audit/generated.hpp \
	lib/verify/audit/hit_order.cpp lib/verify/audit/hit_order.hpp \
	lib/verify/audit/kernel_audit.cpp lib/verify/audit/kernel_audit.hpp \
	lib/verify/audit/lines.cpp lib/verify/audit/lines.hpp \
	lib/verify/audit/matching.cpp lib/verify/audit/matching.hpp \
	lib/verify/audit/origin.cpp lib/verify/audit/origin.hpp \
	lib/verify/audit/place_checks.cpp lib/verify/audit/place_checks.hpp \
	lib/verify/audit/shown_value.cpp lib/verify/audit/shown_value.hpp \
	lib/verify/audit/signatures.cpp lib/verify/audit/signatures.hpp \
	lib/verify/audit/source_files.cpp lib/verify/audit/source_files.hpp \
	lib/verify/audit/stages.cpp lib/verify/audit/stages.hpp \
	lib/verify/audit/variable_checks.cpp lib/verify/audit/variable_checks.hpp \
	lib/verify/audit/verdicts.cpp lib/verify/audit/verdicts.hpp

unit_tests_SOURCES += testsuite/self/unit/audit_test.cpp
