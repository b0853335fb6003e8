libcldbg_a_SOURCES += \
	lib/replay/cursor.cpp lib/replay/cursor.hpp \
	lib/replay/lines.cpp lib/replay/lines.hpp \
	lib/replay/memory.cpp lib/replay/memory.hpp \
	lib/replay/packets.cpp lib/replay/packets.hpp \
	lib/replay/places.cpp lib/replay/places.hpp \
	lib/replay/program_text.cpp lib/replay/program_text.hpp \
	lib/replay/queries.cpp lib/replay/queries.hpp \
	lib/replay/registers.cpp lib/replay/registers.hpp \
	lib/replay/skeleton.cpp lib/replay/skeleton.hpp \
	lib/replay/skeleton_source.cpp lib/replay/skeleton_source.hpp \
	lib/replay/sources.cpp lib/replay/sources.hpp \
	lib/replay/stub.cpp lib/replay/stub.hpp \
	lib/replay/target.cpp lib/replay/target.hpp \
	lib/replay/timeline.cpp lib/replay/timeline.hpp \
	lib/replay/track.cpp lib/replay/track.hpp \
	lib/replay/type_code.cpp lib/replay/type_code.hpp

tools_PROGRAMS += cldbg-stub
cldbg_stub_SOURCES = runner/stub.cpp
