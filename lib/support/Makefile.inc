libcldbg_a_SOURCES += \
	lib/support/cache.cpp lib/support/cache.hpp \
	lib/support/choices.hpp \
	lib/support/error.hpp \
	lib/support/excerpt.cpp lib/support/excerpt.hpp \
	lib/support/files.cpp lib/support/files.hpp \
	lib/support/layout.cpp lib/support/layout.hpp \
	lib/support/records.cpp lib/support/records.hpp \
	lib/support/output.cpp lib/support/output.hpp \
	lib/support/replacement.cpp lib/support/replacement.hpp \
	lib/support/text.cpp lib/support/text.hpp \
	lib/support/utf8.cpp lib/support/utf8.hpp

# Every file that is compiled gets these, but only layout.cpp reads them.
AM_CPPFLAGS += -DCLDBG_BINDIR='"$(bindir)"' -DCLDBG_TOOLSDIR='"$(toolsdir)"' \
	-DCLDBG_DATADIR='"$(pkgdatadir)"'

# This link tells the programs beside it that they are in a build tree.
noinst_DATA = source-tree
source-tree:
	$(AM_V_GEN)$(LN_S) -fn "$(top_srcdir)" $@
CLEANFILES += source-tree
