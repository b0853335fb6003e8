container_readers = \
	lib/binary/byte_reader.cpp lib/binary/container.cpp lib/binary/formats.cpp \
	lib/binary/intel.cpp lib/binary/pocl.cpp lib/binary/ptx.cpp

libcldbg_a_SOURCES += $(container_readers) \
	lib/binary/byte_reader.hpp lib/binary/container.hpp lib/binary/formats.hpp lib/binary/ptx.hpp

fuzz-binary: testsuite/fuzz/binary.cpp $(container_readers) $(fuzz_support)
	$(fuzz)
