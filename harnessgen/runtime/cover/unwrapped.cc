// What the linker's --wrap would define. AUSTIN's link command has no such flags.
#define FORWARD(name) ".globl __real_" #name "; __real_" #name ": jmp " #name "@PLT\n"

asm(".text\n" FORWARD(abort) FORWARD(__assert_fail) FORWARD(_exit) FORWARD(malloc) FORWARD(calloc) FORWARD(realloc)
        FORWARD(free) FORWARD(fclose));
