libcldbg_a_SOURCES += \
	lib/source/client.cpp lib/source/client.hpp \
	lib/source/info.cpp lib/source/info.hpp \
	lib/source/line_directive.cpp lib/source/line_directive.hpp

tools_PROGRAMS += cldbg-inspect
cldbg_inspect_SOURCES = \
	lib/source/inspect/barriers.cpp lib/source/inspect/barriers.hpp \
	lib/source/inspect/marking.cpp lib/source/inspect/marking.hpp \
	lib/source/inspect/rewriter.cpp lib/source/inspect/rewriter.hpp \
	lib/source/inspect/statements.cpp lib/source/inspect/statements.hpp \
	lib/source/inspect/type_names.cpp lib/source/inspect/type_names.hpp \
	lib/source/inspect/declarations.cpp lib/source/inspect/declarations.hpp \
	lib/source/inspect/main.cpp \
	lib/source/inspect/types.cpp lib/source/inspect/types.hpp \
	lib/source/inspect/unit.cpp lib/source/inspect/unit.hpp
cldbg_inspect_LDADD = $(LDADD) $(LIBCLANG_LIBS)
