libcldbg_a_SOURCES += \
	lib/base/support/heartbeat.hpp \
	lib/base/support/cache.cpp lib/base/support/cache.hpp \
	lib/base/support/choices.hpp \
	lib/base/support/error.hpp \
	lib/base/support/excerpt.cpp lib/base/support/excerpt.hpp \
	lib/base/support/files.cpp lib/base/support/files.hpp \
	lib/base/support/layout.cpp lib/base/support/layout.hpp \
	lib/base/support/records.cpp lib/base/support/records.hpp \
	lib/base/support/output.cpp lib/base/support/output.hpp \
	lib/base/support/replacement.cpp lib/base/support/replacement.hpp \
	lib/base/support/text.cpp lib/base/support/text.hpp \
	lib/base/support/utf8.cpp lib/base/support/utf8.hpp

# Every file that is compiled gets these, but only layout.cpp reads them.
AM_CPPFLAGS += -DCLDBG_BINDIR='"$(bindir)"' -DCLDBG_TOOLSDIR='"$(toolsdir)"' \
	-DCLDBG_DATADIR='"$(pkgdatadir)"'

# This link tells the programs beside it that they are in a build tree.
noinst_DATA = source-tree
source-tree:
	$(AM_V_GEN)$(LN_S) -fn "$(top_srcdir)" $@
CLEANFILES += source-tree
