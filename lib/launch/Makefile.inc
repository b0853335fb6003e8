libcldbg_a_SOURCES += \
	lib/launch/argument.cpp lib/launch/argument.hpp \
	lib/launch/comments.cpp lib/launch/comments.hpp \
	lib/launch/compare.cpp lib/launch/compare.hpp \
	lib/launch/data_files.cpp lib/launch/data_files.hpp \
	lib/launch/element.cpp lib/launch/element.hpp \
	lib/launch/images.cpp lib/launch/images.hpp \
	lib/launch/kernel_file.cpp lib/launch/kernel_file.hpp \
	lib/launch/launch.cpp lib/launch/launch.hpp \
	lib/launch/npy.cpp lib/launch/npy.hpp \
	lib/launch/number_list.cpp lib/launch/number_list.hpp \
	lib/launch/numbers.cpp lib/launch/numbers.hpp \
	lib/launch/outcome.cpp lib/launch/outcome.hpp \
	lib/launch/piglit.cpp lib/launch/piglit.hpp \
	lib/launch/piglit_argument.cpp lib/launch/piglit_argument.hpp \
	lib/launch/run_options.cpp lib/launch/run_options.hpp \
	lib/launch/values.cpp lib/launch/values.hpp \
	lib/launch/work_item.cpp lib/launch/work_item.hpp
