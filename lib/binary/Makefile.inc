container_readers = \
	lib/binary/byte_reader.cpp lib/binary/container.cpp lib/binary/formats.cpp \
	lib/binary/intel.cpp lib/binary/pocl.cpp lib/binary/ptx.cpp lib/binary/spirv.cpp

libcldbg_a_SOURCES += $(container_readers) \
	lib/binary/byte_reader.hpp lib/binary/container.hpp lib/binary/formats.hpp lib/binary/ptx.hpp \
	lib/binary/debug_report.cpp lib/binary/debug_report.hpp \
	lib/binary/dwarf_expression.cpp lib/binary/dwarf_expression.hpp \
	lib/binary/dwarf_module.cpp lib/binary/dwarf_module.hpp \
	lib/binary/dwarf_types.cpp lib/binary/dwarf_types.hpp \
	lib/binary/listing.cpp lib/binary/listing.hpp \
	lib/binary/loaded_object.cpp lib/binary/loaded_object.hpp \
	lib/binary/object_file.cpp lib/binary/object_file.hpp lib/binary/spirv.hpp

unit_tests_SOURCES += testsuite/self/unit/binary_test.cpp

fuzz-binary: testsuite/self/fuzz/binary.cpp $(container_readers) lib/support/utf8.cpp \
		$(fuzz_clc) $(fuzz_support)
	$(fuzz)
