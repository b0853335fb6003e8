/* For the kernels in this folder, whose DWARF is written out. DWARF_VERSION is 4 or 5. */

#ifdef __aarch64__
#include "aarch64.inc"
#else
#include "x86_64.inc"
#endif

#define LINE .loc 1 __LINE__

	.section .debug_line
.Llines:
	.section .note.GNU-stack

/* Location operators. */
#define REGISTER(number) .byte 0x90, number
#define MEMORY(address) .byte 0x03; .quad address
#define STACK(offset) .byte 0x91; .sleb128 offset
#define CONSTANT(number) .byte 0x10; .uleb128 number; .byte 0x9f
#define LITERAL(size, ...) .byte 0x9e, size; .long __VA_ARGS__
#define TWICE(number) .byte 0x92, number, 0, 0x32, 0x1e, 0x9f
#define POINTER_TO(entry, offset) .byte 0xf2; .long entry; .sleb128 offset
#define PIECE(size) .byte 0x93, size
#define BITS(size, offset) .byte 0x9d; .uleb128 size, offset

/* Entries. Each begins with the number of its abbreviation. */
#define TYPE(name) .long .Ltype_##name - .Lunit
#define BASE(name, encoding, size) .Ltype_##name: .byte 2; .asciz #name; .byte encoding, size
#define VECTOR(name, element, lanes) \
	1: .byte 3; TYPE(element); .byte 4, lanes, 0; \
	.Ltype_##name: .byte 5; .asciz #name; .long 1b - .Lunit
#define MEMBER(name, type, offset) .byte 7; .asciz #name; TYPE(type); .byte offset
#define FUNCTION(name, start, end) .byte 9; .asciz #name; .quad start, end; .byte 1, 0x9c
#define VARIABLE(name, type, ...) \
	.Lvariable_##name: .byte 10; .asciz #name; TYPE(type); .byte 2f - 1f; 1: __VA_ARGS__; 2:

	.section .debug_abbrev
.Labbreviations:
	.uleb128 1, 0x11, 1,  0x03, 0x08,  0x13, 0x0b,  0x11, 0x01,  0x12, 0x01,  0x10, 0x17,  0, 0 /* unit */
	.uleb128 2, 0x24, 0,  0x03, 0x08,  0x3e, 0x0b,  0x0b, 0x0b,  0, 0 /* base type */
	.uleb128 3, 0x01, 1,  0x2107, 0x19,  0x49, 0x13,  0, 0 /* vector */
	.uleb128 4, 0x21, 0,  0x37, 0x0b,  0, 0 /* its lanes */
	.uleb128 5, 0x16, 0,  0x03, 0x08,  0x49, 0x13,  0, 0 /* typedef */
	.uleb128 6, 0x13, 1,  0x03, 0x08,  0x0b, 0x0b,  0, 0 /* struct */
	.uleb128 7, 0x0d, 0,  0x03, 0x08,  0x49, 0x13,  0x38, 0x0b,  0, 0 /* member */
	.uleb128 8, 0x0f, 0,  0x49, 0x13,  0, 0 /* pointer */
	.uleb128 9, 0x2e, 1,  0x03, 0x08,  0x11, 0x01,  0x12, 0x01,  0x40, 0x18,  0, 0 /* function */
	.uleb128 10, 0x34, 0,  0x03, 0x08,  0x49, 0x13,  0x02, 0x18,  0, 0 /* variable */
	.uleb128 11, 0x34, 0,  0x03, 0x08,  0x49, 0x13,  0x02, 0x17,  0, 0 /* one with a location list */
	.uleb128 12, 0x2e, 0,  0x03, 0x08,  0x20, 0x0b,  0, 0 /* function that is inlined */
	.uleb128 13, 0x1d, 1,  0x31, 0x13,  0x58, 0x0b,  0x59, 0x05,  0x11, 0x01,  0x12, 0x01,  0, 0 /* copy */
	.uleb128 14, 0x1d, 1,  0x31, 0x13,  0x58, 0x0b,  0x59, 0x05,  0x55, 0x17,  0, 0 /* copy in parts */
	.uleb128 15, 0x0b, 1,  0x11, 0x01,  0x12, 0x01,  0, 0 /* block */
	.byte 0

/* The head of a unit in the language OpenCL. Its entries follow, and then the label .Lunit_end. */
	.macro unit name, start, end
	.section .debug_info
.Lunit:
	.long .Lunit_end - . - 4
	.short DWARF_VERSION
#if DWARF_VERSION == 5
	.byte 1, 8; .long .Labbreviations
#else
	.long .Labbreviations; .byte 8
#endif
	.byte 1; .asciz "\name"; .byte 0x15 /* OpenCL */; .quad \start, \end; .long .Llines
	.endm
