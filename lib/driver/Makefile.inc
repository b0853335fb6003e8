libcldbg_a_SOURCES += \
	lib/driver/focus.cpp lib/driver/focus.hpp \
	lib/driver/job.cpp lib/driver/job.hpp \
	lib/driver/matrix.cpp lib/driver/matrix.hpp \
	lib/driver/progress.cpp lib/driver/progress.hpp \
	lib/driver/scheduler.cpp lib/driver/scheduler.hpp \
	lib/driver/selection.cpp lib/driver/selection.hpp
