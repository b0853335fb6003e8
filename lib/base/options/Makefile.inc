libcldbg_a_SOURCES += lib/base/options/parser.cpp lib/base/options/parser.hpp
