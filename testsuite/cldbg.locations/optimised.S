/* A kernel as an optimising compiler leaves it, with DWARF in the language OpenCL. No compiler puts
   a value in a register or in pieces on demand, so both code and DWARF are written out here.
   The kernel copies every register and slot that it uses to its buffer. */

#include "dwarf.inc"

	.file 1 __FILE__
	.data
	.balign 16
vectors:
	.long 1, 2, 3, 4
	.float 0.5, 1.5, -1, -1
	.long 11, 12, 13, 14, 15, 16, 17, 18
	.short -1, -1, -1, -1, 21, 22, 23, 24
slots:
	.long 43, 44, 0xa34b, 0x96
	.long 0x51f, 0x520, 0x530, 0x540, 0xf0
halves:
	.long 0x11000001, 0x22000002, 0x33000003, -1, 0x44000004, 0x55000005

	.text
	.globl testkernel
	.type testkernel, @function
testkernel:
.Lkernel:
	.cfi_startproc
	LINE; ENTER
	SET(SCRATCH, 32); STORE_IN_SLOT(SCRATCH)
	LOAD_VECTOR(1, vectors)
	LOAD_VECTOR(2, vectors+16)
	LOAD_VECTOR(3, vectors+32)
	LOAD_VECTOR(4, vectors+48)
	LOAD_VECTOR(5, vectors+64)
	SET(R1, 7)
	SET(R2, 31)
	SET(R3, 41)
	SET(R4, 0xc12d)
	SET(R5, 0xe5)
	SET(R6, 61)
	SET(KEPT1, 71)
	SET(KEPT2, 72)
	LINE; SET(R0, 81) /* before moving */
.Lin_register:
	LINE; STORE_VECTOR(1, 0) /* all are live */
.Lcopying:
	STORE_VECTOR(2, 16)
	STORE_VECTOR(3, 32)
	STORE_VECTOR(4, 48)
	STORE_VECTOR(5, 64)
	STORE(R1, 80)
	STORE(R2, 84)
	STORE(R3, 88)
	STORE(R4, 92)
	STORE(R5, 96)
	STORE(R6, 100)
	LOAD_FROM_SLOT(SCRATCH); STORE(SCRATCH, 104)
	.irp slot, 0, 4, 8, 12, 16, 20, 24, 28, 32
	LOAD(SCRATCH, slots+\slot); STORE(SCRATCH, 108+\slot)
	.endr
	SET(SCRATCH, 82)
	LINE; STORE_IN_SLOT(SCRATCH) /* last in the register */
.Lon_stack:
	LINE; CALL(helper) /* the call */
.Lnowhere:
	LINE; STORE(KEPT1, 144) /* after the call */
	STORE(KEPT2, 148)
	LEAVE
	ret
	.cfi_endproc
.Lkernel_end:
	.size testkernel, . - testkernel

/* It saves KEPT1, leaves KEPT2 alone, and loses R1 and R2. */
	.type helper, @function
helper:
	.cfi_startproc
	LINE; SAVE_KEPT1
	.cfi_undefined R1
	.cfi_undefined R2
	SET(KEPT1, -1)
	SET(R1, -1)
	SET(R2, -1)
	LINE; RESTORE_KEPT1 /* in the helper */
	ret
	.cfi_endproc
.Lhelper_end:
	.size helper, . - helper

	unit __FILE__, .Lkernel, .Lhelper_end
	BASE(uchar, 8, 1)
	BASE(short, 5, 2)
	BASE(int, 5, 4)
	BASE(ulong, 7, 8)
	BASE(float, 4, 4)
	VECTOR(uchar2, uchar, 2)
	VECTOR(uchar4, uchar, 4)
	VECTOR(short4, short, 4)
	VECTOR(int2, int, 2)
	VECTOR(int4, int, 4)
	VECTOR(int8, int, 8)
	VECTOR(ulong2, ulong, 2)
	VECTOR(float2, float, 2)
.Ltype_pointer:
	.byte 8; TYPE(int)
.Ltype_item:
	.byte 6; .asciz "item"; .byte 32
	MEMBER(id, int, 0)
	MEMBER(target, pointer, 8)
	MEMBER(where, float2, 16)
	MEMBER(real, pointer, 24)
	.byte 0
.Ltype_row:
	.byte 6; .asciz "row"; .byte 20
	MEMBER(before, int, 0)
	MEMBER(middle, int, 4)
	MEMBER(across, int2, 8)
	MEMBER(after, int, 16)
	.byte 0

	FUNCTION(testkernel, .Lkernel, .Lkernel_end)
	VARIABLE(scalar, int, REGISTER(R1))
	VARIABLE(small, uchar, REGISTER(R5))
	VARIABLE(lanes, int4, REGISTER(V(1)))
	VARIABLE(pair, float2, REGISTER(V(2)))
	VARIABLE(wide, int8, REGISTER(V(3)); PIECE(16); REGISTER(V(4)); PIECE(16))
	VARIABLE(second_byte, uchar, REGISTER(R4); BITS(8, 8))
	VARIABLE(upper, short4, REGISTER(V(5)); BITS(64, 64))
	VARIABLE(scattered, int4, REGISTER(R2); PIECE(4); STACK(-32); PIECE(4); CONSTANT(33); PIECE(4);
		 LITERAL(4, 34); PIECE(4))
	VARIABLE(partial, int4, REGISTER(R3); PIECE(4); PIECE(4); MEMORY(slots); PIECE(8))
	VARIABLE(bytes, uchar4, REGISTER(R4); BITS(8, 4); MEMORY(slots + 8); BITS(8, 4);
		 CONSTANT(0x1563); BITS(8, 4); LITERAL(4, 0x1783); BITS(8, 4))
	VARIABLE(nibbles, uchar2, REGISTER(R5); BITS(4, 0); MEMORY(slots + 12); BITS(8, 0);
		 MEMORY(slots + 13); BITS(4, 0))
	VARIABLE(shifted, int4, MEMORY(slots + 16); BITS(128, 4))
	VARIABLE(constants, int4, CONSTANT(0x5c0000005b); PIECE(8); LITERAL(8, 93, 94); PIECE(8))
	VARIABLE(folded, int, CONSTANT(99))
	VARIABLE(literal, int2, LITERAL(8, 97, 98))
	VARIABLE(doubled, int, TWICE(R1))
	VARIABLE(gone, int4, )
	VARIABLE(item, item, REGISTER(R6); PIECE(4); PIECE(4); POINTER_TO(.Lvariable_wide, 4); PIECE(8);
		 REGISTER(V(2)); PIECE(8); MEMORY(.Lreal_pointer); PIECE(8))
	VARIABLE(row, row, MEMORY(halves); PIECE(12); MEMORY(halves + 16); PIECE(8))
	VARIABLE(shifted_row, row, MEMORY(halves); BITS(160, 4))
	VARIABLE(short_row, row, MEMORY(halves); PIECE(12))
	VARIABLE(cut_short, int4, REGISTER(R3); PIECE(4))
	VARIABLE(into_literal, pointer, POINTER_TO(.Lvariable_literal, 4))
	VARIABLE(into_memory, pointer, POINTER_TO(.Lvariable_stored, 4))
	VARIABLE(to_folded, pointer, POINTER_TO(.Lvariable_folded, 0))
	VARIABLE(to_scalar, pointer, POINTER_TO(.Lvariable_scalar, 0))
	VARIABLE(stored, int2, MEMORY(slots))
	VARIABLE(kept, int, REGISTER(KEPT1))
	VARIABLE(both_kept, int2, REGISTER(KEPT1); PIECE(4); REGISTER(KEPT2); PIECE(4))
	VARIABLE(half_kept, int2, REGISTER(R2); PIECE(4); REGISTER(KEPT2); PIECE(4))
	VARIABLE(long_kept, ulong2, REGISTER(KEPT1); PIECE(8); REGISTER(KEPT2); PIECE(8))
	VARIABLE(long_lost, ulong2, REGISTER(KEPT2); PIECE(8); REGISTER(R2); PIECE(8))
	VARIABLE(all_lost, uchar4, REGISTER(R2))
	VARIABLE(bits_lost, uchar2, REGISTER(R2); BITS(8, 4); REGISTER(KEPT2); BITS(8, 0))
	VARIABLE(last_lost, int4, MEMORY(slots); PIECE(4); CONSTANT(2); PIECE(4); LITERAL(4, 3); PIECE(4);
		 PIECE(4))
	.byte 11; .asciz "moving"; TYPE(int); .long .Lmoving
	.byte 0

	FUNCTION(helper, helper, .Lhelper_end)
	VARIABLE(own, int, REGISTER(KEPT1))
	.byte 0
	.byte 0
.Lunit_end:

	.data
.Lreal_pointer:
	.quad slots

/* An empty range says nothing. The next counts from the unit's start, and the last has a base of its
   own. DWARF 5 can also do without a base, as it does for the second half of the first range. */
#if DWARF_VERSION == 5
	.section .debug_loclists
	.long .Llists_end - . - 4; .short 5; .byte 8, 0; .long 0
.Lmoving:
	.byte 4; .uleb128 .Lin_register - .Lkernel, .Lin_register - .Lkernel; .byte 2; REGISTER(R1)
	.byte 4; .uleb128 .Lin_register - .Lkernel, .Lcopying - .Lkernel; .byte 2; REGISTER(R0)
	.byte 8; .quad .Lcopying; .uleb128 .Lon_stack - .Lcopying; .byte 2; REGISTER(R0)
	.byte 6; .quad .Lon_stack
	.byte 4; .uleb128 0, .Lnowhere - .Lon_stack; .byte 2; STACK(-32)
	.byte 0
.Llists_end:
#else
	.section .debug_loc
.Lmoving:
	.quad .Lin_register - .Lkernel, .Lin_register - .Lkernel; .short 2; REGISTER(R1)
	.quad .Lin_register - .Lkernel, .Lon_stack - .Lkernel; .short 2; REGISTER(R0)
	.quad -1, .Lon_stack
	.quad 0, .Lnowhere - .Lon_stack; .short 2; STACK(-32)
	.quad 0, 0
#endif
