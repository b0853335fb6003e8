libcldbg_a_SOURCES += \
	lib/harness/driver/board.cpp lib/harness/driver/board.hpp \
	lib/harness/driver/focus.cpp lib/harness/driver/focus.hpp \
	lib/harness/driver/job.cpp lib/harness/driver/job.hpp \
	lib/harness/driver/matrix.cpp lib/harness/driver/matrix.hpp \
	lib/harness/driver/progress.cpp lib/harness/driver/progress.hpp \
	lib/harness/driver/scheduler.cpp lib/harness/driver/scheduler.hpp \
	lib/harness/driver/selection.cpp lib/harness/driver/selection.hpp
