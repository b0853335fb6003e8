// A dense layer on 8-bit weights and activations, sixteen products at a time.

int horizontal_sum(int16 lanes)
{
  int8 eight = lanes.lo + lanes.hi;
  int4 four = eight.even + eight.odd;
  return four.x + four.y + four.z + four.w;
}

// cldbg: launch --global 8 --local 4 --arg weights=random:16:1 --arg inputs=random:2:2 \
//   --arg biases=random:8:3 --arg chunks=2 --arg shift=9 --arg outputs=zeros:8
__kernel void quantised_dense(__global const char16 *weights, __global const char16 *inputs,
                              __global const short *biases, int chunks, uchar shift,
                              __global char *outputs)
{
  int neuron = get_global_id(0);
  short bias = biases[neuron];
  int16 products = 0;

  for (int chunk = 0; chunk < chunks; chunk++) {
    char16 weight = weights[neuron * chunks + chunk];
    products += convert_int16(weight) * convert_int16(inputs[chunk]);
  }
  long activation = (long)horizontal_sum(products) + bias;
  outputs[neuron] = convert_char_sat(max(activation, 0L) >> shift);
}
