#include "textflag.h"

// This uses only SSE2, which every amd64 processor has.

// SIXTEEN sets a bit of r for each of the 16 bytes at offset(SI) that equals X0's.
#define SIXTEEN(offset, r) \
	MOVOU    offset(SI), X1; \
	PCMPEQB  X0, X1;         \
	PMOVMSKB X1, r

// func findInSpans(found []Set, text []byte, b byte)
TEXT ·findInSpans(SB), NOSPLIT, $0-49
	MOVQ    found_base+0(FP), DI
	MOVQ    found_len+8(FP), CX
	MOVQ    text_base+24(FP), SI
	MOVBLZX b+48(FP), AX
	IMULL   $0x01010101, AX
	MOVL    AX, X0
	PSHUFL  $0, X0, X0
	JMP     check

span:
	SIXTEEN(0, AX)
	SIXTEEN(16, BX)
	SIXTEEN(32, DX)
	SIXTEEN(48, R8)
	MOVW AX, 0(DI)
	MOVW BX, 2(DI)
	MOVW DX, 4(DI)
	MOVW R8, 6(DI)
	ADDQ $64, SI
	ADDQ $8, DI

check:
	DECQ CX
	JGE  span
	RET
