libcldbg_a_SOURCES += \
	lib/launch/comments.cpp lib/launch/comments.hpp \
	lib/launch/kernel_file.cpp lib/launch/kernel_file.hpp \
	lib/launch/launch.cpp lib/launch/launch.hpp \
	lib/launch/numbers.cpp lib/launch/numbers.hpp
