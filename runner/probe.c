/* Prints "KEY VALUE" lines about the chosen device and its runtime, for the test library. */
#include "lib/host/cldbg_host.h"

#include <stdio.h>
#include <stdlib.h>

/* Frees VALUE. */
static void print_fact(const char* key, char* value) {
  printf("%s %s\n", key, value ? value : "");
  free(value);
}

int main(void) {
  cldbg_error error;
  cldbg_device_choice choice;
  cl_device_id device =
      cldbg_choice_from_environment(&choice, &error) ? cldbg_choose_device(&choice, &error) : NULL;
  if (!device) {
    fprintf(stderr, "%s\n", error.message);
    return 2;
  }
  const cldbg_profile* profile = cldbg_device_profile(device);
  cl_bool images = CL_FALSE;
  clGetDeviceInfo(device, CL_DEVICE_IMAGE_SUPPORT, sizeof images, &images, NULL);

  printf("name %s\n", profile->name);
  print_fact("version", cldbg_runtime_version(device, NULL));
  print_fact("device", cldbg_device_string(device, CL_DEVICE_NAME, NULL));
  print_fact("extensions", cldbg_device_string(device, CL_DEVICE_EXTENSIONS, NULL));
  printf("images %d\n", images == CL_TRUE);
  printf("runs_on_host %d\n", profile->runs_on_host);
  printf("serial_environment %s\n", profile->serial_environment);
  printf("kernel_objects %s\n", profile->kernel_objects);
  return 0;
}
