#include "harnessgen/cover/austin/commands.h"

int main(int argc, char** argv) { return harnessgen::cover::austin::TestRunner({argv + 1, argv + argc}); }
