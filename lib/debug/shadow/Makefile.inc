libcldbg_a_SOURCES += \
	lib/debug/shadow/programs.cpp lib/debug/shadow/programs.hpp \
	lib/debug/shadow/shadow.cpp lib/debug/shadow/shadow.hpp
nobase_dist_pkgdata_DATA += lib/debug/shadow/markers.cl lib/debug/shadow/state.h
