libcldbg_a_SOURCES += \
	lib/debug/replay/cursor.cpp lib/debug/replay/cursor.hpp \
	lib/debug/replay/memory.cpp lib/debug/replay/memory.hpp \
	lib/debug/replay/packets.cpp lib/debug/replay/packets.hpp \
	lib/debug/replay/queries.cpp lib/debug/replay/queries.hpp \
	lib/debug/replay/registers.cpp lib/debug/replay/registers.hpp \
	lib/debug/replay/skeleton.cpp lib/debug/replay/skeleton.hpp \
	lib/debug/replay/sources.cpp lib/debug/replay/sources.hpp \
	lib/debug/replay/stub.cpp lib/debug/replay/stub.hpp \
	lib/debug/replay/target.cpp lib/debug/replay/target.hpp \
	lib/debug/replay/timeline.cpp lib/debug/replay/timeline.hpp \
	lib/debug/replay/track.cpp lib/debug/replay/track.hpp

tools_PROGRAMS += cldbg-stub
cldbg_stub_SOURCES = runner/stub.cpp
