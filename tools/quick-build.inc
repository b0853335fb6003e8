# What keeps the first build short. The compiler's time goes to optimising, to debug information,
# and to meeting the same headers and templates in every file.

# Most of cldbg waits for a debugger or a runtime. Only the folders that work through buffers,
# expressions and results are worth optimising well. An -O in CXXFLAGS overrules both levels.
optimisation = -Og
AM_CXXFLAGS += $(optimisation)
busy_folders = lib/opencl/clc lib/verify/crosscheck lib/opencl/launch lib/observe/recording lib/harness/results lib/base/support
busy_objects = $(busy_folders:%=unity/libcldbg_a/%.$(OBJEXT))
$(busy_objects): private optimisation = -O1

# g++ takes the optimisation from a precompiled header, whatever its command line says.
precompiled_header = -include unity/precompiled.hpp
$(busy_objects): private precompiled_header =

# In a unity build, the files that a target takes from one folder are compiled as one file,
# unity/TARGET/FOLDER.cpp. The price is that they cannot have a private name in common.
sources_of = $(filter-out %/own_fmt.cpp,$(filter %.cpp,$($1_SOURCES)))
plain_objects = $(patsubst %.cpp,%.$(OBJEXT),$(filter %.cpp,$($1_SOURCES)))
unity_objects = $(patsubst %/,unity/$1/%.$(OBJEXT),$(sort $(dir $(call sources_of,$1)))) \
	$(filter %/own_fmt.$(OBJEXT),$(call plain_objects,$1))
if UNITY_BUILD
objects_of = $(call unity_objects,$1)
# A program that needs one function of a folder must not need the libraries of all the others.
AM_CXXFLAGS += -ffunction-sections -fdata-sections
AM_LDFLAGS += -Wl,--gc-sections
else
objects_of = $(call plain_objects,$1)
endif

# These take the place of the lists that Automake makes.
am_libcldbg_a_OBJECTS = $(call objects_of,libcldbg_a)
am_libcldbg_clang_a_OBJECTS = $(call objects_of,libcldbg_clang_a)
am_cldbg_OBJECTS = $(call objects_of,cldbg)
am_cldbg_runner_OBJECTS = $(call objects_of,cldbg_runner)
am_cldbg_debug_layer_so_OBJECTS = $(call objects_of,cldbg_debug_layer_so)
am_cldbg_capture_layer_so_OBJECTS = $(call objects_of,cldbg_capture_layer_so)
am_unit_tests_OBJECTS = $(call objects_of,unit_tests)

unity_target = $(firstword $(subst /, ,$*))
unity_folder = $(patsubst $(unity_target)/%,%/,$*)
unity_sources = $(foreach file,$(call sources_of,$(unity_target)), \
	$(if $(filter $(unity_folder),$(dir $(file))),$(file)))

# The file is replaced only if its list has changed, or else each new Makefile would rebuild all.
unity/%.cpp: Makefile
	@$(MKDIR_P) $(@D) && printf '#include "%s"\n' $(unity_sources) >$@.new && \
	  { cmp -s $@.new $@ || cp $@.new $@; } && rm $@.new
.PRECIOUS: unity/%.cpp

unity/%.$(OBJEXT): unity/%.cpp unity/precompiled.hpp.gch
	$(AM_V_CXX)$(CXXCOMPILE) $(precompiled_header) -MD -MP -MF $(@:.$(OBJEXT)=.d) -c -o $@ $<
unity_dependencies = $(shell find unity -name '*.d' 2>/dev/null)
-include $(unity_dependencies)
$(unity_dependencies): ;

unity/precompiled.hpp.gch: lib/base/support/precompiled.hpp
	$(AM_V_CXX)$(MKDIR_P) unity && cp -f $< unity/ && $(CXXCOMPILE) -x c++-header -o $@ unity/precompiled.hpp
# Without a rule, make would try to link the copy from a unity/precompiled.hpp.cpp.
unity/precompiled.hpp: ;
EXTRA_DIST += lib/base/support/precompiled.hpp

clean-local: clean-unity
clean-unity:
	rm -rf unity
.PHONY: clean-unity
