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

char* cldbg_name_source(const char* path, const char* text, cldbg_error* error) {
  char* escaped = cldbg_allocate(strlen(path), sizeof "\\000", error);
  if (!escaped)
    return NULL;
  char* end = escaped;
  for (const unsigned char* at = (const unsigned char*)path; *at; ++at) {
    /* '?' could begin a trigraph, and other bytes need not be valid UTF-8. */
    if (*at < ' ' || *at > '~' || strchr("\"\\?", *at))
      end += sprintf(end, "\\%03o", *at);
    else
      *end++ = (char)*at;
  }
  if (strncmp(text, "\xef\xbb\xbf", 3) == 0)
    text += 3;
  char* source = cldbg_format(error, "#line 1 \"%s\"\n%s\n", escaped, text);
  free(escaped);
  return source;
}
