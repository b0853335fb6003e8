// cldbg: launch --kernel images --global 4 --arg from=image:4x2:r:float:range:8 --arg to=image:4x2:r:float \
//   --arg again=same:from --arg bare=sampler:none --arg locked=read_only:image:4x2:r:float
// cldbg: launch --kernel channels --global 1 --arg red=image:1x1:r:float --arg full=image:1x1:rgba:float
__constant sampler_t clamped = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
__constant sampler_t scaled = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
__constant sampler_t plain = CLK_FILTER_NEAREST;

__kernel void images(read_only image2d_t from, write_only image2d_t to, write_only image2d_t again,
                     sampler_t bare, write_only image2d_t locked) {
  int x = get_global_id(0);
  float4 pixel = read_imagef(from, clamped, (int2)(x - 9, 9));
  pixel += read_imagef(from, (int2)(0, x)); //! invalid-access 2 from 2
  pixel += read_imagef(from, bare, (float2)(x - 0.5f, 0)); //! invalid-access 0 from -1
  pixel += read_imagef(from, plain, (int2)(x + 1, 0)); //! invalid-access 3 from 4
  pixel += read_imageui(from, (int2)(0, 0)).x; //! invalid-access 0 null null
  pixel += read_imagef(from, scaled, (int2)(0, 0)); //! invalid-access 0 null null
  write_imagef(to, (int2)(4 - x, 0), pixel); //! invalid-access 0 to 4
  write_imagef(again, (int2)(3, 1), 0); //! invalid-access 0 null null
  write_imagef(to, (int2)(0, 1), 1);
  write_imagef(to, (int2)(1 + x / 3, 1), x); //! race 1 to null
  write_imagef(locked, (int2)(x, 0), pixel); //! invalid-access 0 null null
}

__kernel void channels(write_only image2d_t red, write_only image2d_t full) {
  float4 colour;
  colour.x = 1;
  write_imagef(red, (int2)(0, 0), colour);
  write_imagef(full, (int2)(0, 0), colour); //! uninitialised 0 null null
}
