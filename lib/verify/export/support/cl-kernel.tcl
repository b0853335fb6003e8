# Running a test's OpenCL kernel, through a host program that includes
# cl-host.h.

# Like gdb_assert, but CONDITION is evaluated only once, so that GDB's
# output is never taken for Tcl.

proc cl_assert {condition name} {
    return [gdb_assert [uplevel 1 [list expr $condition]] $name]
}

# Builds the host program and loads it into the running GDB.  Returns
# whether that worked.

proc cl_load {} {
    set ::cl_is_running 0
    # Each run loads a compiler and builds the kernel.
    set ::timeout [expr {12 * $::timeout}]
    if {[build_executable "failed to prepare" $::testfile $::srcfile \
	     {debug libs=-lOpenCL}] != 0} {
	return 0
    }
    # Demangling the symbols of the runtime's compiler would take longer
    # than the test.
    gdb_test_no_output "set demangle-style none"
    return [expr {[gdb_load $::binfile] == 0}]
}

# Starts or continues the program, for the test NAME.  Returns what GDB
# prints up to its next prompt, or "" after it has recorded a result.

proc cl_resume {name} {
    set command "continue"
    if {!$::cl_is_running} {
	set ::cl_is_running 1
	set command ""
	gdb_run_cmd [list $::srcdir/$::subdir]
    }
    set output ""
    gdb_test_multiple $command $name {
	-re -wrap "$::inferior_exited_re with code 0115.*" {
	    unsupported "$gdb_test_name, as there is no such device"
	}
	-re "$::gdb_prompt $" {
	    set output $expect_out(buffer)
	}
    }
    return $output
}

# The line of FILE at which OUTPUT tells of a breakpoint's hit, or "".

proc cl_line_hit {output file} {
    set line ""
    set place "[string_to_regexp $file]:(\\d+)"
    regexp "reakpoint \[\\d.\]+, \[^\r\]* at \[^\r\]*$place\r" $output -> line
    return $line
}

# Runs to the given HIT of a breakpoint at LINE of the kernel in FILE.
# Returns whether the program stopped there.

proc cl_runto {file line {hit 1}} {
    gdb_breakpoint $file:$line allow-pending temporary
    if {$hit > 1} {
	gdb_test "ignore \$bpnum [expr {$hit - 1}]" "Will ignore next .*"
    }
    set name "run to the kernel"
    set output [cl_resume $name]
    if {$output eq ""} {
	return 0
    }
    return [cl_assert {[cl_line_hit $output $file] eq $line} $name]
}

# The program must run to its end, and exit with status 0.

proc cl_test_exit {name} {
    delete_breakpoints
    set output [cl_resume $name]
    if {$output ne ""} {
	cl_assert {[regexp "$::inferior_exited_re normally" $output]} $name
    }
}
