// The median of each pixel's 3x3 window.

void insertion_sort(uchar *items, int count)
{
  for (int i = 1; i < count; i++) {
    uchar item = items[i];
    int j = i;
    while (j > 0 && items[j - 1] > item) {
      items[j] = items[j - 1];
      j--;
    }
    items[j] = item;
  }
}

// cldbg: launch --global 4,4 --local 2,2 --arg source=random:16:8 --arg result=zeros:16
__kernel void median_filter(__global const uchar *source, __global uchar *result)
{
  int x = get_global_id(0), y = get_global_id(1);
  int width = get_global_size(0), height = get_global_size(1);
  uchar window[9];
  int filled = 0;

  for (int row = max(y - 1, 0); row <= min(y + 1, height - 1); row++)
    for (int column = max(x - 1, 0); column <= min(x + 1, width - 1); column++)
      window[filled++] = source[row * width + column];
  insertion_sort(window, filled);
  result[y * width + x] = window[filled / 2];
}
