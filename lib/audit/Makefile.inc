libcldbg_a_SOURCES += \
	lib/audit/audit.cpp lib/audit/audit.hpp \
	lib/audit/check.hpp \
	lib/audit/circumstances.cpp lib/audit/circumstances.hpp \
	lib/audit/evidence.cpp lib/audit/evidence.hpp \
	lib/audit/finding.hpp \
	lib/audit/generated.cpp lib/audit/generated.hpp \
	lib/audit/hit_order.cpp lib/audit/hit_order.hpp \
	lib/audit/kernel_audit.cpp lib/audit/kernel_audit.hpp \
	lib/audit/lines.cpp lib/audit/lines.hpp \
	lib/audit/matching.cpp lib/audit/matching.hpp \
	lib/audit/origin.cpp lib/audit/origin.hpp \
	lib/audit/place_checks.cpp lib/audit/place_checks.hpp \
	lib/audit/shown_value.cpp lib/audit/shown_value.hpp \
	lib/audit/signatures.cpp lib/audit/signatures.hpp \
	lib/audit/variable_checks.cpp lib/audit/variable_checks.hpp \
	lib/audit/verdicts.cpp lib/audit/verdicts.hpp

unit_tests_SOURCES += testsuite/self/unit/audit_test.cpp
