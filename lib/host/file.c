#define _GNU_SOURCE
#include "internal.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Reads to the end, as a pipe does not know its size. Returns 0 or an errno value. */
static int read_stream(FILE* stream, char** content, size_t* length) {
  struct stat status;
  if (fstat(fileno(stream), &status) == 0 && (size_t)status.st_size > CLDBG_MAX_FILE_BYTES)
    return EFBIG;
  for (size_t capacity = 1 << 16; !feof(stream); capacity *= 2) {
    char* larger = realloc(*content, capacity + 2);
    if (!larger)
      return ENOMEM;
    *content = larger;
    *length += fread(larger + *length, 1, capacity + 1 - *length, stream);
    larger[*length] = '\0';
    if (ferror(stream))
      return errno;
    if (*length > CLDBG_MAX_FILE_BYTES)
      return EFBIG;
  }
  return 0;
}

char* cldbg_read_file(const char* path, size_t* size, cldbg_error* error) {
  char* content = NULL;
  size_t length = 0;
  FILE* stream = fopen(path, "rbe");
  const int failure = stream ? read_stream(stream, &content, &length) : errno;
  if (stream)
    fclose(stream);
  if (failure) {
    free(content);
    cldbg_fail(error, CL_INVALID_VALUE, "%s: cannot read: %s", path,
               failure == EFBIG ? "larger than the limit of 1 GiB" : strerror(failure));
    errno = failure;
    return NULL;
  }
  if (size)
    *size = length;
  return content;
}

/* The bytes of the UTF-8 character at TEXT, or 0 if it is ASCII or malformed. */
static size_t multibyte_length(const unsigned char* text) {
  if (text[0] < 0xc2 || text[0] > 0xf4)
    return 0;
  const size_t length = text[0] >= 0xf0 ? 4 : text[0] >= 0xe0 ? 3 : 2;
  unsigned code = text[0] & (0x7fU >> length);
  for (size_t at = 1; at < length; ++at) {
    if ((text[at] & 0xc0) != 0x80)
      return 0;
    code = code << 6 | (text[at] & 0x3f);
  }
  static const unsigned least[] = {0, 0, 0x80, 0x800, 0x10000};
  const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
  return code >= least[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

/* Intel's compiler decodes no escape in a #line directive, so only those that Clang needs are used:
   for the literal's own syntax, against trigraphs, and for bytes that are not UTF-8. */
char* cldbg_name_source(const char* path, const char* text, cldbg_error* error) {
  char* escaped = cldbg_allocate(strlen(path), sizeof "\\000", error);
  if (!escaped)
    return NULL;
  char* end = escaped;
  for (const unsigned char* at = (const unsigned char*)path; *at;) {
    const size_t length = multibyte_length(at);
    if (length > 0) {
      end = mempcpy(end, at, length);
      at += length;
    } else if (*at < ' ' || *at > '~' || strchr("\"\\", *at) || (at[0] == '?' && at[1] == '?')) {
      end += sprintf(end, "\\%03o", *at++);
    } else {
      *end++ = (char)*at++;
    }
  }
  if (strncmp(text, "\xef\xbb\xbf", 3) == 0)
    text += 3;
  char* source = cldbg_format(error, "#line 1 \"%s\"\n%s\n", escaped, text);
  free(escaped);
  return source;
}
