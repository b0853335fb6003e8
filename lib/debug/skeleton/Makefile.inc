libcldbg_a_SOURCES += \
	lib/debug/skeleton/dwarf.cpp lib/debug/skeleton/dwarf.hpp \
	lib/debug/skeleton/elf.cpp lib/debug/skeleton/elf.hpp \
	lib/debug/skeleton/lines.cpp lib/debug/skeleton/lines.hpp \
	lib/debug/skeleton/macros.cpp lib/debug/skeleton/macros.hpp \
	lib/debug/skeleton/results.cpp lib/debug/skeleton/results.hpp \
	lib/debug/skeleton/skeleton.cpp lib/debug/skeleton/skeleton.hpp \
	lib/debug/skeleton/types.cpp lib/debug/skeleton/types.hpp
