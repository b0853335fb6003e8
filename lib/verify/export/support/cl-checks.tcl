# Checks at the stops of an OpenCL kernel.  They need cl-kernel.tcl.

set cl_stops {}

# Declares a stop at LINE, and the CHECKS to make there.

proc cl_stop {line name checks} {
    dict lappend ::cl_stops $line [list $name $checks]
}

# Takes the stops in the order in which the kernel in FILE reaches them,
# and two on one line in turn.  Returns whether it reached all.

proc cl_visit_stops {file} {
    foreach setting {"print elements unlimited" "print max-depth unlimited"} {
	gdb_test_no_output "set $setting"
    }
    foreach line [dict keys $::cl_stops] {
	gdb_breakpoint $file:$line allow-pending
	set numbers($line) [get_integer_valueof \$bpnum 0 \
				"number of breakpoint [incr count]"]
    }
    set line ""
    while {[dict size $::cl_stops] > 0} {
	if {![dict exists $::cl_stops $line]} {
	    set output [cl_resume "run to a stop"]
	    if {![regexp {reakpoint [\d.]+, } $output]} {
		break
	    }
	    set line [cl_line_hit $output $file]
	    continue
	}
	dict set ::cl_stops $line [lassign [dict get $::cl_stops $line] stop]
	if {[dict get $::cl_stops $line] eq ""} {
	    cl_output "delete $numbers($line)"
	    dict unset ::cl_stops $line
	    unset numbers($line)
	}
	set ::cl_breakpoints [dict values [array get numbers]]
	set ::cl_line ""
	pass [lindex $stop 0]
	uplevel #0 [lindex $stop 1]
	# Stepping may have ended on the line of another stop.
	set line $::cl_line
    }
    if {[dict size $::cl_stops] > 0 && $output ne ""} {
	foreach stop [concat {*}[dict values $::cl_stops]] {
	    fail [lindex $stop 0]
	}
    }
    return [expr {[dict size $::cl_stops] == 0}]
}

# Returns what COMMAND prints.  If GDB fails badly, that is recorded for
# NAME, and the caller returns.

proc cl_output {command {name ""}} {
    gdb_test_multiple $command $name {
	-re "\r\n((?:.*\r\n)?)$::gdb_prompt $" {
	    set output $expect_out(1,string)
	}
    }
    if {![info exists output]} {
	return -code return 0
    }
    return [string trim [string map {\r ""} $output]]
}

proc cl_test_print {expression expected name} {
    set output [cl_output "print $expression" $name]
    set is_value [regexp -line {^\$\d+ = (.*)$} $output -> seen]
    set wanted [parse_value $expected]
    if {[lindex $wanted 0] eq "word" && [string first , $expected] >= 0} {
	set wanted [parse_value "{$expected}"]
    }
    set precisions {}
    if {$is_value && ![values_equal $wanted [parse_value $seen]]} {
	set type [canonical_type [cl_output "ptype \$" $name]]
	set precisions [regexp -all -inline {\m(?:float|half)} $type]
    }
    cl_assert {$is_value
		&& [values_equal $wanted [parse_value $seen] $precisions]} $name
}

proc cl_test_type {expression expected name} {
    set output [cl_output "whatis $expression" $name]
    cl_assert {[regexp -line {^type = (.*)$} $output -> seen]
		&& [canonical_type $seen] eq [canonical_type $expected]} $name
}

# COMMAND must end on LINE.  The other stops do not interrupt it.

proc cl_test_move {command line name} {
    foreach number $::cl_breakpoints {
	cl_output "disable $number" $name
    }
    cl_output $command $name
    foreach number $::cl_breakpoints {
	cl_output "enable $number" $name
    }
    set ::cl_line ""
    regexp -line {^#\d+ .* at .*\.cl:(\d+)$} [cl_output frame $name] \
	-> ::cl_line
    cl_assert {$::cl_line eq $line} $name
}

# FUNCTIONS run from the innermost to the kernel.  The runtime's frames
# beyond it do not count.

proc cl_test_backtrace {functions name} {
    set seen {}
    set output [cl_output "backtrace -frame-arguments none" $name]
    foreach frame [regexp -all -inline -line {^#.*$} $output] {
	if {![regexp {^#\d+ +(?:\S+ in )?(\S+) .* at (.*):\d+$} $frame \
		  -> function file]
	    || [regexp {\.(c|cc|cpp|S)$} $file]
	    || [regexp "^(?:$::cl_wrapper_prefix)" $function]} {
	    break
	}
	set is_body [regsub "^$::cl_body_prefix" $function "" function]
	lappend seen $function
	if {$is_body} {
	    break
	}
    }
    cl_assert {$seen eq $functions} $name
}

# COMMAND must print TEXT as whole words, or nothing if TEXT is empty.  It
# must succeed, unless TEXT is the start of its error message.

proc cl_test_gdb {command text name} {
    # An error ends a file of commands, so the last line tells of success.
    set script [standard_output_file command.gdb]
    set channel [open $script w]
    puts $channel "$command\necho \\ndone\\n"
    close $channel
    verbose -log "$script has: $command"
    set output [cl_output "source $script" $name]
    if {![regsub {\s*(?:^|\n)done$} $output "" output]} {
	cl_assert {[expects_error $command $text $output]} $name
    } elseif {$text eq ""} {
	cl_assert {$output eq ""} $name
    } else {
	cl_assert {[holds_words [without_complaints $output $text] $text]} $name
    }
}
