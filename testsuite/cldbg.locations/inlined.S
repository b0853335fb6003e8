/* Inlined calls as an optimising compiler leaves them: with no instruction of the call itself, and in
   parts that the caller's code comes between. Each copy of "scale" has its number in "copy". */

#include "dwarf.inc"

#define INLINED_CALL(name) .set .Lline_##name, __LINE__; .Lstart_##name:
#define CALL_SCALE(name) INLINED_CALL(name) scale; .Lend_##name:
#define INLINED(name) .Lfunction_##name: .byte 12; .asciz #name; .byte 1
#define CALL_SITE(function, name) .long .Lfunction_##function - .Lunit; .byte 1; .short .Lline_##name
#define COPY_OF_SCALE(name, number) \
	.byte 13; CALL_SITE(scale, name); .quad .Lstart_##name, .Lend_##name; \
	.byte 10; .asciz "copy"; TYPE(int); .byte 3; CONSTANT(number); .byte 0

	.file 1 __FILE__
	.macro scale
	LINE; ADD(R0, 1) /* first of scale */
	LINE; DOUBLE(R0) /* last of scale */
	.endm
	.macro store offset
	LINE; STORE(R0, \offset) /* in both functions */
	.endm

	.text
	.globl testkernel
	.type testkernel, @function
testkernel:
.Lkernel:
	.cfi_startproc
	LINE; ENTER
	LINE; SET(R0, 1) /* first of testkernel */
	CALL_SCALE(first) /* first call of scale */
	store 0
	CALL_SCALE(second) /* second call of scale */
	LINE; STORE(R0, 4) /* after the calls of scale */
	INLINED_CALL(split) /* call of split */
	LINE; ADD(R0, 2) /* first part of split */
.Lbetween:
	LINE; STORE(R0, 8) /* between the parts */
.Lsecond_part:
	LINE; ADD(R0, 3) /* second part of split */
.Lblock:
	LINE; ADD(R0, 4) /* in a block of split */
.Lblock_end:
	LINE; ADD(R0, 5) /* last of split */
.Lend_split:
	LINE; CALL(helper) /* call of helper */
	LINE; LEAVE; ret /* last of testkernel */
	.cfi_endproc
.Lkernel_end:
	.size testkernel, . - testkernel

	.type helper, @function
helper:
	.cfi_startproc
	LINE; ADD(R0, 6)
	LINE; ADD(R0, 7) /* first of helper */
	CALL_SCALE(third) /* third call of scale */
	store 12
	LINE; ret
	.cfi_endproc
.Lhelper_end:
	.size helper, . - helper

	unit __FILE__, .Lkernel, .Lhelper_end
	BASE(int, 5, 4)
	INLINED(scale)
	INLINED(split)

	FUNCTION(testkernel, .Lkernel, .Lkernel_end)
	VARIABLE(of_kernel, int, REGISTER(R0))
	COPY_OF_SCALE(first, 1)
	COPY_OF_SCALE(second, 2)
	.byte 14; CALL_SITE(split, split); .long .Lparts
	.byte 15; .quad .Lblock, .Lblock_end
	VARIABLE(of_block, int, REGISTER(R0))
	.byte 0, 0, 0

	FUNCTION(helper, helper, .Lhelper_end)
	VARIABLE(of_helper, int, REGISTER(R0))
	COPY_OF_SCALE(third, 3)
	.byte 0, 0
.Lunit_end:

	.section .debug_ranges
.Lparts:
	.quad .Lstart_split - .Lkernel, .Lbetween - .Lkernel
	.quad .Lsecond_part - .Lkernel, .Lend_split - .Lkernel
	.quad 0, 0
