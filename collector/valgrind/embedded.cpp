#include "collector/valgrind/embedded.hpp"

#include "stats/io/embed.hpp"

// A program that can count has all the text that tells a suite or marked regions. This note says
// that it is neither; `ElfFile::is_tallygrind` reads it.
__asm__(
    ".pushsection .note.tallygrind, \"\", %note\n.balign 4\n.long 11, 0, 1\n.asciz "
    "\"tallygrind\"\n.balign 4\n.popsection");

TALLYGRIND_EMBED(launcher_program, BUILT_FOLDER "/tallygrind_launcher")
