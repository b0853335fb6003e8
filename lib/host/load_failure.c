/* A loader passes over a runtime that cannot be loaded, and does not say why. */
#define _GNU_SOURCE
#include "internal.h"

#include <dirent.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static bool ends_with(const char* text, const char* ending) {
  return strlen(text) >= strlen(ending) &&
         strcmp(text + strlen(text) - strlen(ending), ending) == 0;
}

static const char* failure_of_library(const char* name) {
  return *name && !dlopen(name, RTLD_LAZY) ? dlerror() : NULL;
}

static const char* failure_of_icd_file(const char* file) {
  char* name = cldbg_read_file(file, NULL, NULL);
  if (!name)
    return NULL;
  name[strcspn(name, "\n")] = '\0';
  const char* failure = ends_with(name, "\r") ? "an .icd file's line ends in CRLF, and the OpenCL "
                                                "loader takes the CR for a part of the name"
                                              : failure_of_library(name);
  free(name);
  return failure;
}

const char* cldbg_load_failure(void) {
  const char* vendors = getenv("OCL_ICD_VENDORS");
  if (!vendors || !*vendors)
    vendors = "/etc/OpenCL/vendors";
  if (ends_with(vendors, ".icd"))
    return failure_of_icd_file(vendors);
  DIR* folder = opendir(vendors);
  if (!folder) /* ocl-icd also takes a library there. */
    return strstr(vendors, ".so") ? failure_of_library(vendors) : NULL;
  const char* failure = NULL;
  for (const struct dirent* entry; !failure && (entry = readdir(folder));) {
    char* file = cldbg_format(NULL, "%s/%s", vendors, entry->d_name);
    if (file && ends_with(file, ".icd"))
      failure = failure_of_icd_file(file);
    free(file);
  }
  closedir(folder);
  return failure;
}
