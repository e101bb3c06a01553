// Linked just after the user's code, so that its variables precede these.
extern "C" {
alignas(64) char hg_data_end[64] = {1};
alignas(64) char hg_bss_end[64];
}
