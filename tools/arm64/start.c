/* The interpreter of ARM64 programs. QEMU's default processor has cache lines of a size that
   Valgrind refuses, and measured programs get no variable that could choose another. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char** argv) {
  char** const words = calloc((size_t)argc + 3, sizeof *words);
  if (words == NULL) return 127;
  memcpy(words + 2, argv, (size_t)argc * sizeof *words);
  words[0] = "/usr/bin/qemu-aarch64-static";
  words[1] = "-cpu";
  words[2] = "neoverse-n1";
  return execv(words[0], words);
}
