// The edit distance from each word of a list to one pattern, in two rows of the table.

#define LETTERS 4

// cldbg: launch --global 8 --local 4 --arg words=random:32:1:97:100 --arg pattern=97,98,99,100 \
//   --arg distances=zeros:8
__kernel void edit_distance(__global const char *words, __constant char *pattern,
                            __global int *distances)
{
  __global const char *word = &words[get_global_id(0) * LETTERS];
  short rows[2][LETTERS + 1];
  short *previous = rows[0];
  short *current = rows[1];

  for (short j = 0; j <= LETTERS; j++)
    previous[j] = j;
  for (short i = 1; i <= LETTERS; i++) {
    char letter = word[i - 1];
    current[0] = i;
    for (short j = 1; j <= LETTERS; j++) {
      int replaced = previous[j - 1] + (letter != pattern[j - 1]);
      current[j] = min(replaced, min(previous[j], current[j - 1]) + 1);
    }
    short *swapped = previous;
    previous = current;
    current = swapped;
  }
  distances[get_global_id(0)] = previous[LETTERS];
}
