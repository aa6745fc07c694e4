/* SPDX-License-Identifier: MIT */
/* Prints data that has symbols among its code, or that claims to be code. */
#include "check.h"

#define TABLE(section, name, type)                                                                 \
	extern const char(name)[];                                                                 \
	__asm__(".pushsection " section "; .globl " #name "; " type "\n" #name ": .asciz \"" #name \
		"\"; .size " #name ", .-" #name "; .popsection");

TABLE(".text", object_in_text, ".type object_in_text, @object")
TABLE(".text", label_in_text, "")
TABLE(".text", function_in_text, ".type function_in_text, @function")
TABLE(".rodata", function_in_rodata, ".type function_in_rodata, @function")
TABLE(".data", function_in_data, ".type function_in_data, @function")

/* It ends as a function would. */
extern const char in_object[];
__asm__(".pushsection .text; .type object, @object; .type in_object, @function\n"
	"object: .byte 1; in_object: .byte 65, 0, 0xc3\n"
	".size object, .-object; .size in_object, .-in_object; .popsection");

/* Code with neither a size nor unwind information. */
int bare(void);
__asm__(".pushsection .text; .type bare, @function; bare: movl $7, %eax; ret; .popsection");

int main(void)
{
	return printf("%s %s %s %s %s %s %d\n", object_in_text, label_in_text, function_in_text,
		      function_in_rodata, function_in_data, in_object, bare()) < 0;
}
