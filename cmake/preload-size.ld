/* The measured program's libraries are loaded after the preloaded one, and their addresses can
   change a count. So it is padded to the size that it had in the first release, on x86-64 and on
   ARM64 with its larger pages. The padding joins .bss, as Valgrind 3.19 reads no symbols from a
   library with two writable segments. */
SECTIONS {
  .padding : { . = ABSOLUTE(CONSTANT(MAXPAGESIZE) == 0x10000 ? 0x23b400 : 0x22b400); }
} INSERT AFTER .bss;
