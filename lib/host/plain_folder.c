#define _GNU_SOURCE
#include "internal.h"
#include "private_folder.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* In one step, as other jobs may be using the link. */
static bool point_link(const char* link, const char* target, cldbg_error* error) {
  char* partial = cldbg_format(error, "%s.%d", link, (int)gettid());
  if (!partial)
    return false;
  unlink(partial);
  const bool made =
      (symlink(target, partial) == 0 && rename(partial, link) == 0) ||
      cldbg_fail(error, CL_INVALID_VALUE, "%s: cannot create: %s", link, strerror(errno));
  free(partial);
  return made;
}

/* The link stays and keeps its name: debug information and kernel caches refer to it. */
char* cldbg_plain_folder(const char* folder, cldbg_error* error) {
  if (!strpbrk(folder, " \t\n\"'\\"))
    return cldbg_format(error, "%s", folder);
  struct stat status;
  char* target = realpath(folder, NULL);
  if (!target || stat(target, &status) != 0) {
    cldbg_fail(error, CL_INVALID_VALUE, "%s: %s", folder, strerror(errno));
    free(target);
    return NULL;
  }
  /* Whoever could write there could choose the headers of our kernels. */
  char* links = cldbg_private_folder("/tmp/cldbg-folders");
  char* link = NULL;
  if (links)
    link = cldbg_format(error, "%s/%jx-%jx", links, (uintmax_t)status.st_dev,
                        (uintmax_t)status.st_ino);
  else
    cldbg_fail(error, CL_INVALID_VALUE, "/tmp: cannot create a folder: %s", strerror(errno));
  if (link && !point_link(link, target, error)) {
    free(link);
    link = NULL;
  }
  free(links);
  free(target);
  return link;
}
