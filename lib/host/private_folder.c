#define _GNU_SOURCE
#include "private_folder.h"

#include "internal.h"

#include <glob.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_private_folder(const char* path) {
  struct stat status;
  return lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
         (status.st_mode & 077) == 0;
}

static char* first_private_match(const char* pattern) {
  glob_t matches;
  char* found = NULL;
  if (glob(pattern, 0, NULL, &matches) != 0)
    return NULL;
  for (size_t at = 0; at < matches.gl_pathc && !found; ++at)
    if (is_private_folder(matches.gl_pathv[at]))
      found = strdup(matches.gl_pathv[at]);
  globfree(&matches);
  return found;
}

/* Another user can take any name that is known beforehand, but not a random one. */
static char* folder_with_random_name(const char* usual) {
  char* name = cldbg_format(NULL, "%s-??????", usual);
  if (!name)
    return NULL;
  char* found = first_private_match(name);
  if (!found) {
    memset(name + strlen(usual) + 1, 'X', 6);
    found = mkdtemp(name) ? strdup(name) : NULL;
  }
  free(name);
  return found;
}

char* cldbg_private_folder(const char* prefix) {
  char* usual = cldbg_format(NULL, "%s-%ju", prefix, (uintmax_t)geteuid());
  if (!usual || mkdir(usual, 0700) == 0 || is_private_folder(usual))
    return usual;
  char* other = folder_with_random_name(usual);
  free(usual);
  return other;
}
