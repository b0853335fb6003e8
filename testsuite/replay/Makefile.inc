# Not part of "make check", whose replay.exp runs a slice of it: docs/validation.md.
check_PROGRAMS += recorded-values
recorded_values_SOURCES = testsuite/replay/recorded_values.cpp
EXTRA_DIST += testsuite/replay/check.sh testsuite/replay/check_stops.py \
	testsuite/replay/shown_values.py
check-replay: all recorded-values$(EXEEXT)
	@$(srcdir)/testsuite/replay/check.sh . $(srcdir)/kernels/ordinary/*.cl
.PHONY: check-replay
