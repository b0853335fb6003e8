libcldbg_a_SOURCES += lib/options/parser.cpp lib/options/parser.hpp
