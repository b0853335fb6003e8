libcldbg_a_SOURCES += \
	lib/dump/dump.hpp \
	lib/dump/manifest.cpp lib/dump/manifest.hpp \
	lib/dump/specialisation.cpp lib/dump/specialisation.hpp \
	lib/dump/staging.cpp lib/dump/staging.hpp \
	lib/dump/unpack.cpp lib/dump/unpack.hpp
