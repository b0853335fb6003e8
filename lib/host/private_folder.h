/* Not installed. */
#ifndef CLDBG_HOST_PRIVATE_FOLDER_H
#define CLDBG_HOST_PRIVATE_FOLDER_H

#ifdef __cplusplus
extern "C" {
#endif

/* A folder that only this user can enter, and that later calls find again: PREFIX-UID or, if that
   name is taken by something else, PREFIX-UID-XXXXXX. The caller frees the name. On failure it
   returns NULL and sets errno. */
char* cldbg_private_folder(const char* prefix);

#ifdef __cplusplus
}
#endif

#endif
