/* The interpreter of ARM64 programs. QEMU's default processor has cache lines of a size that
   Valgrind refuses, and measured programs get no variable that could choose another. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Of two values of a variable, QEMU before 8.1 passes on the last, where programs read the first. */
static void drop_later_values(char** variables) {
  char** end = variables;
  for (char** next = variables; *next != NULL; ++next) {
    const size_t length = strcspn(*next, "=") + 1;
    char** earlier = variables;
    while (earlier != end && strncmp(*earlier, *next, length) != 0) ++earlier;
    if (earlier == end) *end++ = *next;
  }
  *end = NULL;
}

int main(int argc, char** argv, char** variables) {
  drop_later_values(variables);
  char** const words = calloc((size_t)argc + 3, sizeof *words);
  if (words == NULL) return 127;
  memcpy(words + 2, argv, (size_t)argc * sizeof *words);
  words[0] = "/usr/bin/qemu-aarch64-static";
  words[1] = "-cpu";
  words[2] = "neoverse-n1";
  return execv(words[0], words);
}
