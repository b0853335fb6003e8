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
	LINE; push %rbx
	.cfi_adjust_cfa_offset 8
	.cfi_offset rbx, -16
	push %r12
	.cfi_adjust_cfa_offset 8
	.cfi_offset r12, -24
	push $32
	.cfi_adjust_cfa_offset 8
	movaps vectors(%rip), %xmm1
	movaps vectors+16(%rip), %xmm2
	movaps vectors+32(%rip), %xmm3
	movaps vectors+48(%rip), %xmm4
	movaps vectors+64(%rip), %xmm5
	mov $7, %esi
	mov $31, %ecx
	mov $41, %edx
	mov $0xc12d, %r8d
	mov $0xe5, %r9d
	mov $61, %r10d
	mov $71, %ebx
	mov $72, %r12d
	LINE; mov $81, %eax /* before moving */
.Lin_register:
	LINE; movups %xmm1, (%rdi) /* all are live */
.Lcopying:
	movups %xmm2, 16(%rdi)
	movups %xmm3, 32(%rdi)
	movups %xmm4, 48(%rdi)
	movups %xmm5, 64(%rdi)
	.set offset, 80
	.irp register, esi, ecx, edx, r8d, r9d, r10d
	mov %\register, offset(%rdi)
	.set offset, offset + 4
	.endr
	mov (%rsp), %r11d
	mov %r11d, 104(%rdi)
	.irp slot, 0, 4, 8, 12, 16, 20, 24, 28, 32
	mov slots+\slot(%rip), %r11d
	mov %r11d, 108+\slot(%rdi)
	.endr
	LINE; movl $82, (%rsp) /* last in the register */
.Lon_stack:
	LINE; call helper /* the call */
.Lnowhere:
	LINE; mov %ebx, 144(%rdi) /* after the call */
	mov %r12d, 148(%rdi)
	pop %rax
	.cfi_adjust_cfa_offset -8
	pop %r12
	.cfi_adjust_cfa_offset -8
	pop %rbx
	.cfi_adjust_cfa_offset -8
	ret
	.cfi_endproc
.Lkernel_end:
	.size testkernel, . - testkernel

/* It saves rbx, leaves r12 alone, and loses rsi and rcx. */
	.type helper, @function
helper:
	.cfi_startproc
	LINE; push %rbx
	.cfi_adjust_cfa_offset 8
	.cfi_offset rbx, -16
	.cfi_undefined rsi
	.cfi_undefined rcx
	mov $-1, %ebx
	mov $-1, %esi
	mov $-1, %ecx
	LINE; pop %rbx /* in the helper */
	.cfi_adjust_cfa_offset -8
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
	VARIABLE(scalar, int, REGISTER(RSI))
	VARIABLE(small, uchar, REGISTER(R9))
	VARIABLE(lanes, int4, REGISTER(XMM(1)))
	VARIABLE(pair, float2, REGISTER(XMM(2)))
	VARIABLE(wide, int8, REGISTER(XMM(3)); PIECE(16); REGISTER(XMM(4)); PIECE(16))
	VARIABLE(second_byte, uchar, REGISTER(R8); BITS(8, 8))
	VARIABLE(upper, short4, REGISTER(XMM(5)); BITS(64, 64))
	VARIABLE(scattered, int4, REGISTER(RCX); PIECE(4); STACK(-32); PIECE(4); CONSTANT(33); PIECE(4);
		 LITERAL(4, 34); PIECE(4))
	VARIABLE(partial, int4, REGISTER(RDX); PIECE(4); PIECE(4); MEMORY(slots); PIECE(8))
	VARIABLE(bytes, uchar4, REGISTER(R8); BITS(8, 4); MEMORY(slots + 8); BITS(8, 4);
		 CONSTANT(0x1563); BITS(8, 4); LITERAL(4, 0x1783); BITS(8, 4))
	VARIABLE(nibbles, uchar2, REGISTER(R9); BITS(4, 0); MEMORY(slots + 12); BITS(8, 0);
		 MEMORY(slots + 13); BITS(4, 0))
	VARIABLE(shifted, int4, MEMORY(slots + 16); BITS(128, 4))
	VARIABLE(constants, int4, CONSTANT(0x5c0000005b); PIECE(8); LITERAL(8, 93, 94); PIECE(8))
	VARIABLE(folded, int, CONSTANT(99))
	VARIABLE(literal, int2, LITERAL(8, 97, 98))
	VARIABLE(doubled, int, TWICE(RSI))
	VARIABLE(gone, int4, )
	VARIABLE(item, item, REGISTER(R10); PIECE(4); PIECE(4); POINTER_TO(.Lvariable_wide, 4); PIECE(8);
		 REGISTER(XMM(2)); PIECE(8); MEMORY(.Lreal_pointer); PIECE(8))
	VARIABLE(row, row, MEMORY(halves); PIECE(12); MEMORY(halves + 16); PIECE(8))
	VARIABLE(shifted_row, row, MEMORY(halves); BITS(160, 4))
	VARIABLE(short_row, row, MEMORY(halves); PIECE(12))
	VARIABLE(cut_short, int4, REGISTER(RDX); PIECE(4))
	VARIABLE(into_literal, pointer, POINTER_TO(.Lvariable_literal, 4))
	VARIABLE(into_memory, pointer, POINTER_TO(.Lvariable_stored, 4))
	VARIABLE(to_folded, pointer, POINTER_TO(.Lvariable_folded, 0))
	VARIABLE(to_scalar, pointer, POINTER_TO(.Lvariable_scalar, 0))
	VARIABLE(stored, int2, MEMORY(slots))
	VARIABLE(kept, int, REGISTER(RBX))
	VARIABLE(both_kept, int2, REGISTER(RBX); PIECE(4); REGISTER(R12); PIECE(4))
	VARIABLE(half_kept, int2, REGISTER(RCX); PIECE(4); REGISTER(R12); PIECE(4))
	VARIABLE(long_kept, ulong2, REGISTER(RBX); PIECE(8); REGISTER(R12); PIECE(8))
	VARIABLE(long_lost, ulong2, REGISTER(R12); PIECE(8); REGISTER(RCX); PIECE(8))
	VARIABLE(all_lost, uchar4, REGISTER(RCX))
	VARIABLE(bits_lost, uchar2, REGISTER(RCX); BITS(8, 4); REGISTER(R12); BITS(8, 0))
	VARIABLE(last_lost, int4, MEMORY(slots); PIECE(4); CONSTANT(2); PIECE(4); LITERAL(4, 3); PIECE(4);
		 PIECE(4))
	.byte 11; .asciz "moving"; TYPE(int); .long .Lmoving
	.byte 0

	FUNCTION(helper, helper, .Lhelper_end)
	VARIABLE(own, int, REGISTER(RBX))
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
	.byte 4; .uleb128 .Lin_register - .Lkernel, .Lin_register - .Lkernel; .byte 2; REGISTER(RSI)
	.byte 4; .uleb128 .Lin_register - .Lkernel, .Lcopying - .Lkernel; .byte 2; REGISTER(RAX)
	.byte 8; .quad .Lcopying; .uleb128 .Lon_stack - .Lcopying; .byte 2; REGISTER(RAX)
	.byte 6; .quad .Lon_stack
	.byte 4; .uleb128 0, .Lnowhere - .Lon_stack; .byte 2; STACK(-32)
	.byte 0
.Llists_end:
#else
	.section .debug_loc
.Lmoving:
	.quad .Lin_register - .Lkernel, .Lin_register - .Lkernel; .short 2; REGISTER(RSI)
	.quad .Lin_register - .Lkernel, .Lon_stack - .Lkernel; .short 2; REGISTER(RAX)
	.quad -1, .Lon_stack
	.quad 0, .Lnowhere - .Lon_stack; .short 2; STACK(-32)
	.quad 0, 0
#endif
