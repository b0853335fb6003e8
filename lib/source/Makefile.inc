libcldbg_a_SOURCES += \
	lib/source/client.cpp lib/source/client.hpp \
	lib/source/info.cpp lib/source/info.hpp

tools_PROGRAMS += cldbg-inspect
cldbg_inspect_SOURCES = \
	lib/source/inspect/declarations.cpp lib/source/inspect/declarations.hpp \
	lib/source/inspect/main.cpp \
	lib/source/inspect/types.cpp lib/source/inspect/types.hpp \
	lib/source/inspect/unit.cpp lib/source/inspect/unit.hpp
cldbg_inspect_LDADD = $(LDADD) $(LIBCLANG_LIBS)
