/* Text of either kind: `unit` is the size of a character, NARROW or WIDE, and always known.
   Lengths, limits and indices count characters. */

typedef int wchar_t;

enum { NARROW = 1, WIDE = 4, EOF = -1 };

size_t __heapmark_length(const void *text, size_t limit, int unit);
size_t __heapmark_farthest(const void *text, size_t limit, int unit);
size_t __heapmark_bytes(size_t count, int unit);
int __heapmark_character(const void *text, size_t index, int unit);
void __heapmark_set_character(void *text, size_t index, int unit, int character);
_Bool __heapmark_gives_up(size_t index, int character);
size_t __heapmark_some_index(const void *text, size_t first, size_t limit, int unit);
