<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="cldbg" tests="14" failures="1" errors="0" skipped="1" time="1.826">
 <testsuite name="directives.cl" tests="12" failures="0" errors="0" skipped="1" time="1.230">
  <properties>
   <property name="debugger" value="gdb 13.1" />
   <property name="runtime" value="pocl 3.1" />
   <property name="device" value="pthread-haswell-AMD EPYC" />
   <property name="cpu" value="AMD EPYC" />
  </properties>
  <testcase classname="directives.cl" name="stop call: break" />
  <testcase classname="directives.cl" name="stop call: print v.wzyx" />
  <testcase classname="directives.cl" name="stop call: print v.x &amp;&amp; v.y">
   <skipped message="KFAIL: mygdb/logical-and">KFAIL: directives.cl: stop call: print v.x &amp;&amp; v.y (PRMS: mygdb/logical-and)
    at: /srv/example/inputs/directives.cl:14
    expected: 1
    seen: 0
</skipped>
  </testcase>
  <testcase classname="directives.cl" name="stop call: type v.x + 1" />
  <testcase classname="directives.cl" name="stop call: gdb show language" />
  <testcase classname="directives.cl" name="stop call: step to inside" />
  <testcase classname="directives.cl" name="stop call, at inside: backtrace" />
  <testcase classname="directives.cl" name="stop call, at inside: finish to call" />
  <testcase classname="directives.cl" name="stop call, at call: next to last" />
  <testcase classname="directives.cl" name="stop 2: break" />
  <testcase classname="directives.cl" name="stop 2: print $global_id(0)" />
  <testcase classname="directives.cl" name="expect" />
 </testsuite>
 <testsuite name="wrong.cl" tests="2" failures="1" errors="0" skipped="0" time="1.822">
  <properties>
   <property name="debugger" value="gdb 13.1" />
   <property name="runtime" value="pocl 3.1" />
   <property name="device" value="pthread-haswell-AMD EPYC" />
   <property name="cpu" value="AMD EPYC" />
  </properties>
  <testcase classname="wrong.cl" name="stop 1: break" />
  <testcase classname="wrong.cl" name="stop 1: print four">
   <failure message="expected 5, seen 4">FAIL: wrong.cl: stop 1: print four
    at: /srv/example/inputs/wrong.cl:5
    stage: check
    expected: 5
    seen: 4
    repeat: cldbg test inputs/wrong.cl --known-failures inputs/known-failures.txt
</failure>
  </testcase>
 </testsuite>
</testsuites>
