/* cldbg-missing-symbols.so, which works round the known bug pocl/undefined-symbols.

   PoCL inlines each function that depends on the work-item into the kernel, and only there replaces
   these names. Without optimisation, PoCL 7 keeps the unused original too, so the kernel's shared
   object cannot be loaded unless the process defines them. No code that runs uses them. Their
   address is one that is never mapped, so that a use would crash and not give a wrong result. */

#define DEFINE(name) __asm__(".globl " #name "\n.set " #name ", 16")
#define DEFINE_XYZ(name)                                                                           \
  DEFINE(name##_x);                                                                                \
  DEFINE(name##_y);                                                                                \
  DEFINE(name##_z)

/* The lists WIFuncNameArray and WorkgroupVariablesArray of PoCL's lib/llvmopencl/LLVMUtils.cc. */
DEFINE(_Z12get_group_idj);
DEFINE(_Z12get_local_idj);
DEFINE(_Z12get_work_dimv);
DEFINE(_Z13get_global_idj);
DEFINE(_Z14get_local_sizej);
DEFINE(_Z14get_num_groupsj);
DEFINE(_Z15get_global_sizej);
DEFINE(_Z17get_global_offsetj);
DEFINE(_Z19get_local_linear_idv);
DEFINE(_Z20get_global_linear_idv);
DEFINE(_Z23get_enqueued_local_sizej);
DEFINE(__pocl_work_group_alloca);
DEFINE_XYZ(_global_id);
DEFINE_XYZ(_global_offset);
DEFINE_XYZ(_group_id);
DEFINE_XYZ(_local_id);
DEFINE_XYZ(_local_size);
DEFINE_XYZ(_num_groups);
DEFINE(_pocl_gvar_buffer);
DEFINE(_pocl_sub_group_size);
DEFINE(_work_dim);
