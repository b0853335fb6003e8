# Not part of "make check", whose replay.exp and index.exp run a slice of each: docs/validation.md.
check_PROGRAMS += recorded-values
recorded_values_SOURCES = testsuite/replay/recorded_values.cpp
EXTRA_PROGRAMS += generated-kernels
generated_kernels_SOURCES = testsuite/replay/generated_kernels.cpp
EXTRA_DIST += testsuite/replay/check.sh testsuite/replay/check_stops.py testsuite/replay/recorded.py \
	testsuite/replay/same_stops.py testsuite/replay/same_stops.sh testsuite/replay/shown_values.py
check-replay: all recorded-values$(EXEEXT)
	@$(srcdir)/testsuite/replay/check.sh . $(srcdir)/kernels/ordinary/*.cl
GENERATED = 200
check-stops: all recorded-values$(EXEEXT) generated-kernels$(EXEEXT)
	@rm -rf generated && mkdir generated
	@$(srcdir)/testsuite/replay/same_stops.sh . $(srcdir)/kernels/ordinary/*.cl \
		$$(./generated-kernels generated $(GENERATED))
.PHONY: check-replay check-stops
