// Linked just before the user's code. The linker keeps its inputs in order, so that code's variables follow these.
extern "C" {
alignas(64) char hg_data_begin[64] = {1};
alignas(64) char hg_bss_begin[64];
}
