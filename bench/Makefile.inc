EXTRA_DIST += bench/timing.sh

BENCHMARKS += bench-gdb-scripts bench-test-scaling
EXTRA_DIST += bench/gdb-scripts.sh bench/gdb_host_shim.c bench/test-scaling.sh
EXTRA_PROGRAMS += least-client
least_client_SOURCES = bench/least_client.c
least_client_LDADD = -lutil
bench-gdb-scripts: least-client$(EXEEXT)
bench-gdb-scripts bench-test-scaling: all
	@$(srcdir)/bench/$(@:bench-%=%).sh .

BENCHMARKS += bench-crosscheck
EXTRA_DIST += bench/crosscheck.sh bench/crosscheck-floor.sh
bench-crosscheck: all
	@$(srcdir)/bench/crosscheck.sh .

BENCHMARKS += bench-run
EXTRA_PROGRAMS += vector-add-host
vector_add_host_SOURCES = bench/vector_add_host.c
EXTRA_DIST += bench/run.sh
bench-run: all vector-add-host$(EXEEXT)
	$(srcdir)/bench/run.sh

BENCHMARKS += bench-work-item
EXTRA_DIST += bench/work-item.sh
bench-work-item: all
	@$(srcdir)/bench/work-item.sh .

BENCHMARKS += bench-condition
EXTRA_DIST += bench/condition.sh
bench-condition: all
	@$(srcdir)/bench/condition.sh .

BENCHMARKS += bench-next
EXTRA_DIST += bench/next.sh
bench-next: all
	@$(srcdir)/bench/next.sh .

BENCHMARKS += bench-builds
EXTRA_PROGRAMS += builds-host
builds_host_SOURCES = bench/builds_host.c
builds_host_LDADD = $(OPENCL_LIBS)
EXTRA_DIST += bench/builds.sh
bench-builds: all builds-host$(EXEEXT)
	@$(srcdir)/bench/builds.sh .

BENCHMARKS += bench-record bench-record-launch bench-long-kernel
EXTRA_DIST += bench/record.sh bench/record-launch.sh bench/long-kernel.sh
bench-record bench-record-launch bench-long-kernel: all
	@$(srcdir)/bench/$(@:bench-%=%).sh .

BENCHMARKS += bench-search
EXTRA_PROGRAMS += steps-host
steps_host_SOURCES = testsuite/self/hosts/steps.c
steps_host_LDADD = $(OPENCL_LIBS)
EXTRA_DIST += bench/search.sh
bench-search: all steps-host$(EXEEXT)
	@$(srcdir)/bench/search.sh .

BENCHMARKS += bench-check
EXTRA_DIST += bench/check.sh bench/product.cl bench/stencil.cl
bench-check: all
	@$(srcdir)/bench/check.sh .

BENCHMARKS += bench-replay
EXTRA_DIST += bench/relax.cl bench/replay.sh
bench-replay: all
	@$(srcdir)/bench/replay.sh .

BENCHMARKS += bench-audit
EXTRA_DIST += bench/audit.sh bench/audit-floor.sh
bench-audit: all
	@$(srcdir)/bench/audit.sh .

# Not part of "make bench": docs/validation.md.
MUTATION_FOLDER = mutation
EXTRA_DIST += bench/mutation
check-mutants: all
	@PYTHONDONTWRITEBYTECODE=1 $(srcdir)/bench/mutation/measure.py . '$(MUTATION_FOLDER)' $(MUTATION_FLAGS)
.PHONY: check-mutants
