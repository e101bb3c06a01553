	.intel_syntax noprefix
	.macro LOOKUP into, index
	movzx	\into, byte ptr [rdi + \index]
	.endm

	.text
	.globl	handwritten
	.type	handwritten, @function
handwritten:
	mov	ecx, 3
	and	esi, 15
1:
	.rept	12
	add	dl, byte ptr [rdi + rcx]
	.endr
	loop	1b
	LOOKUP	eax, rsi
	.byte	0x02, 0x04, 0x37	/* add al, [rdi + rsi] */
	mov	rcx, rsi
	mov	rsi, rdi
	.byte	0xf3
	lodsb
	.byte	0xf3, 0xc3
	.size	handwritten, . - handwritten
	.long	0x0f0f0f0f
	.section .note.GNU-stack, "", @progbits
