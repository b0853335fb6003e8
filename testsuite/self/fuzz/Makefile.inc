# A fuzz target is testsuite/self/fuzz/NAME.cpp and this rule, which names the sources that it needs:
#
#   fuzz-NAME: testsuite/self/fuzz/NAME.cpp lib/FOLDER/reader.cpp $(fuzz_support)
#   	$(fuzz)
#
# "make fuzz-NAME FUZZ_SECONDS=600" builds it with sanitizers and runs it. What it learns stays in
# fuzz/NAME.corpus/. Files in testsuite/self/fuzz/NAME.seeds/ and words in NAME.dict start it off.
FUZZ_CXX = clang++
FUZZ_SECONDS = 60
FUZZ_FLAGS = -max_len=4096 -timeout=20 -print_final_stats=1
fuzz_clc = $(addprefix lib/opencl/clc/,builtins.cpp expression.cpp floating_builtins.cpp \
	integer_builtins.cpp literal.cpp operators.cpp parser.cpp scalar.cpp scanner.cpp syntax.cpp \
	tokens.cpp tolerance.cpp type.cpp value.cpp value_node.cpp)
fuzz_support = lib/base/support/excerpt.cpp lib/base/support/files.cpp lib/base/support/text.cpp
fuzz_name = $(@:fuzz-%=%)
fuzz = mkdir -p fuzz/$(fuzz_name).corpus && \
	$(FUZZ_CXX) -std=c++20 -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
	  -D_GLIBCXX_ASSERTIONS $(AM_CPPFLAGS) $^ $(FMT_LIBS) $(fuzz_libraries) -o fuzz/$(fuzz_name) && \
	fuzz/$(fuzz_name) -max_total_time=$(FUZZ_SECONDS) -artifact_prefix=fuzz/$(fuzz_name)- \
	  $(FUZZ_FLAGS) $(addprefix -dict=,$(wildcard $(srcdir)/testsuite/self/fuzz/$(fuzz_name).dict)) \
	  fuzz/$(fuzz_name).corpus $(wildcard $(srcdir)/testsuite/self/fuzz/$(fuzz_name).seeds)

# "make link-fuzzers" finds a list of sources that has gone stale. It needs --disable-unity-build,
# and takes that build's objects, as compiling all the sources with sanitizers is slow.
fuzzers = $(patsubst %.cpp,fuzz-%,$(notdir $(wildcard $(srcdir)/testsuite/self/fuzz/*.cpp)))
fuzz_objects = $(patsubst %.cpp,%.$(OBJEXT),$(patsubst $(srcdir)/%,%,$(filter-out $<,$^)))
link_fuzzer = $(AM_V_GEN)mkdir -p fuzz && $(FUZZ_CXX) -std=c++20 -fsanitize=fuzzer $(AM_CPPFLAGS) \
	$< $(fuzz_objects) $(FMT_LIBS) $(fuzz_libraries) -o fuzz/$(fuzz_name).linked
link-fuzzers: all
	@$(MAKE) $(AM_MAKEFLAGS) fuzz='$$(link_fuzzer)' $(fuzzers)
.PHONY: link-fuzzers

fuzz_values = $(fuzz_support) lib/opencl/launch/data_files.cpp lib/opencl/launch/element.cpp lib/opencl/launch/npy.cpp \
	lib/opencl/launch/number_list.cpp lib/opencl/launch/numbers.cpp lib/opencl/launch/part_name.cpp \
	lib/opencl/launch/memory_facts.cpp lib/opencl/launch/values.cpp $(fuzz_clc)
fuzz-values: testsuite/self/fuzz/values.cpp lib/opencl/launch/argument.cpp lib/opencl/launch/compare.cpp \
		lib/opencl/launch/images.cpp $(fuzz_values)
	$(fuzz)
fuzz-npy: testsuite/self/fuzz/npy.cpp $(fuzz_values)
	$(fuzz)
fuzz-launches: testsuite/self/fuzz/launches.cpp lib/opencl/launch/comments.cpp lib/opencl/launch/images.cpp \
		lib/opencl/launch/piglit.cpp lib/opencl/launch/piglit_argument.cpp $(fuzz_values)
	$(fuzz)
