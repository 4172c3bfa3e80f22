// Sends this file's calls of memcpy and its kin to the hooks. That includes the calls which the
// compiler makes up, as Clang does for every copy of a struct. Newer Clangs do this themselves.
#pragma once

#if defined(EMULATOR_INSTRUMENTED) && defined(__ELF__)
__asm__(
    ".set memcpy, __tsan_memcpy\n"
    ".set memmove, __tsan_memmove\n"
    ".set memset, __tsan_memset");
#endif
