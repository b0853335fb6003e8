/* PoCL looks a program up in its cache by the preprocessed text, without comments and line
   markers. After an edit that only moves lines, or for a copy under another name, it would return
   the old debug information. The build options are part of that key, so they carry this digest. */
#define _GNU_SOURCE
#include "internal.h"
#include "scan.h"

#include <inttypes.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { most_headers = 1024 };

typedef struct {
  uint64_t value;
  const char* options;
  size_t header_count;
  struct {
    dev_t device;
    ino_t inode;
  } headers[most_headers];
} digest;

static void add_text(digest* sum, const char* text, const char* folder);

static void add_header(digest* sum, const char* folder, int folder_length, const char* name) {
  char* path = cldbg_format(NULL, "%.*s/%s", *name == '/' ? 0 : folder_length, folder, name);
  struct stat file;
  bool is_new =
      path && stat(path, &file) == 0 && S_ISREG(file.st_mode) && sum->header_count < most_headers;
  for (size_t at = 0; is_new && at < sum->header_count; ++at)
    is_new = sum->headers[at].device != file.st_dev || sum->headers[at].inode != file.st_ino;
  size_t size = 0;
  char* text = is_new ? cldbg_read_file(path, &size, NULL) : NULL;
  if (text) {
    sum->headers[sum->header_count].device = file.st_dev;
    sum->headers[sum->header_count++].inode = file.st_ino;
    add_text(sum, text, dirname(path));
  }
  free(text);
  free(path);
}

/* Every file that NAME could mean counts: one too many costs nothing. */
static void add_include(digest* sum, const char* name, const char* folder) {
  add_header(sum, folder, (int)strlen(folder), name);
  for (const char* at = sum->options; (at = strstr(at, "-I"));) {
    at += 2 + strspn(at + 2, " \"");
    add_header(sum, at, (int)strcspn(at, " \""), name);
  }
}

/* Comments after the last code move no line, so new checks there need no new build. */
static const char* end_of_code(const char* text) {
  const char* end = text;
  for (const char *at = text, *text_end = text + strlen(text); at < text_end;) {
    cldbg_piece_kind kind;
    at = cldbg_scan_piece(at, text_end, &kind);
    if (kind == CLDBG_PIECE_CODE || kind == CLDBG_PIECE_LITERAL)
      end = at;
  }
  return end;
}

static void add_text(digest* sum, const char* text, const char* folder) {
  for (const char *at = text, *end = end_of_code(text); at < end; ++at)
    sum->value = (sum->value ^ (unsigned char)*at) * UINT64_C(0x100000001b3); /* FNV-1a */
  for (const char* at = text; (at = strstr(at, "include"));) {
    at += strlen("include");
    at += strspn(at, " \t");
    char* name = *at == '"' || *at == '<' ? strndup(at + 1, strcspn(at + 1, "\">\n")) : NULL;
    if (name)
      add_include(sum, name, folder);
    free(name);
  }
}

char* cldbg_options_with_digest(const char* source, const char* options, cldbg_error* error) {
  digest sum = {.value = UINT64_C(0xcbf29ce484222325), .options = options};
  add_text(&sum, source, ".");
  return cldbg_format(error, "%s -D CLDBG_SOURCE_DIGEST=0x%016" PRIx64, options, sum.value);
}
