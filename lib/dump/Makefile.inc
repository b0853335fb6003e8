libcldbg_a_SOURCES += \
	lib/dump/build.cpp lib/dump/build.hpp \
	lib/dump/dump.hpp \
	lib/dump/manifest.cpp lib/dump/manifest.hpp \
	lib/dump/request.cpp lib/dump/request.hpp \
	lib/dump/saved_program.cpp lib/dump/saved_program.hpp \
	lib/dump/specialisation.cpp lib/dump/specialisation.hpp \
	lib/dump/staging.cpp lib/dump/staging.hpp \
	lib/dump/summary.cpp lib/dump/summary.hpp \
	lib/dump/unpack.cpp lib/dump/unpack.hpp
