container_readers = \
	lib/opencl/binary/byte_reader.cpp lib/opencl/binary/container.cpp lib/opencl/binary/formats.cpp \
	lib/opencl/binary/intel.cpp lib/opencl/binary/pocl.cpp lib/opencl/binary/ptx.cpp lib/opencl/binary/spirv.cpp

libcldbg_a_SOURCES += $(container_readers) \
	lib/opencl/binary/byte_reader.hpp lib/opencl/binary/container.hpp lib/opencl/binary/formats.hpp lib/opencl/binary/ptx.hpp \
	lib/opencl/binary/debug_report.cpp lib/opencl/binary/debug_report.hpp \
	lib/opencl/binary/dwarf_expression.cpp lib/opencl/binary/dwarf_expression.hpp \
	lib/opencl/binary/dwarf_module.cpp lib/opencl/binary/dwarf_module.hpp \
	lib/opencl/binary/dwarf_types.cpp lib/opencl/binary/dwarf_types.hpp \
	lib/opencl/binary/listing.cpp lib/opencl/binary/listing.hpp \
	lib/opencl/binary/loaded_object.cpp lib/opencl/binary/loaded_object.hpp \
	lib/opencl/binary/object_file.cpp lib/opencl/binary/object_file.hpp lib/opencl/binary/spirv.hpp

tools_PROGRAMS += cldbg-read-bitcode
cldbg_read_bitcode_SOURCES = runner/read_bitcode.c
cldbg_read_bitcode_LDADD = -ldl

unit_tests_SOURCES += testsuite/self/unit/binary_test.cpp

fuzz-binary: testsuite/self/fuzz/binary.cpp $(container_readers) lib/base/support/utf8.cpp \
		$(fuzz_clc) $(fuzz_support)
	$(fuzz)
