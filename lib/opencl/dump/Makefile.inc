libcldbg_a_SOURCES += \
	lib/opencl/dump/build.cpp lib/opencl/dump/build.hpp \
	lib/opencl/dump/dump.hpp \
	lib/opencl/dump/manifest.cpp lib/opencl/dump/manifest.hpp \
	lib/opencl/dump/request.cpp lib/opencl/dump/request.hpp \
	lib/opencl/dump/saved_program.cpp lib/opencl/dump/saved_program.hpp \
	lib/opencl/dump/specialisation.cpp lib/opencl/dump/specialisation.hpp \
	lib/opencl/dump/staging.cpp lib/opencl/dump/staging.hpp \
	lib/opencl/dump/summary.cpp lib/opencl/dump/summary.hpp \
	lib/opencl/dump/unpack.cpp lib/opencl/dump/unpack.hpp
