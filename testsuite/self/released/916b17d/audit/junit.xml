<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="cldbg" tests="95" failures="0" errors="0" skipped="74" time="2.540">
 <testsuite name="roots.cl" tests="95" failures="0" errors="0" skipped="74" time="1.252">
  <properties>
   <property name="debugger" value="gdb 13.1" />
   <property name="runtime" value="pocl 3.1" />
   <property name="device" value="pthread-skylake-avx512-Intel(R) Xeon(R) Processor" />
   <property name="cpu" value="Intel(R) Xeon(R) Processor" />
  </properties>
  <testcase classname="roots.cl" name="line 9: stop" />
  <testcase classname="roots.cl" name="line 9: backtrace" />
  <testcase classname="roots.cl" name="line 9: print x" />
  <testcase classname="roots.cl" name="line 9: print weights">
   <skipped message="XFAIL: pocl/constant-location">XFAIL: roots.cl: line 9: print weights (PRMS pocl/constant-location)
    truth: missing
    at: /tmp/example/inputs/roots.cl:9
    variable: weights
    recorded: {3, 4}
    shown: &lt;error: Missing ELF symbol "weights".&gt;
    visit: hit 1, in work-item 0
    finding: unreadable
    owner: runtime
    evidence: The DWARF gives it no location at this address.
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 15: stop" />
  <testcase classname="roots.cl" name="line 15: backtrace" />
  <testcase classname="roots.cl" name="line 15: print in">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 15: print in (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:15
    variable: in
    recorded: &amp;in[0]
    shown: {{{93824996457728, 0, 0, 0}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type const float *[1][1][4].
    location: DW_OP_breg7 320
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 15: print out">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 15: print out (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:15
    variable: out
    recorded: &amp;out[0]
    shown: {{{93824995816576, 0, 0, 0}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type float *[1][1][4].
    location: DW_OP_breg7 384
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 15: print count">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 15: print count (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:15
    variable: count
    recorded: &amp;count[0]
    shown: {{{93824996371712, 0, 0, 0}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type int *[1][1][4].
    location: DW_OP_breg7 448
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 15: print weights">
   <skipped message="XFAIL: pocl/constant-location">XFAIL: roots.cl: line 15: print weights (PRMS pocl/constant-location)
    truth: missing
    at: /tmp/example/inputs/roots.cl:15
    variable: weights
    recorded: {3, 4}
    shown: &lt;error: Missing ELF symbol "weights".&gt;
    visit: hit 1, in work-item 0
    finding: unreadable
    owner: runtime
    evidence: The DWARF gives it no location at this address.
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 16: stop" />
  <testcase classname="roots.cl" name="line 16: backtrace" />
  <testcase classname="roots.cl" name="line 16: print in">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 16: print in (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:16
    variable: in
    recorded: &amp;in[0]
    shown: {{{93824996457728, 0, 0, 0}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type const float *[1][1][4].
    location: DW_OP_breg7 320
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 16: print out">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 16: print out (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:16
    variable: out
    recorded: &amp;out[0]
    shown: {{{93824995816576, 0, 0, 0}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type float *[1][1][4].
    location: DW_OP_breg7 384
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 16: print count">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 16: print count (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:16
    variable: count
    recorded: &amp;count[0]
    shown: {{{93824996371712, 0, 0, 0}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type int *[1][1][4].
    location: DW_OP_breg7 448
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 16: print me">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 16: print me (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:16
    variable: me
    recorded: 0
    shown: {{{0, 0, 0, 0}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type int[1][1][4].
    location: DW_OP_breg7 64
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 16: print weights">
   <skipped message="XFAIL: pocl/constant-location">XFAIL: roots.cl: line 16: print weights (PRMS pocl/constant-location)
    truth: missing
    at: /tmp/example/inputs/roots.cl:16
    variable: weights
    recorded: {3, 4}
    shown: &lt;error: Missing ELF symbol "weights".&gt;
    visit: hit 1, in work-item 0
    finding: unreadable
    owner: runtime
    evidence: The DWARF gives it no location at this address.
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 17: stop" />
  <testcase classname="roots.cl" name="line 17: backtrace" />
  <testcase classname="roots.cl" name="line 17: print in">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 17: print in (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:17
    variable: in
    recorded: &amp;in[0]
    shown: {{{93824996457728, 0, 0, 0}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type const float *[1][1][4].
    location: DW_OP_breg7 320
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 17: print out">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 17: print out (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:17
    variable: out
    recorded: &amp;out[0]
    shown: {{{93824995816576, 0, 0, 0}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type float *[1][1][4].
    location: DW_OP_breg7 384
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 17: print count">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 17: print count (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:17
    variable: count
    recorded: &amp;count[0]
    shown: {{{93824996371712, 0, 0, 0}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type int *[1][1][4].
    location: DW_OP_breg7 448
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 17: print me">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 17: print me (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:17
    variable: me
    recorded: 0
    shown: {{{0, 0, 0, 0}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type int[1][1][4].
    location: DW_OP_breg7 64
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 17: print own">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 17: print own (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:17
    variable: own
    recorded: {index = 0, ends = {0.5, 0}}
    shown: {{{{index = 0, ends = {0.5, 0}}, {index = 0, ends = {0, 0}}, {index = 0, ends = {0, 0}}, {index = 0, ends = {-8.16112466e+33, 4.59163468e-41}}}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type span[1][1][4].
    location: DW_OP_breg7 512
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 17: print weights">
   <skipped message="XFAIL: pocl/constant-location">XFAIL: roots.cl: line 17: print weights (PRMS pocl/constant-location)
    truth: missing
    at: /tmp/example/inputs/roots.cl:17
    variable: weights
    recorded: {3, 4}
    shown: &lt;error: Missing ELF symbol "weights".&gt;
    visit: hit 1, in work-item 0
    finding: unreadable
    owner: runtime
    evidence: The DWARF gives it no location at this address.
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 18: stop">
   <skipped message="XFAIL: pocl/barrier-lines">XFAIL: roots.cl: line 18: stop (PRMS pocl/barrier-lines)
    truth: missing
    at: /tmp/example/inputs/roots.cl:18
    recorded: it runs
    shown: no stop
    finding: no-stop
    owner: runtime
    evidence: The line table starts no statement on this line.
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 18: backtrace">
   <skipped message="UNSUPPORTED">UNSUPPORTED: roots.cl: line 18: backtrace
    truth: undecided
    at: /tmp/example/inputs/roots.cl:18
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 18: print in">
   <skipped message="XFAIL: pocl/barrier-lines">XFAIL: roots.cl: line 18: print in (PRMS pocl/barrier-lines)
    truth: missing
    at: /tmp/example/inputs/roots.cl:18
    variable: in
    recorded: &amp;in[0]
    shown: no stop
    finding: no-stop
    owner: runtime
    evidence: The line table starts no statement on this line.
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 18: print out">
   <skipped message="XFAIL: pocl/barrier-lines">XFAIL: roots.cl: line 18: print out (PRMS pocl/barrier-lines)
    truth: missing
    at: /tmp/example/inputs/roots.cl:18
    variable: out
    recorded: &amp;out[0]
    shown: no stop
    finding: no-stop
    owner: runtime
    evidence: The line table starts no statement on this line.
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 18: print count">
   <skipped message="XFAIL: pocl/barrier-lines">XFAIL: roots.cl: line 18: print count (PRMS pocl/barrier-lines)
    truth: missing
    at: /tmp/example/inputs/roots.cl:18
    variable: count
    recorded: &amp;count[0]
    shown: no stop
    finding: no-stop
    owner: runtime
    evidence: The line table starts no statement on this line.
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 18: print tile">
   <skipped message="XFAIL: pocl/barrier-lines">XFAIL: roots.cl: line 18: print tile (PRMS pocl/barrier-lines)
    truth: missing
    at: /tmp/example/inputs/roots.cl:18
    variable: tile
    recorded: {0, &lt;racing&gt;, &lt;racing&gt;, &lt;racing&gt;}
    shown: no stop
    finding: no-stop
    owner: runtime
    evidence: The line table starts no statement on this line.
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 18: print me">
   <skipped message="XFAIL: pocl/barrier-lines">XFAIL: roots.cl: line 18: print me (PRMS pocl/barrier-lines)
    truth: missing
    at: /tmp/example/inputs/roots.cl:18
    variable: me
    recorded: 0
    shown: no stop
    finding: no-stop
    owner: runtime
    evidence: The line table starts no statement on this line.
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 18: print own">
   <skipped message="XFAIL: pocl/barrier-lines">XFAIL: roots.cl: line 18: print own (PRMS pocl/barrier-lines)
    truth: missing
    at: /tmp/example/inputs/roots.cl:18
    variable: own
    recorded: {index = 0, ends = {0.5, 0}}
    shown: no stop
    finding: no-stop
    owner: runtime
    evidence: The line table starts no statement on this line.
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 18: print weights">
   <skipped message="XFAIL: pocl/barrier-lines">XFAIL: roots.cl: line 18: print weights (PRMS pocl/barrier-lines)
    truth: missing
    at: /tmp/example/inputs/roots.cl:18
    variable: weights
    recorded: {3, 4}
    shown: no stop
    finding: no-stop
    owner: runtime
    evidence: The line table starts no statement on this line.
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 19: stop" />
  <testcase classname="roots.cl" name="line 19: backtrace" />
  <testcase classname="roots.cl" name="line 19: print in">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 19: print in (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:19
    variable: in
    recorded: &amp;in[0]
    shown: {{{93824996457728, 93824996457728, 93824996457728, 93824996457728}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type const float *[1][1][4].
    location: DW_OP_breg7 320
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 19: print out">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 19: print out (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:19
    variable: out
    recorded: &amp;out[0]
    shown: {{{93824995816576, 93824995816576, 93824995816576, 93824995816576}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type float *[1][1][4].
    location: DW_OP_breg7 384
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 19: print count">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 19: print count (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:19
    variable: count
    recorded: &amp;count[0]
    shown: {{{93824996371712, 93824996371712, 93824996371712, 93824996371712}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type int *[1][1][4].
    location: DW_OP_breg7 448
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 19: print tile">
   <skipped message="XFAIL: pocl/local-arrays">XFAIL: roots.cl: line 19: print tile (PRMS pocl/local-arrays)
    truth: missing
    at: /tmp/example/inputs/roots.cl:19
    variable: tile
    recorded: {0, 4, 6, 12}
    shown: &lt;missing&gt;
    visit: hit 1, in work-item 0
    finding: no-symbol
    owner: runtime
    evidence: The DWARF has no such variable at this address.
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 19: print me">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 19: print me (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:19
    variable: me
    recorded: 0
    shown: {{{0, 1, 2, 3}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type int[1][1][4].
    location: DW_OP_breg7 64
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 19: print own">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 19: print own (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:19
    variable: own
    recorded: {index = 0, ends = {0.5, 0}}
    shown: {{{{index = 0, ends = {0.5, 0}}, {index = 1, ends = {0.5, 1}}, {index = 2, ends = {0.5, 2}}, {index = 3, ends = {0.5, 3}}}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type span[1][1][4].
    location: DW_OP_breg7 512
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 19: print weights">
   <skipped message="XFAIL: pocl/constant-location">XFAIL: roots.cl: line 19: print weights (PRMS pocl/constant-location)
    truth: missing
    at: /tmp/example/inputs/roots.cl:19
    variable: weights
    recorded: {3, 4}
    shown: &lt;error: Missing ELF symbol "weights".&gt;
    visit: hit 1, in work-item 0
    finding: unreadable
    owner: runtime
    evidence: The DWARF gives it no location at this address.
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 20: stop" />
  <testcase classname="roots.cl" name="line 20: backtrace" />
  <testcase classname="roots.cl" name="line 20: print in">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 20: print in (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:20
    variable: in
    recorded: &amp;in[0]
    shown: {{{93824996457728, 93824996457728, 93824996457728, 93824996457728}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type const float *[1][1][4].
    location: DW_OP_breg7 320
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 20: print out">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 20: print out (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:20
    variable: out
    recorded: &amp;out[0]
    shown: {{{93824995816576, 93824995816576, 93824995816576, 93824995816576}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type float *[1][1][4].
    location: DW_OP_breg7 384
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 20: print count">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 20: print count (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:20
    variable: count
    recorded: &amp;count[0]
    shown: {{{93824996371712, 93824996371712, 93824996371712, 93824996371712}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type int *[1][1][4].
    location: DW_OP_breg7 448
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 20: print tile">
   <skipped message="XFAIL: pocl/local-arrays">XFAIL: roots.cl: line 20: print tile (PRMS pocl/local-arrays)
    truth: missing
    at: /tmp/example/inputs/roots.cl:20
    variable: tile
    recorded: {0, 4, 6, 12}
    shown: &lt;missing&gt;
    visit: hit 1, in work-item 0
    finding: no-symbol
    owner: runtime
    evidence: The DWARF has no such variable at this address.
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 20: print me">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 20: print me (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:20
    variable: me
    recorded: 0
    shown: {{{0, 1, 2, 3}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type int[1][1][4].
    location: DW_OP_breg7 64
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 20: print own">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 20: print own (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:20
    variable: own
    recorded: {index = 0, ends = {0.5, 0}}
    shown: {{{{index = 0, ends = {0.5, 0}}, {index = 1, ends = {0.5, 1}}, {index = 2, ends = {0.5, 2}}, {index = 3, ends = {0.5, 3}}}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type span[1][1][4].
    location: DW_OP_breg7 512
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 20: print weights">
   <skipped message="XFAIL: pocl/constant-location">XFAIL: roots.cl: line 20: print weights (PRMS pocl/constant-location)
    truth: missing
    at: /tmp/example/inputs/roots.cl:20
    variable: weights
    recorded: {3, 4}
    shown: &lt;error: Missing ELF symbol "weights".&gt;
    visit: hit 1, in work-item 0
    finding: unreadable
    owner: runtime
    evidence: The DWARF gives it no location at this address.
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 20: print total">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 20: print total (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:20
    variable: total
    recorded: 0
    shown: {{{0, 0, 0, 0}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type int[1][1][4].
    location: DW_OP_breg7 192
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 21: stop" />
  <testcase classname="roots.cl" name="line 21: backtrace" />
  <testcase classname="roots.cl" name="line 21: print in">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 21: print in (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:21
    variable: in
    recorded: &amp;in[0]
    shown: {{{93824996457728, 93824996457728, 93824996457728, 93824996457728}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type const float *[1][1][4].
    location: DW_OP_breg7 320
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 21: print out">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 21: print out (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:21
    variable: out
    recorded: &amp;out[0]
    shown: {{{93824995816576, 93824995816576, 93824995816576, 93824995816576}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type float *[1][1][4].
    location: DW_OP_breg7 384
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 21: print count">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 21: print count (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:21
    variable: count
    recorded: &amp;count[0]
    shown: {{{93824996371712, 93824996371712, 93824996371712, 93824996371712}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type int *[1][1][4].
    location: DW_OP_breg7 448
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 21: print tile">
   <skipped message="XFAIL: pocl/local-arrays">XFAIL: roots.cl: line 21: print tile (PRMS pocl/local-arrays)
    truth: missing
    at: /tmp/example/inputs/roots.cl:21
    variable: tile
    recorded: {0, 4, 6, 12}
    shown: &lt;missing&gt;
    visit: hit 1, in work-item 0
    finding: no-symbol
    owner: runtime
    evidence: The DWARF has no such variable at this address.
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 21: print me">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 21: print me (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:21
    variable: me
    recorded: 0
    shown: {{{0, 1, 2, 3}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type int[1][1][4].
    location: DW_OP_breg7 64
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 21: print own">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 21: print own (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:21
    variable: own
    recorded: {index = 0, ends = {0.5, 0}}
    shown: {{{{index = 0, ends = {0.5, 0}}, {index = 1, ends = {0.5, 1}}, {index = 2, ends = {0.5, 2}}, {index = 3, ends = {0.5, 3}}}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type span[1][1][4].
    location: DW_OP_breg7 512
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 21: print weights">
   <skipped message="XFAIL: pocl/constant-location">XFAIL: roots.cl: line 21: print weights (PRMS pocl/constant-location)
    truth: missing
    at: /tmp/example/inputs/roots.cl:21
    variable: weights
    recorded: {3, 4}
    shown: &lt;error: Missing ELF symbol "weights".&gt;
    visit: hit 1, in work-item 0
    finding: unreadable
    owner: runtime
    evidence: The DWARF gives it no location at this address.
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 21: print total">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 21: print total (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:21
    variable: total
    recorded: 0
    shown: {{{0, 0, 0, 0}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type int[1][1][4].
    location: DW_OP_breg7 192
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 21: print turn">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 21: print turn (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:21
    variable: turn
    recorded: 0
    shown: {{{0, 0, 0, 0}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type int[1][1][4].
    location: DW_OP_breg7 128
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 22: stop" />
  <testcase classname="roots.cl" name="line 22: backtrace" />
  <testcase classname="roots.cl" name="line 22: print in">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 22: print in (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:22
    variable: in
    recorded: &amp;in[0]
    shown: {{{93824996457728, 93824996457728, 93824996457728, 93824996457728}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type const float *[1][1][4].
    location: DW_OP_breg7 320
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 22: print out">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 22: print out (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:22
    variable: out
    recorded: &amp;out[0]
    shown: {{{93824995816576, 93824995816576, 93824995816576, 93824995816576}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type float *[1][1][4].
    location: DW_OP_breg7 384
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 22: print count">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 22: print count (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:22
    variable: count
    recorded: &amp;count[0]
    shown: {{{93824996371712, 93824996371712, 93824996371712, 93824996371712}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type int *[1][1][4].
    location: DW_OP_breg7 448
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 22: print tile">
   <skipped message="XFAIL: pocl/local-arrays">XFAIL: roots.cl: line 22: print tile (PRMS pocl/local-arrays)
    truth: missing
    at: /tmp/example/inputs/roots.cl:22
    variable: tile
    recorded: {0, 4, 6, 12}
    shown: &lt;missing&gt;
    visit: hit 1, in work-item 0
    finding: no-symbol
    owner: runtime
    evidence: The DWARF has no such variable at this address.
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 22: print me">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 22: print me (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:22
    variable: me
    recorded: 0
    shown: {{{0, 1, 2, 3}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type int[1][1][4].
    location: DW_OP_breg7 64
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 22: print own">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 22: print own (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:22
    variable: own
    recorded: {index = 0, ends = {0.5, 0}}
    shown: {{{{index = 0, ends = {0.5, 0}}, {index = 1, ends = {0.5, 1}}, {index = 2, ends = {0.5, 2}}, {index = 3, ends = {0.5, 3}}}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type span[1][1][4].
    location: DW_OP_breg7 512
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 22: print weights">
   <skipped message="XFAIL: pocl/constant-location">XFAIL: roots.cl: line 22: print weights (PRMS pocl/constant-location)
    truth: missing
    at: /tmp/example/inputs/roots.cl:22
    variable: weights
    recorded: {3, 4}
    shown: &lt;error: Missing ELF symbol "weights".&gt;
    visit: hit 1, in work-item 0
    finding: unreadable
    owner: runtime
    evidence: The DWARF gives it no location at this address.
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 22: print total">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 22: print total (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:22
    variable: total
    recorded: 10
    shown: {{{10, 0, 0, 0}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type int[1][1][4].
    location: DW_OP_breg7 192
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 23: stop" />
  <testcase classname="roots.cl" name="line 23: backtrace" />
  <testcase classname="roots.cl" name="line 23: print in">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 23: print in (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:23
    variable: in
    recorded: &amp;in[0]
    shown: {{{93824996457728, 93824996457728, 93824996457728, 93824996457728}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type const float *[1][1][4].
    location: DW_OP_breg7 320
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 23: print out">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 23: print out (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:23
    variable: out
    recorded: &amp;out[0]
    shown: {{{93824995816576, 93824995816576, 93824995816576, 93824995816576}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type float *[1][1][4].
    location: DW_OP_breg7 384
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 23: print count">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 23: print count (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:23
    variable: count
    recorded: &amp;count[0]
    shown: {{{93824996371712, 93824996371712, 93824996371712, 93824996371712}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type int *[1][1][4].
    location: DW_OP_breg7 448
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 23: print tile">
   <skipped message="XFAIL: pocl/local-arrays">XFAIL: roots.cl: line 23: print tile (PRMS pocl/local-arrays)
    truth: missing
    at: /tmp/example/inputs/roots.cl:23
    variable: tile
    recorded: {0, 4, 6, 12}
    shown: &lt;missing&gt;
    visit: hit 1, in work-item 0
    finding: no-symbol
    owner: runtime
    evidence: The DWARF has no such variable at this address.
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 23: print me">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 23: print me (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:23
    variable: me
    recorded: 0
    shown: {{{0, 1, 2, 3}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type int[1][1][4].
    location: DW_OP_breg7 64
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 23: print own">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 23: print own (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:23
    variable: own
    recorded: {index = 0, ends = {0.5, 0}}
    shown: {{{{index = 0, ends = {0.5, 0}}, {index = 1, ends = {0.5, 1}}, {index = 2, ends = {0.5, 2}}, {index = 3, ends = {0.5, 3}}}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type span[1][1][4].
    location: DW_OP_breg7 512
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 23: print weights">
   <skipped message="XFAIL: pocl/constant-location">XFAIL: roots.cl: line 23: print weights (PRMS pocl/constant-location)
    truth: missing
    at: /tmp/example/inputs/roots.cl:23
    variable: weights
    recorded: {3, 4}
    shown: &lt;error: Missing ELF symbol "weights".&gt;
    visit: hit 1, in work-item 0
    finding: unreadable
    owner: runtime
    evidence: The DWARF gives it no location at this address.
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 23: print total">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 23: print total (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:23
    variable: total
    recorded: 10
    shown: {{{10, 0, 0, 0}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type int[1][1][4].
    location: DW_OP_breg7 192
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 24: stop" />
  <testcase classname="roots.cl" name="line 24: backtrace" />
  <testcase classname="roots.cl" name="line 24: print in">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 24: print in (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:24
    variable: in
    recorded: &amp;in[0]
    shown: {{{93824996457728, 93824996457728, 93824996457728, 93824996457728}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type const float *[1][1][4].
    location: DW_OP_breg7 320
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 24: print out">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 24: print out (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:24
    variable: out
    recorded: &amp;out[0]
    shown: {{{93824995816576, 93824995816576, 93824995816576, 93824995816576}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type float *[1][1][4].
    location: DW_OP_breg7 384
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 24: print count">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 24: print count (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:24
    variable: count
    recorded: &amp;count[0]
    shown: {{{93824996371712, 93824996371712, 93824996371712, 93824996371712}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type int *[1][1][4].
    location: DW_OP_breg7 448
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 24: print tile">
   <skipped message="XFAIL: pocl/local-arrays">XFAIL: roots.cl: line 24: print tile (PRMS pocl/local-arrays)
    truth: missing
    at: /tmp/example/inputs/roots.cl:24
    variable: tile
    recorded: {0, 4, 6, 12}
    shown: &lt;missing&gt;
    visit: hit 1, in work-item 0
    finding: no-symbol
    owner: runtime
    evidence: The DWARF has no such variable at this address.
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 24: print me">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 24: print me (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:24
    variable: me
    recorded: 0
    shown: {{{0, 1, 2, 3}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type int[1][1][4].
    location: DW_OP_breg7 64
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 24: print own">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 24: print own (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:24
    variable: own
    recorded: {index = 0, ends = {0.5, 0}}
    shown: {{{{index = 0, ends = {0.5, 0}}, {index = 1, ends = {0.5, 1}}, {index = 2, ends = {0.5, 2}}, {index = 3, ends = {0.5, 3}}}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type span[1][1][4].
    location: DW_OP_breg7 512
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 24: print weights">
   <skipped message="XFAIL: pocl/constant-location">XFAIL: roots.cl: line 24: print weights (PRMS pocl/constant-location)
    truth: missing
    at: /tmp/example/inputs/roots.cl:24
    variable: weights
    recorded: {3, 4}
    shown: &lt;error: Missing ELF symbol "weights".&gt;
    visit: hit 1, in work-item 0
    finding: unreadable
    owner: runtime
    evidence: The DWARF gives it no location at this address.
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 24: print total">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 24: print total (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:24
    variable: total
    recorded: 10
    shown: {{{10, 0, 0, 0}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type int[1][1][4].
    location: DW_OP_breg7 192
</skipped>
  </testcase>
  <testcase classname="roots.cl" name="line 24: print value">
   <skipped message="XFAIL: pocl/context-arrays">XFAIL: roots.cl: line 24: print value (PRMS pocl/context-arrays)
    truth: wrong
    at: /tmp/example/inputs/roots.cl:24
    variable: value
    recorded: 2.236068
    shown: {{{2.23606801, 0, 0, 0}}}
    visit: hit 1, in work-item 0
    finding: group-array
    owner: runtime
    evidence: The DWARF gives it the type float[1][1][4].
    location: DW_OP_breg7 256
</skipped>
  </testcase>
 </testsuite>
</testsuites>
