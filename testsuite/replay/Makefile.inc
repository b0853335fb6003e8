# Not part of "make check", whose replay.exp and index.exp run a slice of each: docs/validation.md.
check_PROGRAMS += recorded-values
recorded_values_SOURCES = testsuite/replay/recorded_values.cpp
EXTRA_DIST += testsuite/replay/check.sh testsuite/replay/check_stops.py \
	testsuite/replay/same_stops.py testsuite/replay/same_stops.sh testsuite/replay/shown_values.py
check-replay: all recorded-values$(EXEEXT)
	@$(srcdir)/testsuite/replay/check.sh . $(srcdir)/kernels/ordinary/*.cl
check-stops: all
	@$(srcdir)/testsuite/replay/same_stops.sh . $(srcdir)/kernels/ordinary/*.cl
.PHONY: check-replay check-stops
