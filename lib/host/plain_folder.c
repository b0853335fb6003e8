#define _GNU_SOURCE
#include "internal.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Whoever could write there could choose the headers of our kernels. */
static bool make_private_folder(const char* path, cldbg_error* error) {
  struct stat status;
  if ((mkdir(path, 0700) != 0 && errno != EEXIST) || lstat(path, &status) != 0)
    return cldbg_fail(error, CL_INVALID_VALUE, "%s: cannot create: %s", path, strerror(errno));
  return (S_ISDIR(status.st_mode) && status.st_uid == geteuid() && !(status.st_mode & 077)) ||
         cldbg_fail(error, CL_INVALID_VALUE, "%s: is not a private folder of this user", path);
}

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
  char links[64];
  snprintf(links, sizeof links, "/tmp/cldbg-folders-%ju", (uintmax_t)geteuid());
  char* link =
      cldbg_format(error, "%s/%jx-%jx", links, (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
  if (link && !(make_private_folder(links, error) && point_link(link, target, error))) {
    free(link);
    link = NULL;
  }
  free(target);
  return link;
}
