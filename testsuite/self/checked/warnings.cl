// cldbg: launch --global 4 --arg in=1,0,2147483647,-2147483648 --arg out=zeros:4
__kernel void warnings(__global const int *in, __global int *out) {
  int id = get_global_id(0), own = in[id];
  int quotient = 100 / own; //! division-by-zero 1 null null
  int sum = own + 1; //! overflow 2 null null
  int turned = own / (id == 3 ? -1 : 1); //! overflow 3 null null
  uint wrapped = (uint)own * 3;
  char small = own * 1.0f; //! conversion 2 null null
  const int none = 0, most = INT_MAX;
  sum ^= 1 / none; //! division-by-zero 0 null null
  sum ^= most + 1; //! overflow 0 null null
  out[id] = quotient ^ sum ^ turned ^ wrapped ^ small ^ convert_char_sat(own * 1.0f);
}
