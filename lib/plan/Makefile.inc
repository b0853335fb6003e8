libcldbg_a_SOURCES += lib/plan/format.cpp lib/plan/plan.cpp lib/plan/plan.hpp

tools_PROGRAMS += cldbg-plan
cldbg_plan_SOURCES = runner/plan.cpp
