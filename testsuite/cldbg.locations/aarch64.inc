/* What x86_64.inc describes, for AArch64. */

#define R0 9
#define R1 1
#define R2 2
#define R3 3
#define R4 4
#define R5 5
#define R6 6
#define SCRATCH 11
#define KEPT1 19
#define KEPT2 20
#define V(number) (64 + number)

#define WORD(register) w##register

#define SET(register, value) mov WORD(register), value
#define ADD(register, value) add WORD(register), WORD(register), value
#define DOUBLE(register) add WORD(register), WORD(register), WORD(register)
#define LOAD(register, address) adrp x12, address; ldr WORD(register), [x12, :lo12:address]
#define LOAD_VECTOR(number, address) adrp x12, address; ldr q##number, [x12, :lo12:address]
#define STORE(register, offset) str WORD(register), [x0, offset]
#define STORE_VECTOR(number, offset) str q##number, [x0, offset]
#define CALL(function) bl function

#define ENTER \
	sub sp, sp, 32; .cfi_adjust_cfa_offset 32; \
	str x30, [sp, 24]; .cfi_offset 30, -8; \
	stp x20, x19, [sp, 8]; .cfi_offset KEPT1, -16; .cfi_offset KEPT2, -24
#define LEAVE \
	ldp x20, x19, [sp, 8]; \
	ldr x30, [sp, 24]; \
	add sp, sp, 32; .cfi_adjust_cfa_offset -32; .cfi_restore 30, KEPT1, KEPT2
#define STORE_IN_SLOT(register) str WORD(register), [sp]
#define LOAD_FROM_SLOT(register) ldr WORD(register), [sp]

#define SAVE_KEPT1 str x19, [sp, -16]!; .cfi_adjust_cfa_offset 16; .cfi_offset KEPT1, -16
#define RESTORE_KEPT1 ldr x19, [sp], 16; .cfi_adjust_cfa_offset -16; .cfi_restore KEPT1
