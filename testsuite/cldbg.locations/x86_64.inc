/* The registers and instructions of the kernels in this folder, for x86-64. aarch64.inc has the same. */

/* DWARF's numbers. A call may change the first group, and keeps the second. */
#define R0 0
#define R1 4
#define R2 2
#define R3 1
#define R4 8
#define R5 9
#define R6 10
#define SCRATCH 11
#define KEPT1 3
#define KEPT2 12
#define V(number) (17 + number)

#define WORD_0 %eax
#define WORD_1 %edx
#define WORD_2 %ecx
#define WORD_3 %ebx
#define WORD_4 %esi
#define WORD_8 %r8d
#define WORD_9 %r9d
#define WORD_10 %r10d
#define WORD_11 %r11d
#define WORD_12 %r12d
#define WORD(register) WORD_##register

#define SET(register, value) mov $(value), WORD(register)
#define ADD(register, value) add $(value), WORD(register)
#define DOUBLE(register) add WORD(register), WORD(register)
#define LOAD(register, address) mov address(%rip), WORD(register)
#define LOAD_VECTOR(number, address) movaps address(%rip), %xmm##number
/* These two write to the kernel's buffer. */
#define STORE(register, offset) mov WORD(register), offset(%rdi)
#define STORE_VECTOR(number, offset) movups %xmm##number, offset(%rdi)
#define CALL(function) call function

/* A frame saves both kept registers, and has a slot at 32 bytes below the CFA. */
#define ENTER \
	push %rbx; .cfi_adjust_cfa_offset 8; .cfi_offset KEPT1, -16; \
	push %r12; .cfi_adjust_cfa_offset 8; .cfi_offset KEPT2, -24; \
	push $0; .cfi_adjust_cfa_offset 8
#define LEAVE \
	pop %r11; .cfi_adjust_cfa_offset -8; \
	pop %r12; .cfi_adjust_cfa_offset -8; \
	pop %rbx; .cfi_adjust_cfa_offset -8
#define STORE_IN_SLOT(register) mov WORD(register), (%rsp)
#define LOAD_FROM_SLOT(register) mov (%rsp), WORD(register)

/* For a function that calls no other. */
#define SAVE_KEPT1 push %rbx; .cfi_adjust_cfa_offset 8; .cfi_offset KEPT1, -16
#define RESTORE_KEPT1 pop %rbx; .cfi_adjust_cfa_offset -8
