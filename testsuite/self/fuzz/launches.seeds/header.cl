/*!
[config]
name: seed
clc_version_min: 11
[test]
kernel_name: k
global_size: 2 0 0
arg_in: 0 buffer float3[2] repeat 1 2
arg_in: 1 sampler normalized_coords 0 addressing_mode NONE filter_mode LINEAR
arg_out: 2 image uchar4 1 2 3 4 image_type 2d image_width 1 image_height 1 \
  image_channel_order RGBA image_channel_data_type UNSIGNED_INT8 tolerance 1
!*/
// cldbg: launch --global 4,2 --arg 'a=1, 2' \
//   --ulp 3
