EXTRA_DIST += bench/timing.sh
